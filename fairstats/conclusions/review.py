"""The conclusions of the audits of a review, each weighed alone and all weighed together."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass

from fairstats.analysis.comparing import Tested
from fairstats.conclusions.weigh import conclusions_from, ranked, weigh
from fairstats.inference.multiplicity import Adjustment, p_report
from fairstats.results.audit import Results
from fairstats.results.comparisons import Comparison
from fairstats.results.conclusions import Conclusion


@dataclass(frozen=True, slots=True)
class Weighed:
    """A review's results. An audit that stands alone is a review of one, with None for its name."""

    audits: dict[str | None, Results]
    """Each with its conclusions, weighed over that audit alone."""
    conclusions: tuple[Conclusion, ...]
    """Weighed over all the audits. Empty for an audit that stands alone."""


def weighed(
    audits: Mapping[str | None, Results],
    tested: Mapping[str | None, Sequence[Tested]],
    alpha: float,
    *,
    adjustment: Callable[[Sequence[str | None]], Adjustment] = lambda _: p_report,
    may_conclude: Callable[[str | None, Comparison], bool] = lambda *_: True,
) -> Weighed:
    """`adjustment` takes the names of the audits that are weighed together, and `may_conclude` one audit's name."""

    def among(*names: str | None) -> Iterator[tuple[str | None, list[Comparison], list[Conclusion]]]:
        for name, own in zip(names, weigh([tested[name] for name in names], alpha, adjustment(names)), strict=True):
            yield name, own, conclusions_from(each for each in own if may_conclude(name, each))

    results = {
        name: audits[name].model_copy(update={"comparisons": tuple(own), "conclusions": tuple(found)})
        for alone in audits
        for name, own, found in among(alone)
    }
    if None in audits:
        return Weighed(results, ())
    together = [each.model_copy(update={"audit": name}) for name, _, found in among(*audits) for each in found]
    return Weighed(results, tuple(ranked(together)))
