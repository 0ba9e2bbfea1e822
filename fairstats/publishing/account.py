"""The account of the data, without the counts that would undo the hiding."""

from fairstats.ingest.account import WITHHELD, Account, Rows, Source
from fairstats.publishing.fields import published
from fairstats.publishing.small_counts import is_small
from fairstats.results.audit import Results
from fairstats.results.hiding import PublishedRows, ValuesRead


def published_rows(rows: Rows | PublishedRows, under: int, *, hides_excluded: bool) -> PublishedRows:
    excluded = {why: None if hides_excluded or is_small(n or 0, under) else n for why, n in rows.excluded.items()}
    read = None if None in excluded.values() else rows.read
    return PublishedRows(read=read, analysed=rows.analysed, excluded=excluded)


def without_number_of_people(results: Results) -> Results:
    rows = PublishedRows(read=None, analysed=None, excluded=dict.fromkeys(results.rows.excluded))
    return results.model_copy(update={"rows": rows, "account": results.account.model_copy(update={"people": None})})


def published_account(account: Account) -> Account:
    """No count of a join is shown: the unmatched rows may be a table's unknowns, and the matched ones its yeses."""
    joins = tuple(published(one, source=published_source(one.source)) for one in account.joins or ())
    return published(account, joins=joins or None)


def values_read(account: Account) -> ValuesRead:
    """Even a large count of one value may be a hidden total, or differ from a shown one by a hidden count."""
    return ValuesRead(
        yes={name: tuple(read.yes) for name, read in account.values.items()},
        no={name: tuple(read.no) for name, read in account.values.items()},
        unknown={name: tuple(values) for name, values in account.unknown.items()},
    )


def published_source(source: Source) -> Source:
    """Guesses at the hidden counts could be tried against its fingerprint, and its size may tell its number of rows."""
    return published(source, sha256=WITHHELD)


def without_fingerprints(results: Results) -> Results:
    joins = tuple(
        one.model_copy(update={"source": published_source(one.source)}) for one in results.account.joins or ()
    )
    account = results.account.model_copy(update={"joins": joins or None})
    return results.model_copy(update={"sources": tuple(map(published_source, results.sources)), "account": account})
