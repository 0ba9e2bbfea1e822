"""Times each feature at a usual size and at ten times it, through the command and through Python.

Usage: python benchmarks/features.py [--folder DIR] [--python] [--only FEATURE...]

Times are the processor's. The command's include its start-up, and Python's do not. Sites, jobs and requisitions grow
with the rows, so a growth of over 10 means that a feature costs more than in proportion to its input.
"""

import argparse
import shutil
import time
import warnings
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import tomlkit
from generate import RACES, SEED
from speed import FAIRSTATS, Command, run

import fairstats
from fairstats.api.starter import starter_spec


def labels(word: str, codes: np.ndarray) -> list[str]:
    return [f"{word} {code}" for code in codes]


def applicants(rows: int) -> pd.DataFrame:
    """One in five applies again. One race scores lower, and so passes each stage less often."""
    draw = np.random.default_rng(SEED)
    person = np.where(draw.random(rows) < 0.2, draw.integers(rows, size=rows), np.arange(rows))
    sex, race = draw.choice(["Female", "Male"], rows)[person], draw.choice(7, rows, p=list(RACES.values()))[person]
    merit = draw.normal(size=rows)
    score, other, third = (merit + draw.normal(size=rows) / 2 - 0.2 * (race == 2) for _ in range(3))
    answers = {"Screened": score > -0.5, "Interviewed": score > 0, "Hired": score > 0.6}
    answers["Succeeded"] = draw.logistic(merit) > 0
    scores = {"Score": score, "Model B": other, "Model C": third}
    return pd.DataFrame(
        {
            "Applicant": [f"A{number:07}" for number in person],
            "Sex": sex,
            "Race": np.array(list(RACES))[race],
            "Site": labels("Site", draw.integers(rows // 1_000, size=rows)),
            "Requisition": labels("Req", draw.integers(rows // 100, size=rows)),
            "Experience": draw.gamma(2, 4, rows).round(1),
            **{name: (1 / (1 + np.exp(-each))).round(6) for name, each in scores.items()},
            **{name: np.where(each, "Yes", "No") for name, each in answers.items()},
        }
    )


def employees(rows: int) -> pd.DataFrame:
    """Women are paid 3% less in the same job, and older people are laid off more often."""
    draw = np.random.default_rng(SEED)
    is_man, job, age = draw.random(rows) < 0.5, draw.integers(rows // 33, size=rows), draw.integers(20, 66, rows)
    years = draw.gamma(2, 4, rows).round(1)
    salary = draw.lognormal(10.5 + job / job.max() + years / 100 + 0.03 * is_man, 0.1).round()
    return pd.DataFrame(
        {
            "Employee": [f"E{number:07}" for number in range(rows)],
            "Sex": np.where(is_man, "Male", "Female"),
            "Race": draw.choice(list(RACES), rows, p=list(RACES.values())),
            "Age": age,
            "Site": labels("Site", draw.integers(rows // 1_000, size=rows)),
            "Job": labels("Job", job),
            "Years": years,
            "Salary": salary,
            "Hourly rate": (salary / 2_080).round(2),
            "Bonus": (draw.random(rows) < 0.6) * draw.integers(100, 5_000, rows),
            "Selected": np.where(draw.random(rows) < age / 400, "Yes", "No"),
        }
    )


USUAL_ROWS = {applicants: 20_000, employees: 5_000}
WRITERS: dict[str, Callable[[pd.DataFrame, Path], object]] = {
    "csv": lambda table, path: table.to_csv(path, index=False),
    "xlsx": lambda table, path: table.to_excel(path, index=False, engine="xlsxwriter"),
    "dta": lambda table, path: table.rename(columns=lambda name: name.replace(" ", "_")).to_stata(path),
    "jsonl": lambda table, path: table.to_json(path, orient="records", lines=True),
}


@dataclass(frozen=True)
class Feature:
    settings: dict[str, Any]
    table: Callable[[int], pd.DataFrame] = applicants
    source: str = "csv"
    job: str = "json"
    """The extension of the report, or else backup, raises, verify or init."""


GROUPS = {"by": ["Sex", "Race"]}
HIRES = GROUPS | {"decision": "Hired"}
SCORES = GROUPS | {"score": "Score", "cutoff": 0.65}
SITES = HIRES | {"split": "Site"}
PAY = GROUPS | {"amount": "Salary", "id": "Employee", "control": ["Job", "Years"]}
LAYOFF = GROUPS | {"report": "layoff", "decision": "Selected", "id": "Employee", "age": "Age", "job_title": "Job"}
BRITISH = {"report": "uk-pay-gap", "by": "Sex", "id": "Employee", "amount": "Hourly rate", "bonus": "Bonus"}
FEATURES = {
    **{f"from_{source}": Feature(HIRES, source=source) for source in WRITERS},
    "id": Feature(HIRES | {"id": "Applicant", "repeats": "once"}),
    "stages": Feature(GROUPS | {"stage": ["Screened", "Interviewed", "Hired"]}),
    "strata": Feature(HIRES | {"strata": "Requisition"}),
    "scores": Feature(SCORES),
    "fairness": Feature(SCORES | {"actual": "Succeeded"}),
    "alternatives": Feature(SCORES | {"actual": "Succeeded", "alternative": ["Model B", "Model C"]}),
    "availability": Feature(SITES | {"benchmark": {"Sex": {"Female": 0.5}}}),
    "baseline": Feature(SITES | {"baseline": "earlier.json"}),
    "controls": Feature(HIRES | {"control": ["Experience", "Site"]}),
    "drivers": Feature(HIRES | {"driver": "Requisition"}),
    "hide_under": Feature(SITES | {"hide_under": 10}),
    "ll144": Feature(GROUPS | {"report": "ll144", "score": "Score"}, job="html"),
    "pay": Feature(PAY, employees),
    "pay_by_site": Feature(PAY | {"split": "Site"}, employees),
    "pay_drivers": Feature(PAY | {"driver": "Job"}, employees),
    "raises": Feature(PAY | {"remedy": True}, employees, job="raises"),
    "layoff": Feature(LAYOFF | {"split": "Site"}, employees, job="html"),
    "uk_pay_gap": Feature(BRITISH, employees, job="html"),
    **{job: Feature(SITES, job=job) for job in ("backup", "verify", "init")},
    **{f"to_{job}": Feature(SITES, job=job) for job in ("json", "html", "docx", "md", "xlsx")},
}


def prepared(feature: Feature, rows: int, folder: Path) -> tuple[Command, Callable[[], object]]:
    """The same work as the command's arguments, and as a call. Any earlier report that it needs is made here."""
    data, spec = folder / f"{feature.table.__name__}-{rows}.{feature.source}", folder / "audit.toml"
    if not data.exists():
        WRITERS[feature.source](feature.table(rows), data)
    spec.write_text(tomlkit.dumps({"data": data.name, "ask": False, **feature.settings}), encoding="utf-8")
    earlier, report = folder / "earlier.json", folder / f"report.{feature.job}"
    if feature.job == "verify" or "baseline" in feature.settings:
        fairstats.audit(spec, baseline=None).save(earlier)
    match feature.job:
        case "init":
            return ["init", data, "-o", "-"], lambda: starter_spec([data], folder, {})
        case "verify":
            return ["verify", earlier, data], lambda: fairstats.verify(earlier, data)
        case "backup":
            shutil.rmtree(report, ignore_errors=True)
            return ["audit", spec, "--backup", report], lambda: fairstats.audit(spec).save_backup(report)
        case "raises":
            sheet = folder / "raises.xlsx"
            return ["audit", spec, "--raises", sheet], lambda: fairstats.audit(spec).save_raises(sheet)
    return ["audit", spec, "-o", report], lambda: fairstats.audit(spec).save(report)


def seconds(call: Callable[[], object]) -> float:
    start = time.process_time()
    call()
    return time.process_time() - start


def line(name: str, folder: Path, *, with_command: bool) -> str:
    feature, in_python, by_command = FEATURES[name], [], []
    usual = USUAL_ROWS[feature.table]
    # A first run imports what the feature needs. Its data differ, so that no answer is remembered.
    prepared(feature, usual // 2, folder)[1]()
    for rows in (usual, 10 * usual):
        arguments, call = prepared(feature, rows, folder)
        in_python.append(seconds(call))
        by_command += [run([FAIRSTATS, *arguments]).processor_seconds] if with_command else []
    cells = [
        f"{small:.2f} s | {large:.2f} s | {large / small:.1f}" for small, large in filter(None, (in_python, by_command))
    ]
    return f"| {name} | {usual:,} | {' | '.join(cells)} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--folder", type=Path, default=Path("out/benchmarks/features"), help="keeps the made-up data")
    parser.add_argument("--python", action="store_true", help="leave out the command, whose start-up is slow")
    parser.add_argument("--only", choices=FEATURES, nargs="+", default=FEATURES, metavar="FEATURE", help="%(choices)s")
    options = parser.parse_args()
    options.folder.mkdir(parents=True, exist_ok=True)
    # The made-up filings lack details, so they are drafts.
    warnings.simplefilter("ignore", fairstats.ReportWarning)
    ways = ["Python"] if options.python else ["Python", "Command"]
    print("| Feature | Usual rows |", *(f"{way} | Ten times | Growth |" for way in ways))
    print("|---" * (2 + 3 * len(ways)) + "|")
    for name in options.only:
        print(line(name, options.folder, with_command=not options.python), flush=True)


if __name__ == "__main__":
    main()
