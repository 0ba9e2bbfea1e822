"""What the user has said, by the name of each field. Nothing here is ever erased, except by another answer."""

import hashlib
import json
import secrets
import threading
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field

from werkzeug.datastructures import MultiDict
from werkzeug.exceptions import BadRequest

Form = MultiDict[str, str]

_LOCK = threading.Lock()


def name_for(kind: str, *about: object) -> str:
    """A field is named by what it asks about, so that a page left open cannot answer something else in its place."""
    return f"{kind}-{hashlib.sha256(ascii(about).encode()).hexdigest()[:12]}"


@dataclass(eq=False)
class Answers:
    given: dict[str, list[str]] = field(default_factory=dict)
    accepted: dict[str, list[str]] = field(default_factory=dict)
    """The guesses that were on a page when the user went on from it."""
    _turns: dict[str, tuple[str, int]] = field(default_factory=dict)

    def record(self, form: Form, key_of: Callable[[str], str] = str) -> None:
        """Only the fields that differ from what their page showed, so that it undoes nothing done in another tab."""
        try:
            shown, guessed = (dict(json.loads(form.get(name, "{}"))) for name in ("_shown", "_guessed"))
            page, turn = form.get("_page", ""), int(form.get("_turn", 0))
            changed = [name for name, was in shown.items() if was is None or _tidy(was) != _tidy(form.getlist(name))]
            guesses = {key_of(name): _tidy(values) for name, values in guessed.items()}
        except (ValueError, TypeError, AttributeError):
            raise BadRequest from None
        with _LOCK:
            self.accepted |= guesses
            for name in changed:
                last_page, last_turn = self._turns.get(key := key_of(name), ("", 0))
                # One keystroke's request can overtake another's.
                if page != last_page or turn >= last_turn:
                    self.given[key], self._turns[key] = _tidy(form.getlist(name)), (page, turn)

    def over(self, defaults: Form) -> Form:
        """The same fields, with any answer in place of its default."""
        return form_of({name: self.given.get(name, values) for name, values in defaults.lists()})


def form_of(entries: Mapping[str, Iterable[str]]) -> Form:
    """It keeps the name of a field that is empty."""
    form: Form = MultiDict()
    for name, values in entries.items():
        form.setlist(name, list(values))
    return form


def hidden_fields(form: Form, guessed: Iterable[str]) -> dict[str, str]:
    """What a page must send back with its form."""
    return {
        "_shown": json.dumps(dict(form.lists())),
        "_guessed": json.dumps({name: form.getlist(name) for name in guessed}),
        "_page": secrets.token_hex(6),
        "_turn": "0",
    }


def _tidy(values: Iterable[str]) -> list[str]:
    return [tidy for value in values if (tidy := value.replace("\r\n", "\n").strip())]
