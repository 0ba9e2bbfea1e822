"""Column widths for a PDF. Measuring every cell is the slowest part of typesetting, and an estimate does as well."""

import html
import re

_ROW = re.compile(r"<tr\b.*?</tr>", re.DOTALL)
CELL = re.compile(r"<t[hd]\b[^>]*>(.*?)</t[hd]>", re.DOTALL)
_TAG = re.compile(r"<[^>]*>")

# In em of a table's type, on the narrower paper.
_TABLE, _COMPACT_TABLE = 51.5, 58.4
_PADDING, _COMPACT_PADDING = 1.1, 0.6
_LEAST_FOR_LABELS = 9.0
_PICTURE = 8.5


def rough_width(text: str) -> float:
    """In em."""
    return sum(
        0.26 if letter in " .,:;-()ijltfr" else 0.85 if letter in "%—mwMW" or not letter.isascii() else 0.55
        for letter in text
    )


def _content_width(cell: str) -> float:
    if "<svg" in cell:
        return _PICTURE
    return max(rough_width(html.unescape(_TAG.sub("", line)).strip()) for line in cell.split("<small>"))


def column_widths(names: list[object], rows: str, kind: str = "") -> list[float]:
    """Percentages for a table whose first column holds labels and whose others never wrap. Empty if none would fit.

    >>> [round(width) for width in column_widths(["Group", "n"], "<tr><th>Group</th><td>Group</td></tr>")]
    [50, 50]
    """
    table, padding = (_COMPACT_TABLE, _COMPACT_PADDING) if "compact" in kind else (_TABLE, _PADDING)
    cells = [CELL.findall(row) for row in _ROW.findall(rows) if not row.startswith('<tr class="band"')]
    if not cells or any(len(row) != len(names) for row in cells):
        return []
    content = [max(map(_content_width, column)) for column in zip(*cells, strict=True)]
    headings = [html.unescape(_TAG.sub("", str(name))) for name in names]
    least = [
        padding + max([width, *map(rough_width, heading.split())])
        for width, heading in zip(content, headings, strict=True)
    ]
    for_labels = table - sum(least[1:])
    if for_labels < min(least[0], _LEAST_FOR_LABELS):
        return []
    least[0] = min(least[0], for_labels)
    # Spare room first lets headings stand on one line, and is then shared equally.
    wanted = [max(0.0, padding + rough_width(heading) - width) for heading, width in zip(headings, least, strict=True)]
    spare = table - sum(least)
    granted = min(1.0, spare / sum(wanted)) if any(wanted) else 0.0
    each = (spare - granted * sum(wanted)) / len(least)
    return [round(100 * (width + granted * more + each) / table, 1) for width, more in zip(least, wanted, strict=True)]
