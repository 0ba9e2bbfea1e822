"""The columns of a joined table that the audit does not use, added to the sample so that they can be questioned.

That is not done where the join names its `columns`.
"""

from contextlib import suppress
from dataclasses import replace

from fairstats.errors import InputError
from fairstats.ingest.account import JoinedTable
from fairstats.ingest.columns import Column
from fairstats.ingest.joining.lookup import Lookup
from fairstats.ingest.labels import plain_key
from fairstats.ingest.raw import RawTally
from fairstats.ingest.words import says
from fairstats.spec import Spec

_FEW_UNMATCHED = 0.1


def unused_columns(
    sample: RawTally, lookup: Lookup, records: RawTally, account: JoinedTable, spec: Spec
) -> dict[str, Column]:
    """For each record of the main table's `sample`. `records` are the joined table's own sample."""
    join = lookup.join
    has_keys = sample.columns.keys() >= join.on.keys() and records.columns.keys() >= set(join.on.values())
    if not has_keys or join.columns is not None or lookup.exact.any():
        return {}
    # Any column of a list, such as of leavers, is blank for everyone else, so only its reasons say something new.
    is_list = join.found or (account.unmatched or 0) > _FEW_UNMATCHED * (account.matched or 0)
    taken = set(map(plain_key, (*sample.columns, *join.on.values())))
    table = replace(lookup.table, records=records)
    columns: dict[str, Column] = {}
    for name in records.columns:
        if plain_key(name) not in taken and (not is_list or says(name, "reason", "kind_of_exit")):
            with suppress(InputError):  # The rows of one key differ in it, so no setting could use it.
                own = Lookup(table, {name: name}, spec)
                columns |= own.columns(own.profiles([sample.columns[key] for key in join.on]))
    return columns
