"""The conclusions of the audits of a review, each weighed alone and all weighed together."""

from collections.abc import Mapping
from dataclasses import dataclass

from fairstats.analysis.run import Analysed
from fairstats.conclusions.weigh import conclusions_from, ranked, weigh
from fairstats.results.audit import Results
from fairstats.results.conclusions import Conclusion


@dataclass(frozen=True, slots=True)
class Weighed:
    """A review's results. An audit that stands alone is a review of one, with None for its name."""

    audits: dict[str | None, Results]
    """Each with its conclusions, weighed over that audit alone."""
    conclusions: tuple[Conclusion, ...]
    """Weighed over all the audits. Empty for an audit that stands alone."""


def weighed(audits: Mapping[str | None, Analysed], alpha: float) -> Weighed:
    results = {}
    for name, each in audits.items():
        (own,) = weigh([each.tested], alpha)
        found = {"comparisons": tuple(own), "conclusions": tuple(conclusions_from(own))}
        results[name] = each.completed(each.results.model_copy(update=found))
    if None in audits:
        return Weighed(results, ())
    together = [
        conclusion.model_copy(update={"audit": name})
        for name, own in zip(audits, weigh([each.tested for each in audits.values()], alpha), strict=True)
        for conclusion in conclusions_from(own)
    ]
    return Weighed(results, tuple(ranked(together)))
