"""Whether a driver is a place or a reason."""

from typing import Literal

import numpy as np

from fairstats.errors import InputError
from fairstats.ingest.drivers import DriverCounts
from fairstats.ingest.tally import BLANK_LABEL, YES, Tally
from fairstats.ingest.words import says
from fairstats.spec import Spec

_NEARLY_ALL = 0.9
"""Exports have a few rows that were turned down and then hired."""


def kind_of_driver(name: str, counts: DriverCounts, tally: Tally, spec: Spec) -> Literal["place", "reason"]:
    """It is a reason where the favourable decisions have a blank or words of their own, such as "Hired"."""
    if not spec.has_decision or spec.classes:
        return "place"
    decisions = tally.cells[YES]
    good, bad = (
        counts.people_by_value((decisions == answer).to_numpy(bool, na_value=False))
        for answer in (not spec.adverse, spec.adverse)
    )
    is_blank = np.array([label == BLANK_LABEL for label in counts.names])
    if bad.any() and not bad[~is_blank].any() and good[~is_blank].any():
        raise InputError.of("driver_only_favourable", name=name)
    # A site that was closed also has one decision throughout.
    if says(name, "pool") and not says(name, "reason") and good[~is_blank].any():
        return "place"
    is_good, is_bad = (~is_blank & (own >= _NEARLY_ALL * (good + bad)) for own in (good, bad))
    good_have_none = good[is_blank | is_good].sum() >= _NEARLY_ALL * good.sum()
    bad_have_their_own = bad[is_bad].sum() >= _NEARLY_ALL * bad[~is_blank].sum() > 0
    return "reason" if good_have_none and bad_have_their_own else "place"
