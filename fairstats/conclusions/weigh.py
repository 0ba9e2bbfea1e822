"""From every test of a report to its ranked conclusions. Nothing here knows what was compared, or runs a test.

The primary tests are weighed among themselves, in a review those of all its audits together. Nothing is weighted by
default: to give each attribute an equal share of alpha gains power for a gap that is shared widely, and loses as much
for one in a single unit.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import get_args

from fairstats.analysis.comparing import Tested
from fairstats.inference.multiplicity import Adjustment, p_report
from fairstats.messages import reason
from fairstats.results.comparisons import Comparison, Evidence, Strength
from fairstats.results.conclusions import Conclusion
from fairstats.results.fairness import ERROR_RATES


def weigh(audits: Sequence[Sequence[Tested]], alpha: float, adjust: Adjustment = p_report) -> list[list[Comparison]]:
    """Each audit's comparisons, with the `p_report` and the strength that they have among the tests of them all."""
    adjusted = iter(adjusted_p([each for tested in audits for each in tested], adjust))
    weighed: list[list[Comparison]] = []
    for tested in audits:
        weighed.append([])
        for each, p in zip(tested, adjusted, strict=False):
            weighed[-1] += (_weighed(comparison, p, alpha) for comparison in each.comparisons)
    return weighed


def adjusted_p(every: Sequence[Tested], adjust: Adjustment = p_report) -> list[float | None]:
    """Each test's `p_report`. Primary ones are weighed among themselves alone, and still count against the rest."""
    adjusted = iter(adjust([each.test for each in every if each.test]))
    primary = iter(adjust([each.test for each in every if each.test and each.is_primary]))
    among_all = [next(adjusted).p if each.test else None for each in every]
    return [next(primary).p if each.is_primary else p for each, p in zip(every, among_all, strict=True)]


def _weighed(comparison: Comparison, p: float | None, alpha: float) -> Comparison:
    # One that cannot be strong has already said why it has no `p_report`.
    if "p_report" in comparison.reasons:
        return comparison
    if p is None or comparison.p is None:
        return comparison.model_copy(update={"reasons": comparison.reasons | {"p_report": reason("not_weighed")}})
    strength = "strong" if comparison.strength == "suggestive" and p < alpha else comparison.strength
    return comparison.model_copy(update={"p_report": max(p, comparison.p), "strength": strength})


def conclusions_from(comparisons: Iterable[Comparison]) -> list[Conclusion]:
    """One for each group of an analysis that has evidence against it, strongest first."""
    by_question: defaultdict[object, list[Comparison]] = defaultdict(list)
    for each in comparisons:
        if each.strength:
            by_question[each.question].append(each)
    conclusions = []
    for found in by_question.values():
        lead, *others = sorted(found, key=_order)
        support = (each for each in others if each.verdict != "not_significant")
        figures = tuple(Evidence(**{name: getattr(each, name) for name in Evidence.model_fields}) for each in support)
        conclusions.append(Conclusion(**vars(lead), support=figures))
    return ranked(conclusions)


def ranked(conclusions: Sequence[Conclusion]) -> list[Conclusion]:
    """Strongest first. A gap across splits that one split accounts for comes straight after that split's."""
    by_question = {each.question: each for each in conclusions}

    def key(conclusion: Conclusion) -> tuple[tuple[int, int, float], bool]:
        split = conclusion.accounted_for_by
        source = by_question.get(conclusion.model_copy(update={"split": split}).question) if split else None
        if source and _order(source)[0] <= _order(conclusion)[0]:
            return max(_order(source), (_order(conclusion)[0], 0, -float("inf"))), True
        return _order(conclusion), False

    return sorted(conclusions, key=key)


def _order(evidence: Evidence) -> tuple[int, int, float]:
    """Among equally strong evidence, the error rates of a predictive tool lead and its other criteria trail."""
    topic = 1 if evidence.criterion is None else 0 if evidence.criterion in ERROR_RATES else 2
    return get_args(Strength).index(evidence.strength), topic, evidence.log10_p or 0.0
