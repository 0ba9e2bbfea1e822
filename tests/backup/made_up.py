"""Made-up people, with gaps of several kinds planted among them."""

import numpy as np
import pandas as pd


def people(n, seed=0, pools=8):
    draw = np.random.default_rng(seed)
    sex, race = draw.choice(["F", "M"], n), draw.choice(["White", "Black", "Asian", ""], n, p=[0.5, 0.25, 0.2, 0.05])
    score, job = draw.normal(size=n).round(2), draw.choice(list("abcdef"), n)
    pool, grade = draw.integers(0, pools, n), draw.integers(1, 7, n)
    log_odds = score**2 / 2 - 0.5 + 0.6 * (sex == "M") + 1.5 * (race == "White") * (pool == 0)
    yes = 1 * (draw.random(n) < 1 / (1 + np.exp(-log_odds)))
    log_pay = 10 + score**2 / 10 + grade**1.7 / 20 - (sex == "F") * (0.03 + 0.2 * (job == "a"))
    return pd.DataFrame(
        {
            "Id": draw.integers(0, n * 2 // 3, n),
            "Sex": sex,
            "Race": race,
            "Score": score,
            "Job": job,
            "Pool": [f"pool {each}" for each in pool],
            "Site": draw.choice(["North", "South"], n),
            "Yes": yes,
            "Later": yes * (draw.random(n) < 0.5),
            "Actual": 1 * (draw.random(n) < 0.3 + 0.3 * yes + 0.1 * (sex == "F")),
            "Grade": grade,
            "Pay": np.exp(log_pay + draw.normal(size=n) / 10).round(),
            "Age": draw.integers(20, 66, n),
            "Day": draw.choice(["2024-01-05", "2025-03-07", "2025-08-01"], n),
        }
    )


def read(folder, name):
    return pd.read_csv(folder / f"{name}.csv", dtype=str, keep_default_na=False)


def reapplying(draw, people=120, rows=8):
    """No gap. Each person has a lasting merit, which a score that swings from row to row hides in the decisions."""
    who = np.arange(people).repeat(rows)
    score = draw.normal(size=len(who)).round(2)
    log_odds = 6 * score + 2 * draw.normal(size=people)[who]
    data = {"Id": who, "Sex": np.where(who % 2, "F", "M"), "Score": score, "Pool": draw.integers(0, 40, len(who))}
    return pd.DataFrame(data | {"Yes": 1 * (draw.logistic(size=len(who)) < log_odds)})
