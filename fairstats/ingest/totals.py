"""Totals rows, which would count people twice, told apart from groups and departments with similar names."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pyarrow as pa

from fairstats.errors import InputError
from fairstats.ingest.columns import TEXT, Column, Floats, Mask, from_objects
from fairstats.ingest.labels import plain_key, tidy
from fairstats.ingest.raw import RawTally, distinct
from fairstats.ingest.request import Request
from fairstats.ingest.words import any_of
from fairstats.records import Caveat

TOTALS_ROWS = "totals rows"
MARGIN = "\0margin"
"""The raw tally's column for words like "Total" that stand in columns the audit does not use."""

_TOTAL = r"(grand[ _-]?|sub[ _-]?)?(total(s|e|es|i)?|totaux|totais)|gesamt(summe|ergebnis)?|insgesamt|summe|totaal"
_STATISTIC = r"(weighted |wtd\.? )?(averages?|avgs?\.?|means?|medians?)|counts?|min(imum)?|max(imum)?|sum"
_AND = r" ?(/|&|\+|,|and) ?"
SURE_TOTAL = (
    rf"^[\s*_]*(({_TOTAL})( general| général)?|.*[\s(_.:-]({_TOTAL})\)?|({_TOTAL})( for | ?[:(-]).*"
    rf"|(.*\s)?({_TOTAL}){_AND}({_STATISTIC})|({_STATISTIC}){_AND}({_TOTAL}))[\s:*_]*$"
)
STATISTIC = rf"^\s*(overall |grand )?({_STATISTIC})[\s:]*$"
"""It marks a row only at the foot of a table, since Average is also a rating."""
# No group of people has such a name, but "Total Rewards" is a department and "All" may be a shift.
_TOTAL_OF_GROUPS = rf"{SURE_TOTAL}|^[\s*_]*({_TOTAL}|all|overall)([\s_].*)?[\s:*]*$"
POSSIBLE_TOTAL = (
    rf"{_TOTAL_OF_GROUPS}|[\s_]totals?[\s_]|(?-i:[a-z]Totals?)$"
    r"|^[\s*]*(all[:,(].*|both([ _]\w+)?|sum|everyone|combined)[\s:*]*$"
)
# Worded as a sum of some rows, as "All Stores" is not.
_PARTIAL_TOTAL = re.compile(r"^all( -| ?[:,(])|\b(except|excl(uding)?|incl(uding)?|without|but|totals)\b|\btotal \d{4}")
NUMBER_OR_BLANK = r"^[\d\s.,%$€£-]*$"
_REMAINDER = re.compile(r"\b(others?|else|remaining)\b", re.IGNORECASE)
_MOST_CHECKED = 1_000


def is_sure_total(text: str) -> bool:
    return re.match(SURE_TOTAL, text, re.IGNORECASE) is not None


def margin(unused: Iterable[Column], length: int) -> Column:
    """For each row, the values in unused columns that may mark it as a total: a line of "place=value" for each."""
    codes, texts = np.zeros(length, np.intp), [""]
    for place, column in enumerate(unused):
        if (marked := column.matching(POSSIBLE_TOTAL)).any():
            marks = np.where(marked[column.codes], column.codes.astype(np.intp) + 1, 0)
            lines = {code + 1: f"{place}={tidy(column.texts[code].as_py())}\n" for code in np.flatnonzero(marked)}
            combined, examples = distinct([(codes, len(texts)), (marks, column.size + 1)])
            codes, texts = combined.astype(np.intp), [texts[codes[row]] + lines.get(marks[row], "") for row in examples]
    return Column(codes, pa.array(texts, TEXT))


def _margin_columns(column: Column) -> dict[str, Column]:
    marks = [dict(line.split("=", 1) for line in text.splitlines()) for text in column.values]
    places = sorted({place for found in marks for place in found})
    return {MARGIN + p: from_objects(found.get(p, "") for found in marks).take(column.codes) for p in places}


def without_totals(
    raw: RawTally, request: Request, source: str, kept: Mask, place: Callable[[int], str]
) -> tuple[RawTally, int, list[Caveat]]:
    """One input's tally without its totals rows, how many those were, and what the reader should know of them.

    `kept` are the cells that the keep setting picks, and `place` words a position.
    """
    table = _Table(raw, request, source, kept, place)
    is_total, caveats = table.totals_among_counts() if request.count_columns else (table.totals_among_people(), [])
    records = RawTally({name: raw.columns[name] for name in request.wanted}, raw.rows, raw.positions)
    return records.take(~is_total) if is_total.any() else records, int(raw.rows[is_total].sum()), caveats


@dataclass
class _Table:
    raw: RawTally
    request: Request
    source: str
    kept: Mask
    place: Callable[[int], str]

    @cached_property
    def _labels(self) -> dict[str, Column]:
        others = (*self.request.count_columns, *self.request.spec.amount_columns, self.request.spec.id, MARGIN)
        used = {name: column for name, column in self.raw.columns.items() if name not in others}
        return used | (_margin_columns(self.raw.columns[MARGIN]) if MARGIN in self.raw.columns else {})

    @cached_property
    def _groups(self) -> list[str]:
        return [name for name in self._labels if name in self.request.spec.by]

    @cached_property
    def _blank(self) -> dict[str, Mask]:
        return {name: column.matching(r"^\s*$")[column.codes] for name, column in self._labels.items()}

    def _all(self, masks: Iterable[Mask]) -> Mask:
        return np.asarray(np.logical_and.reduce([np.ones(len(self.raw.rows), bool), *masks]))

    def _any(self, masks: Iterable[Mask]) -> Mask:
        return ~self._all(~mask for mask in masks)

    def _marked(self, name: str, pattern: str) -> Mask:
        """The cells whose label fits the pattern. A value that the spec names is left to the spec."""
        spec, column = self.request.spec, self._labels.get(name) or self.raw.columns[name]
        settings = (*spec.keep.values(), *spec.drop.values(), *spec.map.values())
        named = {plain_key(value) for values in settings for value in values}
        marked = column.matching(pattern)
        for place in np.flatnonzero(marked):
            text = column.texts[place].as_py()
            marked[place] = plain_key(text) not in named and not _REMAINDER.search(text)
        return marked[column.codes]

    def totals_among_people(self) -> Mask:
        """Where a row is a person, a totals row holds nothing but its label and numbers."""
        is_total = np.zeros(len(self.raw.rows), bool)
        columns = {name: each for name, each in self.raw.columns.items() if name not in self.request.only_drivers}
        for name, column in columns.items():
            marked = self._marked(name, SURE_TOTAL)
            if not marked.any():
                continue
            others = (other for other in columns.values() if other is not column)
            are_sums = self._all(c.matching(f"{NUMBER_OR_BLANK}|{SURE_TOTAL}", numbers=True)[c.codes] for c in others)
            for code in np.unique(column.codes[marked])[:_MOST_CHECKED]:
                cells = column.codes == code
                if not are_sums[cells].all():
                    continue
                if self.raw.rows[cells].sum() == 1 or self._all(self._blank[g] for g in self._groups)[cells].all():
                    is_total |= cells
                elif name in self._groups:
                    raise self._total_or_group(name, column.values[code].strip())
        return is_total

    def _total_or_group(self, name: str, label: str) -> InputError:
        return InputError.of("total_or_group", source=self.source, label=label, name=name)

    def totals_among_counts(self) -> tuple[Mask, list[Caveat]]:
        """A label that leaves no doubt marks a total; any other row is one only if it is the sum of its parts."""
        possible, sure = {}, []
        for name, column in self._labels.items():
            marked, is_group = self._marked(name, POSSIBLE_TOTAL), name in self._groups
            among = self._all([self.kept] if self.kept.any() and not is_group else [])
            if not marked[among].all():
                sure.append(marked & self._marked(name, _TOTAL_OF_GROUPS if is_group else SURE_TOTAL))
            elif len(np.unique(column.codes[among])) == 1:
                # A word that every row holds tells none of them apart.
                marked = marked & ~among
            possible[name] = marked
        is_total = self._any(sure)
        doubtful = self._any(possible.values()) & ~is_total
        # A total that the spec names, so as to drop it, is no part of another total.
        worded = doubtful | self._any(self._named_totals(name) for name in self.request.spec.drop)
        telling = (*self._groups, self.request.spec.decision)
        nameless = self._all(self._blank[name] for name in telling if name in self._labels) & ~doubtful & ~is_total

        is_total |= self._sums(doubtful, possible, ~is_total, worded)
        caveats = []
        words: set[str] = set()
        may_be_sums: dict[str, bool] = {}
        for name, column in self._labels.items():
            proven = {
                _first_word(column.values[code])
                for code in np.unique(column.codes[doubtful & is_total & possible[name]])
            }
            left = possible[name] & ~is_total & self.kept & self._counts.any(axis=1)
            for cell in sorted(np.flatnonzero(left), key=self.raw.positions.__getitem__)[:_MOST_CHECKED]:
                label = column.values[column.codes[cell]].strip()
                is_unclear = _first_word(label) in proven or _PARTIAL_TOTAL.search(plain_key(label).replace("-", " -"))
                if is_unclear and (self.kept & ~worded & ~is_total).any():
                    raise self._total_or_people(cell, name, label)
                is_bare = self._all(self._blank[group] for group in self._groups)[cell]
                if is_bare or " " not in plain_key(label):
                    words.add(label)
                elif may_be_sums.get(label, True):
                    may_be_sums[label] = self._adds_up_some(cell, possible, ~is_total & ~worded)
        if labels := sorted(label for label, is_sum in may_be_sums.items() if is_sum and label not in words):
            caveats.append(Caveat.of("possible_partial_totals", source=self.source, words=labels))
        if words:
            caveats.append(Caveat.of("possible_totals", source=self.source, words=sorted(words)))
        if (sums := self._nameless_sums(nameless, possible, ~is_total, worded)).any():
            is_total |= sums
            caveats.append(Caveat.of("unlabelled_totals", source=self.source))
        return is_total, caveats + self._check_sums(is_total, worded & ~doubtful, possible)

    def _named_totals(self, name: str) -> Mask:
        if (column := self._labels.get(name)) is None:
            return ~self._all([])
        return np.asarray(column.matching(POSSIBLE_TOTAL)[column.codes] & ~self._marked(name, POSSIBLE_TOTAL))

    def _sums(self, doubtful: Mask, possible: dict[str, Mask], parts: Mask, worded: Mask) -> Mask:
        """The doubtful rows that are each the sum of their parts, or are so together, as subtotals by region are."""
        sums = np.zeros(len(doubtful), bool)
        cells = np.flatnonzero(doubtful)[:_MOST_CHECKED]
        sums[cells] = [self._adds_up(cell, possible, parts, worded) for cell in cells]
        rest = doubtful & ~sums
        for cell in cells[rest[cells]]:
            peers = self._peers(cell, possible)
            layer, plain = peers & rest, peers & parts & ~worded
            # One row that equals one other is chance, unless its label is that of a total elsewhere.
            is_known = any(possible[n][cell] and c.codes[cell] in c.codes[sums] for n, c in self._labels.items())
            if (is_known or self.raw.rows[plain].sum() > 1) and (self._sum(layer) == self._sum(plain)).all():
                sums[cell] = self._sum(plain).any()
        return sums

    def _total_or_people(self, cell: np.intp, name: str, label: str) -> InputError:
        place = self.place(int(self.raw.positions[cell]))
        if name.startswith(MARGIN):
            return InputError.of("total_or_people_in_margin", place=place, label=label)
        return InputError.of("total_or_people", place=place, name=name, label=label)

    def _nameless_sums(self, nameless: Mask, possible: dict[str, Mask], parts: Mask, doubtful: Mask) -> Mask:
        """Rows with no group are people whose group is unknown, unless all are sums, or the largest sums the rest."""
        cells = np.flatnonzero(nameless)
        if all(self._adds_up(cell, possible, parts & ~nameless, doubtful) for cell in cells[:_MOST_CHECKED]):
            return nameless
        largest = cells[self._counts[cells].sum(axis=1).argmax()]
        is_largest: Mask = np.arange(len(nameless)) == largest
        return is_largest & self._adds_up(largest, possible, parts & ~is_largest, doubtful)

    @cached_property
    def _counts(self) -> Floats:
        return np.column_stack([_digits(self.raw.columns[name]) for name in self.request.count_columns])

    def _sum(self, cells: Mask) -> Floats:
        return np.asarray(self.raw.rows[cells] @ self._counts[cells])

    def _peers(self, cell: np.intp, possible: dict[str, Mask]) -> Mask:
        """The rows that share a row's ordinary labels."""
        ordinary = (c for name, c in self._labels.items() if not (possible[name][cell] or self._blank[name][cell]))
        return self._all(column.codes == column.codes[cell] for column in ordinary)

    def _adds_up(self, cell: np.intp, possible: dict[str, Mask], parts: Mask, doubtful: Mask) -> bool:
        others = (c.codes != c.codes[cell] for name, c in self._labels.items() if possible[name][cell])
        parts = self._all([parts, self._peers(cell, possible), *others])
        return bool(self._counts[cell].any()) and any(
            self.raw.rows[cells].sum() > 1 and (self._sum(cells) == self._counts[cell]).all()
            for cells in (parts, parts & ~doubtful)
        )

    def _adds_up_some(self, cell: np.intp, possible: dict[str, Mask], parts: Mask) -> bool:
        """Whether a row is the sum of several of its parts that stand together, or of all but such a run."""
        cells = np.flatnonzero(parts & self._peers(cell, possible))[:_MOST_CHECKED]
        cells = cells[self.raw.positions[cells].argsort()]
        counts = self.raw.rows[cells, None] * self._counts[cells]
        own, running = self._counts[cell], np.vstack([0 * self._counts[cell], counts.cumsum(axis=0)])
        ends = {tuple(sums) for sums in running}
        is_run = any(tuple(start + wanted) in ends for wanted in (own, running[-1] - own) for start in running)
        # One row that equals one other is chance.
        return is_run and len(cells) > 1 and not (counts == own).all(axis=1).any()

    def _check_sums(self, is_total: Mask, dropped: Mask, possible: dict[str, Mask]) -> list[Caveat]:
        """Each layer of totals counts everybody once, so together they come to a multiple of the records."""
        # Where the keep setting picks one of several tables, the totals of the others say nothing of it.
        spanning = self._any(self._blank[n] | possible[n] for n in self.request.spec.keep if n in self._labels)
        among = self._all([] if (is_total & spanning).any() else [self.kept])
        of_another_period = self._any(c.matching(any_of("earlier") + ".*total")[c.codes] for c in self._labels.values())
        among &= ~(is_total & of_another_period)
        is_total = is_total & among
        stated, found = self._sum(is_total)[0], self._sum(among & ~is_total)[0]
        if any(not whole or stated % whole == 0 for whole in (found, self._sum(among & ~is_total & ~dropped)[0])):
            return []
        return [
            Caveat.of(
                "totals_differ",
                source=self.source,
                rows=int(self.raw.rows[is_total].sum()),
                stated=stated,
                column=self.request.count_columns[0],
                found=found,
            )
        ]


def _first_word(label: str) -> str:
    return re.split(r"\W", plain_key(label))[0]


def _digits(column: Column) -> Floats:
    """Counts, read loosely: they serve only to see whether a row adds up."""
    wholes = [re.sub(r"[.,]00?$|[^0-9]", "", text.strip()) for text in column.texts.to_pylist()]
    numbers = np.concatenate([[float(whole[:18] or 0) for whole in wholes], column.numbers])
    return np.where(np.abs(numbers) < 1e18, numbers, 0)[column.codes]
