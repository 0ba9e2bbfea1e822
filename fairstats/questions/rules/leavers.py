"""Raises that would go to people who have left."""

from collections.abc import Iterator

import numpy as np

from fairstats.ingest.labels import MISSING, plain_key, tidy, yes_or_no
from fairstats.ingest.survey import ColumnSurvey, column_survey
from fairstats.ingest.words import is_named, is_wholly, says
from fairstats.questions.doubt import Doubt, OtherReading
from fairstats.questions.export import Export
from fairstats.questions.rules.pay_sample import past_days


def raises_for_leavers(export: Export) -> Iterator[Doubt]:
    """Only the plainest column is asked about, as someone who was hired again may keep a date and a reason."""
    if not (export.gives_raises and export.records):
        return
    names = [name for name in export.sample.records.columns if says(name, "state", "kept_job", "leaving", "ended")]
    columns = [column_survey(name, export.sample.records.columns[name]) for name in names]
    for column in columns:
        if gone := _statuses_of_leavers(column):
            if values := {value: rows for value, rows in export.counted(column.name).values.items() if value in gone}:
                reading = OtherReading("leave_out", add={"drop": {column.name: list(values)}})
                yield Doubt.of("raises_for_leavers", column.name, reading, values=values)
            return
    for column in sorted(columns, key=lambda each: each.kind != "date"):
        if stayed := _values_of_those_who_stayed(export, column):
            if export.counted(column.name).values.keys() - set(stayed):
                reading = OtherReading("leave_out", put={"keep": export.spec.keep | {column.name: stayed}})
                yield Doubt.of("raises_for_leavers", column.name, reading)
            return


def _statuses_of_leavers(column: ColumnSurvey) -> list[str]:
    if column.kind == "yes/no":
        is_gone = is_named(column.name, "gone", beside="beside_decision")
        is_telling = is_gone or is_named(column.name, "kept_job", beside="beside_decision")
        return [value for value in column.values if is_telling and yes_or_no(value) is is_gone]
    # People are also separated from a spouse, and retired from the army.
    is_of_job = any(says(value, "kept_job", "current") for value in column.values) and says(column.name, "state")
    if not is_of_job or says(column.name, "disability_or_service", "military"):
        return []
    return [value for value in column.values if says(value, "gone") and not says(value, "negation")]


def _values_of_those_who_stayed(export: Export, column: ColumnSurvey) -> list[str]:
    """In a column of the days on which people left, or of why. There are none if it is neither, or nobody left."""
    if says(column.name, "not_employment") or not says(column.name, "leaving", "ended"):
        return []
    values = export.sample.records.columns[column.name].values
    if column.kind == "date":
        has_stayed = np.isnan(past_days(export, column.name)) | [is_wholly(each, "stand_in_date") for each in values]
    elif says(column.name, "leaving") and says(column.name, "why"):
        has_stayed = np.array([plain_key(each) in ("", *MISSING) or says(each, "kept_job") for each in values])
    else:
        return []
    return [] if has_stayed.all() else sorted({tidy(values[at]) for at in np.flatnonzero(has_stayed)})
