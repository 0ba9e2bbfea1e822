"""Spreadsheet errors such as #REF!, which are read as empty cells and counted."""

import numpy as np

from fairstats.ingest.columns import Column, Mask
from fairstats.ingest.labels import ERRORS, plain_key
from fairstats.ingest.meaning.ledger import Ledger
from fairstats.ingest.meaning.mapping import label_map

# A lookup that finds nothing, as in a list of leavers, may well mean no.
_NOT_FOUND = r"^\s*#(n/[abd]|nv|i/t|saknas|н/д)!?\s*$"


def error_values(column: Column) -> Mask:
    found = column.matching(r"^\s*(#[^\d]|err:)")
    found[found] = [plain_key(text) in ERRORS for text in column.texts.take(np.flatnonzero(found)).to_pylist()]
    return found


def _unmapped_errors(ledger: Ledger, name: str) -> Mask:
    column, mapped = ledger.columns[name], label_map(name, ledger.spec).targets
    errors = error_values(column)
    errors[errors] = [plain_key(text) not in mapped for text in column.texts.take(np.flatnonzero(errors)).to_pylist()]
    return errors


def never_noes(ledger: Ledger, name: str) -> Mask:
    return _unmapped_errors(ledger, name) & ~ledger.columns[name].matching(_NOT_FOUND)


def refuse_errors_as_noes(ledger: Ledger, name: str) -> None:
    ledger.refuse_values(name, never_noes(ledger, name), "spreadsheet_error_as_no")


def note_errors(ledger: Ledger, name: str) -> None:
    errors = _unmapped_errors(ledger, name)
    if not errors.any() or not (found := ledger.counted_values(name, errors)):
        return
    ledger.note("spreadsheet_errors", rows=sum(found.values()), name=name, found=found)
