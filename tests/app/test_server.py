"""Starting and stopping, and the child processes."""

import os
import re
import socket
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import pytest

from fairstats.app.server import private_folder
from fairstats.app.tasks import Task
from fairstats.app.wording import STOPPED
from fairstats.app.workers import Workers
from tests.app.running import fetch, running


def test_the_framework_is_imported_only_when_the_app_starts():
    script = "import sys, fairstats.cli.app; print({'flask', 'waitress', 'filelock'} & sys.modules.keys())"

    assert subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stdout == "set()\n"


def test_the_first_page_does_not_wait_for_the_statistics():
    script = "import sys, fairstats.app.server; print({'scipy', 'weasyprint'} & sys.modules.keys())"

    assert subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stdout == "set()\n"


def test_a_folder_is_private_and_one_left_behind_goes_at_the_next_start(tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    (left := tmp_path / "fairstats-app-left").mkdir()
    (left / "lock").touch()
    with private_folder() as first:
        tempfile.tempdir = str(tmp_path)
        with private_folder() as second:
            assert {*tmp_path.iterdir()} == {first, second}
            assert first.stat().st_mode & 0o077 == 0
    assert [*tmp_path.iterdir()] == []


def test_a_port_in_use_is_refused(run):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        finished = run("app", "--no-browser", "--port", taken.getsockname()[1])

    assert (finished.status, "Choose another with --port" in finished.err) == (2, True)


@pytest.mark.slow
@pytest.mark.parametrize("way", ["quit", "signal"])
def test_it_listens_only_here_and_deletes_its_files_when_it_stops(tmp_path, way):
    with running(tmp_path) as (process, address):
        port = int(re.fullmatch(r"http://127\.0\.0\.1:(\d+)/[\w-]{32}/", address)[1])
        sockets = [line.split() for line in Path("/proc/net/tcp").read_text().splitlines()]
        assert {each[1] for each in sockets if each[1].endswith(f":{port:04X}")} == {f"0100007F:{port:04X}"}
        fetch(address + "audits/sample", is_form=True)
        assert [*tmp_path.rglob("applicants.csv")]
        fetch(address + "quit", is_form=True) if way == "quit" else process.terminate()

        assert process.wait(60) == 0
    assert [*tmp_path.iterdir()] == []


def own_id(workspace):
    return os.getpid()


def for_ever(workspace):
    workspace.begin(str(os.getpid()))
    time.sleep(600)


def die(workspace):
    os._exit(1)


@pytest.mark.slow
def test_cancelling_ends_the_process_and_a_dead_one_is_replaced(tmp_path):
    def started(function):
        workers.start(task := Task("id", tmp_path / "tasks" / "one", function, ()))
        return task

    def ending(task):
        assert task.ended.wait(120)
        return task.ending

    workers = Workers(tmp_path)
    try:
        first = ending(started(own_id)).value
        task = started(for_ever)
        while not (task.ending or task.stage.name.isdigit()):
            time.sleep(0.05)
        task.cancel()
        assert (task.stage.name, task.ending.state) == (str(first), "cancelled")
        assert not Path(f"/proc/{first}").exists()
        assert ending(started(die)).problem == STOPPED
        assert ending(started(own_id)).value not in (None, first, os.getpid())
    finally:
        workers.close()
