"""Whom a comparison, a test or a model is about, in the columns by which check.R finds their rows."""

from fairstats.backup.text import Row
from fairstats.results.comparisons import Placed
from fairstats.spec import Spec

PLACE = ("by", "and_by", "age_threshold", "stage", "outcome_class", "within", "stratum")


def is_across_splits(place: Placed, spec: Spec) -> bool:
    return bool(spec.split_names and not place.split)


def placed(place: Placed, spec: Spec, *, by_strata: bool) -> Row:
    """`by_strata` is False for what takes no notice of the audit's strata."""
    within = ["splits"] * is_across_splits(place, spec) + ["strata"] * (by_strata and bool(spec.strata))
    return {
        **dict(zip(("by", "and_by"), place.by, strict=False)),
        "age_threshold": place.age_threshold,
        "stage": place.stage,
        "outcome_class": place.outcome_class,
        "within": " and ".join(within),
        **{f"split: {name}": value for name, value in place.split.items()},
    }
