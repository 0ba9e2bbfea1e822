"""A second reading of an audit's data, which keeps each record."""

from dataclasses import dataclass, replace

from fairstats.errors import InputError
from fairstats.ingest.columns import Column, Ints
from fairstats.ingest.joining.joiner import Tables
from fairstats.ingest.labels import plain_key
from fairstats.ingest.meaning.build import build_tally
from fairstats.ingest.meaning.ledger import POSITIONS_PER_SOURCE
from fairstats.ingest.meaning.trace import why_left_out
from fairstats.ingest.read import read_ledger
from fairstats.ingest.request import Request, match_column
from fairstats.ingest.sources.engines import as_arrow, engine_name
from fairstats.ingest.tally import Origin, Tally


@dataclass(frozen=True, slots=True, kw_only=True)
class Records:
    """Each array and column has an entry for each record, in the order of the input."""

    tally: Tally
    """With its trace."""
    positions: Ints
    columns: dict[str, Column]
    """Those that the audit uses and the keys of its joins, as written, by the settings' names for them."""
    names: dict[str, str]
    """The data's own name for each of those."""
    matched: list[Column]
    """For each join, yes or no."""
    why_left_out: Column

    @property
    def source(self) -> Ints:
        return self.positions // POSITIONS_PER_SOURCE

    @property
    def line(self) -> Ints:
        return self.positions % POSITIONS_PER_SOURCE


def fingerprints(tally: Tally) -> tuple[tuple[str, str], ...]:
    """The name and the SHA-256 of each input."""
    joined = (table.source for table in tally.account.joins or ())
    return tuple((source.name, source.sha256) for source in (*tally.sources, *joined))


def read_records(origin: Origin, first: tuple[tuple[str, str], ...]) -> Records:
    """`first` are the fingerprints of the first reading, which this one must have too."""
    data, spec = origin.data, origin.spec
    # An engine hands over only counts, unless it is asked for its rows.
    if isinstance(data, Tables):
        data = replace(data, main=as_arrow(data.main)) if engine_name(data.main) else data
    elif engine_name(data):
        data = as_arrow(data)
    ledger, sources = read_ledger(data, replace(Request.of(spec), traces_records=True), None)
    tally = build_tally(ledger, sources, finds_sex_and_race=origin.finds_sex_and_race)
    for (name, before), (_, now) in zip(first, fingerprints(tally), strict=True):
        if before != now:
            raise InputError.of("backup_data_changed", name=name)
    assert ledger.records
    written, request = ledger.records[0], ledger.readings[0].request
    seen = [name.strip() for name in (*request.names_seen, *request.elsewhere)]
    alike = {plain_key(name): name for name in reversed(seen)}
    used = [name for name in written.columns if not name.startswith("\0")]
    names = {name: name if name in seen else alike.get(plain_key(name), name) for name in used}
    order = [*seen, *names.values()]
    return Records(
        tally=tally,
        positions=written.positions,
        columns={name: written.columns[name] for name in sorted(used, key=lambda name: order.index(names[name]))},
        names=names,
        matched=[written.columns[match_column(place)] for place in range(len(spec.join))],
        why_left_out=why_left_out(ledger),
    )
