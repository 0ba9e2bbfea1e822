"""Codes for "none" among numbers: 999999 as a salary, or 8888 as a credit score."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from fairstats.display import quoted
from fairstats.errors import InputError
from fairstats.ingest.columns import Floats, Ints, Mask
from fairstats.ingest.meaning.numbers import numbers_in
from fairstats.ingest.meaning.scope import apply_scope
from fairstats.ingest.tally import AMOUNT, PEOPLE, SCORE, column
from fairstats.ingest.words import says
from fairstats.messages import reason
from fairstats.questions.doubt import Doubt, OtherReading
from fairstats.questions.export import Export

_REPEATED = [float(digit * length) for digit in "1789" for length in range(3, 11)]
_NINES = [float("9" * length + cents) for length in range(2, 11) for cents in ("", ".9", ".99")]
_CODES = np.array([*_REPEATED, *_NINES, *(-each for each in (1, 9, 88, 888, *_NINES))])
_TOKEN_PAY = np.array([0.01, 1])
_FEWEST_OTHERS, _SHORTEST_SCALE = 8, 3
_OUTSIDE = 0.25
"""How far a code lies beyond the other values, as a share of their range."""
_FEWEST_IN_A_PILE, _OUTSIDE_IF_PILED = 5, 0.05


def codes_among_numbers(export: Export) -> Iterator[Doubt]:
    spec, cells = export.spec, export.tally.cells
    roles = {spec.amount: AMOUNT, spec.score: SCORE} | {name: column("control", name) for name in spec.control}
    # The tally has a bonus only within a sum, and scaled pay only as it was scaled.
    unseen = [*spec.bonus, *([spec.amount] if spec.amount and (spec.pay_basis or spec.fte) else [])]
    numeric = {name: cells[role].to_numpy() for name, role in roles.items() if name and cells[role].dtype.kind == "f"}
    # No conclusion rests on these, so no reading can show whether a code matters. They may have no blanks.
    others = [*export.read.spec.alternative, *export.read.spec.component]
    people = cells[PEOPLE].to_numpy()
    suspects = [name for name, numbers in numeric.items() if _are_codes(numbers, people, name, export).any()]
    if not (names := dict.fromkeys([*suspects, *unseen, *others])):
        return
    ledger = export.read.under(spec)
    apply_scope(ledger)
    for name in names:
        rows = ledger.rows_by_value(name)
        try:
            numbers = np.where(rows > 0, numbers_in(ledger, name).values, np.nan)
        except InputError:  # In a row that the audit leaves out for another reason.
            continue
        if values := ledger.counted_values(name, _are_codes(numbers, rows, name, export)):
            reading = (
                OtherReading("drop", add={"drop": {name: list(values)}})
                if name in others
                else OtherReading("blank", add={"map": {name: dict.fromkeys(values, "")}})
            )
            # If it is real, it is somebody's pay.
            shown = reason("outlying_amount") if name in spec.amount_columns else quoted(values)
            yield Doubt.of(
                "number_may_be_a_code", name, reading, values=values, always_matters=name in others, shown=shown
            )


def _are_codes(numbers: Floats, rows: Ints, name: str, export: Export) -> Mask:
    """Numbers of the kind that people type for none, where they stand apart from all the others.

    One does so if it is far off, if no other is negative, or if many rows hold it beyond an empty stretch.
    """
    is_code = pd.Index(numbers).isin(_CODES) | ((numbers == 0) & says(name, "score"))
    is_token = np.isin(numbers, _TOKEN_PAY) & (name == export.spec.amount and says(name, "pay"))
    others = (
        np.unique(numbers[~(is_code | is_token | np.isnan(numbers))]) if (is_code | is_token).any() else numbers[:0]
    )
    if len(others) < _FEWEST_OTHERS:
        # A scale of 1 to 5 has few values however many rows it has, and 0 may be its end.
        if len(others) < _SHORTEST_SCALE or rows[np.isin(numbers, others)].sum() < _FEWEST_OTHERS * len(others):
            return np.zeros(len(numbers), bool)
        is_code &= numbers != 0
    low, high = others[0], others[-1]
    margin = np.full(len(numbers), _OUTSIDE * (high - low))
    stretch = max(_OUTSIDE_IF_PILED * (high - low), 2 * np.median(np.diff(others)))
    for code in np.unique(numbers[is_code]):
        if rows[is_it := numbers == code].sum() >= _FEWEST_IN_A_PILE:
            margin[is_it] = np.minimum(margin[is_it], stretch)
    is_outside = (numbers < low - margin) | (numbers > high + margin) | ((numbers < 0) & (low >= 0))
    return np.asarray((is_code & is_outside) | (is_token & (numbers < low / 5)))
