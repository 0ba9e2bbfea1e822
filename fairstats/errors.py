"""What can go wrong."""

from collections.abc import Iterable
from dataclasses import replace
from difflib import get_close_matches
from typing import Self

from fairstats.display import quoted as quoted
from fairstats.messages import Message, reason
from fairstats.messages.voices import Voice, keywords
from fairstats.messages.voices import shell_word as shell_word


class _WordedError(Exception):
    """Made from `messages/errors.toml` by `of`, or else from plain text, which has no code and no setting."""

    message: Message | None = None

    @classmethod
    def of(cls, code: str, /, **parameters: object) -> Self:
        return cls.saying(Message.of(code, **parameters))

    @classmethod
    def saying(cls, message: Message) -> Self:
        error = cls(message.worded(keywords))
        error.message = message
        return error

    @property
    def code(self) -> str | None:
        return self.message.code if self.message else None

    @property
    def setting(self) -> str | None:
        """The setting that it is about, if there is one."""
        return self.message.setting if self.message else None

    def worded(self, voice: Voice) -> str:
        """The message, with each setting in it written by `voice`. `str` writes them as Python's keywords."""
        return self.message.worded(voice) if self.message else str(self)

    def fixed_in(self, voice: Voice) -> Self:
        """The same error, worded in this voice whoever prints it."""
        return self.saying(replace(self.message, parts=(self.worded(voice),))) if self.message else self


class InputError(_WordedError, ValueError):
    """The data or the settings cannot be used. The message names the cause and the cure."""


class ReportWarning(_WordedError, UserWarning):  # noqa: N818 - it is a warning
    """A document was written, but something in it needs a look."""


class UndefinedError(ArithmeticError):
    """A figure does not exist for these counts. `code` is one of `messages/reasons.toml`."""

    def __init__(self, code: str, /, **parameters: object) -> None:
        self.code, self.parameters = code, parameters

    def __str__(self) -> str:
        return reason(self.code, **self.parameters)


def suggestion(wanted: str, choices: Iterable[str]) -> Message | None:
    """The choice nearest to a mistyped word, if any is near.

    >>> print(suggestion("Hird", ["Sex", "Hired"]))
    Did you mean 'Hired'?
    """
    by_folded = {choice.casefold(): choice for choice in choices}
    nearest = get_close_matches(wanted.casefold(), by_folded, n=1)
    return Message.of("did_you_mean", choice=by_folded[nearest[0]]) if nearest else None
