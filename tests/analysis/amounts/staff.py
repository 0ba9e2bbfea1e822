import numpy as np
import pandas as pd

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
