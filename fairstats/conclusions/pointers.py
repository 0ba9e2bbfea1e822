"""Conclusions put into a result, and pointed to from the rows that do not show them."""

from collections.abc import Sequence

from fairstats.results.audit import Analysis, Results
from fairstats.results.comparisons import place_of
from fairstats.results.conclusions import Conclusion, ConclusionPointer


def with_conclusions(results: Results, conclusions: Sequence[Conclusion]) -> Results:
    pointers = {
        (place_of(each), each.group): ConclusionPointer(basis=each.basis, strength=each.strength, against=each.against)
        for each in reversed(conclusions)
        if each.basis not in ("criterion", "availability", "across_splits")
    }
    leading = {id(analysis) for analysis in results.leading}
    return results.model_copy(
        update={
            "conclusions": tuple(conclusions),
            "analyses": tuple(_pointing(each, pointers) if id(each) in leading else each for each in results.analyses),
        }
    )


def _pointing(analysis: Analysis, pointers: dict[tuple[tuple[object, ...], str], ConclusionPointer]) -> Analysis:
    groups = []
    for group in analysis.groups:
        pointer = pointers.get((place_of(analysis), group.group))
        is_own = not pointer or (pointer.basis in ("reference", "strata") and pointer.against == analysis.reference)
        groups.append(group if is_own else group.model_copy(update={"conclusion": pointer}))
    return analysis.model_copy(update={"groups": tuple(groups)})
