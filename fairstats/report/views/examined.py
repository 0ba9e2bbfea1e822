"""What an audit examined, and how large a gap it could have seen."""

from collections.abc import Sequence
from typing import Literal

from fairstats import display
from fairstats.report.views.audit import AuditView
from fairstats.report.views.data import hides_findings, rows_left_out

_MOST_NAMED = 6


class Examined:
    def __init__(self, audit: AuditView) -> None:
        results, spec, words = audit.results, audit.settings, audit.words
        self.audit = audit
        whole = next((each.n for each in results.tables if each.stage is None), None)
        # In a pay-gap report the account also holds people who count only for bonuses.
        count = whole if results.pay_gap else results.account.people
        self.units = f"an unstated number of {words.units}" if count is None else words.count(count)
        distinct = results.account.distinct_people
        self.people = words.count_people(distinct) if distinct and count == results.account.people else None
        self.part = words.split(results.only_split) if results.only_split else None
        self.part_units = words.count(whole) if self.part and whole else None
        ages = ["age"] * any(each.age_threshold for each in results.analyses)
        attributes = list(dict.fromkeys([*ages, *map(words.column, spec.by)]))
        self.attributes = display.listed(attributes) if results.tables else None
        self.is_crossed = spec.intersect and len(spec.by) > 1
        self.splits = None if self.part else words.columns(spec.split_names)
        self.strata = words.columns(spec.strata)
        self.controls = len(spec.control)
        self.control_names = words.columns(spec.control) if self.controls <= _MOST_NAMED else ""
        self.rows_read, self.left_out = results.rows.read, rows_left_out(results)
        periods = (each.split.get(spec.split_dates or "", "") for each in results.analyses)
        self.periods = sorted({period for period in periods if period[:1].isdigit()})
        self.is_dated = bool(spec.period or spec.snapshot_date or spec.since or spec.until or self.periods)


class PowerSummary:
    """How large a gap the comparisons that are not significant could have detected."""

    def __init__(self, audits: Sequence[AuditView]) -> None:
        quiet = [
            each.group
            for audit in audits
            for each in audit.digest.comparisons
            if not audit.digest.is_significant(each.section.analysis, each.group.group)
        ]
        self.total = len(quiet)
        hides = any(hides_findings(audit.results.tables) for audit in audits)
        self.is_whole = not hides and self.total == sum(audit.results.overview.comparisons for audit in audits)
        settled = [each for each in quiet if each.finding == "not_indicated"]
        self.settled = len(settled)
        self.floor = min((each.ratio_interval[0] for each in settled if each.ratio_interval), default=None)
        """The lowest true ratio that is allowed by any comparison that rules out one below the threshold."""
        ratios = sorted(
            each.power.detectable_ratio or 0.0 for each in quiet if each.finding != "not_indicated" and each.power
        )
        self.detectable = ratios[len(ratios) // 2] if ratios else None
        """The median, over the others, of the ratio that is detected four times in five; zero if none is."""

    @property
    def rest(self) -> Literal["none", "unknown", "too_small", "detectable"]:
        if self.settled == self.total:
            return "none"
        return "unknown" if self.detectable is None else "detectable" if self.detectable else "too_small"
