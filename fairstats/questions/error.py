"""The error that carries an audit's questions."""

import json
from collections.abc import Sequence
from string import ascii_lowercase
from typing import Any

from fairstats.display import quoted
from fairstats.errors import InputError
from fairstats.ingest.question import Question
from fairstats.messages import Mention, Message

_INDENT = "\n   "


class QuestionError(InputError):
    """Another reading of the data would change a conclusion. Give each question one of its answers' settings."""

    questions: tuple[Question, ...] = ()

    @classmethod
    def asking(cls, questions: Sequence[Question]) -> "QuestionError":
        opening = Message.of("questions", count=len(questions))
        parts = [*opening.parts]
        for number, question in enumerate(questions, 1):
            parts += ("\n\n", f"{number}. ", *question_message(question).parts)
        closing = Message.of("answer_in_review" if questions[0].audit else "answer_questions")
        error = cls.saying(Message(opening.code, "ask", (*parts, "\n\n", *closing.parts)))
        error.questions = tuple(questions)
        return error

    def to_dict(self) -> dict[str, Any]:
        """What `--json` prints."""
        return {"questions": [each.model_dump(mode="json") for each in self.questions]}


def question_message(question: Question) -> Message:
    """With its values, and each answer's conclusion and settings."""
    parts: list[str | tuple[Mention, ...]] = [f"{question.audit}: " if question.audit else "", question.text]
    if counts := [f"{quoted([value])}: {count:,}" for value, count in (question.values or {}).items() if count]:
        parts += (_INDENT, *Message.of("rows_in_doubt", counts="; ".join(counts)).parts)
    for letter, answer in zip(ascii_lowercase, question.answers, strict=False):
        parts += (_INDENT, f"{letter}) {answer.text} {answer.concludes or ''}".rstrip(), _INDENT + "   ")
        given = {name: value for name, value in answer.settings.items() if value not in ([], {}, None)}
        # A flag would reach every audit of a review, so there the answer is a line of its spec.
        lines = (_INDENT + "   ").join(toml_line(*each) for each in given.items())
        parts.append(lines if question.audit else tuple(Mention(*each) for each in given.items()))
        for name in sorted(answer.settings.keys() - given.keys()):
            parts += (" " * bool(given), *Message.of("take_out", setting=name).parts)
    return Message("questions", None, tuple(parts))


def spec_line(setting: str, value: Any) -> str:
    """A setting that a message names, as a spec writes it."""
    return f"`{setting if value is None else toml_line(setting, value)}`"


def toml_line(setting: str, value: Any) -> str:
    """
    >>> print(toml_line("drop", {"Final status": ["Withdrew"]}))
    drop = { "Final status" = ["Withdrew"] }
    """

    def written(one: Any) -> str:
        if isinstance(one, dict):
            return "{ " + ", ".join(f"{written(key)} = {written(each)}" for key, each in one.items()) + " }"
        return json.dumps(one, ensure_ascii=False)

    return f"{setting} = {written(value)}"
