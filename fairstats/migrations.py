"""Brings the stored results of earlier releases up to date, from what their tables hold. Stored figures stay."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import TypeVar

from fairstats.analysis.amounts.evidence import amount_comparisons
from fairstats.analysis.availability.evidence import share_comparisons
from fairstats.analysis.comparing import PairRepeats, TableContext, Tested, widened
from fairstats.analysis.controls.evidence import after_controls, control_comparisons
from fairstats.analysis.controls.regression import with_agreement
from fairstats.analysis.fairness.evidence import criterion_comparisons
from fairstats.analysis.overview import overview
from fairstats.analysis.scores.evidence import score_comparisons
from fairstats.analysis.selection.evidence import RateRow, RateTest, rate_comparisons
from fairstats.analysis.selection.options import SelectionOptions
from fairstats.analysis.selection.pooled import pooled_method
from fairstats.analysis.selection.rates import pooled_rates
from fairstats.analysis.selection.repeats import Repeated
from fairstats.analysis.selection.roles import Roles
from fairstats.conclusions.review import weighed
from fairstats.inference.clustered import deflated_p
from fairstats.inference.multiplicity import ReportTest
from fairstats.inference.scores import Moments
from fairstats.ingest.meaning.units import unit_of_amount
from fairstats.kinds.registry import kind_of
from fairstats.metrics.counts import Counts
from fairstats.publishing.conclusions import with_publishable
from fairstats.records import Undefined
from fairstats.results.amounts import Amounts
from fairstats.results.audit import Analysis, Results
from fairstats.results.changes import Change
from fairstats.results.comparisons import Comparison, Evidence, Subject, comparison_id, place_of
from fairstats.results.conclusions import Conclusion
from fairstats.results.controls import Refit, Regression
from fairstats.results.fairness import Criterion
from fairstats.results.findings import ALARMS
from fairstats.results.review import Report, Review
from fairstats.spec import Spec

_MEASURES = {
    "controls": "adjusted_rate",
    "score": "score",
    "criterion": "criterion",
    "availability": "share",
    "amount": "amount",
}
_Evidence = TypeVar("_Evidence", bound=Evidence)


def up_to_date(report: Report) -> Report:
    """Release 1.0 has no conclusions, and 1.1 no comparisons."""
    if isinstance(report, Review):
        if all("comparisons" in each.model_fields_set for each in report.audits.values()):
            return report
        return report.model_copy(
            update={
                "audits": {name: _from_1_1(each) for name, each in report.audits.items()},
                "conclusions": tuple(_conclusion(each, report.audits[each.audit or ""]) for each in report.conclusions),
                "changes": report.changes and tuple(_change(each, report.settings) for each in report.changes),
            }
        )
    if "comparisons" in report.model_fields_set:
        return report
    return _from_1_1(report) if "conclusions" in report.model_fields_set else _from_1_0(report)


def _from_1_0(results: Results) -> Results:
    """Only a pooled table that hides nothing can be compared again pair by pair."""
    options, leading = _options(results), {id(analysis) for analysis in results.leading}
    analyses, tests = [], {}
    for analysis in results.analyses:
        if id(analysis) in leading and analysis.reference and not (analysis.strata or analysis.hidden):
            groups = {
                each.group: Counts(each.selected, each.n) for each in analysis.groups if each.n and not each.excluded
            }
            nobody = frozenset[str]()
            roles = Roles(
                compared=groups,
                excluded=nobody,
                small=nobody,
                reference=analysis.reference,
                fixed=analysis.reference_fixed,
                choice=None,
            )
            rates = pooled_rates(groups, roles, pooled_method(options), Repeated({}), options)
            analysis = analysis.model_copy(update={"pairs": tuple(rates.pairs)})
            tests[place_of(analysis)] = rates.tests
        analyses.append(analysis)
    results = _with_verdicts(results.model_copy(update={"analyses": tuple(analyses)}))
    whole = weighed({None: results}, {None: list(_tested(results, tests))}, options.alpha).audits[None]
    return with_publishable(results, whole)


def _from_1_1(results: Results) -> Results:
    """Not every test of the report was stored, so only its conclusions have a `p_report` and a strength."""
    conclusions = tuple(_conclusion(each, results) for each in results.conclusions)
    unweighed = {"strength": None, "p_report": Undefined.because("not_weighed_in_stored_result")}
    comparisons = {
        each.id: Comparison(**vars(each) | unweighed) for tested in _tested(results, {}) for each in tested.comparisons
    }
    for conclusion in conclusions:
        subject = {name: getattr(conclusion, name) for name in Subject.model_fields}
        for each in (conclusion, *conclusion.support):
            own = {name: value for name, value in vars(each).items() if name != "support"}
            level = comparisons[each.id].interval_level if each.id in comparisons else None
            comparisons[each.id] = Comparison(**subject | own | {"interval_level": level})
    changes = results.changes and tuple(_change(each, results.settings) for each in results.changes)
    found = {"conclusions": conclusions, "comparisons": tuple(comparisons.values()), "changes": changes}
    if results.settings.amount:
        # Its tables are of pay as it stood, whatever the working time.
        unit = unit_of_amount(results.settings.model_copy(update={"hours": None, "fte": None}))
        results = results.model_copy(update={"account": results.account.model_copy(update={"amount": unit})})
    return _with_verdicts(results).model_copy(update=found)


def _options(results: Results) -> SelectionOptions:
    spec = results.settings
    return replace(SelectionOptions.of(spec, kind_of(spec).rules), resamples=0)


def _tested(results: Results, rate_tests: Mapping[tuple[object, ...], list[RateTest]]) -> Iterator[Tested]:
    spec, options = results.settings, _options(results)
    for table in (*results.analyses, *results.across_splits):
        is_across_splits = bool(spec.split_names) and not table.split
        context = TableContext.of(table, options, ignores_strata=bool(spec.strata) and not table.strata)
        reference = table.reference or ""
        stored = {
            (each.group, reference): each.regression for each in table.groups if each.regression and not each.excluded
        }
        stored |= {(each.group, each.reference): each for each in table.adjusted_pairs or ()}
        fits = {pair: _widened(fit, context.repeats(*pair, as_copies=False)) for pair, fit in stored.items()}
        tests = rate_tests.get(place_of(table)) if not context.ignores_strata else []
        if tests is None:
            tests = [
                RateTest(each.group, reference, None, ReportTest(p=each.test.p, log10_p=each.test.log10_p))
                for each in table.groups
                if each.test
            ]
            yield from context.untested_pairs(len(tests))
        counts = {each.group: Counts(each.selected, each.n) for each in table.groups}
        yield from rate_comparisons(
            context,
            {each.group: RateRow(counts[each.group], each, each.fragility) for each in table.groups},
            table.pairs,
            tests,
            combined="across_splits" if is_across_splits else "strata" if table.strata else None,
            level=table.interval_level,
            after_controls=after_controls(context, fits, counts),
        )
        yield from control_comparisons(context, fits, is_weighed=not (is_across_splits or context.ignores_strata))
        moments = {
            each.group: Moments(scores.n, scores.mean, scores.sd)
            for each in table.groups
            if (scores := each.scores) and scores.mean is not None and scores.sd is not None
        }
        yield from score_comparisons(context, moments, is_weighed=spec.decided_by != "decision" and not spec.strata)
        if table.prediction:
            yield from criterion_comparisons(context, table.criteria, table.prediction)
    for share in results.availability:
        yield from share_comparisons(share, options)
    for amounts in (*results.amounts, *results.amounts_across_splits):
        yield from amount_comparisons(amounts, options, spec.control)


def _widened(model: Regression, repeats: PairRepeats | None) -> Regression:
    """Earlier releases stored models that took each row for a person."""
    if repeats is None or model.gap_interval is None:
        return model

    def changes(fit: Regression | Refit) -> dict[str, object]:
        p, log10_p = deflated_p(fit.log10_p_regression or 0.0, repeats.design_effect)
        interval = widened(fit.gap_interval or (0.0, 0.0), fit.adjusted_gap or 0.0, repeats.design_effect)
        return {"p_regression": p, "log10_p_regression": log10_p, "gap_interval": interval}

    refits = {name: getattr(model, name) for name in ("penalised", "flexible")}
    refits = {name: fit and fit.model_copy(update=changes(fit)) for name, fit in refits.items()}
    return model.model_copy(update=changes(model) | refits | {"design_effect": repeats.design_effect})


def _conclusion(stored: Conclusion, results: Results) -> Conclusion:
    spec = results.settings

    def completed(evidence: _Evidence) -> _Evidence:
        measure = _MEASURES.get(evidence.basis, "rate")
        is_significant = evidence.finding != "ratio_only" if evidence.p is None else evidence.p < spec.alpha
        verdict = "behind" if is_significant else "not_significant"
        is_untested = measure == "amount" and evidence.finding is None
        added = {
            "id": comparison_id(
                stored, stored.group, evidence.against, measure, criterion=evidence.criterion, stratum=evidence.stratum
            ),
            "measure": measure,
            "verdict": "untested" if is_untested else verdict,
            "adjusted_verdict": ("behind" if evidence.finding in ALARMS else "not_significant")
            if spec.adjust and measure == "rate"
            else None,
            "also_meets": None
            if is_untested
            else {"amount": ("indicated",), "criterion": ("beyond_tolerance",)}.get(measure),
            "scale": spec.scale if measure == "amount" else None,
        }
        return evidence.model_copy(update=added)

    return completed(stored).model_copy(update={"support": tuple(map(completed, stored.support))})


def _change(stored: Change, spec: Spec) -> Change:
    moved = stored.ratio_of_ratios if _is_under(stored.p, spec) else None
    direction = None if moved is None else "narrower" if moved > 1 else "wider"
    return stored.model_copy(update={"measure": _MEASURES.get(stored.basis, "rate"), "direction": direction})


def _is_under(p: float | None, spec: Spec) -> bool | None:
    return None if p is None else p < spec.alpha


def _with_verdicts(results: Results) -> Results:
    """Those of the side tests, and the amounts that could not be assessed."""
    spec = results.settings

    def of_rates(table: Analysis) -> Analysis:
        changes: dict[str, object] = {"criteria": tuple(map(of_criterion, table.criteria))}
        if table.anti_classification:
            fits = (each.regression and with_agreement(each.regression, spec.alpha) for each in table.groups)
            changes["groups"] = tuple(
                group.model_copy(update={"regression": fit}) for group, fit in zip(table.groups, fits, strict=True)
            )
        if tests := table.all_groups:
            p = tests.p_chi_square if tests.p_exact is None else tests.p_exact
            changes["all_groups"] = tests.model_copy(update={"differ": _is_under(p, spec)})
        if found := table.prediction:
            changes["prediction"] = found.model_copy(update={"base_rates_differ": _is_under(found.p_base_rates, spec)})
        return table.model_copy(update=changes)

    def of_criterion(found: Criterion) -> Criterion:
        parts = found.p_parts and tuple(part for part, p in found.p_parts.items() if p < spec.alpha)
        return found.model_copy(update={"significant_parts": parts})

    def of_amounts(table: Amounts) -> Amounts:
        sides = ({_is_under(row.p_hc3, spec), _is_under(row.p_classical, spec)} for row in table.groups)
        rows = (
            row.model_copy(update={"errors_disagree": own == {True, False} or None})
            for row, own in zip(table.groups, sides, strict=True)
        )
        return table.model_copy(update={"groups": tuple(rows)})

    unassessed = overview((), (), results.amounts, spec).findings.get("not_assessable")
    findings = results.overview.findings | ({"not_assessable": unassessed} if unassessed else {})
    return results.model_copy(
        update={
            "overview": results.overview.model_copy(update={"findings": findings}),
            "analyses": tuple(map(of_rates, results.analyses)),
            "amounts": tuple(map(of_amounts, results.amounts)),
            "amounts_across_splits": tuple(map(of_amounts, results.amounts_across_splits)),
        }
    )
