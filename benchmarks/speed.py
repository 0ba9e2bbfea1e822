"""Times fairstats beside its yardsticks, and prints the tables of the performance page.

Usage: python benchmarks/speed.py [--repeats N] [--folder DIR] [--texas SPEC] [--review SPEC] [--pyfixest PYTHON]
       [--only ROW...]

The row "release" stands for all those that time an earlier release too.
It imports nothing large itself, because a child's peak memory starts from its parent's.
"""

import argparse
import compileall
import json
import os
import platform
import shutil
import subprocess
import sys
import time
from dataclasses import dataclass
from importlib.metadata import version
from math import inf
from pathlib import Path
from statistics import median

import tomlkit

HERE = Path(__file__).parent
SHARED = HERE.resolve().parents[1] / "shared"
FAIRSTATS = str(Path(sys.executable).with_name("fairstats"))
PANDAS_SCRIPT = "import sys, pandas; pandas.read_csv(sys.argv[1]).groupby(['sex', 'race', 'hired']).size()"
PANDAS_JOIN = (
    "import sys, pandas; pandas.read_csv(sys.argv[1]).merge(pandas.read_csv(sys.argv[2]), on='candidate', how='left')"
    ".groupby(['sex', 'race', 'hired']).size()"
)
FORMULA_FIT = (
    "import sys, numpy, pandas; from statsmodels.formula.api import ols; "
    "ols('numpy.log(pay) ~ sex + job + years', pandas.read_csv(sys.argv[1])).fit(cov_type='HC3')"
)
PYFIXEST_FIT = (
    "import sys, numpy, pandas, pyfixest; data = pandas.read_csv(sys.argv[1]); "
    "pyfixest.feols('y ~ sex | job + other', data.assign(y=numpy.log(data.pay)), vcov='hetero')"
)
PAY_BY_JOB = ("--amount", "pay", "--control", "job")
WHOLE_AUDIT = ("--decision", "hired", "--by", "sex", "--by", "race", "--intersect")
BY_RACE = ("--decision", "hired", "--by", "race")
TYPESETTING = "pandas, scipy.stats, weasyprint"
LIBRARIES = ("fairstats", "numpy", "scipy", "pandas", "pyarrow", "weasyprint", "fairlearn", "aedt-audit")
RELEASE, RELEASE_COMMIT = "1.1.0", "74656408a7380fe945dafd6cdcfba6a09cf1e1cf"
BESIDE_RELEASE = tuple(f"release_{row}" for row in ("json", "counts", "csv", "splits", "review", "pdfs", "categories"))
ROWS = (
    *BESIDE_RELEASE,
    *("csv", "splits", "strata", "join", "csv_growth", "parquet_growth", "controls", "texas", "amounts"),
    *("two_controls", "two_controls_growth", "groups_growth"),
    *("alternatives", "raises", "fairlearn", "aedt", "json", "pdf", "review", "help", "checks"),
)

Command = list[str | Path]


@dataclass(frozen=True)
class Run:
    seconds: float
    megabytes: float | None = None
    processor_seconds: float = 0.0


def run(command: Command, status: int = 0) -> Run:
    start = time.perf_counter()
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, ended, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(ended)
    if process.returncode != status:
        raise subprocess.CalledProcessError(process.returncode, command)
    megabytes = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e6
    return Run(time.perf_counter() - start, megabytes, usage.ru_utime + usage.ru_stime)


def by_processor_time(pairs: list[tuple[Run, Run]]) -> list[tuple[Run, Run]]:
    """These rows are timed by the processor, which other work on the machine disturbs less."""
    return [tuple(Run(each.processor_seconds, each.megabytes) for each in pair) for pair in pairs]


def python(code: str, *arguments: Path) -> Command:
    return [sys.executable, "-c", code, *arguments]


def line(work: str, against: str, pairs: list[tuple[Run, Run]], target: float, *, megabytes: float = inf) -> str:
    ratio = median(ours.seconds / theirs.seconds for ours, theirs in pairs)
    peak = max(ours.megabytes or 0 for ours, _ in pairs)
    met = ratio <= target and peak < megabytes
    times = [f"{median(each.seconds for each in side):,.2f} s" for side in zip(*pairs, strict=True)]
    shown = [f"1/{1 / value:,.0f}" if value < 0.01 else f"{value:.2f}" for value in (ratio, target)]
    cells = (work, times[0], f"{peak:.0f} MB" if peak else "", against, times[1], *shown, "yes" if met else "**no**")
    return f"| {' | '.join(cells)} |"


def skipped(work: str, flag: str) -> str:
    return f"| {work} | Skipped: its data are not here. Name its spec with `{flag}` |{' |' * 6}"


def their_peak(pairs: list[tuple[Run, Run]]) -> str:
    return f"{max(theirs.megabytes or 0 for _, theirs in pairs):,.0f} MB"


@dataclass(frozen=True)
class Bench:
    """Each of `ROWS` is a method, which gives its line of the table."""

    folder: Path
    repeats: int
    texas_spec: Path
    review_spec: Path
    pyfixest_python: Path | None

    def data(self, rows: int, extension: str = "csv", kind: str = "applicants") -> Path:
        path = self.folder / f"{kind}-{rows}.{extension}"
        if not path.exists():
            subprocess.run([sys.executable, HERE / "generate.py", str(rows), path], check=True)
        return path

    def audit(self, data: Path, *settings: str, output: str = "result.json") -> Command:
        return [FAIRSTATS, "audit", data, *(settings or WHOLE_AUDIT), "-o", self.folder / output]

    def pairs(self, ours: Command, theirs: Command) -> list[tuple[Run, Run]]:
        return [(run(ours), run(theirs)) for _ in range(self.repeats)]

    def earlier_command(self) -> Command:
        """The earlier release's command. It runs on the same libraries, so that only fairstats differs."""
        home = (self.folder / f"fairstats-{RELEASE}").resolve()
        if not home.exists():
            source = f"git+{HERE.resolve().parent.as_uri()}@{RELEASE_COMMIT}"
            subprocess.run([sys.executable, "-m", "pip", "install", "-q", "--no-deps", "-t", home, source], check=True)
        return python(f"import sys; sys.path.insert(0, {str(home)!r}); from fairstats.cli import main; main()")

    def beside_release(
        self, work: str, arguments: Command, output: str, target: float, *, is_long: bool = False
    ) -> str:
        """`arguments` end with the flag that names the output."""
        commands = {"now": [FAIRSTATS], "then": self.earlier_command()}
        ours, theirs = ([*command, *arguments, self.folder / when / output] for when, command in commands.items())
        pairs = [(run(ours), run(theirs)) for _ in range(min(self.repeats, 3) if is_long else self.repeats)]
        by_processor = median(now.processor_seconds / then.processor_seconds for now, then in pairs)
        return line(f"{work} ({by_processor:.2f} in processor time)", f"release {RELEASE}", pairs, target)

    def release_json(self) -> str:
        arguments = ["audit", self.data(5_000), *WHOLE_AUDIT, "-o"]
        return self.beside_release("5,000 rows to JSON", arguments, "result.json", 0.85)

    def release_counts(self) -> str:
        return self.beside_release("Typed counts", ["compare", "White=48/80", "Black=12/40", "-o"], "result.json", 0.85)

    def release_csv(self) -> str:
        arguments = ["audit", self.data(10_000_000), *WHOLE_AUDIT, "-o"]
        return self.beside_release("10M rows, CSV", arguments, "result.json", 0.75)

    def release_splits(self) -> str:
        arguments = ["audit", self.data(1_000_000), *BY_RACE, "--split", "site", "-o"]
        return self.beside_release("500 splits of 7 groups", arguments, "result.json", 0.4, is_long=True)

    def release_review(self) -> str:
        work = "An employer's annual review to PDF"
        if not self.review_spec.exists():
            return skipped(work, "--review")
        return self.beside_release(work, ["review", self.review_spec, "-o"], "report.pdf", 0.65, is_long=True)

    def release_pdfs(self) -> str:
        arguments = ["audit", self.data(20_000, kind="offices"), *WHOLE_AUDIT[:-1], "--split", "site", "--per-split"]
        return self.beside_release("40 PDFs, one for each split", arguments, "sites", 0.55, is_long=True)

    def release_categories(self) -> str:
        pay = ("--amount", "pay", "--bonus", "bonus", "--hours", "hours", "--worker-category", "category")
        arguments = ["audit", self.data(40_000, kind="workers"), "--report", "eu-pay-gap", "--by", "sex", *pay]
        work = "An EU report with 2,000 categories, to CSV"
        return self.beside_release(work, [*arguments, "--workers-copy"], "report.csv", 0.25, is_long=True)

    def beside_pandas(self, work: str, ours: Command, target: float, megabytes: float = inf) -> str:
        pairs = self.pairs(ours, python(PANDAS_SCRIPT, self.data(10_000_000)))
        return line(work, "pandas script, 10M rows", pairs, target, megabytes=megabytes)

    def beside_imports(self, work: str, ours: Command, modules: str, target: float) -> str:
        return line(work, f"`import {modules}`", self.pairs(ours, python(f"import {modules}")), target)

    def beside_peer(self, work: str, peer: str, target: float) -> str:
        times = subprocess.check_output([sys.executable, HERE / "in_memory.py", peer, str(self.repeats)])
        return line(work, peer, [(Run(ours), Run(theirs)) for ours, theirs in json.loads(times)], target)

    def growth(self, millions: int, form: str) -> str:
        pairs = self.pairs(*(self.audit(self.data(size * 1_000_000, form.lower())) for size in (millions, 1)))
        smaller = f"itself at 1M rows ({their_peak(pairs)})"
        return line(f"{millions}M rows, {form}", smaller, pairs, millions, megabytes=500)

    def csv(self) -> str:
        return self.beside_pandas("10M rows, CSV", self.audit(self.data(10_000_000)), 0.6, megabytes=500)

    def splits(self) -> str:
        ours = self.audit(self.data(1_000_000), *BY_RACE, "--split", "site")
        return self.beside_pandas("500 splits of 7 groups (1M rows)", ours, 2)

    def strata(self) -> str:
        ours = self.audit(self.data(100_000), *BY_RACE, "--strata", "requisition")
        return self.beside_pandas("5,000 strata, 7 groups (100,000 rows)", ours, 2)

    def join(self) -> str:
        rows, keys = self.folder / "applications.csv", self.folder / "candidates.csv"
        if not rows.exists():
            subprocess.run([sys.executable, HERE / "generate.py", "10000000", rows, keys], check=True)
        ours = self.audit(rows, *WHOLE_AUDIT, "--join", f"{keys}=candidate")
        pairs = self.pairs(ours, python(PANDAS_JOIN, rows, keys))
        against = f"pandas script with `merge` ({their_peak(pairs)})"
        return line("10M rows joined to 1M keys", against, pairs, 1.5, megabytes=1000)

    def csv_growth(self) -> str:
        return self.growth(10, "CSV")

    def parquet_growth(self) -> str:
        return self.growth(100, "Parquet")

    def controls(self) -> str:
        settings = ("--decision", "hired", "--by", "sex", "--control", "income", "--control", "state")
        audits = (self.audit(self.data(rows, kind="borrowers"), *settings) for rows in (1_000_000, 100_000))
        work = "1M rows, a continuous control and one of 50 categories"
        return line(work, "itself at 100,000 rows", self.pairs(*audits), 12, megabytes=1000)

    def texas(self) -> str:
        work = "50,000 Texas mortgages, six controls"
        if not self.texas_spec.exists():
            return skipped(work, "--texas")
        spec = tomlkit.loads(self.texas_spec.read_text(encoding="utf-8"))
        spec["data"] = str(self.texas_spec.parent.resolve() / str(spec["data"]))
        for name in spec.pop("control"):
            spec["map"].pop(name, None)
        del spec["category"]
        plain = self.folder / "texas.toml"
        plain.write_text(tomlkit.dumps(spec), encoding="utf-8")
        audits = ([FAIRSTATS, "audit", each, "-o", self.folder / "result.json"] for each in (self.texas_spec, plain))
        return line(work, "itself without controls", self.pairs(*audits), 3)

    def amounts(self) -> str:
        """The formula's matrix of 200,000 rows takes 1.6 GB a copy, so it gets a tenth of them."""
        settings = ("--amount", "pay", "--by", "sex", "--control", "job", "--control", "years")
        ours = self.audit(self.data(200_000, kind="employees"), *settings)
        pairs = self.pairs(ours, python(FORMULA_FIT, self.data(20_000, kind="employees")))
        against = f"statsmodels' formula fit, 20,000 rows ({their_peak(pairs)})"
        return line("Pay of 200,000 employees, 1,000 job titles", against, pairs, 1, megabytes=1000)

    def two_controls(self) -> str:
        work, data = "Pay of 15,000, two controls of 1,500 categories", self.data(15_000, kind="bosses")
        if not self.pyfixest_python:
            return f"| {work} | Skipped: name a Python that has pyfixest with `--pyfixest` |{' |' * 6}"
        ours = self.audit(data, *PAY_BY_JOB, "--by", "sex", "--control", "other")
        pairs = self.pairs(ours, [self.pyfixest_python, "-c", PYFIXEST_FIT, data])
        return line(work, "pyfixest", by_processor_time(pairs), 1)

    def two_controls_growth(self) -> str:
        one = self.audit(self.data(500_000, kind="sites"), *PAY_BY_JOB, "--by", "sex")
        pairs = by_processor_time(self.pairs([*one, "--control", "other"], one))
        work = "Pay of 500,000, 2,000 titles and 1,000 sites"
        return line(work, "itself with titles alone", pairs, 10, megabytes=1000)

    def groups_growth(self) -> str:
        data = self.data(100_000, kind="sites")
        pairs = self.pairs(*(self.audit(data, *PAY_BY_JOB, "--by", by) for by in ("groups200", "groups20")))
        return line("Pay of 100,000 in 200 groups, 2,000 titles", "itself in 20 groups", by_processor_time(pairs), 10)

    def alternatives(self) -> str:
        settings = ("--score", "model 0", "--cutoff", "0.6", "--actual", "succeeded", *WHOLE_AUDIT[2:])
        plain = self.audit(self.data(1_000_000, kind="models"), *settings)
        ours = [*plain, *(f"--alternative=model {number}" for number in range(1, 21))]
        return line("20 alternatives, 1M rows", "itself without them", self.pairs(ours, plain), 3, megabytes=1000)

    def raises(self) -> str:
        settings = ("--by", "sex", "--control", "years", "--id", "employee")
        plain = self.audit(self.data(200_000, kind="staff"), *PAY_BY_JOB, *settings)
        pairs = by_processor_time(self.pairs([*plain, "--raises", self.folder / "raises.csv"], plain))
        return line("Raises for 200,000 employees, as CSV", "itself without them", pairs, 2)

    def fairlearn(self) -> str:
        return self.beside_peer("100,000 rows in memory, 1,000 resamples", "fairlearn", 0.001)

    def aedt(self) -> str:
        return self.beside_peer("1M rows in memory", "aedt-audit", 1)

    def json(self) -> str:
        return self.beside_imports("5,000 rows to JSON", self.audit(self.data(5_000)), "pandas, scipy.stats", 1.5)

    def pdf(self) -> str:
        ours = self.audit(self.data(5_000), output="report.pdf")
        return self.beside_imports("5,000 rows to PDF", ours, TYPESETTING, 3)

    def review(self) -> str:
        work = "An employer's annual review to PDF"
        if not self.review_spec.exists():
            return skipped(work, "--review")
        ours: Command = [FAIRSTATS, "review", self.review_spec, "-o", self.folder / "report.pdf"]
        return self.beside_imports(work, ours, TYPESETTING, 8)

    def help(self) -> str:
        return self.beside_imports("`fairstats --help`", [FAIRSTATS, "--help"], "pandas", 0.6)

    def checks(self) -> str:
        """Speed may not cost a check."""
        data, damaged = self.data(10_000_000), self.folder / "damaged.csv"
        run(self.audit(data))
        found = [f"\nAt 10M rows, the account is {json.loads((self.folder / 'result.json').read_text())['rows']}."]
        shutil.copy(data, damaged)
        for fault, text in (("an extra field", b","), ("a stray quote", b'"')):
            with data.open("rb") as clean, damaged.open("r+b") as file:
                clean.seek(data.stat().st_size * 9 // 10)
                file.seek(clean.tell() + len(clean.readline()))
                file.write(text)
            refusal = subprocess.run(self.audit(damaged), capture_output=True, text=True)
            found.append(f"With {fault} late in the file: exit {refusal.returncode}. {refusal.stderr.strip()}")
        damaged.unlink()
        refused = run(self.audit(data, "--decision", "hired", "--by", "applicant"), status=2)
        return "\n".join([*found, f"`--by applicant` is refused in {refused.seconds:.1f} s."])


def machine() -> str:
    about = Path("/proc/cpuinfo")
    lines = about.read_text().splitlines() if about.exists() else []
    processor = next((each.partition(":")[2].strip() for each in lines if "model name" in each), platform.machine())
    libraries = ", ".join(f"{name} {version(name)}" for name in LIBRARIES)
    return (
        f"{os.cpu_count()} cores of {processor}, {platform.system()}, Python {platform.python_version()}, {libraries}."
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--repeats", type=int, default=5)
    parser.add_argument("--folder", type=Path, default=Path("out/benchmarks"), help="keeps about 3 GB of made-up data")
    names = ("release", *ROWS)
    parser.add_argument("--only", choices=names, nargs="+", default=ROWS, metavar="ROW", help=", ".join(names))
    texas, review = SHARED / "data/mortgages_texas.toml", SHARED / "employer/review.toml"
    parser.add_argument("--texas", type=Path, default=texas, help="a spec of the HMDA sample for Texas, with controls")
    parser.add_argument("--review", type=Path, default=review, help="the spec of an annual review")
    parser.add_argument("--pyfixest", type=Path, metavar="PYTHON", help="the Python of an environment with pyfixest")
    options = parser.parse_args()
    options.folder.mkdir(parents=True, exist_ok=True)
    # pip does this for an installed package, but not for an editable one.
    compileall.compile_dir(HERE.parent / "fairstats", quiet=1)

    print(
        machine(), "\n\n| Work | Time | Peak memory | Against | Its time | Ratio | Target | Met |\n" + "|---" * 8 + "|"
    )
    bench = Bench(options.folder, options.repeats, options.texas, options.review, options.pyfixest)
    for name in options.only:
        for row in BESIDE_RELEASE if name == "release" else [name]:
            print(getattr(bench, row)(), flush=True)


if __name__ == "__main__":
    main()
