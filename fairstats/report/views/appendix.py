"""Every comparison of an audit as one table, with a band for each analysis."""

from collections.abc import Iterator, Sequence
from itertools import accumulate, chain
from typing import Literal, NamedTuple

from fairstats.report.digest import reasons
from fairstats.report.phrases import Content, Wording
from fairstats.report.table_model import Cell, Column, Row, Table, heading
from fairstats.report.views.amounts import AmountsView
from fairstats.report.views.audit import AuditView
from fairstats.report.views.groups import (
    amount_columns,
    amount_rows,
    outcome,
    pair_rows,
    rate_cells,
    stars,
    uncompared_rows,
)
from fairstats.results.audit import Analysis

# About forty pages.
_MOST_ROWS_ON_PAPER = 2_000
_RATE_COLUMNS = ("group", "units", "selected", "rate", "impact_ratio", "interval", "deciding_p", "finding")
say = Wording("groups")


class _Band(NamedTuple):
    title: Content
    rows: list[Row]
    why_missing: list[str]
    has_hidden: bool


def appendix(audit: AuditView) -> Table:
    """Where each analysis has a table of its own, only the splits combined are left for this one."""
    columns: Sequence[str | Column]
    if audit.amounts:
        columns, style, missing = amount_columns(audit), "figures compact", "no_figure"
        bands = list(_amount_bands(audit, audit.amounts))
        key = [heading("p_is_alone"), Wording("amount_tables")("negative_is_lower")]
    else:
        columns, style, missing = _RATE_COLUMNS, "findings compact", "no_ratio"
        bands = list(_rate_bands(audit))
        key = [say("stars"), say("combined", when=audit.results.across_splits or audit.settings.strata)]
    ends = accumulate(len(band.rows) + 1 for band in bands)
    shown = bands[: audit.on_paper(sum(end <= _MOST_ROWS_ON_PAPER for end in ends))]
    key += [
        heading("hidden_rows", when=any(band.has_hidden for band in shown)),
        say("omitted", len(bands) - len(shown), when=len(shown) < len(bands)),
    ]
    return Table(
        say("appendix"),
        columns,
        [row for band in shown for row in (Row(band.title, kind="band"), *band.rows)],
        [key, *(say(missing, why) for why in dict.fromkeys(chain(*(band.why_missing for band in shown))))],
        style=style,
    )


def _amount_bands(audit: AuditView, amounts: AmountsView) -> Iterator[_Band]:
    for view in [] if audit.has_every_table else amounts.tables:
        why = [*view.why_no("mean"), *view.why_no("p")]
        yield _Band(view.title, amount_rows(audit, view), why, bool(view.table.hidden))


def _rate_bands(audit: AuditView) -> Iterator[_Band]:
    yield from (_rate_band(audit, each, "across_splits") for each in audit.results.across_splits)
    for section in [] if audit.has_every_table else audit.digest.sections:
        yield _rate_band(audit, section.analysis, "within_strata" if section.pooled else "plain")
        if section.pooled:
            yield _rate_band(audit, section.pooled, "without_strata")


def _rate_band(
    audit: AuditView, analysis: Analysis, scope: Literal["plain", "within_strata", "without_strata", "across_splits"]
) -> _Band:
    rows, without_ratio = [], []
    for group in analysis.groups:
        found = outcome(analysis, group)
        rates = audit.concluded_rates(analysis, group.group)
        mark = stars(rates.found.strength) if rates and rates.found.against == analysis.reference else ""
        cells = rate_cells(audit, group) | {
            "finding": Cell(heading(f"findings.{found}"), is_bold=bool(mark), mark=mark)
        }
        if found == "reference":
            del cells["impact_ratio"]
        rows.append(Row(audit.words.group(group.group, analysis.by), cells))
        rows += pair_rows(audit, analysis, group, is_starred=True)
        without_ratio += [group] * (found == "not_assessable")
    why = list(reasons(without_ratio, "impact_ratio"))
    # The band gives those whose group is not known.
    rows += uncompared_rows(audit, analysis.model_copy(update={"unknown": None}))
    return _Band(say("band", analysis, scope), rows, why, bool(analysis.hidden))
