"""How far a simulated figure may stray when other random numbers are drawn."""

import math
from typing import Any

from scipy.special import betaincinv

from fairstats.errors import UndefinedError
from fairstats.inference.bootstrap import bootstrap_interval
from fairstats.metrics.counts import Counts
from fairstats.spec import Spec

_FALSE_ALARM = 1e-7
"""For each figure, in each direction."""
_STANDARD_ERRORS = 5.5
_PRECISE_RESAMPLES = 20_000


def p_values_agree(field: str, one: float, other: float, draws: float) -> bool:
    """On the arcsine scale a share's standard error is the same everywhere, near 0 too."""
    if field == "standard_error":
        return 0 <= one <= 1 / math.sqrt(draws)
    if field.startswith("log10"):
        one, other = (10.0 ** min(value, 1) for value in (one, other))
    if not 0 <= one <= 1:
        return False
    gap = abs(math.asin(math.sqrt(one)) - math.asin(math.sqrt(other)))
    return gap <= _STANDARD_ERRORS * math.sqrt(2 / (4 * draws))


def interval_agrees(reported: list[float | None], group: dict[str, Any], analysis: dict[str, Any], spec: Spec) -> bool:
    """Whether each end is a quantile of the bootstrap distribution that so many resamples could have given.

    The share of a distribution below its k-th of n draws follows a beta distribution, whatever its shape.
    """
    reference = next((each for each in analysis["groups"] if each["group"] == analysis["reference"]), None)
    if reference is None:
        return False
    precise_resamples = max(spec.resamples, _PRECISE_RESAMPLES)
    # The quantiles to compare with are simulated too, and so is the bias that BCa corrects for.
    draws = 1 / (1 / spec.resamples + 1 / precise_resamples) / (4 if spec.bootstrap == "bca" else 1)
    rank = draws * (1 - analysis["interval_level"]) / 2

    def ends(chance: float, rank: float) -> tuple[float, float] | None:
        tail = min(float(betaincinv(rank, draws - rank + 1, chance)), 0.45)
        try:
            found = bootstrap_interval(
                Counts(group["selected"], group["n"]),
                Counts(reference["selected"], reference["n"]),
                method=spec.bootstrap,
                resamples=precise_resamples,
                seed=spec.seed,
                alpha=2 * tail,
                adverse=spec.adverse,
            )
        except UndefinedError:
            return None
        return found.low, found.high

    ratio = group["impact_ratio"]
    widest = ends(_FALSE_ALARM, rank) or (0, math.inf)
    narrowest = ends(1 - _FALSE_ALARM, rank + 1) or ((math.inf, 0) if ratio is None else (ratio, ratio))
    low, high = (math.inf if end is None else end for end in reported)
    return widest[0] <= low <= narrowest[0] and narrowest[1] <= high <= widest[1]
