"""Settings that make no sense together."""

import re
from collections.abc import Iterator
from fractions import Fraction

from fairstats.errors import InputError
from fairstats.spec.model import Spec

_FEWEST_RESAMPLES = 100
_MOST_COMPONENTS = 4

# A setting on the left does nothing without one of those on the right, and is refused so that it is not ignored.
_NEEDS = {
    "selected": ("decision", "stage"),
    "rejected": ("selected", "also_selected"),
    "also_selected": ("decision", "stage"),
    "cutoff": ("score",),
    "top": ("score",),
    "alternative": ("decision", "score", "stage"),
    "component": ("decision", "score", "stage"),
    "classes": ("decision",),
    "furthest_stage": ("stage",),
    "total": ("decision", "stage"),
    "not_selected_column": ("decision",),
    "ethnicity": ("eeo1",),
    "birth_date": ("age_at",),
    "age_at": ("birth_date",),
    "since": ("date_column",),
    "until": ("date_column",),
    "split_dates": ("date_column",),
    "split_benchmark": ("split", "split_dates"),
    "actual_yes": ("actual",),
    "actual": ("decision", "score", "stage"),
    "strata": ("decision", "score", "stage"),
    "control": ("decision", "score", "stage", "amount"),
    "driver": ("decision", "score", "stage", "amount"),
    "scale": ("amount",),
    "errors": ("amount",),
    **dict.fromkeys(("pay_basis", "fte", "on_leave", "currency"), ("amount",)),
    "five_percent_direction": ("worker_category",),
    "five_percent_basis": ("worker_category",),
    "category_floor": ("worker_category",),
    "variable_gap_among": ("bonus",),
    "any_case_keys": ("join",),
    "tier": ("classes",),
    "exclusion_reason": ("exclude_small",),
    "test_data_reason": ("test_data",),
    "test_data_method": ("test_data",),
}
_SUMMARY_TABLE_LACKS = ("count", "selected", "also_selected", "score", "actual", "id", "classes", "furthest_stage")
_CONFLICTS = {
    "total": ("not_selected_column", *_SUMMARY_TABLE_LACKS),
    "not_selected_column": ("stage", *_SUMMARY_TABLE_LACKS),
    "cutoff": ("decision", "stage"),
    "top": ("cutoff", "decision", "stage"),
    "alternative": ("total", "not_selected_column", "classes"),
    "component": ("total", "not_selected_column", "classes"),
    "classes": ("selected", "also_selected", "stage", "actual", "benchmark", "split_benchmark"),
    "furthest_stage": ("decision", "selected", "also_selected"),
    "count": ("id",),
    "on_leave": ("full_pay",),
    "amount": ("decision", "score", "stage", "blank", "benchmark", "split_benchmark"),
}
_OF_RATES = ("threshold", "adjust", "boschloo", "bootstrap", "resamples", "min_share", "tolerance")


def idle_settings(spec: Spec) -> list[str]:
    """Those given that can do nothing in this audit. A saved spec may hold them, as may a review's defaults."""
    idle = _OF_RATES if spec.amount else () if spec.actual else ("tolerance",)
    return [setting for setting in idle if getattr(spec, setting) != Spec.model_fields[setting].default]


def among(name: str, names: tuple[str, ...]) -> str | None:
    """The name as `names` spells it, if it is there."""
    return next((other for other in names if other.strip().casefold() == name.strip().casefold()), None)


def problems(spec: Spec) -> Iterator[InputError]:
    given = spec.given()
    if not (spec.has_decision or spec.amount or spec.is_pay_gap or spec.benchmark or spec.split_benchmark):
        yield InputError.of("no_decision")
    if spec.amount and spec.strata:
        yield InputError.of("amount_with_strata", column=spec.strata[0])
    if spec.amount and spec.repeats == "once":
        yield InputError.of("amount_once")
    if spec.plans_raises and (not spec.amount or spec.adverse or spec.is_pay_gap):
        yield InputError.of("raises_need_pay")
    for setting, needed in _NEEDS.items():
        if setting in given and not given.keys() & needed:
            yield InputError.of("needs_setting", setting=setting, needed=needed)
    for setting, others in _CONFLICTS.items():
        for other in others:
            if setting in given and other in given:
                yield InputError.of("settings_conflict", setting=setting, other=other)
    yield from _value_problems(spec)
    yield from _role_problems(spec)


def _value_problems(spec: Spec) -> Iterator[InputError]:
    if spec.birth_date and not among("age", spec.possible_age_columns):
        yield InputError.of("age_unused")
    if spec.currency and not re.fullmatch(r"[A-Za-z]{3}|[A-Z]{0,2}[$£¥₠-⃀]", spec.currency):
        yield InputError.of("not_a_currency", currency=spec.currency)
    if spec.repeats != "keep" and not spec.id:
        yield InputError.of("needs_setting", setting="repeats", needed=["id"])
    if 0 < spec.resamples < _FEWEST_RESAMPLES:
        yield InputError.of("too_few_resamples", resamples=spec.resamples, fewest=_FEWEST_RESAMPLES)
    if spec.since and spec.until and spec.since > spec.until:
        yield InputError.of("dates_reversed", since=spec.since, until=spec.until)
    if spec.component and not 2 <= len(spec.component) <= _MOST_COMPONENTS:
        yield InputError.of("component_count", count=len(spec.component), most=_MOST_COMPONENTS)
    if spec.furthest_stage and len(spec.stage) < 2:
        yield InputError.of("too_few_stages")
    if spec.stage and spec.decision in spec.stage[:-1]:
        yield InputError.of("decision_is_earlier_stage", decision=spec.decision)
    for column, shares in (each for own in (spec.benchmark, *spec.split_benchmark.values()) for each in own.items()):
        for group, share in shares.items():
            if not 0 < share < 1:
                yield InputError.of("share_out_of_range", group=group, share=share)
        if sum(Fraction(str(share)) for share in shares.values()) > Fraction(101, 100):
            yield InputError.of("shares_over_whole", column=column)


def _role_problems(spec: Spec) -> Iterator[InputError]:
    outcomes = tuple(name for name in (spec.decision, spec.furthest_stage) if name)
    outcomes += () if spec.furthest_stage else spec.stage
    counts = outcomes if spec.total or spec.not_selected_column else ()
    for setting in ("by", "split", "strata", "control", "driver"):
        for column in getattr(spec, setting):
            # A decision's values, such as its reasons, may be a driver.
            if among(column, counts if setting == "driver" else outcomes):
                yield InputError.of("decision_in_other_role", column=column, setting=setting)
            if among(column, spec.amount_columns):
                yield InputError.of("amount_in_other_role", column=column, setting=setting)
            if setting != "by" and among(column, spec.by):
                yield InputError.of("attribute_in_other_role", column=column, setting=setting)
    for column in spec.driver:
        for other in ("id", "count", "total", "not_selected_column", "ethnicity", "birth_date"):
            if among(column, (getattr(spec, other) or "",)):
                yield InputError.of("driver_in_other_role", column=column, other=other)
    for setting in ("alternative", "component"):
        for column in getattr(spec, setting):
            if among(column, (*spec.by, *filter(None, [spec.decision, spec.actual, spec.age]))):
                yield InputError.of("alternative_in_other_role", column=column, setting=setting)
    for column in spec.category:
        if column not in spec.control:
            yield InputError.of("category_not_control", column=column)
    for column in spec.straight:
        if column not in spec.control:
            yield InputError.of("straight_not_control", column=column)
