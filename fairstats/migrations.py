"""Brings the stored results of earlier releases up to date."""

from fairstats.analysis.run import Analysed
from fairstats.analysis.selection.options import SelectionOptions
from fairstats.conclusions.review import weighed
from fairstats.conclusions.stored import with_pairs
from fairstats.kinds.registry import kind_of
from fairstats.publishing.conclusions import with_publishable
from fairstats.results.audit import Results


def concluded_from_tables(results: Results) -> Results:
    """For a result of release 1.0, which has no conclusions."""
    spec, rules = results.settings, kind_of(results.settings).rules
    results, tests = with_pairs(results, SelectionOptions.of(spec, rules))
    found = weighed({None: (Analysed(results, tests), rules)}, spec.alpha).audits[None]
    return with_publishable(found, found.conclusions)
