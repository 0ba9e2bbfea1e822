"""One group against another, adjusted for the controls and any strata."""

import math
from dataclasses import dataclass

import numpy as np
import pandas as pd

from fairstats.analysis.controls.design import Cells, Term, Terms, build_design, usable_terms
from fairstats.analysis.controls.form import flexible_fit
from fairstats.analysis.controls.model import Model, fit_model
from fairstats.analysis.controls.repeats import ModelPeople
from fairstats.analysis.controls.shown_model import Setting, shown_model
from fairstats.errors import UndefinedError
from fairstats.inference.likelihood import Fit
from fairstats.inference.results import critical_z, normal_p
from fairstats.ingest.tally import PEOPLE, YES, column
from fairstats.messages import reason
from fairstats.metrics.counts import Counts
from fairstats.records import Limits, Undefined, attempt
from fairstats.results.controls import Refit, Regression, SetAside
from fairstats.results.models import FittedModel

STRATUM = "stratum"
FEWEST_DECISIONS_A_COEFFICIENT = 5

_LARGEST_LOG_ODDS = 700.0
_ROUNDING = 1e-12


@dataclass(frozen=True, slots=True, kw_only=True)
class ModelOptions:
    control: tuple[str, ...]
    straight: tuple[str, ...]
    strata: tuple[str, ...]
    alpha: float
    leads: bool
    """Whether conclusions rest on the model, so that it is worth checking by other fits."""


@dataclass(frozen=True, slots=True, kw_only=True)
class _Estimates:
    main: Refit
    design_effect: float | None
    odds_ratio_interval: Limits | Undefined
    explained_by: dict[str, float]
    set_aside: tuple[SetAside, ...]
    sparse: bool
    penalised: Refit | Undefined | None
    flexible: Refit | Undefined | None
    model: FittedModel | None
    methods: dict[str, str]


def regress(
    rows: pd.DataFrame, options: ModelOptions, setting: Setting, *, repeats: ModelPeople | None, is_shown: bool
) -> Regression:
    """`rows` are the cells of the two groups that have a value for every control, and with strata a `STRATUM`.

    `is_shown` asks for the model in full.
    """
    cells, setting = two_groups(rows, options, setting)
    group, reference, in_group, yes, people = setting.group, setting.reference, cells.in_group, cells.yes, cells.people
    own, other = (Counts(int(yes[side].sum()), int(people[side].sum())) for side in (in_group, ~in_group))

    def raw_gap() -> float:
        if not own.n or not other.n:
            raise UndefinedError("controls_all_missing", group=reference if own.n else group)
        return float(own.rate - other.rate)

    def independent_terms() -> Terms:
        raw_gap()
        if not 0 < (own + other).selected < (own + other).n:
            raise UndefinedError("no_gap_to_explain")
        return model_terms(rows, cells, options)

    terms = attempt(independent_terms)
    shown = setting if is_shown else None
    fit = terms if isinstance(terms, Undefined) else attempt(_estimates, terms.used, cells, options, repeats, shown)
    explained = fit if isinstance(fit, Undefined) else _cleared(math.fsum(fit.explained_by.values()))
    return Regression(
        reference=reference,
        n=own.n,
        selected=own.selected,
        reference_n=other.n,
        reference_selected=other.selected,
        missing=sum(each.n for each in setting.left_out),
        raw_gap=attempt(raw_gap),
        adjusted_odds_ratio=fit.main.adjusted_odds_ratio if fit.odds_ratio_interval else fit.odds_ratio_interval,
        odds_ratio_interval=fit.odds_ratio_interval,
        adjusted_gap=fit.main.adjusted_gap,
        gap_interval=fit.main.gap_interval,
        p_regression=fit.main.p_regression,
        log10_p_regression=fit.main.log10_p_regression,
        explained_by=fit.explained_by or {},
        explained=explained,
        unexplained=explained if isinstance(explained, Undefined) else _cleared(raw_gap() - explained),
        dropped=terms.dropped or {},
        unadjusted_for=terms.unused or (),
        design_effect=fit.design_effect if fit else None,
        coefficients=fit.main.coefficients or None,
        set_aside=fit.set_aside or None,
        sparse=fit.sparse or None,
        penalised=fit.penalised or None,
        flexible=fit.flexible if fit else None,
        model=fit.model or None,
        methods=fit.methods or {},
    )


def two_groups(rows: pd.DataFrame, options: ModelOptions, setting: Setting) -> tuple[Cells, Setting]:
    """Their people, and the setting with only their strata."""
    people, strata = rows[PEOPLE].to_numpy(dtype=np.float64), None
    if options.strata:
        codes, present = pd.factorize(rows[STRATUM])
        strata = Term(" / ".join(options.strata), codes)
        setting = setting._replace(strata=[setting.strata[each] for each in present])
    in_group, yes = (rows["group"] == setting.group).to_numpy(), people * rows[YES].to_numpy(dtype=bool)
    return Cells(in_group=in_group, yes=yes, people=people, strata=strata), setting


def model_terms(rows: pd.DataFrame, cells: Cells, options: ModelOptions) -> Terms:
    """The controls that can be used, and that add something to those before them."""
    terms = usable_terms({name: rows[column("control", name)] for name in options.control}, cells)
    everyone = np.ones(len(cells.people), dtype=bool)
    owners = build_design(terms.used, cells, everyone, is_conditional=cells.strata is not None).owners
    why = reason("control_given_by_strata" if cells.strata else "control_redundant")
    dropped = terms.dropped | {term.name: why for term in terms.used if term.name not in owners}
    return Terms(used=[term for term in terms.used if term.name in owners], dropped=dropped, unused=terms.unused)


def _estimates(
    terms: list[Term], cells: Cells, options: ModelOptions, repeats: ModelPeople | None, shown: Setting | None
) -> _Estimates:
    z = critical_z(options.alpha)
    model = fit_model(terms, cells, critical_z=z)
    design_effect = repeats.design_effect(model) if repeats else None
    if (widening := math.sqrt(design_effect or 1.0)) > 1:
        model = fit_model(terms, cells, critical_z=(z := z * widening))
    fit = model.fit
    is_sparse = model.events < FEWEST_DECISIONS_A_COEFFICIENT * len(fit.coefficients)

    def penalised() -> Refit:
        return _summary(widening, fit_model(terms, cells, critical_z=z, penalise=True))

    def flexible() -> Refit | None:
        found = flexible_fit(terms, model, options.straight)
        return _summary(widening, *found) if found else None

    parts = dict.fromkeys((term.name for term in (cells.strata, *terms) if term), 0.0) | model.explained_by()
    return _Estimates(
        main=_summary(widening, model),
        design_effect=design_effect,
        odds_ratio_interval=attempt(_odds_ratio_interval, fit),
        explained_by={name: _cleared(part) for name, part in parts.items()},
        set_aside=tuple(model.separation.categories),
        sparse=is_sparse,
        penalised=attempt(penalised) if options.leads and is_sparse and not fit.is_penalised else None,
        flexible=attempt(flexible) if options.leads else None,
        model=shown and shown_model(model, terms, shown, widening),
        methods={
            "fit": fit.method,
            "p_regression": "penalised_likelihood_ratio" if fit.is_penalised else "wald",
            "odds_ratio_interval": "profile_penalised_likelihood" if fit.is_penalised else "wald",
            "gap_interval": "odds_ratio_limits" if model.conditional else "delta",
            "explained_by": "aumann_shapley",
        },
    )


def _summary(widening: float, model: Model, p_form: float | None = None) -> Refit:
    gap, gap_interval = model.gap()
    p, log10_p = normal_p(model.fit.z / widening)
    return Refit(
        adjusted_odds_ratio=attempt(_odds_ratio, model.fit),
        adjusted_gap=_cleared(gap),
        gap_interval=gap_interval,
        p_regression=p,
        log10_p_regression=log10_p,
        coefficients=len(model.fit.coefficients),
        method=model.fit.method,
        p_form=p_form,
    )


def _odds_ratio(fit: Fit) -> float:
    if abs(fit.coefficients[-1]) > _LARGEST_LOG_ODDS:
        raise UndefinedError("odds_ratio_beyond_measure")
    return math.exp(fit.coefficients[-1])


def _odds_ratio_interval(fit: Fit) -> Limits:
    _odds_ratio(fit)
    low, high = fit.interval
    return math.exp(low), math.exp(high) if high < _LARGEST_LOG_ODDS else None


def _cleared(gap: float) -> float:
    """Zero, where it is zero but for rounding."""
    return gap if abs(gap) > _ROUNDING else 0.0


def with_agreement(model: Regression, alpha: float) -> Regression:
    """Says whether its fits agree on the gap's significance and direction."""
    sides = {
        (fit.adjusted_gap or 0.0) > 0 if fit.p_regression is not None and fit.p_regression < alpha else None
        for fit in model.fits
    }
    return model.model_copy(update={"fits_disagree": len(sides) > 1 or None})
