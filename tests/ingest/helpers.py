import csv
import io
from pathlib import Path

import pandas as pd
import pytest

from fairstats.errors import InputError
from fairstats.kinds.reading import tally_of
from fairstats.kinds.registry import make_spec
from fairstats.questions.reading import questioned_tally

MESSY = Path(__file__).parent / "messy"
FAULTS = Path(__file__).parent / "faults"

HEADER = ["ID", "Sex", "Hired", "Site"]
PEOPLE = [("Female", "Yes")] * 6 + [("Female", "No")] * 14 + [("Male", "Yes")] * 15 + [("Male", "No")] * 15
RECORDS = [[number, sex, hired, "Montréal"] for number, (sex, hired) in enumerate(PEOPLE, 1)]
COUNTS = {"Female": (6, 20), "Male": (15, 30)}


def as_csv(rows, **dialect):
    text = io.StringIO()
    csv.writer(text, **{"lineterminator": "\n"} | dialect).writerows(rows)
    return text.getvalue()


CLEAN = as_csv([HEADER, *RECORDS])


def spec_of(settings):
    """Who was `Hired`, by `Sex`, unless the settings say otherwise."""
    usual = {"by": "Sex"} | ({} if settings.keys() & {"score", "stage", "amount"} else {"decision": "Hired"})
    return make_spec(usual | settings)


def noticed(data, **settings):
    """The codes of the caveats and of the doubts."""
    return set(caveats(questioned_tally(data, spec_of(settings))))


def read(data, **settings):
    tally = tally_of(data, spec_of(settings))
    assert tally.rows.read == tally.rows.analysed + sum(tally.rows.excluded.values())
    assert tally.account.people == tally.cells["people"].sum()
    return tally


def refusal(data, **settings):
    with pytest.raises(InputError) as caught:
        read(data, **settings)
    return str(caught.value)


def counts(tally, column=None, outcome="yes"):
    """(selected, n) for each value of a column, which is the first attribute unless given. Unknown is None."""
    cells = tally.cells
    found = {}
    for label, yes, people in zip(cells[column or cells.columns[0]], cells[outcome], cells["people"], strict=True):
        if not pd.isna(yes):
            label = None if pd.isna(label) else label
            selected, n = found.get(label, (0, 0))
            found[label] = (selected + people * bool(yes), n + people)
    return found


def sizes(tally, column=None):
    return {label: n for label, (_, n) in counts(tally, column).items()}


def caveats(tally):
    return {caveat.code: caveat.level for caveat in tally.caveats}


def labelled(labels, name="Sex", **others):
    """Columns in which everyone with these labels was hired."""
    return {name: labels, "Hired": ["Yes"] * len(labels), **others}
