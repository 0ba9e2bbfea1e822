"""How a view names what is to be said, and leaves the words to a template."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, TypeAlias

from jinja2 import Environment, TemplateRuntimeError, Undefined, pass_environment
from markupsafe import Markup, escape

from fairstats.messages import Message


@dataclass(frozen=True, slots=True, eq=False)
class Phrase:
    """A macro of `wording/FILE.html` with its arguments, or a text that is set there. A dot looks inside a dict."""

    file: str
    name: str
    arguments: tuple[object, ...]
    audit: str | None
    """In a review, the audit whose words and settings it takes. None is the audit of the template that prints it."""

    def __str__(self) -> str:
        raise TemplateRuntimeError(str(Message.of("phrase_not_worded", name=self.name)))


Content: TypeAlias = str | Phrase | Sequence["Content"] | None
"""Whatever the `worded` filter turns into text. The parts of a sequence are joined by spaces."""


@dataclass(frozen=True, slots=True)
class Wording:
    """The phrases of one file: `say = Wording("amounts")`, and then `say("means", gap)`."""

    file: str
    audit: str | None = None

    def __call__(self, name: str, *arguments: object, when: object = True) -> Phrase | None:
        return Phrase(self.file, name, arguments, self.audit) if when else None


@pass_environment
def worded(environment: Environment, content: Content) -> Markup:
    if not content or isinstance(content, str):
        return escape(content or "")
    if not isinstance(content, Phrase):
        return Markup(" ").join(filter(None, (worded(environment, part) for part in content)))
    file, within = f"wording/{content.file}.html", environment.globals.get("within")
    found: Any = within(content.audit, file) if content.audit and callable(within) else None
    found = found or environment.get_template(file).module
    for step in content.name.split("."):
        if isinstance(found := environment.getitem(found, step), Undefined):
            raise TemplateRuntimeError(str(Message.of("wording_lacks", file=file, name=content.name)))
    return escape(found(*content.arguments) if callable(found) else found).strip()


def sentence(parts: Content, audit: str | None = None) -> Phrase:
    """Parts that begin in lower case, since any of them may come first."""
    return Phrase("terms", "sentence", (parts,), audit)
