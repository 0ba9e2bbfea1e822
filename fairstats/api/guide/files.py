"""The files of an audit, and how they fit together."""

from collections.abc import Iterable, Mapping, Sequence, Set
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from fairstats.ingest.guess_joins import best_proposal, has_same_columns
from fairstats.ingest.labels import plain_key
from fairstats.ingest.sources.workbook import keeping_sheets as keeping_sheets
from fairstats.ingest.survey import ColumnSurvey as ColumnSurvey
from fairstats.ingest.survey import Survey as Survey
from fairstats.ingest.survey import survey
from fairstats.progress import Progress
from fairstats.spec import parse_settings, sections
from fairstats.spec.joins import Join

FILE_SETTINGS = tuple(name for name in sections.Reading.model_fields if name in Join.model_fields)
"""The reading settings that each file has of its own."""


@dataclass(frozen=True, slots=True)
class DataFile:
    path: Path
    reading: dict[str, Any]
    survey: Survey = field(repr=False)

    @property
    def name(self) -> str:
        return self.path.name

    def has(self, columns: Iterable[str]) -> list[str]:
        """Those of the columns that it holds, however they are spelt."""
        own = {plain_key(column.name) for column in self.survey.columns}
        return [name for name in columns if plain_key(name) in own]


@dataclass(frozen=True, slots=True)
class Link:
    """A join, to a file that is known by its name."""

    file: str
    on: dict[str, str]
    found: str | None = None
    columns: Sequence[str] | None = None


@dataclass(frozen=True, slots=True)
class Layout:
    """What each file is for. Nothing has been settled about a file that it does not name."""

    main: tuple[str, ...]
    links: tuple[Link, ...] = ()
    unused: tuple[str, ...] = ()

    def for_matching(self) -> "Layout":
        """Only what bears on which rows match."""
        keys = {plain_key(name) for link in self.links for name in link.on}
        return Layout(self.main, tuple(_with_found_among(link, keys) for link in self.links))


def _with_found_among(link: Link, keys: Set[str]) -> Link:
    return link if plain_key(link.found or "") in keys else replace(link, found=None)


def look_at(path: Path, reading: Mapping[str, Any], progress: Progress | None = None) -> DataFile:
    return DataFile(path, dict(reading), survey([path], parse_settings(reading), progress))


def alike(first: DataFile, files: Sequence[DataFile]) -> tuple[str, ...]:
    """The files that seem to hold rows of the same table."""
    return tuple(file.name for file in files if has_same_columns(first.survey, file.survey))


def propose_layout(files: Sequence[DataFile]) -> Layout:
    same = alike(files[0], files)
    surveyed = [(file.path, file.survey, parse_settings(file.reading)) for file in files]
    if len(same) == len(files) or not (proposal := best_proposal(surveyed)):
        return Layout(same)
    links = tuple(Link(join.data.name, join.on, join.found) for join in proposal.joins)
    return Layout(tuple(path.name for path in proposal.main), links)


def joined_survey(files: Mapping[str, DataFile], layout: Layout) -> tuple[Survey, dict[str, str]]:
    """The columns that an audit can use, and the file that each was counted in."""
    main = files[layout.main[0]]
    held = [(column, main.name) for column in main.survey.columns]
    for link in layout.links:
        if link.found:
            found = ColumnSurvey(
                name=link.found, kind="yes/no", values={}, distinct=2, is_capped=False, filled=0, blanks=0
            )
            held.append((found, link.file))
        given = (column for column in files[link.file].survey.columns if column.name not in link.on.values())
        held += [(column, link.file) for column in given if link.columns is None or column.name in link.columns]
    first: dict[str, tuple[ColumnSurvey, str]] = {}
    for column, file in held:
        first.setdefault(plain_key(column.name), (column, file))
    columns = tuple(column for column, _ in first.values())
    return replace(main.survey, columns=columns), {column.name: file for column, file in first.values()}


def layout_giving(columns: Iterable[str], files: Mapping[str, DataFile], layout: Layout) -> Layout:
    """Without the links that give neither one of these columns nor the key of a link that does."""
    homes = {plain_key(name): file for name, file in joined_survey(files, layout)[1].items()}
    needed = set(map(plain_key, columns))
    if not needed <= homes.keys():
        return layout  # The error will list every file's columns.
    links: list[Link] = []
    for link in reversed(layout.links):
        named = {plain_key(name) for name in (*(link.columns or ()), link.found) if name}
        if needed & named or link.file in map(homes.get, needed):
            links.insert(0, _with_found_among(link, needed))
            needed |= set(map(plain_key, link.on))
    return replace(layout, links=tuple(links))
