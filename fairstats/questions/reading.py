"""Data read for an audit that may ask about them. This imports no statistics, so reading can start without them."""

from dataclasses import replace
from typing import Any

from fairstats.errors import InputError
from fairstats.ingest.meaning.build import build_tally
from fairstats.ingest.proposals import names_pay_periods, possible_drivers
from fairstats.ingest.read import read_with_sample, with_origin
from fairstats.ingest.request import setting_for
from fairstats.ingest.sample import Sample
from fairstats.ingest.survey import column_survey
from fairstats.ingest.tally import Origin, Tally
from fairstats.kinds.registry import kind_of
from fairstats.messages import Message
from fairstats.progress import Progress
from fairstats.spec import Spec


def questioned_tally(data: Any, spec: Spec, progress: Progress | None = None) -> Tally:
    """It never stops to ask: its `questions` are for the caller to put."""
    read, sources, sample = read_with_sample(data, spec, progress)
    from fairstats.questions.engine import questioned
    from fairstats.questions.export import Export

    origin = Origin(data, spec, kind_of(spec).finds_sex_and_race)
    try:
        tally = with_origin(
            build_tally(read.under(spec), sources, finds_sex_and_race=origin.finds_sex_and_race), origin
        )
    except InputError as error:
        raise _with_evident_cure(error, sample) from None
    export = Export(data=data, spec=_to_question(spec), read=read, tally=tally, sample=sample)
    drivers = possible_drivers(export.unused, has_decision=spec.has_decision)
    return replace(questioned(export), possible_drivers=drivers)


def _to_question(spec: Spec) -> Spec:
    """Other readings are quicker without the follow-ups. But a map must keep the column that it names."""
    is_named = any(setting_for(name, spec.map | spec.bands) for name in (*spec.alternative, *spec.component))
    return spec if is_named else spec.without_follow_ups()


def _with_evident_cure(error: InputError, sample: Sample) -> InputError:
    """Only the sample shows the unused column that says who is paid by the hour."""
    if error.message and error.code == "hourly_and_annual":
        for name, column in sample.records.columns.items():
            if names_pay_periods(column_survey(name, column)):
                return InputError.saying(error.message.followed_by(Message.of("pay_basis_evident", name=name)))
    return error
