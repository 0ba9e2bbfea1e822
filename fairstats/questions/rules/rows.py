"""What a row is."""

import math
import re
from collections.abc import Iterator, Sequence

import numpy as np

from fairstats.ingest.columns import Column
from fairstats.ingest.labels import tidy
from fairstats.ingest.proposals import are_headings_of_a_backup, counts_people, holds_counts, is_pool, names_a_person
from fairstats.ingest.raw import distinct, summed
from fairstats.ingest.request import Request
from fairstats.ingest.survey import ColumnSurvey
from fairstats.ingest.tally import AMOUNT, BLANK_LABEL, PEOPLE, YES
from fairstats.ingest.totals import SURE_TOTAL
from fairstats.ingest.words import any_of, says, words_of
from fairstats.kinds.registry import kind_of
from fairstats.questions.doubt import Doubt, OtherReading
from fairstats.questions.export import Export
from fairstats.spec.checks import among

_NEARLY_ALWAYS = 0.9
_FEWEST_PAIRS = 20
_MOST_ROWS_OF_A_TABLE = 20_000
_MOST_LABELS = 200
_ID = r"^\s*([^\s@]+@\S+|[a-z]{0,5}[-_]?\d{4,}|[\da-f]{8}[\da-f-]{8,})\s*$"


def several_audits(export: Export) -> Iterator[Doubt]:
    """The backup of a review has a row once for each audit that read it."""
    spec, names = export.spec, export.sample.records.columns
    # The backup adds underscores to a heading that the data have too.
    name = max((each for each in names if each.rstrip("_") == "audit"), key=len, default=None)
    if not name or not are_headings_of_a_backup(names) or among(name, spec.split):
        return
    if len(audits := export.counted(name).values) > 1:
        readings = (
            OtherReading("keep", put={"keep": spec.keep | {name: [each]}}, words={"audit": each})
            for each in sorted(audits)
        )
        yield Doubt.of("rows_of_several_audits", name, *readings, values=audits, always_matters=True)


def repeated_people(export: Export) -> Iterator[Doubt]:
    spec = export.spec
    if spec.id or Request.of(spec).count_columns:
        return
    ids = [each for each in export.unused if names_a_person(each)]
    # People share names, so only whole names count, and only where there is no id.
    names = [
        each
        for each in export.unused
        if re.fullmatch(f"({any_of('person')} )?{any_of('own_name')}", words_of(each.name))
    ]
    names = [each for each in names if all(" " in value for value in each.values)]
    unnamed = [each for each in export.unused if _looks_like_ids(each)]
    for column in sorted(ids or names or unnamed, key=lambda each: each.distinct):
        if column.distinct < column.filled and _is_one_person(export, column.name, fewest=1 if ids else _FEWEST_PAIRS):
            dates = [each.name for each in export.unused if each.kind == "date" and not says(each.name, "birth")]
            dated = {"date_column": dates[0]} if len(dates) == 1 and not spec.date_column else {}
            own = {"id": column.name}
            readings = (
                [OtherReading("last", put=own | {"repeats": "last"} | dated)]
                if spec.amount
                else [OtherReading("once", put=own | {"repeats": "once"}), OtherReading("keep", put=own)]
            )
            yield Doubt.of("id_repeats", column.name, *readings)
            return


def counts_of_people(export: Export) -> Iterator[Doubt]:
    spec = export.spec
    if Request.of(spec).count_columns or spec.id or any(map(names_a_person, export.unused)):
        return
    numbers = [each for each in export.unused if holds_counts(each) and not each.blanks]
    named = [each for each in numbers if counts_people(each)]
    # Amounts differ from row to row, so any payroll would pass for a table of frequencies.
    is_table = len(numbers) == 1 and not spec.amount and _is_a_frequency_table(export, numbers[0].name)
    for column in named or (numbers if is_table else ()):
        if set(column.values) != {"1"}:
            yield Doubt.of("rows_may_be_counts", column.name, OtherReading("use", put={"count": column.name}))


def totals_of_counts(export: Export) -> Iterator[Doubt]:
    """A label whose rows are the sums of the others' rows, whatever it is called."""
    counted = Request.of(export.spec).count_columns
    if not (
        counted
        and export.sample.is_whole
        and len(export.sample.records.rows) <= _MOST_ROWS_OF_A_TABLE
        and export.records
    ):
        return
    cells = export.records.cells
    labels = [name for name in cells.columns if name.startswith(("by:", "stage:")) or name == YES]
    kind = cells.groupby(labels, observed=True, dropna=False).ngroup().to_numpy()
    for name, column in export.sample.records.columns.items():
        if name in (*counted, *export.spec.by) or not 2 < column.size <= _MOST_LABELS:
            continue
        shape = column.size, kind.max() + 1
        people = summed(export.codes_in(name) * shape[1] + kind, cells[PEOPLE].to_numpy(), math.prod(shape)).reshape(
            shape
        )
        # With one kind of row or two other labels, such a sum is too often chance.
        if shape[1] > 1 and np.count_nonzero(people.any(axis=1)) > 2:
            for at in np.flatnonzero((2 * people == people.sum(axis=0)).all(axis=1)):
                yield _totals(export, name, [int(at)])


def totals_of_amounts(export: Export) -> Iterator[Doubt]:
    """A payroll's totals rows may have a group, and say "Total" only where a person's name would be."""
    if not (export.spec.amount and export.unused):
        return
    for each in export.unused:
        marked = np.flatnonzero(export.sample.records.columns[each.name].matching(SURE_TOTAL))
        if len(marked) and export.records:
            amounts, is_marked = export.records.cells[AMOUNT].to_numpy(), np.isin(export.codes_in(each.name), marked)
            if 0 < is_marked.sum() < len(amounts) / 2 and np.nanmean(amounts[is_marked]) > 2 * np.nanmedian(amounts):
                yield _totals(export, each.name, marked.tolist())


def totals_that_differ(export: Export) -> Iterator[Doubt]:
    """In a filing, people who are only in the totals would be missing from the published figures."""
    spec = export.spec
    if kind_of(spec).files_figures(spec) and any(each.code == "totals_differ" for each in export.tally.caveats):
        for name, column in export.sample.records.columns.items():
            if len(marked := np.flatnonzero(column.matching(SURE_TOTAL))):
                yield Doubt.of("totals_hold_others", name, values=_sampled(column, marked.tolist()))
                return


def _totals(export: Export, name: str, places: Sequence[int]) -> Doubt:
    values = _sampled(export.sample.records.columns[name], places)
    reading = OtherReading("drop", add={"drop": {name: list(values)}})
    return Doubt.of("rows_may_be_totals", name, reading, values=values, always_matters=True)


def _sampled(column: Column, places: Sequence[int]) -> dict[str, int]:
    return {tidy(column.values[at]) or BLANK_LABEL: int((column.codes == at).sum()) for at in places}


def _looks_like_ids(column: ColumnSurvey) -> bool:
    is_other = is_pool(column) or column.kind == "date" or says(column.name, "pay", "benefit", "price", "date")
    return (
        column.distinct >= _FEWEST_PAIRS
        and not is_other
        and all(re.match(_ID, each, re.IGNORECASE) for each in column.values)
    )


def _is_one_person(export: Export, name: str, *, fewest: int) -> bool:
    """Whether rows that share a value nearly always share their groups too, as they would not by chance."""
    records = export.sample.records
    column = records.columns[name]
    rows = np.flatnonzero(~column.matching(r"^\s*(n/?a|null|none|unknown|-|0)?\s*$")[column.codes])
    # Neighbors in a sorted export agree in any case, so the rows of a value are paired at random.
    rows = np.random.default_rng(0).permutation(rows)
    rows = rows[np.argsort(column.codes[rows], kind="stable")]
    is_pair = np.diff(column.codes[rows]) == 0
    groups = [records.columns[each] for each in export.spec.by if each in records.columns]
    # A group that one row leaves blank disagrees with nothing.
    known = [(each.codes[rows], each.matching(r"\S", numbers=True)[each.codes[rows]]) for each in groups]
    differs = np.any([(np.diff(codes) != 0) & has[1:] & has[:-1] for codes, has in known] or [~is_pair], axis=0)
    return bool(is_pair.sum() >= fewest and (~differs[is_pair]).mean() >= (_NEARLY_ALWAYS if fewest > 1 else 0.7))


def _is_a_frequency_table(export: Export, name: str) -> bool:
    """Its other columns have each combination of their values once, and most of the combinations occur."""
    records = export.sample.records
    others = [(column.codes, column.size) for other, column in records.columns.items() if other != name]
    rows = len(records.rows)
    return export.sample.is_whole and len(distinct(others)[1]) == rows >= 0.6 * math.prod(size for _, size in others)
