"""The account of the data, and the record by which a report is checked."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from fairstats.ingest.account import Source
from fairstats.report.digest import WarningGroup
from fairstats.report.phrases import Content, Wording
from fairstats.report.table_model import Row, Table, heading
from fairstats.report.views.audit import AuditView
from fairstats.results.amounts import Amounts
from fairstats.results.audit import Analysis, Results

# The report shows these elsewhere, or they are paths, which differ between machines.
_NOT_RECORDED = (
    *("title", "organisation", "period", "preparer", "notes", "var", "legend", "signature", "seed"),
    *("logo", "templates"),
)
_FEWEST_TO_FOLD = 3
_JOIN_COUNTS = ("matched", "unmatched", "keys", "unused_keys")
say = Wording("account")


def rows_left_out(results: Results) -> int | None:
    """None where the number is hidden."""
    rows = results.rows
    return None if rows.read is None or rows.analysed is None else rows.read - rows.analysed


def hides_findings(tables: Iterable[Analysis | Amounts]) -> bool:
    return any(table.hidden and table.hidden.findings for table in tables)


def hidden_not_counted(tables: Iterable[Analysis | Amounts]) -> Content:
    return Wording("hiding")("not_counted", when=hides_findings(tables))


@dataclass(frozen=True, slots=True, kw_only=True)
class Merged:
    """The labels of one column that stand for other spellings or codes."""

    column: str
    listed: list[tuple[str, tuple[str, ...]]]
    unlisted: int
    trimmed: list[tuple[str, str]]
    """Labels that are only the first words of their one spelling. One example does for them all."""


class DataView:
    def __init__(self, audit: AuditView) -> None:
        self._audit, results = audit, audit.results
        self.most_values = audit.on_paper(30) or 300
        self.left_out = rows_left_out(results)
        self.rows_hold_counts = results.account.people != results.rows.analysed
        self.joins = results.account.joins or ()
        self._counts_joins = any(table.matched is not None for table in self.joins)

    @property
    def rows_table(self) -> Table:
        rows, number = self._audit.results.rows, self._audit.show.number
        counts = [(say("analysed"), rows.analysed), *((say("excluded", why), n) for why, n in rows.excluded.items())]
        *parts, read = (
            Row(label, {"number": heading("hidden") if count is None else number(count)})
            for label, count in (*counts, (say("read"), rows.read))
        )
        return Table(say("every_row"), ["rows", "number"], [*parts, replace(read, kind="total")] * bool(rows.excluded))

    @property
    def joins_table(self) -> Table:
        number, joins = self._audit.show.number, self.joins if self._counts_joins else ()
        rows = [
            Row(each.source.name, {name: number(getattr(each, name)) for name in _JOIN_COUNTS}, say("key", each))
            for each in joins
        ]
        notes = [
            [say("repeated_keys", each, when=each.repeated_rows), say("no_key", each, when=each.rows_without_key)]
            for each in joins
        ]
        return Table(say("joins"), ["table", *_JOIN_COUNTS], rows, notes)

    @property
    def uncounted_joins(self) -> list[Content]:
        """Under hiding a table of counts gives way to a sentence."""
        return [say("looked_up", each) for each in self.joins if not self._counts_joins]

    def merged(self, most: int) -> list[Merged]:
        return [self._merged(column, groups, most) for column, groups in self._audit.results.account.merged.items()]

    def _merged(self, column: str, groups: dict[str, tuple[str, ...]], most: int) -> Merged:
        trimmed = {name: each[0] for name, each in groups.items() if len(each) == 1 and each[0].startswith(f"{name} ")}
        if self._audit.is_full or len(trimmed) < _FEWEST_TO_FOLD:
            trimmed = {}
        others = [(name, spellings) for name, spellings in groups.items() if name not in trimmed]
        return Merged(column=column, listed=others[:most], unlisted=len(others[most:]), trimmed=list(trimmed.items()))

    def omits_hispanic(self, column: str) -> bool:
        """Whether the unknowns of this column leave out people whose ethnicity is known."""
        return bool(self._audit.settings.ethnicity) and column == self._audit.results.account.read_as.get("eeo1")

    @property
    def further_warnings(self) -> list[WarningGroup]:
        """Those of the analyses. The caveats about the data as a whole are each given in full."""
        return [each for each in self._audit.digest.warnings if each.caveat not in self._audit.results.caveats]


class RecordView:
    """What one audit was made from. In a review, a file that an earlier audit read alike is only named."""

    def __init__(self, audit: AuditView, audits: Sequence[AuditView]) -> None:
        self._audit = audit
        earlier = [source for each in audits[: audits.index(audit)] for _, source in _sources(each.results)]
        self.sources = [(role, each) for role, each in _sources(audit.results) if each not in earlier]
        self.listed_above = [each.name for _, each in _sources(audit.results) if each in earlier]

    @property
    def settings(self) -> dict[str, object]:
        spec = self._audit.settings
        always = ("scale", "errors", "alpha") if spec.amount else ("threshold", "alpha", "resamples")
        given = spec.given() | {name: getattr(spec, name) for name in always}
        return {name: value for name, value in given.items() if name not in _NOT_RECORDED and value is not None}


def _sources(results: Results) -> list[tuple[str, Source]]:
    joined = (("joined", each.source) for each in results.account.joins or ())
    return [*(("input", each) for each in results.sources), *joined]


class HidingView:
    def __init__(self, audit: AuditView) -> None:
        self._audit, hiding, analyses = audit, audit.results.hiding, audit.results.analyses
        self.tables = [analysis for analysis in analyses if analysis.hidden]
        self.shares = list(dict.fromkeys(each.group for each in hiding.availability)) if hiding else []
        self.any_finding = bool(self.shares) or hides_findings(self.tables)
        self.largest = hiding.under - 1 if hiding else 0
        """The largest count that is hidden as small."""
        differing = (each.name for analysis in analyses for each in analysis.criteria if each.verdict == "differs")
        self.differing_criteria = [name.replace("_", " ") for name in dict.fromkeys(differing)]
