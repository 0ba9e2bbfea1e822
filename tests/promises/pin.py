"""Records this release's public surface, and files that it made. Run it once for each release, as its last step.

Usage: python -m tests.promises.pin
"""

import random
from pathlib import Path

import fairstats
from fairstats.spec.file import spec_text
from tests.promises.surface import facts

SPEC = """\
spec_version = 1
data = "applicants.csv"
stage = ["Screened", "Hired"]
by = ["Sex"]
strata = ["Site"]
score = "Score"
actual = "Did well"
control = ["Years"]
benchmark = { Sex = { Female = 0.47 } }
drop = { Site = ["Closed"] }
title = "A stored audit"
date = 2026-12-25
"""
REVIEW = """\
title = "A stored review"
date = 2026-12-25
by = ["Sex"]
ask = false

[audits.Hires]
data = "applicants.csv"
decision = "Hired"
split = ["Site"]
alternative = ["Score"]
primary = ["Sex"]

[audits.Pay]
data = "applicants.csv"
amount = "Pay"
control = ["Years"]
driver = ["Site"]
remedy = true
"""
PLAIN = {"decision": "Hired", "by": ["Sex", "Race"], "date": "2026-12-25"}


def applicants():
    draw = random.Random(0)
    yield "Sex,Race,Site,Years,Score,Screened,Hired,Did well,Pay,Bonus\n"
    for _ in range(240):
        sex = draw.choices(["Female", "Male", "Declined"], [10, 10, 1])[0]
        race = draw.choices(["White", "Asian", "Hispanic or Latino"], [20, 10, 1])[0]
        site, score = draw.choices(["North", "South", "Closed"], [10, 10, 1])[0], draw.randint(1, 5)
        screened = draw.random() < 0.7
        hired = screened and draw.random() < (0.4 if sex == "Female" else 0.6)
        years, did_well = draw.randint(0, 9), draw.random() < score / 6
        pay, bonus = round(draw.gauss(20 + years / 2 - (sex == "Female"), 2), 2), draw.choice([0, 250, 500, 900])
        yield f"{sex},{race},{site},{years},{score},{screened},{hired},{did_well},{pay},{bonus}\n"


def _filing(path, **settings):
    result = fairstats.audit(path.with_name("applicants.csv"), **settings)
    result.save(path)
    path.with_suffix(".spec.toml").write_text(spec_text(result._results.settings), encoding="utf-8")


if __name__ == "__main__":
    folder = Path(__file__).parent / fairstats.__version__
    folder.mkdir()
    (folder / "public.txt").write_text("".join(f"{fact}\n" for fact in sorted(facts())), encoding="utf-8")
    (folder / "applicants.csv").write_text("".join(applicants()), encoding="utf-8")
    (folder / "spec.toml").write_text(SPEC, encoding="utf-8")
    result = fairstats.audit(folder / "spec.toml")
    for name in ("result.json", "report.pdf"):
        result.save(folder / name)
    fairstats.audit(folder / "applicants.csv", hide_under=5, **PLAIN).save(folder / "hidden.html")
    _filing(folder / "ll144.pdf", report="ll144", confirm="Score", **PLAIN)
    (folder / "review.toml").write_text(REVIEW, encoding="utf-8")
    review = fairstats.review(folder / "review.toml")
    for name in ("review.json", "review.pdf"):
        review.save(folder / name)
    pay = {"amount": "Pay", "bonus": "Bonus", "by": "Sex", "date": "2026-12-25"}
    _filing(folder / "uk-pay-gap.html", report="uk-pay-gap", **pay)
