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

from fairstats.analysis.drivers.amounts import larger_gaps
from fairstats.analysis.drivers.rates import TwoSides, by_place
from fairstats.analysis.rules import Rules
from fairstats.analysis.selection.options import SelectionOptions
from fairstats.inference.gaps_by_category import Cells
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


def salaries(random: Random, managers: int, each: int, first: float = 0.05) -> bool:
    """The group's log pay is 0.05 lower, but `first` lower under one manager. It is skewed, and its spread varies."""
    sizes = 1 + random.poisson(each / 2 * random.lognormal(0, 0.5, managers), (2, managers))
    spread, gaps = random.uniform(0.05, 0.15, managers), np.where(np.arange(managers) == 0, first, 0.05)

    def cells(n: np.ndarray, centres: np.ndarray) -> Cells:
        manager = np.repeat(np.arange(managers), n)
        worse_by = centres[manager] - spread[manager] * random.gamma(4, 0.5, len(manager))
        means = np.bincount(manager, worse_by) / n
        return Cells(n.astype(float), means, np.bincount(manager, (worse_by - means[manager]) ** 2))

    _, tests = larger_gaps(cells(sizes[0], gaps), cells(sizes[1], 0 * gaps), OPTIONS.alpha)
    named = [manager for manager, p in tests.items() if p < OPTIONS.alpha]
    return bool(named) if first == 0.05 else 0 in named


SETTINGS: dict[str, Callable[[Random], bool]] = {
    "General gap: 3 managers of 500": partial(decisions, managers=3, each=500),
    "General gap: 12 managers of 100": partial(decisions, managers=12, each=100),
    "General gap: 60 managers of 12": partial(decisions, managers=60, each=12),
    "General gap: 20 managers of 100, 5% chosen": partial(decisions, managers=20, each=100, rate=0.05),
    "General gap: 10 managers of 200, within 4 jobs": partial(decisions, managers=10, each=200, jobs=4),
    "The same impact ratio, 0.6: 12 managers of 100": partial(decisions, managers=12, each=100, as_ratio=True),
    "The same impact ratio, 0.6: 12 managers of 2,000": partial(decisions, managers=12, each=2000, as_ratio=True),
    "General gap in pay: 3 managers of 200": partial(salaries, managers=3, each=200),
    "General gap in pay: 40 managers of 30": partial(salaries, managers=40, each=30),
    "One of 12 managers of 60 has a gap in pay of 15%, and not 5%": partial(salaries, managers=12, each=60, first=0.15),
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
