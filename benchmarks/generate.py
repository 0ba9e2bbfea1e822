"""Seeded, made-up applicants of any number.

Usage: python benchmarks/generate.py ROWS FILE.csv|FILE.parquet [KEYS.csv]

With KEYS.csv, sex and race go there, in a table of candidates a tenth as long. A FILE whose name starts with
"borrowers" gets columns to control for, one that starts with "employees" gets pay, and one that starts with "models"
gets 21 models' scores and the actual outcome. With "bosses" the pay has 1,500 job titles and 1,500 managers, and
with "sites" 2,000 titles and 1,000 sites. "staff" are employees with ids, and "workers" are in 2,000
categories, with bonuses and hours. "offices" are applicants at 40 sites.
"""

import sys
from collections.abc import Iterator
from functools import partial
from itertools import chain
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.csv
import pyarrow.parquet

SEED = 0
BATCH = 1_000_000
RACES = {
    "White": 0.45,
    "Hispanic or Latino": 0.19,
    "Black or African American": 0.15,
    "Asian": 0.1,
    "Two or More Races": 0.05,
    "American Indian or Alaska Native": 0.03,
    "Native Hawaiian or Other Pacific Islander": 0.03,
}
SITES, REQUISITIONS, STATES, JOB_TITLES, CATEGORIES = 500, 5_000, 50, 1_000, 2_000


def batches(rows: int, sites: int = SITES) -> Iterator[pa.Table]:
    """Ten columns. One race is selected at 0.75 times the rate of the others."""
    for start in range(0, rows, BATCH):
        size = min(BATCH, rows - start)
        draw = np.random.default_rng([SEED, start])
        race = draw.choice(len(RACES), size, p=list(RACES.values()))
        hired = draw.random(size) < np.where(race == 2, 0.225, 0.3)
        yield pa.table(
            {
                "applicant": np.arange(start, start + size),
                "applied": np.datetime64("2025-01-01") + draw.integers(365, size=size),
                "sex": pa.array(["Female", "Male"]).take(draw.integers(2, size=size)),
                "race": pa.array(list(RACES)).take(race),
                "age": draw.integers(18, 70, size=size),
                "site": pa.array([f"Site {number}" for number in range(sites)]).take(draw.integers(sites, size=size)),
                "requisition": draw.integers(REQUISITIONS, size=size),
                "source": pa.array(["Referral", "Job board", "Agency"]).take(draw.integers(3, size=size)),
                "score": draw.normal(70, 10, size).round(1),
                "hired": pa.array(["No", "Yes"]).take(hired.astype(np.int8)),
            }
        )


def with_candidates(rows: int, candidates: int) -> Iterator[pa.Table]:
    """Each application has the key of a random candidate, in place of sex and race."""
    draw = np.random.default_rng(SEED)
    for batch in batches(rows):
        keys = draw.integers(candidates, size=len(batch))
        yield batch.drop_columns(["sex", "race"]).append_column("candidate", pa.array(keys))


def borrowers(rows: int) -> Iterator[pa.Table]:
    """Every income is distinct, and the chance of yes is not a straight line in it."""
    draw = np.random.default_rng(SEED)
    sex, state = draw.integers(2, size=rows), draw.integers(STATES, size=rows)
    income = draw.lognormal(4 + sex / 10, 0.5)
    hired = draw.logistic(np.log(income) - 5 + state / STATES) > 0
    yield pa.table(
        {
            "sex": pa.array(["Female", "Male"]).take(sex),
            "income": income,
            "state": pa.array([f"State {number}" for number in range(STATES)]).take(state),
            "hired": pa.array(["No", "Yes"]).take(hired.astype(np.int8)),
        }
    )


def employees(rows: int) -> Iterator[pa.Table]:
    """Women are paid about 3% less than men with the same job title and service."""
    draw = np.random.default_rng(SEED)
    sex, job, years = draw.integers(2, size=rows), draw.integers(JOB_TITLES, size=rows), draw.gamma(2, 4, rows).round(1)
    yield pa.table(
        {
            "sex": pa.array(["Female", "Male"]).take(sex),
            "job": pa.array([f"Job {number}" for number in range(JOB_TITLES)]).take(job),
            "years": years,
            "pay": draw.lognormal(10.5 + job / JOB_TITLES + years / 100 + 0.03 * sex, 0.1).round(2),
        }
    )


def workers(rows: int) -> Iterator[pa.Table]:
    """Three in five get a bonus."""
    draw = np.random.default_rng(SEED)
    sex, category = draw.integers(2, size=rows), draw.integers(CATEGORIES, size=rows)
    hours = draw.choice([1040, 1560, 2080], rows)
    yield pa.table(
        {
            "sex": pa.array(["Female", "Male"]).take(sex),
            "category": pa.array([f"Category {number}" for number in range(CATEGORIES)]).take(category),
            "pay": (hours * draw.lognormal(3 + category / CATEGORIES + 0.03 * sex, 0.1)).round(2),
            "bonus": (draw.random(rows) < 0.6) * draw.integers(100, 5_000, rows),
            "hours": hours,
        }
    )


def models(rows: int) -> Iterator[pa.Table]:
    """Each score is a probability to 17 digits, so no two rows are alike."""
    for at, batch in enumerate(batches(rows)):
        draw = np.random.default_rng([SEED, at])
        merit = draw.normal(size=len(batch))
        batch = batch.select(["applicant", "sex", "race"])
        for number in range(21):
            chance = 1 / (1 + np.exp(-merit - draw.normal(size=len(batch)) / 2))
            batch = batch.append_column(f"model {number}", pa.array(chance))
        yield batch.append_column("succeeded", pa.array(draw.logistic(merit) > 0))


def two_controls(rows: int, jobs: int, others: int) -> Iterator[pa.Table]:
    """Pay follows the job and a second control. It also differs between 200 groups, which make 20 families."""
    draw = np.random.default_rng(SEED)
    sex, job, other, group = (draw.integers(count, size=rows) for count in (2, jobs, others, 200))
    effects = (draw.normal(0, spread, len(np.bincount(codes)))[codes] for codes, spread in ((job, 0.3), (other, 0.05)))

    def named(word: str, codes: np.ndarray) -> pa.Array:
        return pa.array([f"{word} {number}" for number in range(codes.max() + 1)]).take(codes)

    yield pa.table(
        {
            "sex": pa.array(["Female", "Male"]).take(sex),
            "job": named("Job", job),
            "other": named("Place", other),
            "groups200": named("Group", group),
            "groups20": named("Family", group // 10),
            "pay": draw.lognormal(10.8 + sum(effects) + 0.03 * sex + group / 2000, 0.1).round(2),
        }
    )


def write(tables: Iterator[pa.Table], path: Path) -> None:
    first = next(tables)
    schema, unfinished = first.schema, path.with_name(path.name + ".part")
    if path.suffix == ".parquet":
        writer = pyarrow.parquet.ParquetWriter(unfinished, schema)
    else:
        writer = pyarrow.csv.CSVWriter(unfinished, schema, write_options=pyarrow.csv.WriteOptions(quoting_style="none"))
    with writer:
        for batch in chain([first], tables):
            writer.write_table(batch)
    unfinished.replace(path)


if __name__ == "__main__":
    length = int(sys.argv[1])
    if sys.argv[3:]:
        people = (batch.select(["applicant", "sex", "race"]) for batch in batches(length // 10))
        write((batch.rename_columns({"applicant": "candidate"}) for batch in people), Path(sys.argv[3]))
    kinds = {
        "borrowers": borrowers,
        "employees": employees,
        "staff": lambda rows: (each.append_column("employee", pa.array(np.arange(rows))) for each in employees(rows)),
        "workers": workers,
        "offices": partial(batches, sites=40),
        "models": models,
        "bosses": partial(two_controls, jobs=1_500, others=1_500),
        "sites": partial(two_controls, jobs=2_000, others=1_000),
    }
    alone = kinds.get(Path(sys.argv[2]).name.partition("-")[0], batches)
    write(with_candidates(length, length // 10) if sys.argv[3:] else alone(length), Path(sys.argv[2]))
