"""Questions about the data at the command line: printed with status 2, or at a terminal answered on the spot."""

import json
import sys
from collections.abc import Callable, Mapping, Sequence
from string import ascii_lowercase
from typing import TYPE_CHECKING, Any, TypeVar

import click

from fairstats.cli.console import note, show
from fairstats.errors import InputError
from fairstats.messages.voices import flags, shell_word

if TYPE_CHECKING:
    from fairstats.ingest.question import Answer
    from fairstats.questions.error import QuestionError

_Result = TypeVar("_Result")
Answers = dict[str | None, dict[str, Any]]
"""The settings that were chosen, by audit. One that stands alone has no name."""


def with_answers(run: Callable[[Answers], _Result], *, as_json: bool) -> tuple[_Result, Answers]:
    """Run it until nothing is left to ask."""
    from fairstats.questions.doubt import answered
    from fairstats.questions.error import QuestionError

    answers: Answers = {}
    while True:
        try:
            return run(answers), answers
        except QuestionError as error:
            if as_json:
                show(json.dumps(error.to_dict(), indent=1))
            if as_json or not (sys.stdin and sys.stdin.isatty() and sys.stderr.isatty()):
                raise
            for audit, chosen in _chosen(error).items():
                answers[audit] = answered(answers.get(audit, {}), chosen)


def command_line(words: Sequence[str], options: Mapping[str, Any]) -> str:
    """The command that runs with these options."""
    given = {name: value for name, value in options.items() if value not in ([], {}, (), None)}
    flagged = (flags(name, list(value) if isinstance(value, tuple) else value) for name, value in given.items())
    return " ".join(["fairstats", *map(shell_word, words), *flagged])


def _chosen(error: "QuestionError") -> dict[str | None, list["Answer"]]:
    from fairstats.questions.error import question_message

    chosen: dict[str | None, list[Answer]] = {}
    for question in error.questions:
        note(f"\n{question_message(question).worded(flags)}")
        letters = list(ascii_lowercase[: len(question.answers)])
        letter = click.prompt(
            "Your answer (q to stop)", type=click.Choice([*letters, "q"], case_sensitive=False), err=True
        )
        if letter == "q":
            raise InputError.of("questions_unanswered")
        chosen.setdefault(question.audit, []).append(question.answers[letters.index(letter)])
    return chosen
