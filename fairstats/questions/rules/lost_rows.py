"""Rows lost on the way, to a period or a join."""

import datetime
from collections.abc import Iterator

import numpy as np
import pyarrow.compute as pc

from fairstats.ingest.columns import Floats
from fairstats.ingest.labels import MISSING, plain_key
from fairstats.ingest.meaning.scope import NO_DATE
from fairstats.ingest.raw import RawTally
from fairstats.ingest.survey import column_survey
from fairstats.ingest.tally import BLANK_LABEL
from fairstats.ingest.words import says
from fairstats.questions.doubt import Doubt, OtherReading
from fairstats.questions.export import Export
from fairstats.spec.checks import among


def undated(export: Export) -> Iterator[Doubt]:
    spec = export.spec
    if (name := spec.date_column) and export.tally.rows.excluded.get(NO_DATE):
        column = export.read.columns[name]
        values = export.read.counted_values(name, np.array([plain_key(each) in MISSING for each in column.values]))
        blanks = ("" if value == BLANK_LABEL else value for value in values)
        reading = OtherReading("keep", add={"map": {name: dict.fromkeys(blanks, str(spec.since or spec.until))}})
        yield Doubt.of("undated_left_out", name, reading, values=values)


def list_of_another_period(export: Export) -> Iterator[Doubt]:
    """The period picks rows of the main table, so everyone on a joined list is a yes, whenever it happened."""
    spec = export.spec
    if not (spec.since or spec.until):
        return
    first, last = (spec.since or datetime.date.min).toordinal(), (spec.until or datetime.date.max).toordinal()
    for join, table in zip(spec.join, export.sample.joined, strict=False):
        if not (join.found and among(join.found, (spec.decision or "", *spec.stage))):
            continue
        dated = {name: days for name in table.columns if len(days := _days(export, table, name))}
        # A list may also give dates of birth or of hiring, so one column inside the period is enough.
        if dated and not any(((days >= first) & (days < last + 1)).all() for days in dated.values()):
            name = max(dated, key=lambda each: np.median(dated[each]))
            yield Doubt.of("list_has_other_dates", name, table=join.data)


def keys_in_another_case(export: Export) -> Iterator[Doubt]:
    spec, main = export.spec, export.sample.records.columns
    if spec.any_case_keys:
        return
    for join, table, account in zip(spec.join, export.sample.joined, export.read.joins, strict=False):
        for ours, theirs in join.on.items() if account.unused_keys and account.unmatched else ():
            if ours in main and theirs in table.columns:
                known, keys = main[ours].texts, table.columns[theirs].texts
                lost = keys.filter(pc.invert(pc.is_in(keys, known)))
                if pc.any(pc.is_in(pc.utf8_lower(lost), pc.utf8_lower(known))).as_py():
                    yield Doubt.of(
                        "keys_in_another_case",
                        ours,
                        OtherReading("match", put={"any_case_keys": True}),
                        table=join.data,
                    )


def _days(export: Export, table: RawTally, name: str) -> Floats:
    """Empty unless the column holds dates."""
    if (
        column_survey(name, table.columns[name]).kind != "date"
        or says(name, "birth")
        or name == export.spec.date_column
    ):
        return np.empty(0)
    days = export.days_in(table, name)
    return days[~np.isnan(days)]
