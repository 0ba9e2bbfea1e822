"""The counts for the listing that goes to employees in a layoff: by unit, job title and single year of age."""

import math
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator

import pandas as pd

from fairstats.ingest.tally import AGE, JOB_TITLE, PEOPLE, YES, column
from fairstats.ingest.words import table
from fairstats.records import Caveat
from fairstats.results.listing import Line, Unit


def listed_units(cells: pd.DataFrame, split_names: tuple[str, ...], has_titles: bool) -> tuple[Unit, ...]:
    """Everyone in the tally, in order of unit, job title and age. Unknown ages come last."""
    splits = [column("split", name) for name in split_names]
    keys = [*splits, *([JOB_TITLE] if has_titles else []), AGE]
    decisions = {"selected": cells[YES].fillna(False), "not_selected": ~cells[YES].fillna(True)}
    decisions["undecided"] = cells[YES].isna()
    counts = cells[keys].assign(**{name: cells[PEOPLE] * mark.astype(bool) for name, mark in decisions.items()})
    units: dict[tuple[str, ...], list[Line]] = {}
    for row in counts.groupby(keys, observed=True, dropna=False).sum().reset_index().to_dict("records"):
        age = None if math.isnan(row[AGE]) else int(row[AGE])
        line = Line(job_title=row.get(JOB_TITLE), age=age, **{name: row[name] for name in decisions})
        units.setdefault(tuple(row[name] for name in splits), []).append(line)
    return tuple(
        Unit(split=dict(zip(split_names, labels, strict=True)), lines=tuple(lines)) for labels, lines in units.items()
    )


def like_titles(units: Iterable[Unit]) -> Iterator[Caveat]:
    """A listing has a table for each job title. Slips are not looked for, as Picker and Packer are two jobs."""
    in_full = {short: word for word, shorts in table("abbreviations").items() for short in shorts}
    families: defaultdict[tuple[str, ...], list[str]] = defaultdict(list)
    for title in sorted({line.job_title for unit in units for line in unit.lines if line.job_title}):
        words = re.findall(r"[^\W_]+|[+#]", title.casefold())
        families[tuple(in_full.get(word, word) for word in words)].append(title)
    if titles := [title for each in families.values() if each[1:] for title in each]:
        yield Caveat.of("similar_titles", titles=titles)
