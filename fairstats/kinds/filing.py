"""What the documents that are published or handed out have in common: the step from an audit to a public record."""

import warnings
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any, ClassVar

from fairstats.errors import InputError, ReportWarning
from fairstats.messages import Message
from fairstats.results.audit import Results
from fairstats.results.public import FilingName, Index, LeftOut, Link, Missing, Public
from fairstats.spec import Spec

_PROGRAMS = ("fairstats", "weasyprint")
_INCOMPLETE = ("no decision", "no score", "no date")


@dataclass(frozen=True, slots=True)
class Lack:
    """What keeps a document a draft."""

    what: str
    """The document prints this, so it names and counts nothing of the data."""
    remedy: Message
    """Only the operator is told this."""


class Filing(ABC):
    """A document that leaves its author's hands."""

    document: ClassVar[FilingName]
    has_table: ClassVar[bool] = False
    """Whether it can be written as CSV."""
    gives_every_figure: ClassVar[bool] = False
    """Whether the law lets it hide nothing, so that it cannot be made under `hide_under`."""

    @abstractmethod
    def record(self, results: Results) -> Public:
        """All that the document may show or carry."""

    @abstractmethod
    def lacks(self, results: Results) -> Iterator[Lack]: ...

    def all_lacks(self, results: Results) -> Iterator[Lack]:
        if results.questions:
            yield Lack("Answers to questions about how the data were read", Message.of("supply_answers"))
        yield from self.lacks(results)

    def table(self, record: Any) -> list[dict[str, Any]]:
        """The rows of its CSV."""
        return []

    def index(self, results: Results, entries: Iterable[tuple[str, Results]]) -> Index:
        """The page that links to one for each split. An entry is a file's name, and its part of the results."""
        links = [Link(split=tuple((part.only_split or {}).values()), file=file) for file, part in entries]
        return Index(
            **self._common(results) | {"document": "index"},
            settings=self.record(results).settings,
            of=self.document,
            links=tuple(sorted(links, key=lambda link: link.file)),
        )

    def is_offered(self, spec: Spec) -> bool:
        """Whether a run that does not name its documents should make this one."""
        return not (self.gives_every_figure and spec.hide_under)

    def check_settings(self, spec: Spec) -> None:
        if self.gives_every_figure and spec.hide_under:
            raise InputError.of("filing_with_hiding", document=self.document, setting=self.document)

    def check(self, results: Results) -> None:
        """Before it is written: refuse one that cannot be made, and warn of a draft."""
        gaps = [
            Message.of("gap", what=each.what[0].lower() + each.what[1:], remedy=each.remedy)
            for each in self.all_lacks(results)
        ]
        if gaps:
            warnings.warn(ReportWarning.of("draft", document=self.document, gaps=gaps), stacklevel=2)

    def _common(self, results: Results) -> dict[str, Any]:
        """The fields of every record."""
        return {
            "document": self.document,
            "versions": {name: version for name, version in results.versions.items() if name in _PROGRAMS},
            "split": tuple((results.only_split or {}).values()),
            "missing": [Missing(what=each.what) for each in self.all_lacks(results)],
            "left_out": tuple(_left_out(results)),
        }


def lacking_statements(spec: Spec, statements: Mapping[str, str]) -> Iterator[Lack]:
    """`statements` says what each setting supplies."""
    for setting, what in statements.items():
        if not str(getattr(spec, setting) or "").strip():
            yield Lack(what, Message.of("supply_setting", setting=setting))


def _left_out(results: Results) -> Iterator[LeftOut]:
    """Scope and repeats are told from the settings, so the words say nothing of who is in the data."""
    spec = results.settings
    if spec.keep or spec.drop or spec.since or spec.until:
        yield "out_of_scope"
    if results.rows.excluded.keys() & _INCOMPLETE:
        yield "incomplete"
    if spec.repeats in ("once", "first", "last"):
        yield "repeated"
