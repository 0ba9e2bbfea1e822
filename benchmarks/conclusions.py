"""How often a report holds a strong conclusion: for fair processes, and for one with a real gap.

Usage: python benchmarks/conclusions.py [--runs N] [--only WORD]
"""

import argparse
import math
import zlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial

import numpy as np
import pandas as pd
from scipy.special import expit

from fairstats.conclusions.weigh import conclusions_from
from fairstats.ingest.account import Account, Rows
from fairstats.ingest.patterns import Patterns
from fairstats.ingest.tally import PEOPLE, YES, Tally
from fairstats.pipeline import evaluate
from fairstats.results.conclusions import Conclusion
from fairstats.spec import Spec

SEED = 0
GROUP, SPLIT, STRATUM, ID = "by:group", "split:unit", "strata:unit", "id"

Random = np.random.Generator


@dataclass(frozen=True)
class Setting:
    title: str
    draw: Callable[[Random], pd.DataFrame]
    """A row for each decision, under the tally's names for the columns."""
    spec: Spec
    share_of_runs: float = 1.0
    """Less for a slow report."""


def setting(title: str, draw: Callable[[Random], pd.DataFrame], share_of_runs: float = 1.0, **more: object) -> Setting:
    return Setting(
        title, draw, Spec.model_validate({"decision": "yes", "by": "group", "resamples": 0} | more), share_of_runs
    )


def labels(codes: np.ndarray) -> pd.Categorical:
    present, codes = np.unique(codes, return_inverse=True)
    return pd.Categorical.from_codes(codes, pd.Index(map(str, present)))


def groups(random: Random, sizes: list[int], rates: float | list[float]) -> pd.DataFrame:
    group = np.repeat(np.arange(len(sizes)), sizes)
    return pd.DataFrame({GROUP: labels(group), YES: random.random(len(group)) < np.resize(rates, len(sizes))[group]})


def units(random: Random, column: str, count: int, groups: int, most: int = 200) -> pd.DataFrame:
    """Each unit has its own rate, and from 5 to `most` people of each group."""
    sizes = np.exp(random.uniform(math.log(5), math.log(most), count * groups)).round().astype(int)
    unit, group = np.divmod(np.repeat(np.arange(count * groups), sizes), groups)
    yes = random.random(len(unit)) < random.uniform(0.1, 0.6, count)[unit]
    return pd.DataFrame({GROUP: labels(group), column: labels(unit), YES: yes})


def repeats(random: Random, sizes: list[int], tries: list[float], column: str | None = None) -> pd.DataFrame:
    """People differ widely in their own chances, and have a geometric number of rows with their group's mean."""
    group = np.repeat(np.arange(len(sizes)), sizes)
    person = np.repeat(np.arange(len(group)), random.geometric(1 / np.resize(tries, len(sizes))[group]))
    unit = random.integers(5, size=len(person))
    log_odds = random.normal(-1, 2, len(group))[person] + (0.4 * unit if column else 0)
    yes = random.random(len(person)) < expit(log_odds)
    frame = pd.DataFrame({GROUP: labels(group[person]), ID: person, YES: yes})
    return frame.assign(**{column: labels(unit)}) if column else frame


def with_controls(random: Random, frame: pd.DataFrame, numbers: int = 0, categories: int = 0) -> pd.DataFrame:
    """Traits of each person, spread alike in every group. A high first number turns some noes into yeses."""
    person = frame[ID].to_numpy() if ID in frame else np.arange(len(frame))
    traits = {f"control:n{at}": random.normal(size=len(frame)).round(1)[person] for at in range(numbers)}
    traits |= {f"control:c{at}": labels(random.integers(10, size=len(frame))[person]) for at in range(categories)}
    boost = random.random(len(frame)) < expit(2 * traits["control:n0"] - 2) if numbers else False
    return frame.assign(**traits, **{YES: frame[YES] | boost})


def blind_cutoff(random: Random) -> pd.DataFrame:
    """Everyone over a cutoff has the same high chance. The groups differ in the number's spread, and not in rate."""
    group = np.repeat([0, 1], 300)
    number = (random.normal(size=600) * np.where(group, 2, 1)).round(2)
    yes = random.random(600) < np.where(number > 0, 0.7, 0.1)
    return pd.DataFrame({GROUP: labels(group), "control:n0": number, YES: yes})


def fair_settings() -> Iterator[Setting]:
    for count, size in ((2, 30), (2, 1000), (5, 100), (14, 100)):
        draw = partial(groups, sizes=[size] * count, rates=0.3)
        yield setting(f"{count} groups of {size:,}", draw, 1 if count < 14 else 0.5)
    uneven = np.geomspace(10, 3000, 7).round().astype(int).tolist()
    yield setting("7 groups of 10 to 3,000, a bad outcome", partial(groups, sizes=uneven, rates=0.1), 0.5, adverse=True)
    for count, among, share in ((5, 2, 1), (5, 5, 0.25), (50, 2, 0.25)):
        draw = partial(units, column=SPLIT, count=count, groups=among)
        yield setting(f"{count} splits, {among} groups", draw, share, split="unit")
    for count, among, share in ((20, 2, 0.5), (5, 4, 0.5)):
        draw = partial(units, column=STRATUM, count=count, groups=among, most=60)
        yield setting(f"{count} strata, {among} groups", draw, share, strata="unit")

    yield setting("Repeats: 2 groups of 20, 10 rows each", partial(repeats, sizes=[20, 20], tries=[10]), id=ID)
    yield setting("Repeats: 2 groups of 200, 4 and 1.5 rows", partial(repeats, sizes=[200] * 2, tries=[4, 1.5]), id=ID)
    yield setting(
        "Repeats: 5 groups of 15 to 240, 3 rows", partial(repeats, sizes=[15, 30, 60, 120, 240], tries=[3]), 0.5, id=ID
    )
    spread = partial(repeats, sizes=[60, 60], tries=[4])
    yield setting(
        "Repeats: 2 groups of 60, 4 rows, 5 strata", partial(spread, column=STRATUM), 0.5, id=ID, strata="unit"
    )
    yield setting("Repeats: 2 groups of 60, 4 rows, 5 splits", partial(spread, column=SPLIT), 0.5, id=ID, split="unit")

    def controlled(
        title: str, draw: Callable[[Random], pd.DataFrame], numbers: int, categories: int = 0, **more: object
    ) -> Setting:
        names = [f"n{at}" for at in range(numbers)] + [f"c{at}" for at in range(categories)]
        return setting(
            f"Controls: {title}",
            lambda random: with_controls(random, draw(random), numbers, categories),
            0.5,
            control=names,
            **more,
        )

    yield controlled("2 numbers, 3 groups of 200", partial(groups, sizes=[200] * 3, rates=0.2), 2)
    yield controlled("4 of 10 categories, 2 groups of 75", partial(groups, sizes=[75] * 2, rates=0.3), 0, 4)
    yield setting("Controls: a cutoff on a number, 2 groups of 300", blind_cutoff, 0.5, control="n0")
    yield controlled(
        "a number, 5 strata, 2 groups", partial(units, column=STRATUM, count=5, groups=2), 1, strata="unit"
    )
    yield controlled("a number, repeats, 2 groups of 60", spread, 1, id=ID)


REAL_GAP = setting(
    "300 at 15% against 600 at 5%, beside three groups of 25 at 5%",
    partial(groups, sizes=[300, 600, 25, 25, 25], rates=[0.15, 0.05, 0.05, 0.05, 0.05]),
    adverse=True,
)


def tally_of(frame: pd.DataFrame) -> Tally:
    grouped = frame.astype({YES: "boolean"}).groupby([name for name in frame if name != ID], observed=True)
    rows = len(frame)
    return Tally(
        cells=grouped.size().rename(PEOPLE).reset_index(),
        patterns=Patterns.of(frame[ID].to_numpy(), grouped.ngroup().to_numpy(), np.ones(rows, int))
        if ID in frame
        else None,
        sources=(),
        rows=Rows(read=rows, analysed=rows, excluded={}),
        account=Account(people=rows),
        caveats=(),
    )


def reports(setting: Setting, runs: int) -> Iterator[list[Conclusion]]:
    spec, random = setting.spec, np.random.default_rng([SEED, zlib.crc32(setting.title.encode())])
    for _ in range(round(runs * setting.share_of_runs)):
        yield conclusions_from(evaluate(tally_of(setting.draw(random)), spec))


def print_row(title: str, strengths: list[set[str]]) -> None:
    runs = len(strengths)
    strong = sum("strong" in each for each in strengths) / runs
    alone = sum(bool(each - {"weak"}) for each in strengths) / runs
    error = math.sqrt(strong * (1 - strong) / runs)
    print(f"| {title} | {runs:,} | {strong:.1%} | {100 * error:.1f} | {alone:.1%} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=1000, help="reports a setting; the slower ones take fewer")
    parser.add_argument("--only", default="", help="run only the settings whose titles hold this")
    given = parser.parse_args()

    print("| Setting | Runs | Strong | Standard error | Strong or suggestive |\n|---|---|---|---|---|")
    for each in (*fair_settings(), REAL_GAP):
        if given.only in each.title:
            # A real gap counts as found only where the conclusion names the first group.
            strengths = [
                {one.strength for one in found if each is not REAL_GAP or one.group == "0"}
                for found in reports(each, given.runs)
            ]
            print_row(each.title, strengths)


if __name__ == "__main__":
    main()
