import numpy as np
import pandas as pd
from scipy import stats

import fairstats


def staff(size=300, seed=0, gap=-0.05, spread=0.05):
    """Made-up employees. Women are paid `gap` more, in logarithms, than men with the same job and service."""
    random = np.random.default_rng(seed)
    is_woman = random.random(size) < 0.4
    job, years = random.integers(5, size=size) + (random.random(size) < 0.4) * ~is_woman, random.integers(20, size=size)
    pay = np.exp(10.7 + job / 8 + years / 100 + gap * is_woman + random.normal(0, spread, size))
    return pd.DataFrame(
        {
            "Sex": np.where(is_woman, "Female", "Male"),
            "Race": random.choice(["White", "Black", "Asian"], size, p=[0.6, 0.25, 0.15]),
            "Job": [f"Job {each}" for each in job],
            "Site": random.choice(["North", "South"], size),
            "Years": years,
            "Pay": pay.round(2) if spread else pay,
        }
    )


def audit_pay(data, **settings):
    return fairstats.audit(data, **{"amount": "Pay", "by": "Sex", "date": "2027-01-15", "confirm": "Pay"} | settings)


def sides(women, men, **others):
    return {"Sex": ["Female"] * len(women) + ["Male"] * len(men), "Pay": [*women, *men], **others}


def around(centre, size, deviation=0.15):
    return centre * np.exp(deviation * stats.norm.ppf((np.arange(size) + 0.5) / size))


def by_race(**groups):
    return pd.DataFrame([(race, pay) for race, own in groups.items() for pay in own], columns=["Race", "Pay"])


THREE = by_race(White=around(60_000, 60), Asian=around(63_200, 55), Black=around(57_000, 55))


def gap_in_one_job(women=40, gap=-0.12):
    """The other jobs favour women a little, so that over all there is no gap."""
    random = np.random.default_rng(0)
    jobs = [("Engineer", women, gap), ("Admin", 40, 0.015), ("Care", 40, 0.015), ("Sales", 40, 0.015)]
    rows = [
        (sex, job, years := random.integers(20), np.exp(10 + len(job) / 9 + years / 99 + own + random.normal(0, 0.06)))
        for job, count, women_get in jobs
        for sex, own, size in (("Female", women_get, count), ("Male", 0, 45))
        for _ in range(size)
    ]
    return pd.DataFrame(rows, columns=["Sex", "Job", "Years", "Pay"])


def mostly_women(race_gap=0.0):
    """Most Black employees are women."""
    random = np.random.default_rng(0)
    is_black, years = random.random(800) < 0.3, random.integers(20, size=800)
    is_woman = random.random(800) < np.where(is_black, 0.8, 0.3)
    pay = np.exp(11 + years / 200 - 0.08 * is_woman + race_gap * is_black + random.normal(0, 0.08, 800))
    sex, race = np.where(is_woman, "Female", "Male"), np.where(is_black, "Black", "White")
    return pd.DataFrame({"Sex": sex, "Race": race, "Years": years, "Pay": pay})
