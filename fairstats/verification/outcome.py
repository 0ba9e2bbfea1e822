"""What a verification found, and how it is put into words."""

import textwrap
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any, Literal

from pydantic import TypeAdapter

from fairstats.display import listed
from fairstats.report.text import printable, shortened

Status = Literal["agrees", "differs", "unchecked"]

NOT_A_SIGNATURE = (
    "This is not a signature. It shows whether a report follows from the data under its own settings; not who made "
    "it, that the data are true or complete, or that the settings are fair ones."
)
_MOST_SHOWN = 12
_LONGEST_PLACE = 240
_LONGEST_VALUE = 160


@dataclass(frozen=True, slots=True)
class Difference:
    """One place where a report says something other than what was expected."""

    where: str
    reported: str
    expected: str

    @classmethod
    def at(cls, where: str, reported: str, expected: str) -> "Difference":
        """Cut to a readable length, and safe to print."""
        return cls(
            _one_line(shortened(where, _LONGEST_PLACE)),
            _one_line(shortened(reported, _LONGEST_VALUE)),
            _one_line(shortened(expected, _LONGEST_VALUE)),
        )

    def __str__(self) -> str:
        return f"{self.where}: the report has {self.reported}; expected {self.expected}"


@dataclass(frozen=True, slots=True)
class Check:
    """The answer for the data, the figures or the text."""

    status: Status
    explanation: str
    differences: tuple[Difference, ...] = ()
    limits: tuple[str, ...] = ()
    """What this check could not cover."""
    uncounted: tuple[Difference, ...] = ()
    """Differences that other versions, or data in another form, could explain. They leave the check incomplete."""

    @classmethod
    def of(
        cls,
        differences: Iterable[Difference],
        *,
        agrees: str,
        differs: str,
        limits: Iterable[str] = (),
        uncounted: Iterable[Difference] = (),
    ) -> "Check":
        found = tuple(differences)
        return cls(
            "differs" if found else "agrees", differs if found else agrees, found, tuple(limits), tuple(uncounted)
        )

    @property
    def complete(self) -> bool:
        return self.status != "unchecked" and not self.limits and not self.uncounted


@dataclass(frozen=True, slots=True)
class Verification:
    """What `verify` returns. It is true if everything was checked and nothing differs."""

    data: Check
    figures: Check
    text: Check | None
    """None for a JSON result, which has no visible text."""
    other_release: str | None = None
    """The release that the report names, such as "fairstats 1.1.0", where that is not this one."""
    strict: bool = True
    """Without it, this is true even though something could not be checked."""

    @property
    def correction(self) -> str | None:
        """Where the figures of another release's report differ, the words that say a correction may be why."""
        if not self.other_release or self.figures.status != "differs" or self.data.status == "differs":
            return None
        return (
            "A release may correct a result, as the changelog lists, so an honest report can differ from a new run. "
            f"Only {self.other_release} can tell a correction from an edit."
        )

    @property
    def agrees(self) -> bool:
        """Nothing that was checked differs."""
        return all(check.status != "differs" for check in self._checks.values())

    @property
    def complete(self) -> bool:
        """Nothing had to be left unchecked."""
        return all(check.complete for check in self._checks.values())

    def to_dict(self) -> dict[str, Any]:
        """The same as plain values, with every difference."""
        checks = {name: TypeAdapter(Check).dump_python(check, mode="json") for name, check in self._checks.items()}
        verdict = {"agrees": self.agrees, "complete": self.complete, "headline": self._headline()}
        verdict["correction"] = self.correction
        return verdict | dict.fromkeys(("data", "figures", "text")) | checks | {"notice": NOT_A_SIGNATURE}

    def summary(self, *, width: int = 100) -> str:
        """The checks as text. Settings are named as keywords, where the command line names flags."""
        # The verdict is never wrapped, so that a script finds all of it in the first line.
        blocks = [self._headline(), *([_wrapped(self.correction, width)] if self.correction else [])]
        blocks += ["\n".join(_lines(name, check, width)) for name, check in self._checks.items()]
        return "\n\n".join([*blocks, _wrapped(NOT_A_SIGNATURE, width)])

    def __bool__(self) -> bool:
        return self.agrees and (self.complete or not self.strict)

    def __str__(self) -> str:
        return self.summary()

    @property
    def _checks(self) -> dict[str, Check]:
        return {"data": self.data, "figures": self.figures} | ({"text": self.text} if self.text else {})

    def _headline(self) -> str:
        checks = self._checks.items()
        if self.agrees and self.complete:
            return f"No difference found in {_listed(list(self._checks))}."
        cure = f"; verify it with {_one_line(self.other_release)}, which the report names" if self.other_release else ""
        if differing := [name for name, check in checks if check.status == "differs"]:
            return f"DIFFERENCES FOUND in {_listed(differing)}{cure}."
        unchecked = [name for name, check in checks if check.status == "unchecked"]
        if len(unchecked) == len(checks):
            return f"NOT VERIFIED: {_listed(unchecked)} could not be checked{cure}."
        partly = [name for name, check in checks if not check.complete and name not in unchecked]
        gaps = [f"{_listed(unchecked)} could not be checked"] if unchecked else []
        gaps += [f"{_listed(partly)} could be checked only in part"] if partly else []
        return f"NOT VERIFIED: no difference found, but {', and '.join(gaps)}{cure}."


def _lines(name: str, check: Check, width: int) -> Iterator[str]:
    status = "agrees as far as it was checked" if check.status == "agrees" and not check.complete else check.status
    yield _wrapped(f"{name.capitalize()}: {status}. {check.explanation}", width, rest="  ")
    yield from _bullets(check.differences, width)
    for limit in check.limits:
        yield _wrapped(limit, width, first="  ", rest="  ")
    if check.uncounted:
        yield "  Not counted as differences, so left unchecked:"
        yield from _bullets(check.uncounted, width)


def _bullets(differences: tuple[Difference, ...], width: int) -> Iterator[str]:
    for difference in differences[:_MOST_SHOWN]:
        yield _wrapped(str(difference), width, first="  - ", rest="    ")
    if len(differences) > _MOST_SHOWN:
        yield f"  and {len(differences) - _MOST_SHOWN:,} more, which --json lists."


def _wrapped(text: str, width: int, first: str = "", rest: str = "") -> str:
    return textwrap.fill(
        _one_line(text),
        width,
        initial_indent=first,
        subsequent_indent=rest,
        break_long_words=False,
        break_on_hyphens=False,
    )


def _one_line(text: str) -> str:
    """A line break in a report's string could otherwise pass for a line of the verdict."""
    return " ".join(printable(text).split())


def _listed(names: list[str]) -> str:
    return listed(f"the {name}" for name in names)
