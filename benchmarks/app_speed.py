"""Times the app from an upload to its report, beside the command line on the settings that the app saved.

Usage: python benchmarks/app_speed.py [--rows N] [--with-id] [FILE]

The user answers at once, and a waiting page asks for news as often as the browser's script does. The app is already
open, but its processor time includes its start. It exits with 1 if the app takes over 3 times as long by the clock.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from urllib.parse import urljoin
from urllib.request import ProxyHandler, Request, build_opener

import lxml.html
from speed import FAIRSTATS, HERE, run
from werkzeug.datastructures import FileStorage, MultiDict
from werkzeug.test import encode_multipart

TARGET = 3
ROWS_IN_205_MB = 2_870_000
SECONDS_TO_CHOOSE_A_FILE = 8
SECONDS_BETWEEN_POLLS = 0.15


class User:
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
        start = time.perf_counter()
        while True:
            self.url, text = self.fetch(address, body)
            self.page = lxml.html.fromstring(text)
            if not (tasks := self.page.xpath("//@data-task")):
                break
            while b'"running"' in self.fetch(tasks[0])[1]:
                time.sleep(SECONDS_BETWEEN_POLLS)
            address, body = self.url, None
        self.waits[self.url.rpartition("/")[2]] = time.perf_counter() - start

    def go_on(self, **entries: object) -> None:
        form = self.page.xpath("//form[.//button[@class='primary']]")[-1]
        values = MultiDict(form.form_values())
        for name, value in entries.items():
            values.setlist(name, value if isinstance(value, list) else [value])
        self.visit(form.action or self.url, encode_multipart(values))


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
    given = parser.parse_args()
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
