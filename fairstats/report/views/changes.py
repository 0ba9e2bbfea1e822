"""What changed since the baseline, as a report tells it."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import PurePath
from typing import get_args

from fairstats.report.grouping import grouped
from fairstats.report.phrases import Content, Wording
from fairstats.report.table_model import Cell, Row, Table
from fairstats.report.views.amount_format import AmountFormat
from fairstats.report.views.audit import AuditView
from fairstats.results.changes import Baseline, Change
from fairstats.spec import Spec

_STATUSES = get_args(Change.model_fields["status"].annotation)
_STATES = ("new", "wider", "persists", "narrower", "weaker", "narrowed", "no_longer_significant")
say = Wording("changes")


@dataclass(frozen=True, slots=True)
class ChangeView:
    found: Change
    audit: AuditView

    @property
    def who(self) -> str:
        words, found = self.audit.words, self.found
        where = words.where(found.split) or ("overall" if self.audit.settings.split_names else "")
        audit = f"({self.audit.name})" if self.audit.name else ""
        category = f"in {words.value(found.stratum)}" if found.stratum and self.show else ""
        return " ".join(filter(None, [words.members(found.group, found.by), category, where, audit]))

    @property
    def show(self) -> AmountFormat | None:
        """For a gap in an amount."""
        found, amounts = self.found, self.audit.amounts
        if not amounts or found.measure != "amount":
            return None
        return (amounts.table_of(found.by, found.split) or amounts.tables[0]).show

    @property
    def moved(self) -> str | None:
        """By how much a gap in an amount moved, if it did: in percentage points, or in the amount's own unit."""
        before, after, show = self.found.gap_before, self.found.gap_after, self.show
        if not (show and self.found.direction) or before is None or after is None:
            return None
        return show.size(after - before).replace("%", "")

    @property
    def state(self) -> str:
        """A gap is said to have widened or narrowed only where the change has a `direction`."""
        found = self.found
        if found.status == "no_longer_significant" and found.direction == "narrower":
            return "narrowed"
        if found.status != "persists":
            return found.status
        if found.direction:
            return found.direction
        return "weaker" if found.strength_before == "strong" != found.strength_after else "persists"

    @property
    def key(self) -> tuple[object, ...]:
        """Changes that share this say the same of one group, in different places."""
        return self.audit, self.found.by, self.found.group, self.state

    @property
    def stands_alone(self) -> bool:
        """Whether it is a conclusion now, and more than a repeat of one split's."""
        return any(each.subject.id == self.found.id for each in self.audit.distinct)

    @property
    def is_strong(self) -> bool:
        return "strong" in (self.found.strength_before, self.found.strength_after)

    def row(self, *, has_ratios: bool) -> Row:
        found, show = self.found, self.audit.show
        # A gap that persists is significant in both results, though in one it may rest on very few people.
        unnamed = "weak" if found.status == "persists" else None
        before, after = found.strength_before or unnamed, found.strength_after or unnamed
        strengths = say("still", after) if before == after else say("was_and_now", before, after)
        cells: dict[str, Content | Cell] = {
            "ratio_before": show.ratio(found.ratio_before),
            "ratio_now": show.ratio(found.ratio_after),
            "ratio_of_ratios": show.ratio(found.ratio_of_ratios),
            "interval": show.ratio_interval(found.interval),
            "p_change": show.p_value(found.p),
            "status": Cell(say(f"statuses.{found.status}"), strengths),
        }
        if self.show:
            cells |= {
                "gap_before": self.show.gap(found.gap_before),
                "gap_now": self.show.gap(found.gap_after),
                "change": say("moved", self, when=self.moved),
            }
        gaps = say("gaps", found, self.show) if self.show and has_ratios else None
        place = Wording("changes", self.audit.name)("place", found, gaps)
        return Row(self.audit.words.group(found.group, found.by), cells, place)


class ChangesView:
    def __init__(self, compared: Sequence[AuditView], audits: Sequence[AuditView], *, has_caption: bool) -> None:
        self._has_caption = has_caption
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

    @property
    def introduction(self) -> Content:
        return [
            say("earlier", self.baseline),
            say("nothing", when=not self.all),
            say("unmatched", self.unmatched, when=self.unmatched),
        ]

    @property
    def table(self) -> Table:
        found = [each.found for each in self.all]
        has_tests = any(each.p is not None or each.ratio_of_ratios is not None for each in found)
        why_no_test = dict.fromkeys(why for each in found if (why := each.reasons.get("p")))
        has_ratios = not all(each.show for each in self.all)
        figures = ["ratio_before", "ratio_now"] if has_ratios else ["gap_before", "gap_now", "change"]
        is_turned = any(each.audit.settings.adverse and not each.show for each in self.all)
        return Table(
            say("caption", when=self._has_caption),
            ["group", *figures, *["ratio_of_ratios", "interval", "p_change"] * has_tests, "status"],
            [each.row(has_ratios=has_ratios) for each in self.all],
            [
                say("with_tests" if has_tests else "without_tests" if has_ratios else "of_gaps"),
                say("turned_over", when=is_turned),
                *(say("no_test" if has_tests else "no_tests", why) for why in why_no_test),
            ],
            style="findings",
            label=say("label"),
        )

    @property
    def moved(self) -> Content:
        """For page one, by how much the first gap in an amount moved."""
        first = next((each for each in self.all if each.moved), None)
        return say("went_from", first, len(self.all) > 1, when=first)

    @property
    def leading(self) -> dict[str, list[str]]:
        """For page one, whose gaps are in each state: those that are or were strong, or failing them the rest.

        Splits combined are left out where one split accounts for their gap, and the same can be said of it.
        """
        compared = [each for each in self.all if each.found.status != "not_comparable"]
        told = [each for each in compared if each.is_strong] or compared
        placed = {each.key for each in told if each.found.split}
        told = [each for each in told if each.found.split or each.key not in placed or each.stands_alone]
        states = {state: [each.who for each in told if each.state == state] for state in _STATES}
        return {state: list(dict.fromkeys(whom)) for state, whom in states.items() if whom}


def _name(baseline: Baseline, now: Spec) -> str | None:
    """Whichever tells the earlier result from this one: a period, a title, or for drafts only a file's name."""
    if baseline.period and baseline.period != now.period:
        return baseline.period
    if baseline.title != now.title:
        return baseline.title
    return PurePath(now.baseline).name if now.baseline and baseline.date == now.date else None
