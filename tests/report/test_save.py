"""Whenever a run is killed or fails, the outputs are all old or all new, and the next run tidies up."""

import subprocess
import sys
from contextlib import contextmanager
from itertools import count
from pathlib import Path

import pytest

from fairstats import InputError
from fairstats.report.save import write_all

NAMES = ("a", "deep/b", "index")
OLD = dict.fromkeys(("gone", *NAMES), b"old")
NEW = dict.fromkeys(NAMES, b"new")

# It stops before the chosen step of those that touch the folder, says so, and waits to be told to go on.
CHILD = """
import sys
from pathlib import Path
import filelock
from fairstats.report.save import write_all

folder, steps = Path(sys.argv[1]), int(sys.argv[2])

def stop(event, arguments):
    global steps
    if event in ("open", "os.rename", "os.remove", "os.chmod", "os.mkdir") and str(folder) in str(arguments[0]):
        if (steps := steps - 1) == -1:
            print("stopped", flush=True)
            sys.stdin.read()

sys.addaudithook(stop)
write_all([(folder / name, b"new".strip) for name in ("a", "deep/b", "index")], lambda: [folder / "gone"])
"""


def earlier_run(folder):
    (folder / "deep").mkdir(parents=True)
    for name, content in OLD.items():
        (folder / name).write_bytes(content)
    return folder


def files(folder, pattern="*"):
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob(pattern) if path.is_file()}


def write(folder, names, stale=()):
    write_all([(folder / name, b"new".strip) for name in names], lambda: [folder / name for name in stale])


@contextmanager
def stopped_run(folder, step):
    """Gives None if the run has fewer steps."""
    command = [sys.executable, "-c", CHILD, str(folder), str(step)]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as child:
        yield child if child.stdout.readline() else None


def test_a_kill_at_any_step_mixes_nothing_and_the_next_run_clears_up(tmp_path):
    seen = set()
    for step in count():
        folder = earlier_run(tmp_path / str(step))
        with stopped_run(folder, step) as child:
            if not child:
                break
            child.kill()
        left = files(folder, "[!.]*")
        seen.add((*set(left.values()), len(left)))

        assert left.items() <= OLD.items() or left.items() <= NEW.items()
        assert not left or "index" in left
        write(folder, NAMES, left.keys() & {"gone"})
        assert files(folder) == NEW

    assert files(folder) == NEW
    assert seen == {*((b"old", size) for size in (4, 3, 2, 1)), (0,), *((b"new", size) for size in (1, 2, 3))}


def test_a_run_at_any_step_is_not_harmed_by_another_in_its_folder(tmp_path):
    for step in count():
        folder = earlier_run(tmp_path / str(step))
        with stopped_run(folder, step) as child:
            if not child:
                break
            write(folder, ["other", "deep/other"])

        assert (child.returncode, files(folder)) == (0, NEW | {"other": b"new", "deep/other": b"new"})
    assert step > len(OLD) + len(NEW)


@pytest.mark.parametrize("failing", range(len(OLD) + len(NEW)))
def test_a_move_that_fails_is_undone(tmp_path, monkeypatch, failing):
    moves, real_replace = count(), Path.replace

    def replace(path, target):
        if next(moves) == failing:
            raise PermissionError(13, "In use")
        return real_replace(path, target)

    earlier_run(tmp_path)
    monkeypatch.setattr(Path, "replace", replace)

    with pytest.raises(InputError, match="In use"):
        write(tmp_path, NAMES, ["gone"])
    assert files(tmp_path) == OLD


def test_only_working_files_are_cleared(tmp_path):
    for name in (".fairstats-0123456789ab.tmp", ".fairstats-notes.tmp"):
        (tmp_path / name).write_bytes(b"old")

    write(tmp_path, ["a"])

    assert files(tmp_path) == {".fairstats-notes.tmp": b"old", "a": b"new"}


def test_a_drive_without_locks_can_be_written_to(tmp_path, monkeypatch):
    def refuse(*_, **__):
        raise NotImplementedError

    monkeypatch.setattr("filelock.FileLock.acquire", refuse)

    write(tmp_path, NAMES)

    assert files(tmp_path) == NEW


def test_a_file_that_is_edited_during_the_run_is_kept(tmp_path):
    def stale():
        if (tmp_path / "a").exists():
            raise InputError.of("word_file_edited", path="a")
        return []

    with pytest.raises(InputError, match="edited"):
        write_all([(tmp_path / "a", lambda: bytes((tmp_path / "a").write_bytes(b"mine")))], stale)
    assert files(tmp_path) == {"a": b"mine"}
