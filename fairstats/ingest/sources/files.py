"""Files, folders and standard input: each is opened, hashed and handed to the reader of its format.

A reader is imported only when its format is met, so that an audit starts sooner.
"""

import gzip
import hashlib
import io
import os
import shutil
import sys
import tempfile
import zlib
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, nullcontext
from dataclasses import replace
from pathlib import Path
from typing import IO, cast

from fairstats.errors import InputError, suggestion
from fairstats.ingest.limits import LARGEST_WORKBOOK
from fairstats.ingest.raw import RawTally
from fairstats.ingest.request import Request
from fairstats.ingest.sources.folders import folder_sha256, partition_of, parts_of
from fairstats.ingest.sources.formats import GZIP, PARQUET, binary_format, is_encrypted_workbook, text_format
from fairstats.ingest.sources.reading import Reading
from fairstats.ingest.sources.text import MARK_UNDECODABLE, codec_named, encoding_sample, text_pieces
from fairstats.messages import Message
from fairstats.progress import Progress
from fairstats.spec.values import local_path, shown_path

STANDARD_INPUT = "-"
BLOCK_BYTES = 2**22

_HEAD_BYTES = 2**12
FILE_SETTINGS = ("sheet", "header_row", "separator", "encoding")
_WORKBOOK_SETTINGS = ("sheet", "header_row")
_SETTINGS = {
    "csv": ("header_row", "separator", "encoding"),
    "jsonl": ("encoding",),
    "parquet": (),
    "dta": (),
    **dict.fromkeys(("xlsx", "xlsb", "xls", "ods"), _WORKBOOK_SETTINGS),
}


def read_files(
    paths: Sequence[str | os.PathLike[str]], request: Request, progress: Progress | None = None
) -> Iterator[tuple[Reading, Iterator[RawTally]]]:
    """Each input with its batches, which must be read to their end before the next is asked for."""
    inputs = [None if path == STANDARD_INPUT else local_path(path) for path in paths]
    contents = [_files_of(path) if path else [] for path in inputs]
    files = [file for path, held in zip(inputs, contents, strict=True) for file in (held if path else [None])]
    _refuse_repeats(files)
    sizes = [file.stat().st_size for file in files if file and file.is_file()]
    total = sum(sizes) if len(sizes) == len(files) else None
    done: list[Reading] = []

    def advance(reading: Reading) -> None:
        if progress:
            progress(sum(int(each.share_read * (each.size or 0)) for each in (*done, reading)), total)

    for path in inputs:
        reading = (
            Reading(request, shown_path(path.name or path.resolve().name), "file")
            if path
            else Reading(request, "standard input", "standard_input")
        )
        yield reading, _batches(path, reading, advance)
        for earlier in done:
            if earlier.sha256 == reading.sha256:
                raise InputError.of("copy_of_input", subject=reading.subject, title=earlier.title)
        done.append(reading)
    refuse_unused_settings(done)


def refuse_unused_settings(readings: Sequence[Reading]) -> None:
    """A setting that no input can use is refused, so that it is not ignored."""
    usable = {name for reading in readings for name in _SETTINGS.get(reading.read_as.get("input_format", ""), ())}
    for setting in FILE_SETTINGS:
        if getattr(readings[0].request.spec, setting) and setting not in usable:
            raise InputError.of("setting_does_not_apply", setting=setting, title=readings[0].title)


def _files_of(path: Path) -> list[Path]:
    """The file itself, or the parts of a folder."""
    try:
        if not path.exists():
            hint = suggestion(path.name, (other.name for other in path.parent.glob("*"))) or Message.of("check_path")
            raise InputError.of("no_such_file", path=shown_path(str(path)), hint=hint)
        if not path.is_dir():
            return [path]
        parts = parts_of(path)
        other = next((part for part in parts if not _is_parquet(part)), None)
    except OSError as error:
        name = shown_path(str(error.filename or path))
        raise InputError.of("cannot_open", name=name, cause=error.strerror) from None
    if other:
        raise InputError.of(
            "folder_not_parquet", path=shown_path(str(path)), other=shown_path(str(other.relative_to(path)))
        )
    if not parts:
        raise InputError.of("folder_empty", path=shown_path(str(path)))
    return parts


def _is_parquet(path: Path) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return file.read(len(PARQUET)) == PARQUET


def _refuse_repeats(files: Sequence[Path | None]) -> None:
    seen = set()
    for file in files:
        if (identity := file and file.resolve()) in seen:
            name = shown_path(file.name) if file else "Standard input"
            raise InputError.of("input_given_twice", name=name)
        seen.add(identity)


def _batches(path: Path | None, reading: Reading, advance: Callable[[Reading], None]) -> Iterator[RawTally]:
    try:
        with _refusing_change(path, reading):
            for batch in _read_folder(path, reading) if path and path.is_dir() else _read_file(path, reading):
                advance(reading)
                yield batch
        reading.share_read = 1
        advance(reading)
    except (EOFError, zlib.error, gzip.BadGzipFile):
        raise InputError.of("gzip_damaged", subject=reading.subject) from None
    except OSError as error:
        raise InputError.of("cannot_read", subject=reading.subject, cause=error.strerror or error) from None


@contextmanager
def _refusing_change(path: Path | None, reading: Reading) -> Iterator[None]:
    """The counts and the hash must be of the same bytes. A change also explains any other fault that was met."""

    def state() -> list[tuple[Path, int, int, int]]:
        files = [] if path is None else parts_of(path) if path.is_dir() else [path]
        stats = {file: file.stat() for file in files if file.is_file()}
        return [(file, stat.st_size, stat.st_mtime_ns, stat.st_ino) for file, stat in stats.items()]

    def check() -> None:
        if state() != before:
            raise InputError.of("changed_while_read", subject=reading.subject) from None

    before = state()
    try:
        yield
    except Exception:
        check()
        raise
    check()


@contextmanager
def _opened(path: Path | None, reading: Reading) -> Iterator[IO[bytes]]:
    """The input as a file that can be read in any order. Records its size and hash."""
    if path and path.is_file():
        # The worker has a handle of its own, which is closed first, so that it stops if the reading fails.
        with ThreadPoolExecutor(1) as worker, path.open("rb") as file, path.open("rb") as hashed:
            reading.size, sha256 = path.stat().st_size, worker.submit(_sha256, hashed)
            yield file
            reading.sha256 = sha256.result()
        return
    if not path and (sys.stdin is None or sys.stdin.isatty()):
        raise InputError.of("nothing_piped")
    with path.open("rb") if path else nullcontext(sys.stdin.buffer) as pipe, tempfile.TemporaryFile() as copy:
        shutil.copyfileobj(pipe, copy)
        reading.sha256, reading.size = _sha256(copy), copy.tell()
        copy.seek(0)
        yield copy


def _sha256(file: IO[bytes]) -> str:
    """In larger blocks than `hashlib.file_digest` reads, so that a worker seldom waits for the interpreter."""
    digest = hashlib.sha256()
    file.seek(0)
    while block := file.read(BLOCK_BYTES):
        digest.update(block)
    return digest.hexdigest()


def _head(file: IO[bytes]) -> bytes:
    head = file.read(_HEAD_BYTES)
    file.seek(0)
    return head


def _read_file(path: Path | None, reading: Reading) -> Iterator[RawTally]:
    spec = reading.request.spec
    with _opened(path, reading) as stored, ExitStack() as stack:
        is_zipped = _head(stored).startswith(GZIP)
        file = cast(IO[bytes], stack.enter_context(gzip.open(stored))) if is_zipped else stored
        kind = spec.input_format or binary_format(_head(file), reading)
        if kind in (None, "csv", "jsonl"):
            for batch in _read_text(file, reading):
                reading.share_read = stored.tell() / (reading.size or 1)
                yield batch
            return
        reading.read_as["input_format"] = str(kind)
        if kind not in ("parquet", "dta"):
            from fairstats.ingest.sources.workbook import read_workbook

            yield from read_workbook(_whole_workbook(file, reading), reading)
            return
        if is_zipped:
            # These readers jump about, and gzip starts again at each jump back.
            copy = stack.enter_context(tempfile.TemporaryFile())
            shutil.copyfileobj(file, copy)
            copy.seek(0)
            file = copy
        from fairstats.ingest.sources.parquet import read_parquet
        from fairstats.ingest.sources.stata import read_stata

        yield from read_stata(file, reading) if kind == "dta" else read_parquet(file, reading, {})


def _read_text(file: IO[bytes], reading: Reading) -> Iterator[RawTally]:
    from fairstats.encoding import encoding_of
    from fairstats.ingest.sources.delimited import read_delimited
    from fairstats.ingest.sources.json_lines import read_json_lines

    spec = reading.request.spec
    codec = codec_named(spec.encoding) if spec.encoding else encoding_of(encoding_sample(file))
    kind = spec.input_format or text_format(_head(file).decode(codec, "ignore"), reading)
    reading.read_as.update(input_format=kind, encoding=codec.removesuffix("-sig"))
    if (encoding := reading.read_as["encoding"]) != "utf-8":
        doubt = Message.of("check_encoding", subject=reading.subject, encoding=encoding)
        reading.request = replace(reading.request, doubts=(doubt, *reading.request.doubts))
    with io.TextIOWrapper(file, codec, MARK_UNDECODABLE) as text:
        pieces = text_pieces(text, BLOCK_BYTES, encoding)
        yield from read_delimited(pieces, reading) if kind == "csv" else read_json_lines(pieces, reading)


def _read_folder(folder: Path, reading: Reading) -> Iterator[RawTally]:
    """The parts as one input, whose rows are numbered straight through."""
    from fairstats.ingest.sources.parquet import read_parquet

    if reading.request.spec.input_format not in (None, "parquet"):
        raise InputError.of("format_of_folder", title=reading.title)
    reading.read_as["input_format"] = "parquet"
    parts, hashes, rows = parts_of(folder), {}, 0
    reading.size = sum(path.stat().st_size for path in parts)
    request = replace(reading.request, sampled_cells=reading.request.sampled_cells // len(parts))
    for path in parts:
        name, rows_before = path.relative_to(folder), rows
        part = Reading(request, f"{reading.name}/{shown_path(name.as_posix())}", "file")
        with _opened(path, part) as file:
            for batch in read_parquet(file, part, partition_of(name)):
                rows += len(batch.rows)
                yield replace(batch, positions=batch.positions + rows_before)
        hashes[name] = part.sha256 or ""
        reading.sample += part.sample
        reading.share_read = len(hashes) / len(parts)
    reading.sha256 = folder_sha256(hashes)


def _whole_workbook(file: IO[bytes], reading: Reading) -> bytes:
    content = bytearray()
    while block := file.read(BLOCK_BYTES):
        content += block
        if len(content) > LARGEST_WORKBOOK:
            raise InputError.of("workbook_too_large", subject=reading.subject, most=LARGEST_WORKBOOK)
    if is_encrypted_workbook(whole := bytes(content)):
        raise InputError.of("password", subject=reading.subject)
    return whole
