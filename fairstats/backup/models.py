"""Each model that the report rests on, fitted again and listed in full, with its small categories too."""

import math
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import pandas as pd

from fairstats.analysis.amounts.across import combined
from fairstats.analysis.amounts.assess import cohorts
from fairstats.analysis.amounts.comparison import SPLIT, Comparisons
from fairstats.analysis.amounts.joint import joint_fit
from fairstats.analysis.amounts.people import AmountOptions, Cohort
from fairstats.analysis.amounts.within import category_labels, in_category
from fairstats.analysis.controls.assess import complete_cells
from fairstats.analysis.controls.design import Term
from fairstats.analysis.controls.form import BANDS, flexible_fit
from fairstats.analysis.controls.model import Model, fit_model
from fairstats.analysis.controls.regression import ModelOptions, model_terms, two_groups
from fairstats.analysis.controls.shown_model import Setting
from fairstats.analysis.groupings import Grouping
from fairstats.analysis.measure import divided
from fairstats.analysis.pools import Pool
from fairstats.backup.places import placed
from fairstats.backup.text import Row
from fairstats.inference.amount_model import AmountModel
from fairstats.inference.least_squares import Floats, sums_by
from fairstats.inference.results import critical_z
from fairstats.inference.terms import Factor, Number
from fairstats.ingest.tally import Tally, column
from fairstats.kinds.registry import kind_of
from fairstats.results.amounts import AmountComparison, Amounts
from fairstats.results.audit import Analysis, Results
from fairstats.results.comparisons import comparison_id, place_of
from fairstats.results.controls import Regression
from fairstats.spec import Spec

_BASELINE, _ALIASED, _SET_ASIDE = "baseline", "aliased", "one decision"


class Listed(NamedTuple):
    about: Row
    terms: list[Row]
    serves: frozenset[str]
    """The ids of the comparisons that may rest on it."""


def listed_models(results: Results, tally: Tally, spec: Spec) -> Iterator[Listed]:
    if not (spec.control or spec.amount):
        return
    rules = kind_of(spec).rules
    splits = divided(tally, spec, rules)
    wholes = (
        divided(tally, spec, rules, is_split=False) if results.across_splits or results.amounts_across_splits else []
    )
    if spec.amount:
        each_split = list(cohorts(splits, spec.options(AmountOptions), frozenset()))
        for cohort in (*each_split, *([combined(wholes, each_split)] if wholes else ())):
            yield from _of_amounts(cohort, each_split, results, spec)
        return
    pools = {_place(pool): pool for pool in (*splits, *wholes)}
    for table in (*results.analyses, *results.across_splits):
        if place_of(table) in pools:
            yield from _of_decisions(pools[place_of(table)], table, spec)


def _place(pool: Pool) -> tuple[object, ...]:
    step, grouping = pool.step, pool.grouping
    return tuple(pool.split.items()), grouping.by, step.stage, step.outcome_class, grouping.age_threshold


def _ids(
    table: Analysis | Amounts,
    pairs: Sequence[tuple[str, str]],
    measure: str,
    stratum: str | None = None,
    *,
    ignores_strata: bool = False,
) -> frozenset[str]:
    both_ways = (*pairs, *((other, one) for one, other in pairs))
    return frozenset(
        comparison_id(table, *pair, measure, stratum=stratum, ignores_strata=ignores_strata) for pair in both_ways
    )


def _of_decisions(pool: Pool, table: Analysis, spec: Spec) -> Iterator[Listed]:
    found: list[tuple[str, Regression | None]] = [(row.group, row.regression) for row in table.groups]
    found += [(pair.group, pair) for pair in table.adjusted_pairs or ()]
    if not (shown := [(group, own) for group, own in found if own and own.gap_interval]):
        return
    options = ModelOptions(
        control=spec.control, straight=spec.straight, strata=table.strata, alpha=spec.alpha, leads=True
    )
    complete, strata = complete_cells(pool.cells(), options)
    for group, own in shown:
        rows = complete[complete["group"].isin([group, own.reference])]
        cells, setting = two_groups(rows, options, Setting(" / ".join(table.by), group, own.reference, strata, ()))
        widening = math.sqrt(own.design_effect or 1.0)
        terms, z = model_terms(rows, cells, options).used, critical_z(spec.alpha) * widening
        fits = {"first": (first := fit_model(terms, cells, critical_z=z))}
        if own.penalised:
            fits["penalised"] = fit_model(terms, cells, critical_z=z, penalise=True)
        if own.flexible and (flexible := flexible_fit(terms, first, spec.straight)):
            fits["with bands"] = flexible[0]
        is_pooled = bool(spec.strata) and not table.strata
        serves = _ids(table, [(group, own.reference)], "adjusted_rate", ignores_strata=is_pooled)
        for name, model in fits.items():
            about = placed(table, spec, by_strata=not is_pooled) | {"group": group, "against": own.reference}
            about |= {"fit": name, "method": model.fit.method, "design_effect": own.design_effect}
            about["model_n"] = int(model.design.sample.people.sum())
            yield Listed(about, list(_logistic_terms(model, rows, setting, widening)), serves)


def _logistic_terms(model: Model, rows: pd.DataFrame, setting: Setting, widening: float) -> Iterator[Row]:
    fit, cells, first = model.fit, model.cells, int(not model.conditional)
    columns = {own: at for at, own in enumerate(zip(model.design.owners, model.design.levels, strict=True), first)}
    unit, people = np.eye(len(fit.coefficients)), cells.people * model.separation.rest

    def estimated(contrast: Floats) -> Row:
        error = widening * math.sqrt(abs(contrast @ fit.covariance @ contrast))
        return {"estimate": contrast @ fit.coefficients, "standard_error": error}

    slopes = {t.name: unit[columns[t.name, 0]] / t.unit for t in model.terms if t.is_number and (t.name, 0) in columns}
    if first:
        shift = sum(term.centre * slopes[term.name] for term in model.terms if term.name in slopes)
        yield {"form": "constant"} | estimated(unit[0] - shift)
    group: Row = {"term": setting.attribute, "form": "group"}
    yield group | {"level": setting.reference, "n": int(people @ ~cells.in_group), "status": _BASELINE}
    yield group | {"level": setting.group, "n": int(people @ cells.in_group)} | estimated(unit[-1])
    strata = [Term(cells.strata.name, cells.strata.values, setting.strata)] if cells.strata and first else []
    for term in (*strata, *model.terms):
        name = term.name.removesuffix(BANDS)
        if term.is_number:
            figures = estimated(slopes[name]) if name in slopes else {"status": _ALIASED}
            yield {"term": name, "form": "line", "n": int(people.sum())} | figures
            continue
        levels: dict[int, Row]
        if term.labels:
            form = "stratum" if strata and term is strata[0] else "category"
            levels = {code: {"form": form, "level": term.labels[code]} for code in np.unique(term.values).tolist()}
        else:
            tops = rows[column("control", name)].groupby(term.values).max()
            bands = pairwise([None, *tops.iloc[:-1], None])
            levels = {
                code: {"form": "band", "over": low, "up_to": high}
                for code, (low, high) in zip(tops.index, bands, strict=True)
            }
        sizes, everyone = np.bincount(term.values, people), np.bincount(term.values, cells.people)
        for code, level in levels.items():
            is_settled = not sizes[code] and term.name in model.separation.rows
            status = _SET_ASIDE if is_settled else _BASELINE if code == sizes.argmax() else _ALIASED
            figures = estimated(unit[columns[term.name, code]]) if (term.name, code) in columns else {"status": status}
            yield {"term": name, "n": int((everyone if is_settled else sizes)[code])} | level | figures


def _of_amounts(cohort: Cohort, splits: Sequence[Cohort], results: Results, spec: Spec) -> Iterator[Listed]:
    split, labels = cohort.pools[0].split, [" / ".join(each.pools[0].split.values()) for each in splits]
    tables = {each.by: each for each in (*results.amounts, *results.amounts_across_splits) if each.split == split}

    def listed(model: AmountModel, groupings: Sequence[Grouping], about: Row, serves: frozenset[str]) -> Listed:
        about = about | {"method": "least_squares", "model_n": int(model.people.sum())}
        return Listed(about, list(_LinearTerms(model, cohort, labels).rows(groupings)), serves)

    for pool in cohort.pools:
        table, names = tables[pool.grouping.by], pool.grouping.names
        pairs = [(row.group, table.reference or "") for row in table.others if _is_modelled(row)]
        pairs += [(row.group, row.against) for row in table.pairs or () if _is_modelled(row)]
        if not (pairs and table.reference):
            continue
        whole = Comparisons(cohort.people_of(pool), cohort.forms, names.index(table.reference), cohort.options)
        assert whole.model
        about = placed(table, spec, by_strata=False) | {"fit": "first"}
        yield listed(whole.model, [pool.grouping], about, _ids(table, pairs, "amount"))
        within = [row for row in table.within or () if _is_modelled(row)]
        for factor in whole.model.factors if within else ():
            for at, stratum in enumerate(category_labels(cohort, whole.model, factor)):
                pairs = [
                    (row.group, row.against) for row in within if (row.control, row.stratum) == (factor.name, stratum)
                ]
                if pairs and (model := in_category(whole, factor, at).model):
                    own = {"stratum": stratum, "control": factor.name, "category": _levels(cohort, factor)[at]}
                    yield listed(model, [pool.grouping], about | own, _ids(table, pairs, "amount", stratum))
    for joint in results.joint_models or ():
        if joint.split == split and joint.model:
            model = joint_fit(cohort)
            # With no controls, the report's may merge the groups whose mean it withholds, and is then another model.
            if model.whole.residual_degrees == joint.model.n - joint.model.parameters:
                about = placed(tables[joint.by[:1]], spec, by_strata=False) | {"by": None, "fit": "all attributes"}
                yield listed(model, [cohort.pools[at].grouping for at in cohort.attributes], about, frozenset())


def _is_modelled(row: AmountComparison) -> bool:
    return row.coefficient is not None or row.tested_by == "model"


def _levels(cohort: Cohort, factor: Factor) -> Sequence[object]:
    """A number's values keep every digit."""
    return list(factor.levels) if factor.form.shape == "values" else cohort.labels(factor.name, factor.levels)


class _LinearTerms:
    def __init__(self, model: AmountModel, cohort: Cohort, splits: Sequence[str]) -> None:
        self._model, self._cohort, self._splits, self._fit = model, cohort, splits, model.whole
        self._covariance = model.whole.covariance(is_hc3=cohort.options.errors == "hc3")

    def rows(self, groupings: Sequence[Grouping]) -> Iterator[Row]:
        model, fit, design = self._model, self._fit, self._model.design
        contrast, level = np.zeros(len(fit.coefficients)), design.absorbed.baseline if design.absorbed else 0
        for term in model.controls:
            if isinstance(term, Number) and fit.kept[design.spans[term.name]].any():
                contrast[design.spans[term.name]] = term.at_zero()
        constant = fit.levels[level] + contrast @ fit.coefficients
        yield {"form": "constant"} | self._estimated(constant, self._covariance.of_constant(level, contrast))
        for factor, grouping in zip(model.attributes, groupings, strict=True):
            names = [grouping.names[code] if code >= 0 else None for code in factor.levels.tolist()]
            yield from self._factor(factor, " / ".join(grouping.by), "group", names)
        for term in model.controls:
            if isinstance(term, Number):
                yield from self._number(term)
            elif isinstance(term, Factor) and term.name == SPLIT:
                name = " / ".join(self._cohort.options.split_names)
                yield from self._factor(term, name, "stratum", [self._splits[at] for at in term.levels])
            elif isinstance(term, Factor):
                yield from self._factor(term, term.name, "category", _levels(self._cohort, term))

    def _estimated(self, estimate: float, variance: float) -> Row:
        return {"estimate": estimate, "standard_error": None if self._model.is_exact else math.sqrt(max(variance, 0))}

    def _number(self, term: Number) -> Iterator[Row]:
        span, bends = self._model.design.spans[term.name], term.edges[1:-1]
        if not self._fit.kept[span].any():
            yield {"term": term.name, "form": "line", "n": int(self._model.people.sum()), "status": _ALIASED}
            return
        estimates, covariance = self._fit.coefficients[span], self._covariance.coefficients[span, span]
        sizes = sums_by(np.searchsorted(bends, term.values), self._model.people, len(bends) + 1)
        for (low, high), slope, n in zip(pairwise([None, *bends, None]), term.slopes(), sizes, strict=True):
            about = {"term": term.name, "form": "line", "over": low, "up_to": high, "n": int(n)}
            yield about | self._estimated(slope @ estimates, slope @ covariance @ slope)

    def _factor(self, factor: Factor, name: str, form: str, levels: Sequence[object]) -> Iterator[Row]:
        if factor is self._model.design.absorbed:
            estimates = self._fit.levels - self._fit.levels[factor.baseline]
            variances, kept = self._covariance.of_levels(factor.baseline), np.arange(len(levels)) != factor.baseline
        else:
            span = self._model.design.spans[factor.name]
            estimates, variances = self._fit.coefficients[span], self._covariance.coefficients.diagonal()[span]
            kept = self._fit.kept[span]
        for at, (level, n) in enumerate(zip(levels, sums_by(factor.codes, self._model.people), strict=True)):
            status: Row = {"status": _BASELINE if at == factor.baseline else _ALIASED}
            figures = self._estimated(estimates[at], variances[at]) if kept[at] else status
            yield {"term": name, "form": form, "level": level, "n": int(n)} | figures
