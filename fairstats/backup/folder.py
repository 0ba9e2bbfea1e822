"""The backup's folder: what is in it, and where and when it may be written."""

import os
from collections.abc import Iterable, Sequence
from pathlib import Path

from fairstats.errors import InputError
from fairstats.report.seals import edited_among
from fairstats.spec import Spec

TABLES = ("rows", "readings", "audits", "comparisons", "tests", "models")


def backup_paths(folder: Path) -> list[Path]:
    """The README is last, and carries the digests of the others."""
    return [*(folder / f"{name}.csv" for name in TABLES), folder / "check.R", folder / "README.md"]


def check_backup(
    folder: Path, spec: Spec, inputs: Sequence[Path], public: Iterable[Path], handed_on: Iterable[Path | None]
) -> None:
    """Refuse what can be refused before the data are read.

    `public` are the folders that get a public document, and `handed_on` those that go to others whole.
    """
    if spec.hide_under:
        raise InputError.of("backup_while_hiding")
    if any(path.is_fifo() or path.is_char_device() for path in inputs):
        raise InputError.of("backup_of_a_stream")
    own = Path(os.path.realpath(folder))
    shared = [each for each in public if Path(os.path.realpath(each)) == own]
    shared += [each for each in handed_on if each and own.is_relative_to(os.path.realpath(each))]
    if shared:
        raise InputError.of("backup_beside_public", folder=shared[0])
    refuse_edited_backup(folder)


def refuse_edited_backup(folder: Path) -> None:
    paths = backup_paths(folder)
    if edited := edited_among(paths, paths[-1]):
        raise InputError.of("backup_not_ours", folder=folder, names=[path.name for path in edited])
