"""What a reader must know of the models with controls."""

from collections.abc import Callable, Iterator, Mapping

from fairstats.analysis.controls.regression import FEWEST_DECISIONS_A_COEFFICIENT
from fairstats.display import named
from fairstats.records import Caveat
from fairstats.results.controls import Regression

_MOST_CATEGORIES_NAMED = 5


def model_caveats(models: Mapping[tuple[str, str], Regression], *, leads: bool) -> Iterator[Caveat]:
    """`models` are by group and the group that it is set against."""

    def groups_where(holds: Callable[[Regression], object]) -> list[str]:
        return list(dict.fromkeys(group for (group, _), model in models.items() if holds(model)))

    if unused := list(dict.fromkeys(name for model in models.values() for name in model.unadjusted_for)):
        yield Caveat.of("control_unused", groups=groups_where(lambda model: model.unadjusted_for), controls=unused)
    fitted = [model for model in models.values() if model.coefficients]
    idle = (name for model in fitted for name in model.dropped if name not in model.unadjusted_for)
    if redundant := list(dict.fromkeys(idle)):
        yield Caveat.of("control_redundant", controls=redundant)
    if groups := groups_where(lambda model: model.methods.get("fit") == "firth"):
        yield Caveat.of("separation", groups=groups)
    if groups := groups_where(lambda model: model.methods.get("fit") == "conditional_log_f"):
        yield Caveat.of("separation_within_strata", groups=groups)
    if aside := [each for model in fitted for each in model.set_aside or ()]:
        names = list(dict.fromkeys(f"{named(each.category)} of {named(each.control)}" for each in aside))
        more = len(names) - _MOST_CATEGORIES_NAMED
        yield Caveat.of(
            "category_set_aside",
            *("named", *["more"] * (more > 0), "effect"),
            groups=groups_where(lambda model: model.set_aside),
            categories=names[:_MOST_CATEGORIES_NAMED],
            more=more,
        )
    if groups := groups_where(lambda model: model.sparse):
        yield Caveat.of("few_decisions_for_controls", warn=leads, groups=groups, fewest=FEWEST_DECISIONS_A_COEFFICIENT)
    if groups := groups_where(lambda model: model.flexible):
        yield Caveat.of("control_not_linear", groups=groups)
    if groups := groups_where(lambda model: "flexible" in model.reasons):
        yield Caveat.of("control_form_unchecked", groups=groups)
    if pairs := [pair for pair, model in models.items() if model.fits_disagree]:
        ours, theirs = zip(*pairs, strict=True)
        told = [" against ".join(map(named, pair)) for pair in pairs]
        yield Caveat.of("models_disagree", groups=ours, against=theirs, pairs=told)
