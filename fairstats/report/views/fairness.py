"""Do the errors fall alike on every group? What a section shows of its fairness criteria."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby
from typing import Literal

from fairstats import display
from fairstats.report.grouping import grouped
from fairstats.report.sections import excludes
from fairstats.report.views.audit import AuditView
from fairstats.results.audit import Analysis
from fairstats.results.fairness import Accuracy, Criterion, CriterionName, Gap, Rate

_CALIBRATION: CriterionName = "calibration_within_groups"
_IN_TWO_PARTS = (_CALIBRATION, "error_rate_balance")
_RATES = ("false_positive_rate", "false_negative_rate", "positive_predictive_value", "negative_predictive_value")
_MOST_DRAWN, _MOST_PANELS = 20, 9

Check = Literal["untested", "differs", "not_shown", "some_sign"]


@dataclass(frozen=True)
class CriterionView:
    audit: AuditView
    criterion: Criterion

    @property
    def _values(self) -> list[float]:
        return [value for value in self.criterion.values.values() if value is not None]

    @property
    def span(self) -> tuple[str | None, str | None]:
        """The lowest and highest value of any group. Blank for a criterion that has no one value."""
        if self.criterion.name in _IN_TWO_PARTS:
            return "", ""
        return self._value(min(self._values, default=None)), self._value(max(self._values, default=None))

    def of(self, group: str) -> str | None:
        return self._value(self.criterion.values[group])

    def _value(self, figure: float | None) -> str | None:
        if figure is None:
            return None
        if self.criterion.scale == "ratio":
            return display.number(figure, 2, lines=(0, 1))
        return display.score(figure) if self.criterion.name.startswith("balance") else display.percent(figure)

    def gap(self, figure: float | None) -> str | None:
        """Never rounded across the tolerance."""
        lines = self.criterion.tolerance or ()
        if figure is None:
            return None
        if self.criterion.scale == "ratio":
            return display.number(figure, 2, lines=(0, 1, *lines))
        if self.criterion.name.startswith("balance"):
            return display.score(figure)
        return display.number(figure * 100, 1, lines=(0, *(line * 100 for line in lines)))

    def reading(self, gap: Gap) -> Literal["undefined", "within", "gap", "open"]:
        if not gap.interval:
            return "undefined"
        return "within" if gap.within_tolerance else "gap" if self._shows_a_gap(gap) else "open"

    def _shows_a_gap(self, gap: Gap) -> bool:
        return excludes(gap.interval, int(self.criterion.scale == "ratio"))

    @property
    def clearest(self) -> Gap | None:
        """Where the criterion differs: the largest group whose interval shows a gap."""
        gaps = filter(self._shows_a_gap, self.criterion.comparisons if self.criterion.verdict == "differs" else ())
        return max(gaps, key=lambda gap: self.criterion.people[gap.group], default=None)

    @property
    def by(self) -> tuple[str, ...]:
        return next(each.by for each in self.audit.results.analyses if self.criterion in each.criteria)

    def p(self, part: str) -> float | None:
        return (self.criterion.p_parts or {}).get(part)

    def check(self, part: str) -> Check:
        """One half of calibration. It shows only `some_sign` if it is significant alone, but not with the other."""
        if self.p(part) is None:
            return "untested"
        if part not in (self.criterion.significant_parts or ()):
            return "not_shown"
        return "differs" if self.criterion.verdict == "differs" else "some_sign"


class Tally:
    """How many criteria have each verdict."""

    def __init__(self, audit: AuditView, analysis: Analysis) -> None:
        verdicts = [criterion.verdict for criterion in analysis.criteria]
        self.is_only_miscalibrated = any(
            each.name == _CALIBRATION and each.verdict == "differs" and bool(each.p_parts)
            for each in analysis.criteria
            if CriterionView(audit, each).check("across_groups") != "differs"
        )
        """A score that is equally wrong for everyone fails calibration without any difference between groups."""
        self.assessed = len(verdicts) - verdicts.count("not_assessable")
        self.differing = verdicts.count("differs") - self.is_only_miscalibrated
        self.within_tolerance = verdicts.count("within_tolerance")
        self.inconclusive = verdicts.count("inconclusive")


class FairnessView:
    def __init__(self, audit: AuditView, analysis: Analysis) -> None:
        assert analysis.prediction
        self._audit, self._analysis, self._prediction = audit, analysis, analysis.prediction
        groups, against, calibration = self._prediction.groups, self._prediction.against, self._prediction.calibration
        self.criteria = {criterion.name: criterion for criterion in analysis.criteria}
        self._largest = sorted((name for name in groups if groups[name].n), key=lambda name: -groups[name].n)
        self.draws_all = len(self._largest) <= _MOST_DRAWN
        self._bins = calibration.bins if calibration else ()
        self.scored = list(dict.fromkeys(each.group for each in self._bins))
        largest = [name for name in self._largest if name in self.scored][:_MOST_PANELS]
        self.panels = [name for name in self.scored if name in largest]
        self.others = [name for name in self._largest if name != against] if against in self._largest else []
        """The groups that are compared with `prediction.against`, largest first."""
        self.detailed = self.others[: audit.on_paper(3)]

    @property
    def missing_rates(self) -> dict[str, list[str]]:
        """Groups, by the reason that one of their rates is undefined."""
        return grouped(
            (reason, name)
            for name, each in self._prediction.groups.items()
            for reason in dict.fromkeys(each.reasons[rate] for rate in _RATES if rate in each.reasons)
        )

    @property
    def drawn(self) -> list[tuple[str, Accuracy]]:
        everyone, groups = self._prediction.everyone, self._prediction.groups.items()
        kept = self._largest[:_MOST_DRAWN] if everyone.false_positive_rate or everyone.false_negative_rate else []
        return [(self._audit.words.group(name, self._analysis.by), each) for name, each in groups if name in kept]

    @property
    def unassessed(self) -> dict[str, list[str]]:
        """Criteria, by the reason."""
        lacking = (each for each in self._analysis.criteria if each.verdict == "not_assessable")
        return grouped((each.reasons["verdict"], each.name) for each in lacking)

    @property
    def slight(self) -> list[str]:
        """Criteria that differ significantly, but with every gap inside the tolerance."""
        return [
            each.name
            for each in self._analysis.criteria
            if each.verdict == "differs" and each.name != _CALIBRATION
            if each.comparisons and all(gap.within_tolerance for gap in each.comparisons)
        ]

    @property
    def tie(self) -> Literal["base_rates", "spread_of_risk"] | None:
        codes = [conflict.code for conflict in self._prediction.conflicts]
        return None if not codes else "spread_of_risk" if codes == ["spread_of_risk"] else "base_rates"

    @property
    def base_rates(self) -> list[tuple[str, float]]:
        """Lowest first."""
        rates = ((name, each.base_rate.value) for name, each in self._prediction.groups.items() if each.base_rate)
        return sorted(rates, key=lambda pair: pair[1])

    @property
    def score_tables(self) -> Iterator[tuple[list[str], dict[tuple[float, float], list[Rate | None]]]]:
        """A few groups to each table, and a row for each range of scores."""
        width = 6 if len(self.panels) <= 6 else 5
        by_low = sorted(self._bins, key=lambda each: each.low)
        ranges = {ends: {b.group: b.actual for b in bins} for ends, bins in groupby(by_low, lambda b: (b.low, b.high))}
        for start in range(0, len(self.panels), width):
            names = self.panels[start : start + width]
            yield names, {ends: [bins.get(name) for name in names] for ends, bins in ranges.items()}

    def gaps(self, name: str) -> list[tuple[CriterionView, Gap]]:
        return [
            (CriterionView(self._audit, criterion), gap)
            for criterion in self._analysis.criteria
            if criterion.name != "error_rate_balance" and criterion.verdict != "not_assessable"
            for gap in criterion.comparisons
            if gap.group == name or (gap.part == "against_score" and gap.group == self._prediction.against)
        ]

    def missing_intervals(self, name: str) -> list[str]:
        lacking = (gap for _, gap in self.gaps(name) if gap.group == name and not gap.interval)
        return list(dict.fromkeys(gap.reasons["interval"] for gap in lacking))
