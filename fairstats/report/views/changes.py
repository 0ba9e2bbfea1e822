"""What changed since the baseline, as a report tells it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import get_args

from fairstats.report.grouping import grouped
from fairstats.report.views.audit import AuditView
from fairstats.results.changes import Baseline, Change
from fairstats.spec import Spec

_STATUSES = get_args(Change.model_fields["status"].annotation)
_STATES = ("new", "wider", "persists", "narrower", "weaker", "narrowed", "no_longer_significant")


@dataclass(frozen=True, slots=True)
class ChangeView:
    found: Change
    audit: AuditView

    @property
    def who(self) -> str:
        words, found = self.audit.words, self.found
        where = words.where(found.split) or ("overall" if self.audit.settings.split_names else "")
        audit = f"({self.audit.name})" if self.audit.name else ""
        return " ".join(filter(None, [words.members(found.group, found.by), where, audit]))

    @property
    def state(self) -> str:
        """A gap is said to have widened or narrowed only where the test of the change says so."""
        found = self.found
        if found.status == "no_longer_significant" and found.direction == "narrower":
            return "narrowed"
        if found.status != "persists":
            return found.status
        if found.direction:
            return found.direction
        return "weaker" if found.strength_before == "strong" != found.strength_after else "persists"

    @property
    def news(self) -> tuple[object, ...]:
        return self.audit, self.found.by, self.found.group, self.state

    @property
    def is_strong(self) -> bool:
        return "strong" in (self.found.strength_before, self.found.strength_after)


class ChangesView:
    def __init__(self, compared: Sequence[AuditView], audits: Sequence[AuditView]) -> None:
        baselines = [(audit, audit.results.baseline) for audit in compared if audit.results.baseline]
        self.baseline = baselines[0][1]
        self.name = _name(self.baseline, baselines[0][0].settings)
        found_in = grouped((caveat, audit.name) for audit, each in baselines for caveat in each.caveats)
        self.caveats = {caveat: names if len(names) < len(audits) else [] for caveat, names in found_in.items()}
        """With the audits that each is about, unless it is about them all."""
        self.settings_differ = [audit.name for audit, each in baselines if each.differing_settings]
        self.has_same_data = bool(self.settings_differ) and all(each.same_data for _, each in baselines)
        self.unmatched = [audit.name for audit in audits if audit not in compared]
        found = [ChangeView(change, audit) for audit in compared for change in audit.results.changes or ()]
        self.all = sorted(found, key=lambda each: (not each.is_strong, _STATUSES.index(each.found.status)))
        self.has_tests = any(each.found.p is not None or each.found.ratio_of_ratios is not None for each in found)
        self.why_no_test = list(dict.fromkeys(why for each in found if (why := each.found.reasons.get("p"))))

    @property
    def leading(self) -> dict[str, list[str]]:
        """For page one, whose gaps are in each state: those that are or were strong, or failing them the rest.

        Splits combined are left out where the same can be said of the group in one split.
        """
        compared = [each for each in self.all if each.found.status != "not_comparable"]
        told = [each for each in compared if each.is_strong] or compared
        placed = {each.news for each in told if each.found.split}
        told = [each for each in told if each.found.split or each.news not in placed]
        states = {state: [each.who for each in told if each.state == state] for state in _STATES}
        return {state: list(dict.fromkeys(whom)) for state, whom in states.items() if whom}


def _name(baseline: Baseline, now: Spec) -> str | None:
    """Whichever tells the earlier result from this one: drafts share a period, and years a title."""
    if baseline.period and baseline.period != now.period:
        return baseline.period
    return baseline.title if baseline.title != now.title else None
