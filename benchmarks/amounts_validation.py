"""False alarms and coverage of the adjusted gap in an amount, by HC3 with Satterthwaite and by the classical error.
Then how often a whole report on fair pay holds a conclusion, and how often one finds a true gap.

Usage: python benchmarks/amounts_validation.py [--runs N] [--only WORDS]
"""

import argparse
import math
from collections.abc import Callable
from functools import partial
from itertools import product
from operator import attrgetter
from typing import Any

import numpy as np

from fairstats.inference.amount_model import AdjustedGap, AmountModel, Attribute, Control
from fairstats.inference.terms import CATEGORIES
from fairstats.kinds.reading import tally_of
from fairstats.kinds.registry import make_spec
from fairstats.pipeline import evaluate
from fairstats.results.comparisons import Comparison

Audit = tuple[dict[str, np.ndarray], dict[str, Any]]
"""Data with the columns `pay` and `group`, and further settings."""

SEED = 0
SIZES = ((5, 55), (15, 165), (500, 5500))
SPREADS = {"Equal": (1, False), "Doubled": (2, False), "Doubled and skewed": (2, True)}
COEFFICIENT = -0.05
SPREAD = 0.1
SKEW = 0.6
"""The lognormal's shape, which gives a skewness of 2.3."""


def errors(generator: np.random.Generator, people: int, *, skewed: bool) -> np.ndarray:
    """With mean 0 and variance 1."""
    normal = generator.normal(size=people)
    return np.expm1(SKEW * normal - SKEW**2 / 2) / math.sqrt(math.expm1(SKEW**2)) if skewed else normal


def sample(generator: np.random.Generator, sizes: tuple[int, int], ratio: int, skewed: bool) -> AdjustedGap:
    groups = np.repeat([1, 0], sizes)
    years, grade = generator.normal(10 - 2 * groups, 4), generator.permutation(len(groups)) % 4
    noise = SPREAD * np.where(groups, ratio, 1) * errors(generator, len(groups), skewed=skewed)
    pay = np.exp(10 + 0.02 * years + 0.15 * grade + COEFFICIENT * groups + noise)
    controls = [Control("Grade", grade, CATEGORIES), Control("Years", years)]
    return AmountModel(pay, np.ones(len(groups)), [Attribute(groups)], controls).gap(1, 0)


def skewed(generator: np.random.Generator, sizes: tuple[int, ...], splits: int = 1, has_controls: bool = True) -> Audit:
    """`sizes` are the groups' in each split. Where there are controls, the smaller groups have less service."""
    groups = np.tile(np.repeat(np.arange(len(sizes)), sizes), splits)
    split, grade = np.repeat(np.arange(splits), sum(sizes)), generator.integers(4, size=len(groups))
    years = generator.normal(10 - 2 * has_controls * (groups > 0), 4)
    pay = np.exp(10 + split / 20 + 0.02 * years + 0.15 * grade + SPREAD * errors(generator, len(groups), skewed=True))
    controls = {"control": ["grade", "years"], "category": "grade"} if has_controls else {}
    return {"group": groups, "split": split, "grade": grade, "years": years, "pay": pay}, controls | {"split": "split"}


def tied(generator: np.random.Generator, sizes: tuple[int, ...]) -> Audit:
    """Four in five are at the minimum of their band."""
    groups = np.repeat(np.arange(len(sizes)), sizes)
    band = generator.integers(5, size=len(groups))
    above = (generator.random(len(groups)) < 0.2) * generator.exponential(0.1, len(groups))
    pay = (30_000 * 1.25**band * (1 + above)).round()
    return {"group": groups, "band": band, "pay": pay}, {"control": "band", "category": "band"}


def curved(generator: np.random.Generator, people: int, curve: float, grades: int = 6, **settings: Any) -> Audit:
    """The smaller group is mostly in the middle grades. `curve` is how far the two ends lie above the straight line."""
    grade = generator.integers(grades, size=people)
    from_middle = (2 * grade / (grades - 1) - 1) ** 2
    groups = generator.random(people) < 0.6 - 0.35 * from_middle
    pay = np.exp(10 + grade / grades + curve * from_middle + generator.normal(0, SPREAD, people))
    return {"group": 1 * groups, "grade": grade, "pay": pay}, {"control": "grade"} | settings


def jobs(generator: np.random.Generator, in_one: float = 0, in_all: float = 0, each: int = 50) -> Audit:
    """Ten jobs, each with its own spread and its own return to service, of which the second group has less."""
    groups, job = np.tile([0, 1], 10 * each), np.repeat(np.arange(10), 2 * each)
    years = generator.gamma(4, 2.5 - groups / 2)
    noise = generator.normal(0, SPREAD * (1 + 0.4 * np.sin(job)))
    pay = np.exp(10 + job / 10 + (0.01 + job / 900) * years + noise) * (1 + groups * (in_all + in_one * (job == 0)))
    return {"group": groups, "job": job, "years": years, "pay": pay}, {"control": ["job", "years"], "category": "job"}


FAIR = {
    "Tied at band minimums, 35 and 265": partial(tied, sizes=(265, 35)),
    "Tied at band minimums, 5 and 100": partial(tied, sizes=(100, 5)),
    "Tied at band minimums, 5 groups of 12 to 1,500": partial(tied, sizes=(1500, 100, 50, 25, 12)),
    "Curved in 6 grades, 300 people": partial(curved, people=300, curve=0.2),
    "The same with `--straight`": partial(curved, people=300, curve=0.2, straight="grade"),
    "Slightly curved in 6 grades, 300 people": partial(curved, people=300, curve=0.03),
    "Curved in 100 grades, 2,000 people": partial(curved, people=2000, curve=0.2, grades=100),
    "Skewed, 15 and 165": partial(skewed, sizes=(165, 15)),
    "Skewed, 30 and 330": partial(skewed, sizes=(330, 30)),
    "Skewed, 5 groups of 12 to 300": partial(skewed, sizes=(300, 100, 50, 25, 12)),
    "Skewed, 5 and 55": partial(skewed, sizes=(55, 5)),
    "Skewed, 5 and 55, no controls": partial(skewed, sizes=(55, 5), has_controls=False),
    "Skewed, 5 and 5, no controls": partial(skewed, sizes=(5, 5), has_controls=False),
    "Skewed, 10 splits of 15 and 30": partial(skewed, sizes=(30, 15), splits=10),
    "Skewed, 20 splits of 4 and 8": partial(skewed, sizes=(8, 4), splits=20),
    "Skewed, 20 splits of 4 and 8, no controls": partial(skewed, sizes=(8, 4), splits=20, has_controls=False),
    "Ten jobs of 50 and 50": jobs,
}
UNFAIR = {
    "5% in one job of ten, 50 and 50 in each": partial(jobs, in_one=-0.05),
    "10% in one job of ten, 50 and 50 in each": partial(jobs, in_one=-0.1),
    "10% in one job of ten, 15 and 15 in each": partial(jobs, in_one=-0.1, each=15),
    "20% in one job of ten, 15 and 15 in each": partial(jobs, in_one=-0.2, each=15),
    "2% in all ten jobs, 50 and 50 in each": partial(jobs, in_all=-0.02),
}


def evidence(made: Callable[[np.random.Generator], Audit], runs: int) -> list[list[Comparison]]:
    """For each run, the comparisons that go against a group."""
    generator, found = np.random.default_rng(SEED), []
    for _ in range(runs):
        data, settings = made(generator)
        spec = make_spec({"amount": "pay", "by": "group"} | settings)
        found.append(
            [each for each in evaluate(tally_of(data, spec), spec) if each.strength in ("strong", "suggestive")]
        )
    return found


def row(name: str, found: list[list[Comparison]], *conditions: Callable[[Comparison], bool]) -> str:
    shares = (sum(any(map(holds, one)) for one in found) / len(found) for holds in conditions)
    return f"| {name} | {' | '.join(f'{share:.1%}' for share in shares)} |"


def is_strong(found: Comparison) -> bool:
    return found.strength == "strong"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=400, help="samples a setting")
    parser.add_argument("--only", default="", metavar="WORDS", help="only the whole reports whose names hold these")
    runs, only = attrgetter("runs", "only")(parser.parse_args())

    generator, truth = np.random.default_rng(SEED), math.expm1(COEFFICIENT)
    print("| Smaller group | Its spread | False alarms, HC3 | Classical | Coverage, HC3 | Classical |")
    print("|---|---|---|---|---|---|")
    for sizes, (name, spread) in product(() if only else SIZES, SPREADS.items()):
        gaps = [sample(generator, sizes, *spread) for _ in range(runs)]
        limits = np.array([[gap.hc3.interval.limits, gap.classical.interval.limits] for gap in gaps])
        # Taking the true gap out of the amounts moves the coefficient by just that much and leaves its error alone.
        # So a sample raises a false alarm without the gap exactly when its interval misses with it.
        covered = ((limits[..., 0] <= truth) & (truth <= limits[..., 1])).mean(axis=0)
        shares = " | ".join(f"{share:.1%}" for share in (*(1 - covered), *covered))
        print(f"| {sizes[0]} | {name} | {shares} |", flush=True)

    print("\n| Fair pay | Strong | Strong or suggestive |\n|---|---|---|")
    for name in (name for name in FAIR if only in name):
        print(row(name, evidence(FAIR[name], runs), is_strong, bool), flush=True)

    print("\n| True gap | Strong, against that group | In that job | Over all jobs |\n|---|---|---|---|")
    for name in (name for name in UNFAIR if only in name):
        found = [
            [each for each in one if is_strong(each) and each.group == "1"] for one in evidence(UNFAIR[name], runs)
        ]
        print(row(name, found, bool, lambda each: each.stratum == "job 0", lambda each: not each.stratum), flush=True)


if __name__ == "__main__":
    main()
