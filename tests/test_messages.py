"""The catalogues and the source agree: codes, parameters, settings, and no entry that nothing uses."""

import ast
import re
from pathlib import Path
from string import Formatter

import pytest

import fairstats
from fairstats.cli.app import app
from fairstats.messages import Message, catalogue
from fairstats.messages.voices import keywords
from fairstats.spec import Spec

NODES = [
    (path.name, node)
    for path in Path(fairstats.__file__).parent.rglob("*.py")
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8")))
]
CELL = {"place", "name", "text", "shown"}
# Each call that takes a code: its catalogue, the place of the code, and the parameters that it adds itself.
MAKERS = {
    "InputError.of": ("errors", 0, set()),
    "ReportWarning.of": ("errors", 0, set()),
    "_NotRemadeError.of": ("errors", 0, set()),
    "Message.of": ("errors", 0, set()),
    "TextError": ("errors", 1, {"place"}),
    "ledger.refuse_cells": ("errors", 2, CELL),
    "ledger.refuse_values": ("errors", 2, CELL | {"hint"}),
    "Caveat.of": ("caveats", 0, set()),
    "ledger.note": ("caveats", 0, set()),
    "UndefinedError": ("reasons", 0, set()),
    "Undefined.because": ("reasons", 0, set()),
    "reason": ("reasons", 0, set()),
}
CALLS = [(file, ast.unparse(node.func), node) for file, node in NODES if isinstance(node, ast.Call)]


def texts(name, code):
    entry = catalogue(name)[code]
    text = entry if isinstance(entry, str) else entry["text"]
    text = text + entry.get("about", "") if isinstance(text, str) and text is not entry else text
    return {None: text} if isinstance(text, str) else text


def placeholders(texts):
    return {field.split(".")[0] for text in texts for _, field, _, _ in Formatter().parse(text) if field}


def literals(node, file, line):
    """The strings that an argument may be. A variable has the value that was last assigned to it above."""
    match node:
        case ast.Constant():
            return [node.value]
        case ast.IfExp():
            return literals(node.body, file, line) + literals(node.orelse, file, line)
        case ast.Name():
            for where, other in NODES:
                is_near = where == file and isinstance(other, ast.Assign) and 0 < line - other.lineno <= 2
                if is_near and ast.unparse(other.targets[0]) == node.id:
                    return literals(other.value, file, line)
    return []


def test_each_code_exists_and_is_given_exactly_its_placeholders():
    checked = 0
    for file, maker, call in CALLS:
        if maker not in MAKERS:
            continue
        name, at, added = MAKERS[maker]
        given = {keyword.arg for keyword in call.keywords} - {"warn", "choices", "also"}
        codes = literals(call.args[at], file, call.lineno)
        needed = {code: placeholders(texts(name, code).values()) for code in codes}
        if needed and None not in given:
            checked += 1
            wanted = set().union(*needed.values())
            picked = [literals(sentence, file, call.lineno) for sentence in call.args[at + 1 :]]
            if picked and all(picked):
                wanted = placeholders(texts(name, code)[each] for code in codes for one in picked for each in one)
            # A caveat may say which groups it bears on, and word them by other parameters.
            given -= {"groups", "against"} - wanted if name == "caveats" else set()
            if picked and not all(picked):
                assert given <= wanted, (file, codes)
            else:
                assert given == wanted - added, (file, codes)
    assert checked > 300


@pytest.mark.parametrize("name", ["caveats", "errors", "reasons"])
def test_no_entry_is_unused(name):
    strings = {node.value for _, node in NODES if isinstance(node, ast.Constant)}
    # A code with a dot may be made from its first part and an outcome.
    assert [code for code in catalogue(name) if not {code, code.partition(".")[0] + "."} & strings] == []


@pytest.mark.parametrize("name", ["errors", "reasons"])
def test_nothing_is_worded_twice(name):
    wordings = [" ".join(text.split()) for code in catalogue(name) for text in texts(name, code).values()]
    assert [text for text in wordings if wordings.count(text) > 1] == []


def test_each_setting_is_marked_and_real():
    real = {*Spec.model_fields, *(option.name for command in app.commands.values() for option in command.params)}
    for code, entry in catalogue("errors").items():
        text = texts("errors", code)[None]
        named = [name for marked in re.findall(r"`--[^`]+`", text) for name in re.findall(r"--([\w-]+)", marked)]
        about = "" if isinstance(entry, str) else entry["about"]
        assert {name.replace("-", "_") for name in (*named, about)} <= real | {"", "{setting}"}, code
        assert "--" not in re.sub(r"`[^`]+`", "", text), code


def test_no_sentence_bypasses_the_catalogues():
    assert [
        (file, call.lineno) for file, maker, call in CALLS if maker in ("InputError", "ReportWarning", "Caveat")
    ] == []


def test_each_setting_in_a_caveat_s_advice_can_be_put_in_another_voice():
    naming = [code for code, entry in catalogue("caveats").items() if "--" in str(entry.get("advice"))]

    assert [code for code in naming if "--" in Message.of_advice(code).worded(keywords)] == []
    assert Message.of_advice("stage_undecided").worded(keywords).endswith('again with blank="no".')
