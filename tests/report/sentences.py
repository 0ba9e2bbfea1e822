"""The sentences of a set of audits, which `sentences.txt` records so that a change of wording shows in a review.

Renew it with: python -m tests.report.sentences
"""

import re
from pathlib import Path

import fairstats
from fairstats.report.html import render_html
from fairstats.report.outline import Passage, outline
from tests.audits import audit_people
from tests.report.samples import DATE, compared, counted, sample, with_settings

SNAPSHOT = Path(__file__).with_suffix(".txt")
_QUICK = {"date": DATE, "resamples": 0}
_SENTENCE_END = re.compile(r"(?<=[a-z\d)%”][.?]) (?=[A-Z“†])(?<! v\. )")
_NUMBERING = re.compile(r"^(Table |Figure )?\d+\. ")
# Some are simulated, and so differ between versions of numpy. Other tests check their values.
_P_VALUE = re.compile(r"(\bp [=<≤] |standard error of )0\.\d+")


def _in_own_words():
    rows = [
        (race, job, selected, 200)
        for job, counts in {"Operatives": (60, 17, 55), "Clerks": (50, 44, 31)}.items()
        for race, selected in zip(("White", "Black", "Asian"), counts, strict=True)
    ]
    words = {"yes_label": "offered a job", "unit": "application", "label": {"job_1": "job group"}}
    return counted(rows, ("applicant_race-1", "job_1"), split="job_1", **words)


def _screened():
    rows = [("Black", "Yes", 20, 100), ("Black", "No", 0, 200), ("White", "Yes", 80, 400), ("White", "No", 0, 40)]
    return counted(rows, ("race", "qualified"), keep={"qualified": "Yes"})


def _repeats():
    rows = [
        (f"{sex} {number}", sex, int(number < hired))
        for sex, hired in (("Female", 6), ("Male", 24))
        for number in range(40)
        for _ in range(1 + number % 3)
    ]
    table = dict(zip(("id", "sex", "hired"), zip(*rows, strict=True), strict=True))
    return fairstats.audit(table, by="sex", decision="hired", id="id", **_QUICK)._results


def _controls():
    rows = [("White", "prime", 0, 540), ("White", "prime", 1, 60), ("White", "subprime", 0, 120)]
    rows += [("White", "subprime", 1, 80), ("Black", "prime", 0, 160), ("Black", "prime", 1, 40)]
    rows += [("Black", "subprime", 0, 90), ("Black", "subprime", 1, 110)]
    settings = {"by": "race", "decision": "denied", "adverse": True, "control": "credit_tier", "domain": "lending"}
    return audit_people(rows, ("race", "credit_tier", "denied"), **settings, **_QUICK)._results


def _prediction():
    """A calibrated score, with one group's scores the higher."""
    rows = [
        (sex, score, outcome, size * (score if outcome else 5 - score))
        for sex, sizes in (("Male", (10, 20, 30, 40)), ("Female", (40, 30, 20, 10)))
        for score, size in enumerate(sizes, start=1)
        for outcome in (0, 1)
    ]
    settings = {"score": "score", "cutoff": 3, "adverse": True, "actual": "reoffended", "domain": "general"}
    words = {"yes_label": "rated high risk", "unit": "defendant"}
    return audit_people(rows, ("sex", "score", "reoffended"), by="sex", **settings, **words, **_QUICK)._results


def _layoff():
    cells = ((55, 1, 8), (55, 0, 22), (30, 1, 3), (30, 0, 27))
    rows = [(unit, *cell) for unit in ("Depot", "Office", "Plant") for cell in cells]
    settings = {"report": "layoff", "age": "age", "decision": "cut", "split": "unit", "age_thresholds": [40]}
    return audit_people(rows, ("unit", "age", "cut"), **settings, **_QUICK)._results


def _by_job(*rows):
    return counted(rows, ("sex", "job"), strata="job")


AUDITS = {
    **{name: lambda name=name: sample(name) for name in ("two_groups", "adverse", "nobody", "availability")},
    **{name: lambda name=name: sample(name) for name in ("berkeley", "teal", "scores")},
    "a small sample": lambda: compared({"Black": (3, 8), "White": (16, 25)}),
    "no gap": lambda: compared({"Female": (495, 1000), "Male": (500, 1000)}),
    "adjusted": lambda: compared({"White": (50, 100), "Black": (35, 100), "Asian": (45, 100)}, adjust=True),
    "the best result": lambda: compared(
        {"White": (10, 100), "Asian": (0, 80), "Black": (25, 100)}, adverse=True, reference="White"
    ),
    "unknowns": lambda: counted([("White", 48, 80), ("Black", 12, 40), ("Prefer not to say", 10, 20)], ("race",)),
    "hidden": lambda: compared({"White": (48, 80), "Black": (12, 40), "Asian": (1, 4), "Other": (9, 20)}, hide_under=5),
    "a gap within strata": lambda: _by_job(
        ("Female", "x", 10, 60), ("Male", "x", 30, 60), ("Female", "y", 8, 50), ("Male", "y", 16, 50)
    ),
    "too few within strata": lambda: _by_job(
        ("Female", "x", 4, 12), ("Male", "x", 7, 12), ("Female", "y", 3, 10), ("Male", "y", 4, 10)
    ),
    "own words": _in_own_words,
    "repeats": _repeats,
    "screened": _screened,
    "controls": _controls,
    "prediction": _prediction,
    "layoff": _layoff,
}


def sentences_of(results):
    """All but the rows of tables, and the record, which names this machine's versions."""
    page = re.sub(r'<section class="record">.*?</section>', "", render_html(results), flags=re.DOTALL)
    for block in outline(page):
        if isinstance(block, Passage):
            text = _NUMBERING.sub("", " ".join("".join(text for text, _ in block.runs).split()))
            yield from (_P_VALUE.sub(r"\1…", sentence) for sentence in _SENTENCE_END.split(text))


def snapshot():
    """A sentence is listed only under the first report that has it."""
    lines, seen = [], set()
    for name, make in AUDITS.items():
        results = make()
        for detail in ("brief", "full"):
            found = sentences_of(with_settings(results, detail=detail))
            new = dict.fromkeys(each for each in found if each not in seen)
            seen.update(new)
            lines += [f"== {name}, {detail}", *new, ""]
    return "\n".join(lines)


if __name__ == "__main__":
    SNAPSHOT.write_text(snapshot(), encoding="utf-8")
