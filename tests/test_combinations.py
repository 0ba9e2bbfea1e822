"""Settings in seeded random combinations, on awkwardly small data: each gives right counts and whole reports."""

import json
import random
import re

import pandas as pd
import pytest

import fairstats
from tests.audits import counts_of
from tests.report.samples import fits_on_page_one, text_of
from tests.variants import slow_except

BROKEN = r".{0,20}\b(?:None(?! remains| of)|nan|inf)\b"
DECISIONS = [
    {"decision": "hired"},
    {"decision": "hired", "score": "score"},
    {"score": "score", "cutoff": 3},
    {"stage": ["screened", "hired"]},
    {"decision": "hired", "classes": True},
]
OPTIONS = [
    {"adverse": True},
    {"strata": "job"},
    {"split": "site"},
    {"count": "people"},
    {"control": ["years", "job"]},
    {"actual": "did well"},
    {"by": ["race", "sex"], "intersect": True},
    {"reference": {"race": "A"}},
    {"benchmark": {"race": {"A": 0.3}}},
    {"adjust": True, "threshold": 0.9, "alpha": 0.1},
    {"bootstrap": "bca", "boschloo": True},
]


def applicants(draw):
    chance, people = draw.choice([0.05, 0.5, 0.95]), []
    for _ in range(draw.choice([4, 15, 120])):
        screened = draw.random() < chance**0.5
        people.append(
            {
                "race": draw.choice(["A", "A", "B", "B", "C", None]) if people else "A",
                "sex": draw.choice(["Female", "Male"]),
                "job": draw.choice("xyz"),
                "site": draw.choice(["north", "south"]),
                "years": draw.randint(0, 9),
                "people": draw.randint(1, 6),
                "score": draw.randint(1, 5),
                "screened": screened,
                "hired": screened and draw.random() < chance**0.5,
                "did well": draw.random() < 0.5,
            }
        )
    return pd.DataFrame(people)


def counted_directly(frame, analysis, settings):
    frame = frame.assign(people=frame["people"] if "count" in settings else 1)
    if analysis.split:
        frame = frame[frame["site"] == analysis.split["site"]]
    if analysis.stage == "hired":
        frame = frame[frame["screened"]]
    yes = frame["score"] >= 3 if "cutoff" in settings else frame[analysis.stage or "hired"]
    if analysis.outcome_class:
        yes = yes.astype(str).str.lower() == analysis.outcome_class.lower()
    groups = frame.assign(yes=yes * frame["people"]).groupby(list(analysis.by))
    return {" / ".join(labels): (rows["yes"].sum(), rows["people"].sum()) for labels, rows in groups}


@pytest.mark.parametrize("seed", slow_except(range(24), 0, 1, 2))
def test_any_combination(seed, tmp_path):
    draw = random.Random(seed)
    frame, settings = applicants(draw), {"by": "race", "resamples": 200, "ask": False} | draw.choice(DECISIONS)
    for option in draw.sample(OPTIONS, draw.randint(2, 5)):
        if not (settings.get("classes") and option.keys() & {"actual", "benchmark"}):
            settings |= option

    result = fairstats.audit(frame, **settings)

    for analysis in result.analyses:
        occupied = {name: counts for name, counts in counts_of(analysis).items() if counts[1]}
        assert occupied == counted_directly(frame, analysis, settings)
    json.dumps(result.to_dict(), allow_nan=False)
    for text in (result.summary(), *(result.save(tmp_path / name).read_text("utf-8") for name in ("a.html", "a.md"))):
        assert not re.findall(BROKEN, text)
    assert len(result.to_frame()) == sum(len(analysis.groups) for analysis in result.analyses)
    result.save(tmp_path / "a.xlsx")


AUDITS = [
    {"decision": "hired", "strata": "job", "split": "site", "split_benchmark": {"north": {"race": {"A": 0.7}}}},
    {"stage": ["screened", "hired"], "by": ["sex", "race"], "intersect": True, "threshold": 0.9},
    {"decision": "promoted", "join": [{"data": "promotions.csv", "on": "id", "found": "promoted"}], "detail": "full"},
    {"amount": "pay", "control": ["years", "job"], "split": "site", "errors": "classical"},
    {"amount": "pay", "by": ["sex", "race"], "report": "uk-pay-gap", "scale": "linear"},
    {"decision": "hired", "report": "layoff", "count": "people"},
]


def payroll(draw):
    frame = pd.concat([applicants(draw) for _ in range(6)], ignore_index=True)
    pay, ages = [draw.randint(10, 30) for _ in frame.index], [draw.randint(20, 69) for _ in frame.index]
    return frame.assign(id=frame.index + 1, pay=pay, age=ages)


@pytest.mark.parametrize("seed", slow_except(range(12), 0))
def test_any_review_beside_an_earlier_one(seed, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    draw = random.Random(seed)
    audits = dict(zip(("Hires", "Pay & <b>"), draw.sample(AUDITS, 2), strict=True))
    spec = {
        "data": "staff.csv",
        "by": "race",
        "resamples": 0,
        "ask": False,
        "hide_under": [3, None][seed % 2],
        "audits": audits,
    }
    files = ["staff.csv", *(join["data"] for each in audits.values() for join in each.get("join", ()))]
    pd.DataFrame({"id": range(1, 25, 2)}).to_csv("promotions.csv", index=False)
    payroll(draw).to_csv("staff.csv", index=False)
    before = fairstats.review(spec).save("before.json")
    payroll(draw).to_csv("staff.csv", index=False)

    review = fairstats.review(spec, baseline=before)

    page = review.save("review.html").read_text("utf-8")
    assert set(re.findall(r'href="#([^"]+)"', page)) <= set(re.findall(r' id="([^"]+)"', page))
    assert not re.findall(BROKEN, review.summary() + text_of(page))
    assert fits_on_page_one(review._results)
    assert fairstats.load("review.html").conclusions == review.conclusions
    assert fairstats.verify("review.html", files, baseline=before).agrees
