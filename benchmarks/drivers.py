"""How often some manager is said to stand out: where a gap is general, and where one manager has a larger one.

Usage: python benchmarks/drivers.py [--runs N]
"""

import argparse
import math
import zlib
from collections.abc import Callable
from functools import partial

import numpy as np
from scipy.special import expit, logit

from fairstats.analysis.drivers.rates import TwoSides, by_place
from fairstats.analysis.rules import Rules
from fairstats.analysis.selection.options import SelectionOptions
from fairstats.spec import Spec

OPTIONS = SelectionOptions.of(Spec.model_validate({"decision": "yes", "by": "group"}), Rules(), "low")
Random = np.random.Generator


def decisions(
    random: Random,
    managers: int,
    each: int,
    rate: float = 0.3,
    jobs: int = 1,
    first: float = 0.5,
    *,
    as_ratio: bool = False,
) -> bool:
    """The group's odds are half the others', but `first` times them under one manager. Teams and rates vary."""
    shares = random.lognormal(0, 0.5, managers)
    manager = random.choice(managers, managers * each, p=shares / shares.sum())
    job = random.integers(jobs, size=len(manager))
    is_ours = random.random(len(manager)) < random.uniform(0.2, 0.6, managers)[manager]
    odds = logit(rate) + random.normal(0, 0.5, managers)[manager] + random.normal(0, 0.5, jobs)[job]
    chance = expit(odds + is_ours * np.log(np.where(manager == 0, first, 0.5)))
    sides = TwoSides(
        names=list(map(str, range(managers))),
        value=manager,
        stratum=job,
        is_ours=is_ours,
        is_favoured=random.random(len(manager)) < (expit(odds) * 0.6**is_ours if as_ratio else chance),
        people=np.ones(len(manager), np.int64),
    )
    named = [part.value for part in by_place(sides, 1.0, OPTIONS)["parts"] if part.stands_out]
    return bool(named) if first == 0.5 else "0" in named


SETTINGS: dict[str, Callable[[Random], bool]] = {
    "General gap: 3 managers of 500": partial(decisions, managers=3, each=500),
    "General gap: 12 managers of 100": partial(decisions, managers=12, each=100),
    "General gap: 60 managers of 12": partial(decisions, managers=60, each=12),
    "General gap: 20 managers of 100, 5% chosen": partial(decisions, managers=20, each=100, rate=0.05),
    "General gap: 10 managers of 200, within 4 jobs": partial(decisions, managers=10, each=200, jobs=4),
    "The same impact ratio, 0.6: 12 managers of 100": partial(decisions, managers=12, each=100, as_ratio=True),
    "The same impact ratio, 0.6: 12 managers of 2,000": partial(decisions, managers=12, each=2000, as_ratio=True),
    "One of 12 managers of 200 has an odds ratio of 0.1": partial(decisions, managers=12, each=200, first=0.1),
    "One of 12 managers of 500 has an odds ratio of 0.1": partial(decisions, managers=12, each=500, first=0.1),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=500)
    parser.add_argument("--only", default="")
    arguments = parser.parse_args()
    print("| Process | Runs that name a manager | Standard error |\n|---|---|---|")
    for title, run in SETTINGS.items():
        if arguments.only in title:
            random = np.random.default_rng(zlib.crc32(title.encode()))
            share = sum(run(random) for _ in range(arguments.runs)) / arguments.runs
            print(f"| {title} | {share:.1%} | {math.sqrt(share * (1 - share) / arguments.runs):.1%} |", flush=True)


if __name__ == "__main__":
    main()
