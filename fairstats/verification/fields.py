"""What the records say about a value, given its path of keys in the JSON."""

from functools import cache
from typing import Any, get_args, get_origin

from pydantic import BaseModel

from fairstats.records import Record
from fairstats.results.audit import Results
from fairstats.results.review import Review

_OF_EVIDENCE = "adjusted_verdict also_meets id ignores_strata interval_level measure primary scale verdict"
_OF_A_REGRESSION = "design_effect fits_disagree model"
_NEW_IN_1_2 = {
    "Spec": "alternative any_case_keys ask blank_rate budget component confirm currency driver ignore on_leave "
    "pay_basis primary raise_cap remedy straight top",
    "Results": "alternatives comparisons drivers exclusions joint_models possible_drivers questions remedy",
    "Account": "amount",
    "AdjustedPair": _OF_A_REGRESSION,
    "AllGroups": "differ",
    "AmountGroup": "errors_disagree measures_disagree permutation rests_on_one",
    "Amounts": "forms gaps_by_category model pairs within",
    "CategoryTable": "hidden",
    "Caveat": "against groups",
    "Change": "direction id measure stratum",
    "Conclusion": _OF_EVIDENCE,
    "Criterion": "significant_parts",
    "CutoffPoint": "accuracy",
    "Evidence": _OF_EVIDENCE,
    "Pair": "odds_ratio p_breslow_day p_homogeneity within_strata",
    "Prediction": "base_rates_differ",
    "Regression": _OF_A_REGRESSION,
    "TableSet": "note_codes",
}
"""The fields that release 1.2 added to each record that was there before."""


@cache
def owners(keys: tuple[str, ...]) -> tuple[type[BaseModel] | None, ...]:
    """For each key, the record that it is a field of; None where it is a key of a mapping."""
    found: list[type[BaseModel] | None] = []
    holder: Any = Results if keys[0] in Results.model_fields else Review
    for key in keys:
        if get_origin(holder) is dict:
            found.append(None)
            holder = _container(get_args(holder)[1])
        else:
            found.append(holder)
            field = holder.model_fields.get(key)
            holder = _container(field and field.annotation)
    return tuple(found)


def _container(annotation: Any) -> Any:
    """The mapping or the record in a type. An unknown field counts as a record with no fields."""
    if get_origin(annotation) is dict or (isinstance(annotation, type) and issubclass(annotation, BaseModel)):
        return annotation
    return next((found for found in map(_container, get_args(annotation)) if found is not Record), Record)


def may_be_absent(keys: tuple[str, ...]) -> bool:
    """Whether another release could lack this key: an optional field, but not a required one or a label of the data."""
    owner = owners(keys)[-1]
    if owner is None:
        return keys[-2] in ("reasons", "methods")
    return keys[-1] not in owner.model_fields or not owner.model_fields[keys[-1]].is_required()


def is_new_in_1_2(keys: tuple[str, ...]) -> bool:
    owner = owners(keys)[-1]
    return owner is not None and keys[-1] in _NEW_IN_1_2.get(owner.__name__, "").split()
