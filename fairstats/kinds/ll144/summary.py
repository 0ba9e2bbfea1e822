"""The summary that Local Law 144 asks to be published. It holds counts, rates and ratios, and never a verdict."""

import warnings
from collections.abc import Iterable, Iterator

from fairstats.analysis.bias_audit.tables import columns_of, counting_notes, names_in, needs_scoring_rates, table_sets
from fairstats.errors import ReportWarning
from fairstats.ingest.meaning.eeo1 import HISPANIC, category_of
from fairstats.kinds.filing import Filing, Lack, lacking_statements
from fairstats.messages import Message
from fairstats.results.audit import Results
from fairstats.results.bias_audit import TableKind, TableSet
from fairstats.results.public import Stage, Summary, SummarySettings, SummaryTables
from fairstats.spec import Spec
from fairstats.spec.checks import among

_STATEMENTS = {
    "tool": "The name of the tool",
    "auditor": "The independent auditor",
    "distribution_date": "The distribution date",
    "data_source": "The source of the data",
    "data_explanation": "An explanation of the data",
}
_TEST_DATA_STATEMENTS = {
    "test_data_reason": "Why historical data were not used",
    "test_data_method": "How the test data were generated and obtained",
}
_ATTRIBUTES: dict[TableKind, tuple[str, str]] = {
    "sex": ("sex", "supply_sex"),
    "race": ("race/ethnicity", "supply_race"),
}


class SummaryFiling(Filing):
    document = "summary"

    def record(self, results: Results) -> Summary:
        spec, rule = results.settings, results.account.score_rule
        has_further = (spec.split_names and spec.pooled_tables) or spec.tier or needs_scoring_rates(spec)
        return Summary(
            **self._common(results),
            settings=SummarySettings.of(spec),
            decided_by=spec.decided_by,
            median=rule.value if rule and rule.rule == "above_median" else None,
            has_stages=bool(spec.stages),
            sets=_public(table_sets(results.analyses, columns_of(results)), spec),
            further_sets=_public(results.further_tables or (), spec),
            withholds_further_sets=bool(spec.hide_under and has_further),
            notes=tuple(counting_notes(results.caveats)),
        )

    def lacks(self, results: Results) -> Iterator[Lack]:
        spec, columns = results.settings, columns_of(results)
        sets = (*table_sets(results.analyses, columns), *(results.further_tables or ()))
        tables = [table for each in sets for table in each.tables]
        yield from lacking_statements(spec, _STATEMENTS | (_TEST_DATA_STATEMENTS if spec.test_data else {}))
        if any(category.excluded for table in tables for category in table.categories):
            statement = {"exclusion_reason": "The justification for excluding small categories"}
            yield from lacking_statements(spec, statement)
        hidden = {table.kind for table in tables if table.hidden is not None}
        if hidden:
            yield Lack("The counts that are hidden, all of which the rules ask for", Message.of("supply_hidden"))
        elif needs_scoring_rates(spec) and not any(each.median for each in sets):
            remedy = Message.of("supply_hidden" if spec.hide_under else "supply_scores")
            yield Lack("The median score and the scoring rates", remedy)
        for kind, (name, code) in _ATTRIBUTES.items():
            shown = any(category.n for table in tables if table.kind == kind for category in table.categories)
            if not shown and kind not in hidden:
                yield Lack(f"The figures by {name}, and so the intersectional ones", Message.of(code))
        for column in sorted(_unjoined_ethnicity(results)):
            remedy = Message.of("supply_ethnicity", column=column)
            yield Lack("The count of Hispanic or Latino people of every race", remedy)

    def check(self, results: Results) -> None:
        spec = results.settings
        # The category is shown, and empty, when a separate column of ethnicity was overlooked.
        hispanic = [row.n for row in self.record(results).categories if row.race == HISPANIC and row.sex is None]
        if hispanic and not any(hispanic) and not spec.ethnicity:
            warnings.warn(ReportWarning.of("summary_without_hispanic"), stacklevel=2)
        if unnamed := [name for name in spec.stages if _stage(name, spec).label is None]:
            warnings.warn(ReportWarning.of("stages_numbered", stage=unnamed[0]), stacklevel=2)
        super().check(results)


def _public(sets: Iterable[TableSet], spec: Spec) -> tuple[SummaryTables, ...]:
    return tuple(
        SummaryTables(
            split=tuple(each.split.values()),
            pooled=bool(each.pooled),
            stage=None if each.stage is None else _stage(each.stage, spec),
            outcome_class=each.outcome_class,
            tier=each.tier,
            median=each.median.score if each.median else None,
            n=each.n,
            tables=each.tables,
            notes=each.note_codes or (),
        )
        for each in sets
    )


def _stage(name: str, spec: Spec) -> Stage:
    """Its own name is a column's or a value of the data, which nobody wrote for publication."""
    labelled = among(name, tuple(spec.label))
    return Stage(number=spec.stages.index(name) + 1, label=spec.label[labelled] if labelled else None)


def _unjoined_ethnicity(results: Results) -> set[str]:
    """Columns that say who is Hispanic or Latino, which the categories of race have not taken into account."""
    race = columns_of(results).get("race")
    if race is None or results.settings.ethnicity:
        return set()
    labels = {(each.by[0], label) for each in results.analyses if len(each.by) == 1 for label in names_in(each)}
    return {name for name, label in labels if name != race and HISPANIC in map(category_of, (name, label))}
