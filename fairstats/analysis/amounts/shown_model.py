"""A model of an amount as it is shown: its coefficients, its fit, and who is left out of it."""

import math
from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise

import numpy as np

from fairstats.analysis.amounts.comparison import SPLIT
from fairstats.analysis.amounts.people import Cohort, People, has_value
from fairstats.analysis.controls.withheld import varies_enough, withheld_categories
from fairstats.analysis.groupings import Grouping
from fairstats.inference.amount_model import FEWEST_COMPARABLE, AmountModel
from fairstats.inference.least_squares import Floats, Mask, sums_by
from fairstats.inference.terms import Factor, Number
from fairstats.messages import reason
from fairstats.metrics.amounts import FEWEST_FOR_AVERAGE
from fairstats.results.models import Coefficient, FittedModel, LeftOut, ModelTerm

_Shown = tuple[ModelTerm, list[Coefficient]]


def categories_withheld(cohort: Cohort, model: AmountModel, cells: Mask) -> dict[str, Mask] | None:
    """By control, for a model of these cells. None where none of its categories may be shown.

    Two models of nearly the same people would give the amounts of the few between them, so then only the wider has any.
    """
    modelled = [cohort.people.is_complete & (pool.codes >= 0) for pool in cohort.pools]
    if SPLIT in cohort.people.controls:
        return None
    people = cohort.people
    for other in modelled:
        if people.count(other) >= people.count(cells) and (between := other ^ cells).any():
            for factor in model.factors:
                values = people.controls[factor.name]
                among = between & np.isin(values, factor.levels)
                sizes = sums_by(np.searchsorted(factor.levels, values[among]), people.people[among], len(factor.levels))
                if sizes.min() < FEWEST_FOR_AVERAGE:
                    return None
    alike = [
        (pool.codes[cells], without_raw_gap)
        for pool, own, without_raw_gap in zip(cohort.pools, modelled, cohort.without_raw_gap, strict=True)
        if np.array_equal(own, cells)
    ]

    def withheld(factor: Factor, others: Mask | None = None) -> Mask:
        width, known, secret = len(factor.levels), [], list[Floats]()
        for groups, without_raw_gap in alike:
            counts = sums_by(groups * width + factor.codes, model.people, (groups.max() + 1) * width)
            for code, row in enumerate(counts.reshape(-1, width)):
                if code not in without_raw_gap:
                    known.append(row)
                elif row.sum() >= FEWEST_COMPARABLE and factor is model.design.absorbed:
                    secret.append(row)
        rows = (np.array(each, float).reshape(-1, width) for each in (known, secret))
        return withheld_categories(sums_by(factor.codes, model.people), next(rows), next(rows), others)

    found = {factor.name: withheld(factor) for factor in model.factors}
    # The coefficients add up to the very amount of someone whom the model fits exactly.
    is_bare = model.is_set_aside & (sums_by(model.attributes[0].codes, model.people) > 1)[model.attributes[0].codes]
    for factor in model.factors:
        is_bare &= found[factor.name].all() | ~found[factor.name][factor.codes]
    if is_bare.any():
        return {each.name: withheld(each, sums_by(each.codes, is_bare) > 0) for each in model.factors}
    return found


def shown_model(
    cohort: Cohort,
    people: People,
    model: AmountModel,
    groupings: Sequence[Grouping],
    withheld: Mapping[str, Mask] | None,
) -> FittedModel:
    """`withheld` is from `categories_withheld`, and `groupings` are the model's attributes."""
    writer, fit = _Writer(cohort, model), model.fit
    parts = [writer.groups(factor, grouping) for factor, grouping in zip(model.attributes, groupings, strict=True)]
    for term in model.controls:
        if isinstance(term, Factor):
            parts.append(writer.categories(term, withheld[term.name] if withheld else None))
        elif isinstance(term, Number):
            parts.append(writer.number(term))
    has_constant = withheld is not None and all(term.baseline or term.form in ("line", "bands") for term, _ in parts)
    weights = model.people * ~model.is_set_aside
    n = int(weights.sum())
    total = float(weights @ (model.outcome - weights @ model.outcome / n) ** 2)
    unexplained = fit.sum_of_squares / total if total > n * model.noise**2 else None
    return FittedModel(
        n=n,
        parameters=n - int(fit.residual_degrees),
        r_squared=None if unexplained is None else round(1 - unexplained, 3),
        adjusted_r_squared=None if unexplained is None else round(1 - unexplained * (n - 1) / fit.residual_degrees, 3),
        residual_sd=model.cleared(math.sqrt(fit.sum_of_squares / fit.residual_degrees)),
        terms=tuple(term for term, _ in parts),
        coefficients=(*(writer.constant() if has_constant else ()), *(each for _, own in parts for each in own)),
        left_out=tuple(each for each in _left_out(people, model) if each.n),
    )


def _left_out(people: People, model: AmountModel) -> Iterator[LeftOut]:
    rest = people.groups >= 0
    yield LeftOut(why="group_unknown", n=people.count(~rest))
    for name, values in people.controls.items():
        is_missing = rest & ~has_value(values)
        yield LeftOut(why="control_missing", control=name, n=people.count(is_missing))
        rest &= ~is_missing
    yield LeftOut(why="fitted_exactly", n=int(model.people @ model.is_set_aside))


class _Writer:
    def __init__(self, cohort: Cohort, model: AmountModel) -> None:
        self._cohort, self._model, self._fit, self._spans = cohort, model, model.fit, model.design.spans
        self._covariance = model.fit.covariance(is_hc3=cohort.options.errors == "hc3")

    def _coefficient(self, estimate: float, variance: float, **about: object) -> Coefficient:
        error = 0.0 if self._model.is_exact else math.sqrt(max(variance, 0))
        return Coefficient(estimate=estimate, standard_error=error, **about)

    def constant(self) -> Iterator[Coefficient]:
        design, contrast = self._model.design, np.zeros(len(self._fit.coefficients))
        for term in self._model.controls:
            if isinstance(term, Number) and self._fit.kept[self._spans[term.name]].any():
                contrast[self._spans[term.name]] = term.at_zero()
        level = design.absorbed.baseline if design.absorbed else 0
        estimate = self._fit.levels[level] + contrast @ self._fit.coefficients
        yield self._coefficient(estimate, self._covariance.of_constant(level, contrast), term=None)

    def number(self, term: Number) -> _Shown:
        span, about = self._spans[term.name], {"term": term.name, "form": term.form.shape, "p_form": term.form.p}
        if not self._fit.kept[span].any():
            return ModelTerm(**about, aliased=term.columns.width), []
        if not varies_enough(term.values, self._model.people):
            why = reason("coefficient_of_few", floor=FEWEST_FOR_AVERAGE)
            return ModelTerm(**about, withheld=term.columns.width, why_withheld=why), []
        bends = self._cohort.labels(term.name, term.edges[1:-1])
        inner = (f"{low} to {high}" for low, high in pairwise(bends))
        bands = [f"up to {bends[0]}", *inner, f"over {bends[-1]}"] if bends else [None]
        sizes = sums_by(np.searchsorted(term.edges[1:-1], term.values), self._model.people, len(bands))
        estimates, covariance = self._fit.coefficients[span], self._covariance.coefficients[span, span]
        return ModelTerm(**about), [
            self._coefficient(slope @ estimates, slope @ covariance @ slope, term=term.name, level=band, n=int(n))
            for band, slope, n in zip(bands, term.slopes(), sizes, strict=True)
        ]

    def groups(self, factor: Factor, grouping: Grouping) -> _Shown:
        labels = [grouping.names[code] if code >= 0 else reason("other_groups") for code in factor.levels.tolist()]
        is_small = sums_by(factor.codes, self._model.people) < FEWEST_FOR_AVERAGE
        withheld = is_small | is_small[factor.baseline]
        why = reason("coefficient_of_few", floor=FEWEST_FOR_AVERAGE)
        return self._levels(factor, labels, withheld, why, term=" / ".join(grouping.by), form="groups")

    def categories(self, factor: Factor, withheld: Mask | None) -> _Shown:
        name = " / ".join(self._cohort.options.split_names) if factor.name == SPLIT else factor.name
        about = {"term": name, "form": factor.form.shape, "p_form": factor.form.p}
        if withheld is None:
            return self._levels(factor, [], np.ones(len(factor.levels), bool), reason("coefficient_elsewhere"), **about)
        why = reason("coefficient_of_few", floor=FEWEST_FOR_AVERAGE)
        return self._levels(factor, self._cohort.labels(factor.name, factor.levels), withheld, why, **about)

    def _levels(self, factor: Factor, labels: Sequence[str], withheld: Mask, why: str, **about: object) -> _Shown:
        sizes, is_other = sums_by(factor.codes, self._model.people), np.arange(len(withheld)) != factor.baseline
        if factor is self._model.design.absorbed:
            estimates = self._fit.levels - self._fit.levels[factor.baseline]
            variances, kept = self._covariance.of_levels(factor.baseline), is_other
        else:
            span = self._spans[factor.name]
            estimates, variances = self._fit.coefficients[span], self._covariance.coefficients.diagonal()[span]
            kept = self._fit.kept[span]
        count = int((withheld & is_other).sum())
        term = ModelTerm(
            **about,
            baseline=None if withheld[factor.baseline] else labels[factor.baseline],
            aliased=int((is_other & ~kept & ~withheld).sum()) or None,
            withheld=count or None,
            why_withheld=why if count else None,
        )
        return term, [
            self._coefficient(estimates[at], variances[at], term=term.term, level=labels[at], n=int(sizes[at]))
            for at in np.flatnonzero(kept & ~withheld).tolist()
        ]
