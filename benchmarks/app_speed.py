"""Times the app from an upload to its report, beside the command line on the settings that the app saved.

Usage: python benchmarks/app_speed.py [--rows N] [--with-id] [FILE]
       python benchmarks/app_speed.py --steps ROWS... [--only JOB...]

The user answers at once, and a waiting page asks for news as often as the browser's script does. The app is already
open, but its processor time includes its start. It exits with 1 if the app takes over 3 times as long by the clock.

With --steps, it gives the processor time of each page and download of several jobs, with the work done in this
process, beside the same job from Python.
"""

import argparse
import os
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterable
from itertools import product
from pathlib import Path
from urllib.parse import urljoin
from urllib.request import ProxyHandler, Request, build_opener

import generate
import lxml.html
import numpy as np
from speed import FAIRSTATS, HERE, run
from werkzeug.datastructures import FileStorage, MultiDict
from werkzeug.test import encode_multipart

import fairstats
from fairstats.app.desk import Desk
from fairstats.app.site import make_site
from fairstats.app.tasks import Task, Workspace, carry_out
from fairstats.ingest.sources.workbook import keeping_sheets

TARGET = 3
ROWS_IN_205_MB = 2_870_000
SECONDS_TO_CHOOSE_A_FILE = 8
SECONDS_BETWEEN_POLLS = 0.15

HIRES = {"report": "selection", "decision": "hired", "by": ["sex", "race"], "id": "applicant"}
PAY = {"report": "pay", "amount": "pay", "control": ["site", "age"], "driver": "source", "remedy": "on"}
JOBS = {
    "csv": (["people.csv"], HIRES),
    "workbook": (["people.xlsx"], HIRES),
    "joined": (["decisions.csv", "groups.csv"], HIRES),
    "joined-workbook": (["decisions.xlsx", "groups.xlsx"], HIRES),
    "pay": (["people.csv"], HIRES | PAY),
    "layoff": (["people.csv"], HIRES | {"report": "layoff", "decision": "laid off", "job_title": "source"}),
}
"""The files of each, and what is entered wherever a page has such a field."""
AFTER = {"review": ["csv", "pay"], "verify": ["csv"]}
"""Jobs that start from audits which are not timed."""


class User:
    clock = time.perf_counter

    def __init__(self, address: str) -> None:
        self.url, self.waits = address, {}
        self.visit(address)

    def fetch(self, address: str, body: tuple[str, bytes] | None = None) -> tuple[str, bytes]:
        request = Request(urljoin(self.url, address))
        if body:
            request.data = body[1]
            request.add_header("Content-Type", f"multipart/form-data; boundary={body[0]}")
            request.add_header("Origin", "/".join(self.url.split("/")[:3]))
        with build_opener(ProxyHandler({})).open(request) as response:
            return response.url, response.read()

    def visit(self, address: str, body: tuple[str, bytes] | None = None) -> None:
        start = self.clock()
        while True:
            self.url, text = self.fetch(address, body)
            self.page = lxml.html.fromstring(text)
            if not (tasks := self.page.xpath("//@data-task")):
                break
            while b'"running"' in self.fetch(tasks[0])[1]:
                time.sleep(SECONDS_BETWEEN_POLLS)
            address, body = self.url, None
        self.waits[self.url.rpartition("/")[2]] = self.clock() - start

    def go_on(self, **entries: object) -> None:
        form = self.page.xpath("//form[.//button[@class='primary']]")[-1]
        values = MultiDict(form.form_values())
        for name, value in entries.items():
            values.setlist(name, value if isinstance(value, list) else [value])
        self.visit(form.action or self.url, encode_multipart(values))


class UserInProcess(User):
    clock = time.process_time

    def __init__(self, folder: Path) -> None:
        def at_once(task: Task) -> None:
            task.end(carry_out(Workspace(task.folder, lambda _: None), task.function, task.arguments))

        self.client = make_site(Desk(folder, at_once), stop=lambda: None).test_client()
        self.url, self.waits = "http://localhost/", {}

    def fetch(self, address: str, body: tuple[str, bytes] | None = None) -> tuple[str, bytes]:
        form = body and {"method": "POST", "data": body[1], "content_type": f"multipart/form-data; boundary={body[0]}"}
        response = self.client.open(urljoin(self.url, address), follow_redirects=True, **form or {})
        return response.request.url, response.data

    def upload(self, address: str, **fields: list[Path]) -> None:
        files = {name: [FileStorage(path.open("rb"), path.name) for path in paths] for name, paths in fields.items()}
        self.visit(address, encode_multipart(files))

    def audit(self, files: list[Path], entries: dict[str, object]) -> None:
        self.upload("/audits/", files=files)
        while not self.url.endswith("result"):
            before, fields = self.url, self.page.xpath("//@name")
            asked = {each.get("id"): each.xpath(".//@value")[-1] for each in self.page.find_class("asked")}
            places = dict(zip(self.page.xpath("//*[@role='radiogroup']/@id"), ("no", "yes"), strict=False))
            self.go_on(**asked, **places, **{name: value for name, value in entries.items() if name in fields})
            assert self.url != before, self.page.text_content()

    def download(self, name: str) -> bytes:
        return self.fetch(self.page.xpath("//a[contains(@href, $name)]/@href", name=name)[0])[1]


def write_files(names: list[str], rows: int, folder: Path) -> list[Path]:
    table, draw = next(generate.batches(rows, sites=8)).to_pandas(), np.random.default_rng(generate.SEED)
    table["pay"] = draw.lognormal(10.5 + table.age / 100 + 0.03 * (table.sex == "Male"), 0.1).round(2)
    table["laid off"] = np.where(draw.random(rows) < 0.1, "Yes", "No")
    groups = table[["applicant", "sex", "race"]]
    tables = {"people": table, "groups": groups, "decisions": table.drop(columns=["sex", "race"])}
    for path in (paths := [folder / name for name in names]):
        (tables[path.stem].to_csv if path.suffix == ".csv" else tables[path.stem].to_excel)(path, index=False)
    return paths


def processor_time(function: Callable[..., object], *arguments: object) -> float:
    start = time.process_time()
    function(*arguments)
    return time.process_time() - start


@keeping_sheets()
def in_the_app(job: str, rows: int, folder: Path) -> dict[str, float]:
    """It leaves the data, and the settings or the report, in the folder."""
    user = UserInProcess(folder / "app")
    for names, entries in (JOBS[each] for each in AFTER.get(job, [job])):
        user.audit(files := write_files(names, rows, folder), entries)
    if job in AFTER:
        user.waits.clear()
    if job == "verify":
        (report := folder / "report.pdf").write_bytes(user.download("analysis.pdf"))
        user.upload("/verify/", report=[report], data=files)
        return {"to report": sum(user.waits.values())}
    if job == "review":
        user.visit("/reviews/")
        user.go_on()
    (folder / "settings.toml").write_bytes(user.download("settings.toml"))
    times = ({} if job in AFTER else user.waits) | {"to report": sum(user.waits.values())}
    downloads = re.findall(r"analysis\.(?:pdf|docx)|backup\.zip|raises\w*\.xlsx", " ".join(user.page.xpath("//@href")))
    return times | {name: processor_time(user.download, name) for name in downloads}


def from_python(job: str, steps: Iterable[str], folder: Path) -> dict[str, float]:
    if job == "verify":
        return {"to report": processor_time(fairstats.verify, folder / "report.pdf", folder / "people.csv")}
    start = time.process_time()
    result = (fairstats.review if job == "review" else fairstats.audit)(folder / "settings.toml")
    result.save(folder / "report.html")
    times = {"to report": time.process_time() - start}
    pay = result.audits["Pay"] if job == "review" else result
    ways = {"analysis": result.save, "backup": result.save_backup, "raises": pay.save_raises}
    return times | {step: processor_time(ways[name], folder / step) for step in steps for name in ways if name in step}


def print_steps(sizes: list[int], jobs: list[str]) -> None:
    """The first job is run once unseen, to load the libraries."""
    for is_shown, (rows, job) in enumerate([(min(sizes), jobs[0]), *product(sizes, jobs)]):
        with tempfile.TemporaryDirectory() as folder:
            app = in_the_app(job, rows, Path(folder))
            python = from_python(job, app, Path(folder))
        times = (f"{step} {app[step]:.2f}" + (f" ({python[step]:.2f})" if step in python else "") for step in app)
        if is_shown:
            print(f"{job}, {rows:,} rows:", ", ".join(times), flush=True)


def through_the_app(data: Path, folder: Path, with_id: bool) -> tuple[dict[str, float], float]:
    """The wait for each page, and the processor time. The settings are saved in the folder."""
    upload = encode_multipart({"files": FileStorage(data.open("rb"), data.name)})
    app = subprocess.Popen([FAIRSTATS, "app", "--no-browser"], stdout=subprocess.PIPE, text=True)
    try:
        user = User(app.stdout.readline().strip())
        time.sleep(SECONDS_TO_CHOOSE_A_FILE)
        user.waits.clear()
        user.visit(user.page.forms[0].action, upload)
        user.go_on()
        user.go_on(report="selection")
        user.go_on(decision="hired", by=["sex", "race"], id="applicant" if with_id else "")
        for _ in ("outcomes", "details", "check"):
            user.go_on()
        (folder / "settings.toml").write_bytes(user.fetch(user.page.xpath("//a[.='Settings']/@href")[0])[1])
    finally:
        app.terminate()
        usage = os.wait4(app.pid, 0)[2]
    return user.waits, usage.ru_utime + usage.ru_stime


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", nargs="?", type=Path, help="made by generate.py")
    parser.add_argument("--rows", type=int, default=ROWS_IN_205_MB)
    parser.add_argument("--with-id", action="store_true", help="allow for people with several rows")
    parser.add_argument("--steps", nargs="+", type=int, metavar="ROWS", help="Python's times are in brackets")
    parser.add_argument("--only", nargs="+", choices=(jobs := [*JOBS, *AFTER]), default=jobs)
    given = parser.parse_args()
    if given.steps:
        print_steps(given.steps, given.only)
        return 0
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        data = folder / "applicants.csv"
        if given.file:
            data.symlink_to(given.file.resolve())
        else:
            subprocess.run([sys.executable, HERE / "generate.py", str(given.rows), data], check=True)
        waits, processor = through_the_app(data, folder, given.with_id)
        command = run([FAIRSTATS, "audit", folder / "settings.toml", "-o", folder / "report.html"])
        print(
            f"{data.stat().st_size / 1e6:,.1f} MB:", ", ".join(f"{page} {wait:.2f} s" for page, wait in waits.items())
        )
    ratio = sum(waits.values()) / command.seconds
    print(f"The app: {sum(waits.values()):.2f} s, and {processor:.2f} s of processor time")
    print(f"The command line: {command.seconds:.2f} s, and {command.processor_seconds:.2f} s of processor time")
    print(f"Ratio: {ratio:.2f}, and {processor / command.processor_seconds:.2f}; the target is {TARGET}")
    return int(ratio > TARGET)


if __name__ == "__main__":
    sys.exit(main())
