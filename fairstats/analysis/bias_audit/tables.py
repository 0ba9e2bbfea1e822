"""The rule's three tables: which columns they come from, and the order of their rows."""

from collections.abc import Iterable, Mapping, Sequence
from typing import cast, get_args

from fairstats.ingest.meaning.eeo1 import CATEGORIES, HISPANIC
from fairstats.messages import reason
from fairstats.records import Caveat
from fairstats.results.audit import Analysis, Results
from fairstats.results.bias_audit import (
    EEO1_SEXES,
    EXCLUDABLE_SHARE,
    Category,
    CategoryTable,
    CountingNote,
    TableKind,
    TableSet,
)
from fairstats.results.groups import Group
from fairstats.spec import Spec

Columns = Mapping[TableKind, str]

_ORDER: tuple[TableKind, ...] = ("sex", "race", "intersectional")


def needs_scoring_rates(spec: Spec) -> bool:
    """6 RCNY 5-301(c) asks them of a tool that scores, whatever else it does."""
    return bool(spec.score) and spec.decided_by != "median"


def columns_of(results: Results) -> Columns:
    """The reader has given a column of sexes both Female and Male, and has named the column of races."""
    sexes = (each.by[0] for each in results.analyses if len(each.by) == 1 and names_in(each) >= set(EEO1_SEXES))
    found: dict[TableKind, str | None] = {"sex": next(sexes, None), "race": results.account.read_as.get("eeo1")}
    return {kind: name for kind, name in found.items() if name}


def names_in(analysis: Analysis) -> set[str]:
    return {*(group.group for group in analysis.groups), *(analysis.hidden.groups if analysis.hidden else ())}


def kind_of_table(by: Sequence[str], columns: Columns) -> TableKind | None:
    kinds = [kind for kind, name in columns.items() if name in by]
    if len(kinds) != len(by):
        return None
    return "intersectional" if len(kinds) == 2 else kinds[0]


def counting_notes(caveats: Iterable[Caveat]) -> dict[CountingNote, str]:
    return {cast(CountingNote, each.code): each.text for each in caveats if each.code in get_args(CountingNote)}


def table_sets(analyses: Iterable[Analysis], columns: Columns) -> tuple[TableSet, ...]:
    """A set for each split, stage and class, with its tables and their rows in the order of the rule's examples."""
    pools: dict[object, dict[TableKind, Analysis]] = {}
    for analysis in analyses:
        if analysis.kind == "pooled" and (kind := kind_of_table(analysis.by, columns)):
            pool = (tuple(analysis.split.values()), analysis.stage, analysis.outcome_class)
            pools.setdefault(pool, {})[kind] = analysis
    return tuple(_table_set(alike, columns) for alike in pools.values())


def small_references(sets: Iterable[TableSet]) -> list[str]:
    """The categories that set a table's ratios, though the auditor might have excluded them."""
    names = []
    for each in sets:
        for table in each.tables:
            people = each.n or sum(category.n for category in table.categories)
            highest = [row for row in table.categories if row.impact_ratio == 1 and row.sex in (None, *EEO1_SEXES)]
            if all(category.n < EXCLUDABLE_SHARE * people for category in highest):
                names += [" / ".join(filter(None, (category.sex, category.race))) for category in highest]
    return list(dict.fromkeys(names))


def _table_set(analyses: Mapping[TableKind, Analysis], columns: Columns) -> TableSet:
    first = next(iter(analyses.values()))
    notes = counting_notes(first.caveats)
    return TableSet(
        split=first.split,
        stage=first.stage,
        outcome_class=first.outcome_class,
        n=first.n,
        tables=tuple(_table(kind, analyses[kind], columns) for kind in _ORDER if kind in analyses),
        notes=tuple(notes.values()),
        note_codes=tuple(notes) or None,
    )


def _table(kind: TableKind, analysis: Analysis, columns: Columns) -> CategoryTable:
    categories = sorted((_category(group, columns) for group in analysis.groups), key=_place_in_the_rule)
    hidden = analysis.hidden.groups if analysis.hidden else None
    return CategoryTable(kind=kind, categories=tuple(categories), unknown=analysis.unknown, hidden=hidden)


def _category(group: Group, columns: Columns) -> Category:
    return Category(
        sex=group.labels.get(columns.get("sex", "")),
        race=group.labels.get(columns.get("race", "")),
        n=group.n,
        selected=group.selected,
        rate=group.rate,
        impact_ratio=group.impact_ratio,
        excluded=bool(group.excluded),
        reason=reason("ratios_hidden") if group.comparison_hidden else group.reasons.get("impact_ratio"),
    )


def _place_in_the_rule(category: Category) -> tuple[bool, int, str, int]:
    """Hispanic or Latino first; then by sex, and within each sex by race."""
    sex = EEO1_SEXES.index(category.sex) if category.sex in EEO1_SEXES else len(EEO1_SEXES)
    return category.race != HISPANIC, sex, category.sex or "", CATEGORIES.index(category.race or HISPANIC)
