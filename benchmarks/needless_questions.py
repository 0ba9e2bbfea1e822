"""How often a clean export, fair or unfair, gets a question. Each has ten columns that the audit does not use.

Usage: python benchmarks/needless_questions.py [--runs N]
"""

import argparse
from collections import Counter
from itertools import product

import numpy as np
import pandas as pd

from fairstats.kinds.registry import make_spec
from fairstats.questions.reading import questioned_tally

RACES = {"White": 0.55, "Black or African American": 0.18, "Hispanic or Latino": 0.17, "Asian": 0.1}
CATEGORIES = {"Requisition": 25, "Department": 8, "Location": 5, "Recruiter": 12, "Job level": 4, "Source": 6}


def export(random: np.random.Generator, people: int, ratio: float) -> pd.DataFrame:
    """Women are hired at `ratio` times men's rate. Requisitions differ in their rates, but not in who applies."""
    codes = {name: random.integers(size, size=people) for name, size in CATEGORIES.items()}
    is_woman = random.random(people) < 0.45
    chance = random.uniform(0.15, 0.45, CATEGORIES["Requisition"])[codes["Requisition"]] * np.where(is_woman, ratio, 1)
    return pd.DataFrame(
        {
            "Sex": np.where(is_woman, "Female", "Male"),
            "Race": random.choice(list(RACES), people, p=list(RACES.values())),
            "Status": np.where(random.random(people) < chance, "Hired", "Rejected"),
            "Applicant ID": [f"A{number:06}" for number in random.permutation(people)],
            "Applied on": (np.datetime64("2026-01-01") + random.integers(365, size=people)).astype(str),
            "Years of experience": random.poisson(6, people),
            "Test score": random.normal(70, 12, people).round(),
        }
        | {name: [f"{name} {code}" for code in each] for name, each in codes.items()}
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=100)
    runs = parser.parse_args().runs
    spec = make_spec({"decision": "Status", "selected": "Hired", "by": ["Sex", "Race"]})
    print("| People | Women's true ratio | Runs | With a question | Its causes |\n|---|---|---|---|---|")
    for people, ratio in product((200, 1000, 5000), (1.0, 0.7)):
        random = np.random.default_rng([people, round(10 * ratio)])
        asked = [questioned_tally(export(random, people, ratio), spec).questions for _ in range(runs)]
        causes = Counter(question.code for each in asked for question in each)
        print(
            f"| {people:,} | {ratio} | {runs} | {sum(map(bool, asked)) / runs:.1%} | {dict(causes) or ''} |", flush=True
        )


if __name__ == "__main__":
    main()
