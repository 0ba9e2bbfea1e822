"""The account of the data, without the counts that would undo the hiding."""

from fairstats.ingest.account import Account, Rows, Source
from fairstats.publishing.cover import is_small
from fairstats.publishing.fields import published
from fairstats.results.hiding import PublishedRows, ValuesRead


def published_rows(rows: Rows | PublishedRows, under: int) -> PublishedRows:
    excluded = {reason: None if is_small(count or 0, under) else count for reason, count in rows.excluded.items()}
    read = None if None in excluded.values() else rows.read
    return PublishedRows(read=read, analysed=rows.analysed, excluded=excluded)


def published_account(account: Account) -> Account:
    """No count of a join is shown: the unmatched rows may be a table's unknowns, and the matched ones its yeses."""
    joins = tuple(published(one, source=published_source(one.source, any_hidden=False)) for one in account.joins or ())
    return published(account, joins=joins or None)


def values_read(account: Account) -> ValuesRead:
    """Even a large count of one value may be a hidden total, or differ from a shown one by a hidden count."""
    return ValuesRead(
        yes={name: tuple(read.yes) for name, read in account.values.items()},
        no={name: tuple(read.no) for name, read in account.values.items()},
        unknown={name: tuple(values) for name, values in account.unknown.items()},
    )


def published_source(source: Source, *, any_hidden: bool) -> Source:
    """Without its size, which tells the number of rows where they are all as long."""
    # Typed counts are so few that every possible value could be tried against their fingerprint.
    sha256 = "withheld" if any_hidden and source.kind == "typed_counts" else source.sha256
    return published(source, sha256=sha256)
