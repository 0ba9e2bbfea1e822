"""Shows that a refactoring changed no result: saves the JSON and HTML of many audits, and compares two such folders.

Usage: python -m scripts.snapshot FOLDER [EARLIER_FOLDER]
"""

import difflib
import json
import math
import re
import sys
import tempfile
import warnings
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np

import fairstats
from tests.analysis.amounts.staff import audit_pay, staff
from tests.report.samples import DATE, SAMPLES, awkward_audit

ROOT = Path(__file__).parents[1]
_EMBEDDED = re.compile(r"<script.*?</script>", re.DOTALL)
_BLOCK = re.compile(r"\s*(</?(?:p|li|ul|h\d|t[rdh]|caption|figcaption|figure|div|section|svg|d[ldt])\b[^>]*>)\s*")
_OPTIONS: tuple[dict[str, Any], ...] = (
    {"adverse": True},
    {"strata": "unit"},
    {"split": "site"},
    {"adjust": True},
    {"actual": "did well"},
    {"score": "score"},
    {"control": ["years", "unit"]},
    {"hide_under": 5},
    {"boschloo": True},
    {"benchmark": {"race": {"Asian": 0.2}}},
    {"id": "id"},
    {"detail": "full"},
)
_AMOUNT_OPTIONS: tuple[dict[str, Any], ...] = (
    {"split": "Site"},
    {"control": ["Job", "Years"]},
    {"hide_under": 10},
    {"adverse": True, "domain": "lending"},
    {"scale": "linear"},
    {"errors": "classical"},
    {"detail": "full"},
)


def random_audit(seed: int) -> fairstats.AuditResult:
    random = np.random.default_rng(seed)
    size = random.choice([25, 150, 900])
    score = random.integers(1, 9, size)
    table = {
        "sex": random.choice(["Female", "Male", "Declined"], size, p=[0.45, 0.45, 0.1]),
        "race": random.choice(["White", "Asian", "Hispanic or Latino", ""], size, p=[0.6, 0.3, 0.05, 0.05]),
        "unit": random.choice(list("wxyz"), size),
        "site": random.choice(["north", "south"], size),
        "age": random.integers(25, 66, size),
        "id": random.integers(size * 5, size=size),
        "years": np.where(random.random(size) < 0.05, np.nan, random.integers(9, size=size)),
        "score": score,
        "did well": random.random(size) < score / 9,
    }
    table["hired"] = random.random(size) < score / 12 * np.where(table["sex"] == "Female", 0.6, 1)
    settings = {"decision": "hired", "by": ["sex", "race"], "date": DATE, "resamples": 200}
    for option in _OPTIONS:
        settings |= option if random.random() < 0.35 else {}
    if seed % 5 == 3:
        settings |= {"report": "ll144", "adverse": False, "exclude_small": bool(seed % 2)}
    if seed % 5 == 4:
        settings |= {"report": "layoff"} | ({} if "hide_under" in settings else {"job_title": "unit"})
    return fairstats.audit(table, ask=False, **settings)


def amount_audit(seed: int) -> fairstats.AuditResult:
    random = np.random.default_rng(seed)
    size = random.choice([25, 90, 400])
    data = staff(size, seed, random.choice([0, -0.1, 0.1]))
    data.loc[:3, "Race"] = random.choice(["Other", "Declined"])
    settings: dict[str, Any] = {"by": ["Sex", "Race"]}
    for option in _AMOUNT_OPTIONS:
        settings |= option if random.random() < 0.45 else {}
    if seed % 4 or "hide_under" in settings:
        return audit_pay(data, **settings)
    with tempfile.TemporaryDirectory() as folder:
        earlier = audit_pay(staff(size, seed + 1), **settings).save(Path(folder) / "earlier.json")
        return audit_pay(data, baseline=earlier, **settings)


def audits() -> Iterator[tuple[str, Any]]:
    yield from ((name, lambda make=make: fairstats.AuditResult(make())) for name, make in SAMPLES.items())
    yield from ((f"awkward-{n}", lambda n=n: fairstats.AuditResult(awkward_audit(n))) for n in range(40))
    yield from ((f"random-{n}", lambda n=n: random_audit(n)) for n in range(60))
    yield from ((f"amount-{n}", lambda n=n: amount_audit(n)) for n in range(24))
    yield "review", lambda: fairstats.review(ROOT / "reports/review/review.toml")
    for spec in (*ROOT.glob("reports/*/audit.toml"), *ROOT.glob("tests/promises/*/spec.toml")):
        yield spec.parent.name, lambda spec=spec: fairstats.audit(spec, date=DATE)


def save(folder: Path) -> None:
    warnings.simplefilter("ignore", fairstats.ReportWarning)
    folder.mkdir(parents=True, exist_ok=True)
    for name, run in audits():
        try:
            result = run()
        except fairstats.InputError:
            continue
        result.save(folder / f"{name}.json")
        (folder / f"{name}-short.html").write_text(result._repr_html_())
        is_standard = result.to_dict()["settings"]["report"] == "standard"
        for document in (None,) if is_standard else (None, "analysis", "listing"):
            with suppress(fairstats.InputError):
                result.save(
                    folder / f"{name}-{document or 'report'}.html", **{"document": document} if document else {}
                )


def blocks(page: str) -> list[str]:
    """A line for each paragraph or cell, whatever the template's own line breaks."""
    return _BLOCK.sub(r"\n\1", " ".join(_EMBEDDED.sub("", page).split())).splitlines()


def differences(before: Any, now: Any, path: str = "") -> Iterator[str]:
    if isinstance(before, dict) and isinstance(now, dict):
        # A field that only the later folder has is an addition, and no difference.
        for key in before.keys() - {"versions"}:
            yield from differences(before[key], now.get(key, ...), f"{path}.{key}")
    elif isinstance(before, list) and isinstance(now, list) and len(before) == len(now):
        for at, pair in enumerate(zip(before, now, strict=True)):
            yield from differences(*pair, f"{path}[{at}]")
    elif isinstance(before, float) and isinstance(now, float):
        yield from [] if math.isclose(before, now, rel_tol=1e-8, abs_tol=1e-12) else [f"{path}: {before} -> {now}"]
    elif before != now:
        yield f"{path}: {before!r:.200} -> {now!r:.200}"


def compare(earlier: Path, folder: Path) -> int:
    names, changed = sorted({path.name for each in (earlier, folder) for path in each.iterdir()}), 0
    for name in names:
        before, now = (path.read_text() if path.exists() else "null" for path in (earlier / name, folder / name))
        if name.endswith(".json"):
            found = list(differences(json.loads(before), json.loads(now)))
        else:
            found = list(difflib.unified_diff(blocks(before), blocks(now), n=0))
        if found:
            changed += 1
            print(name, *(line[:300] for line in found[:6]), sep="\n    ")
    print(f"{changed} of {len(names)} files differ")
    return changed


if __name__ == "__main__":
    save(Path(sys.argv[1]))
    sys.exit(len(sys.argv) > 2 and compare(Path(sys.argv[2]), Path(sys.argv[1])) > 0)
