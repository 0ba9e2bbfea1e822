"""How each value was understood, for the account that every output carries."""

from collections import defaultdict
from dataclasses import replace

import numpy as np

from fairstats.ingest.account import YesNo
from fairstats.ingest.columns import Mask
from fairstats.ingest.labels import tidy
from fairstats.ingest.meaning.answers import MOST_VALUES, NO, YES, Answers
from fairstats.ingest.meaning.groups import UNKNOWN, Labelled
from fairstats.ingest.meaning.ledger import Ledger
from fairstats.ingest.meaning.outcomes import Outcomes
from fairstats.ingest.tally import BLANK_LABEL


def yeses_and_noes(ledger: Ledger, outcomes: Outcomes, actual: dict[str, Answers]) -> dict[str, YesNo]:
    """A row that `also_selected` made a yes is listed under that column, and not under the decision."""
    values = {name: _yes_no(ledger, name, answers, outcomes) for name, answers in (outcomes.answers | actual).items()}
    if outcomes.also:
        *_, (last, answers) = outcomes.answers.items()
        rest = replace(ledger, rows=ledger.rows * ~np.logical_or.reduce(list(outcomes.also.values())))
        values[last] = _yes_no(rest, last, answers, outcomes)
    for name, cells in outcomes.also.items():
        yes = replace(ledger, rows=ledger.rows * cells).counted_values(name, np.ones(ledger.columns[name].size, bool))
        known = values.get(name, YesNo(yes={}, no={}))
        values[name] = YesNo(yes=yes | known.yes, no=known.no)
    return values


def _yes_no(ledger: Ledger, name: str, answers: Answers, outcomes: Outcomes) -> YesNo:
    no: Mask = answers.of_values == NO
    if ledger.spec.blank == "no" and name in outcomes.answers:
        no = answers.of_values != YES
    yes, noes = (ledger.counted_values(name, among) for among in (answers.of_values == YES, no))
    return YesNo(yes=_summarised(yes), no=_summarised(noes))


def _summarised(rows: dict[str, int]) -> dict[str, int]:
    """A map can make an answer of every date in a column, which is too many to list."""
    return rows if len(rows) <= MOST_VALUES else {f"({len(rows):,} different values)": sum(rows.values())}


def merged_spellings(ledger: Ledger, name: str, labelled: Labelled) -> dict[str, tuple[str, ...]]:
    if labelled.is_banded:
        return {}
    values = ledger.columns[name].values
    spellings = defaultdict(set)
    for place in np.flatnonzero((ledger.rows_by_value(name) > 0) & (labelled.of_values != UNKNOWN)):
        spellings[int(labelled.of_values[place])].add(tidy(values[place]) or BLANK_LABEL)
    gathered = ((labelled.names[group], found) for group, found in sorted(spellings.items()))
    return {group: tuple(sorted(found)) for group, found in gathered if found != {group}}


def unknown_values(ledger: Ledger, name: str, labelled: Labelled) -> dict[str, int]:
    """A row whose group came from elsewhere, such as a separate ethnicity column, is not among these."""
    unsettled = replace(ledger, rows=ledger.rows * (labelled.codes == UNKNOWN))
    return unsettled.counted_values(name, labelled.of_values == UNKNOWN)
