"""How one fairness criterion is written and read, and what is said of the twelve together."""

from collections import Counter
from typing import Literal

from fairstats import display
from fairstats.report.numbers import DASH
from fairstats.report.phrases import Content, Wording
from fairstats.report.sections import excludes
from fairstats.report.views.audit import AuditView
from fairstats.results.audit import Analysis
from fairstats.results.fairness import Criterion, CriterionGap, CriterionName

CALIBRATION: CriterionName = "calibration_within_groups"
_IN_TWO_PARTS = (CALIBRATION, "error_rate_balance")
say = Wording("fairness")


class CriterionView:
    def __init__(self, audit: AuditView, analysis: Analysis, criterion: Criterion) -> None:
        self._audit, self._analysis, self.criterion = audit, analysis, criterion

    @property
    def span(self) -> dict[str, str]:
        """The lowest and highest value of any group. Blank for a criterion that has no one value."""
        values = [value for value in self.criterion.values.values() if value is not None]
        ends = {"lowest": self.value(min(values, default=None)), "highest": self.value(max(values, default=None))}
        return {} if self.criterion.name in _IN_TWO_PARTS else ends

    def value(self, figure: float | None) -> str:
        if figure is None:
            return DASH
        if self.criterion.scale == "ratio":
            return display.number(figure, 2, lines=(0, 1))
        return display.score(figure) if self.criterion.name.startswith("balance") else display.percent(figure)

    def gap(self, figure: float | None) -> str:
        """Never rounded across the tolerance."""
        lines = self.criterion.tolerance or ()
        if figure is None:
            return DASH
        if self.criterion.scale == "ratio":
            return display.number(figure, 2, lines=(0, 1, *lines))
        if self.criterion.name.startswith("balance"):
            return display.score(figure)
        return display.number(figure * 100, 1, lines=(0, *(line * 100 for line in lines)))

    def reading(self, gap: CriterionGap) -> Content:
        """Completes “The interval …”. Where the two groups were also tested, the test decides."""
        if not gap.interval:
            return DASH
        if gap.within_tolerance or not self._excludes_no_gap(gap):
            return say("readings.within" if gap.within_tolerance else "readings.open")
        found = gap.against and self._audit.digest.comparison(
            self._analysis, gap.group, "criterion", against=gap.against, criterion=self.criterion.name
        )
        return say("readings.disputed" if found and found.verdict == "not_significant" else "readings.gap")

    def _excludes_no_gap(self, gap: CriterionGap) -> bool:
        return excludes(gap.interval, int(self.criterion.scale == "ratio"))

    def error_gap(self, name: str) -> Content:
        """Where the criterion differs: the rates of the largest group whose interval shows a gap."""
        gaps = filter(self._excludes_no_gap, self.criterion.comparisons if self.criterion.verdict == "differs" else ())
        clearest = max(gaps, key=lambda gap: self.criterion.people[gap.group], default=None)
        return say(name, self._analysis.by, clearest, self.criterion.values, when=clearest)

    def check(self, part: str) -> Literal["untested", "differs", "not_shown", "some_sign"]:
        """One half of calibration. It shows only `some_sign` if it is significant alone, but not with the other."""
        if (self.criterion.p_parts or {}).get(part) is None:
            return "untested"
        if part not in (self.criterion.significant_parts or ()):
            return "not_shown"
        return "differs" if self.criterion.verdict == "differs" else "some_sign"

    @property
    def calibration(self) -> Content:
        criterion, across, score = self.criterion, self.check("across_groups"), self.check("against_score")
        return [
            say(f"across_groups_{across}", criterion),
            say(f"against_score_{score}", criterion, when=score == "differs" or self._audit.is_full),
            say("only_against_score", when=(across, score) == ("not_shown", "differs")),
        ]


def criteria_headline(audit: AuditView, analysis: Analysis) -> Content:
    """How many criteria have each verdict, in sentences that can stand alone."""
    verdicts = Counter(criterion.verdict for criterion in analysis.criteria)
    assessed = len(analysis.criteria) - verdicts["not_assessable"]
    if not assessed:
        return say("none_assessed")
    # A score that is equally wrong for everyone fails calibration without any difference between groups.
    is_only_miscalibrated = any(
        each.name == CALIBRATION and each.verdict == "differs" and bool(each.p_parts)
        for each in analysis.criteria
        if CriterionView(audit, analysis, each).check("across_groups") != "differs"
    )
    differing = verdicts["differs"] - is_only_miscalibrated
    return [
        say("assessed", assessed, differing, verdicts["within_tolerance"], verdicts["inconclusive"]),
        say("only_miscalibrated", when=is_only_miscalibrated),
        say("not_separate", differing, when=differing > 1 and analysis.prediction and analysis.prediction.conflicts),
    ]
