"""How often one of 50 equally good models is called better than the present one.

Usage: python benchmarks/alternatives_validation.py [--runs N]
"""

import argparse

import numpy as np
from scipy.stats import norm

from fairstats.errors import UndefinedError
from fairstats.inference.paired import Paired, impact_of, ratio_change_interval

SEED, ALPHA, MODELS = 0, 0.05, 50
TRUE_RATIO, REFERENCE_RATE = 0.75, 0.4
SETTINGS = ((30, 0.8), (200, 0.5), (200, 0.8), (200, 0.95), (500, 0.8))
"""The people in the group, with twice as many in the reference; and the correlation between any two models."""


def one_run(draw: np.random.Generator, n: int, correlation: float) -> tuple[bool, bool, bool, float]:
    """Whether the best passes four-fifths; one is called better, alone and in the search; and the share covered."""
    scores = correlation**0.5 * draw.normal(size=3 * n) + (1 - correlation) ** 0.5 * draw.normal(
        size=(MODELS + 1, 3 * n)
    )
    scores[:, :n] -= norm.isf(TRUE_RATIO * REFERENCE_RATE) - norm.isf(REFERENCE_RATE)
    places = round(n * REFERENCE_RATE * (TRUE_RATIO + 2))
    yes = scores >= np.partition(scores, -places)[:, [-places]]
    group, reference = (
        [
            Paired(side.shape[1], int(side[0].sum()), *each)
            for each in np.c_[side.sum(1), (side & side[0]).sum(1)].tolist()
        ]
        for side in (yes[:, :n], yes[:, n:])
    )
    ratios = [2 * own.other / other.other for own, other in zip(group, reference, strict=True)]
    called, covered = [False, False], []
    for own, other, ratio in list(zip(group, reference, ratios, strict=True))[1:]:
        try:
            intervals = [ratio_change_interval(own, other, alpha=ALPHA / tries) for tries in (1, MODELS)]
        except UndefinedError:
            continue
        covered.append(intervals[0][0] <= 0 <= intervals[0][1])
        called = [
            was or impact_of(ratios[0], ratio, each) == "less" for was, each in zip(called, intervals, strict=True)
        ]
    return max(ratios[1:]) >= 0.8, called[0], called[1], float(np.mean(covered or [1]))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=1_000)
    runs = parser.parse_args().runs
    print(
        "| Group | Correlation | The best passes 0.8 | One is better, taken alone | One is called better | Coverage |"
    )
    print("|---" * 6 + "|")
    for at, (n, correlation) in enumerate(SETTINGS):
        draw = np.random.default_rng([SEED, at])
        shares = np.mean([one_run(draw, n, correlation) for _ in range(runs)], axis=0)
        print(f"| {n} | {correlation} | {' | '.join(f'{share:.1%}' for share in shares)} |", flush=True)
        if shares[2] > ALPHA:
            raise SystemExit("An equally good model was called better too often.")


if __name__ == "__main__":
    main()
