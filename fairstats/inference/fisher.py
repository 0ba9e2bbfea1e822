"""Fisher's exact test of two groups. SciPy's `fisher_exact` gives no logarithm of a p that underflows."""

from collections.abc import Sequence

import numpy as np

from fairstats.inference.numerics.distributions import MOST_LISTED, Hypergeometric, listed_together
from fairstats.inference.numerics.tails import exact_test, exact_tests
from fairstats.inference.results import ExactTest
from fairstats.metrics.counts import Counts
from fairstats.metrics.ratios import require_people


def fisher_test(group: Counts, reference: Counts, *, adverse: bool = False) -> ExactTest:
    """Sum the tables with these margins that are no likelier than this one, as R's `fisher.test` does.

    Where everyone got the same decision there is one such table, and every p is 1.
    `adverse` changes only which side counts as against the group.

    >>> round(fisher_test(Counts(12, 40), Counts(48, 80)).p, 4)
    0.0034
    """
    return exact_test(*_distribution(group, reference, adverse), "fisher")


def fisher_tests(pairs: Sequence[tuple[Counts, Counts]], *, adverse: bool = False) -> list[ExactTest]:
    """`fisher_test` of many pairs, in arrays."""
    tables = [_distribution(*pair, adverse) for pair in pairs]
    small = [at for at, (each, _) in enumerate(tables) if each.high - each.low <= MOST_LISTED]
    found: dict[int, ExactTest] = {}
    for batch, logs in listed_together([tables[at][0] for at in small]):
        own = [small[at] for at in batch]
        observed = np.array([tables[at][1] - tables[at][0].low for at in own])
        found.update(zip(own, exact_tests(logs, observed, "fisher"), strict=True))
    return [found.get(at) or exact_test(*table, "fisher") for at, table in enumerate(tables)]


def _distribution(group: Counts, reference: Counts, adverse: bool) -> tuple[Hypergeometric, int]:
    """Of the group's favourable decisions, and their number."""
    require_people(group, reference)
    ours, theirs = (side.not_selected if adverse else side.selected for side in (group, reference))
    return Hypergeometric(group.n, reference.n, ours + theirs), ours
