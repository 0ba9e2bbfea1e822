"""In a review, the counts that are safe in each of two audits, but whose difference is small."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from itertools import combinations, product

from fairstats.errors import ReportWarning
from fairstats.publishing.cover import is_small
from fairstats.results.audit import Results
from fairstats.results.groups import Group

_Row = tuple[frozenset[tuple[str, str]], str | None]
"""Its labels, of split and group alike; and the decision whose yeses are counted, or None for people."""

_UNKNOWN = "not known"


def near_count_warnings(audits: Mapping[str, Results], under: int) -> Iterator[ReportWarning]:
    """A result holds no ids, so only the user can tell whether one audit's people are among the other's."""
    counts = {name: _shown_counts(results) for name, results in audits.items()}
    for one, other in combinations(audits, 2):
        if not audits[one].shares_data_with(audits[other]):
            continue
        ours, theirs = counts[one], counts[other]
        near = [
            ", ".join(label for _, label in sorted(row[0])) or "everyone"
            for row in ours
            if ours[row] != theirs[row] and any(is_small(abs(a - b), under) for a, b in product(ours[row], theirs[row]))
        ]
        if near:
            yield ReportWarning.of("audits_differ_by_few", one=one, other=other, under=under, rows=dict.fromkeys(near))


def _shown_counts(results: Results) -> defaultdict[_Row, set[int]]:
    """A row has a count at each stage. Its counts in the splits are also added up, as a reader could add them."""
    counts: defaultdict[_Row, set[int]] = defaultdict(set)
    counts[frozenset(), None].add(results.account.people)
    sums: defaultdict[tuple[_Row, object], dict[object, int]] = defaultdict(dict)
    for table in results.tables:
        decision = table.stage or results.settings.decision or results.settings.score
        rows: list[tuple[dict[str, str], str | None, int | None]] = [
            ({}, None, table.n),
            (dict.fromkeys(table.by, _UNKNOWN), None, table.unknown),
        ]
        rows += [(group.labels, None, group.n) for group in table.groups]
        rows += [(group.labels, decision, group.selected) for group in table.groups if isinstance(group, Group)]
        for labels, yes, count in rows:
            if count:
                counts[_labels(table.split | labels), yes].add(count)
                sums[(_labels(labels), yes), (table.stage, table.outcome_class)][_labels(table.split)] = count
    for (row, _), by_split in sums.items():
        counts[row].add(sum(by_split.values()))
    return counts


def _labels(labels: Mapping[str, str]) -> frozenset[tuple[str, str]]:
    return frozenset((column.strip().casefold(), label) for column, label in labels.items())
