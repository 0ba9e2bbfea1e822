"""The conclusions of the audits of a review, each weighed alone and all weighed together."""

from collections.abc import Mapping
from dataclasses import dataclass

from fairstats.analysis.rules import Rules
from fairstats.analysis.run import Analysed
from fairstats.conclusions.candidates import ConclusionOptions
from fairstats.conclusions.weigh import gather, ranked, report_p_values, weigh
from fairstats.results.audit import Results
from fairstats.results.conclusions import Conclusion


@dataclass(frozen=True, slots=True)
class Weighed:
    """A review's results. An audit that stands alone is a review of one, with None for its name."""

    audits: dict[str | None, Results]
    """Each with its conclusions, weighed over that audit alone."""
    conclusions: tuple[Conclusion, ...]
    """Weighed over all the audits. Empty for an audit that stands alone."""


def weighed(audits: Mapping[str | None, tuple[Analysed, Rules]], alpha: float) -> Weighed:
    evidence, results = {}, {}
    for name, (analysed, rules) in audits.items():
        spec = analysed.results.settings
        options = spec.options(ConclusionOptions, min_per_group=spec.min_per_group * rules.has_minimum_size)
        own = evidence[name] = gather(analysed.results, analysed.tests, options)
        conclusions = weigh(own.candidates, report_p_values(own.tests), alpha)
        results[name] = analysed.results.model_copy(update={"conclusions": tuple(conclusions)})
    if None in audits:
        return Weighed(results, ())
    p_values = report_p_values([test for each in evidence.values() for test in each.tests])
    together = [
        conclusion.model_copy(update={"audit": name})
        for name, each in evidence.items()
        for conclusion in weigh(each.candidates, p_values, alpha)
    ]
    return Weighed(results, tuple(ranked(together)))
