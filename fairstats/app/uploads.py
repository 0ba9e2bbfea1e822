"""Files from the browser. Each is kept under its own name, which reports state, in a folder of its own."""

import re
import secrets
from collections.abc import Iterable, Mapping
from pathlib import Path

from flask import request

from fairstats.app.answers import Answers, Form, form_of, name_for
from fairstats.app.wording import Problem, RefusedError

LARGEST_UPLOAD = 2 * 10**9
LIMIT_IN_WORDS = "2\N{NO-BREAK SPACE}GB"
_LONGEST_NAME = 200


def new_folder(parent: Path) -> Path:
    folder = parent / "uploads" / secrets.token_hex(6)
    folder.mkdir(parents=True)
    return folder


def safe_name(given: str) -> str:
    r"""A name that no system reads as a path or a device.

    >>> safe_name("../../Année 2026.csv"), safe_name("C:\\data\\nul.csv"), safe_name("..")
    ('Année 2026.csv', '_nul.csv', 'file')
    """
    name = re.sub(r'[\x00-\x1f<>:"|?*]', "_", re.split(r"[\\/]", given)[-1])
    name = name.encode(errors="replace")[-_LONGEST_NAME:].decode(errors="ignore").strip(". ") or "file"
    return f"_{name}" if re.match(r"(con|prn|aux|nul|com\d|lpt\d) *(\.|$)", name, re.IGNORECASE) else name


def received(field: str, parent: Path) -> list[Path]:
    uploads = [each for each in request.files.getlist(field) if each.filename]
    paths = [new_folder(parent) / safe_name(each.filename or "") for each in uploads]
    if len({path.name for path in paths}) < len(paths):
        raise RefusedError(Problem("Two of these files have the same name. Rename one, and add them again.", field))
    try:
        for upload, path in zip(uploads, paths, strict=True):
            upload.save(path, buffer_size=2**20)
    except OSError as error:
        raise RefusedError(Problem(f"The files could not be kept: {error.strerror}.", field)) from None
    return paths


def received_for(settings: Iterable[str], parent: Path) -> dict[str, Path]:
    return {name: path for name in settings for path in received(name, parent)}


def ticks_for(supplied: Mapping[str, Path], answers: Answers) -> Form:
    """Each file that stands for a setting has a box for doing without it."""
    return answers.over(form_of({name_for("without", path): [] for path in supplied.values()}))


def in_use(supplied: Mapping[str, Path], answers: Answers) -> dict[str, Path]:
    return {name: path for name, path in supplied.items() if not answers.given.get(name_for("without", path))}
