"""Reports as Markdown: the text and tables of the HTML page, without its charts."""

import re

from fairstats.report.outline import Passage, PlainTable, Run, outline, words_of
from fairstats.report.templates import Subject, render

# Markup anywhere in a line, and what some readers turn into a link, a mention or a formula unasked.
_MARKUP = re.compile(r"[\\`*\[\]|~$#@]|<(?! )|&(?=[#\w])|(?<![^\W_])_|_(?![^\W_])|:(?=//)|(?<=www)\.")
_LINE_MARKUP = re.compile(r"^(\d*)([-+=>]|(?<=\d)[.)](?= |$))")


def render_markdown(subject: Subject) -> str:
    blocks = outline(render(subject, medium="markdown"))
    text, listing = "", False
    for block in blocks:
        item = isinstance(block, Passage) and block.kind == "item"
        text += "\n" if item and listing else "\n\n"
        text += _table(block) if isinstance(block, PlainTable) else _passage(block)
        listing = item
    return text.lstrip("\n") + "\n"


def _inline(runs: list[Run]) -> str:
    parts = []
    for text, strong in runs:
        escaped = _MARKUP.sub(r"\\\g<0>", text)
        parts.append(f"**{escaped.rstrip()}**{escaped[len(escaped.rstrip()) :]}" if strong else escaped)
    return "".join(parts)


def _passage(passage: Passage) -> str:
    if passage.kind in ("heading", "caption"):
        words = words_of(passage.runs)
        return f"{'#' * passage.level} {_inline([(words, False)])}" if passage.level else _inline([(words, True)])
    text = _LINE_MARKUP.sub(r"\1\\\2", _inline(passage.runs))
    return f"{'    ' * passage.level}{passage.marker} {text}" if passage.kind == "item" else text


def _table(table: PlainTable) -> str:
    head, *body = ([_inline(cell) for cell in row] for row in table.rows)
    rule = [":--" if table.is_text(column) else "--:" for column in range(len(head))]
    return "\n".join(f"| {' | '.join(row)} |" for row in (head, rule, *body))
