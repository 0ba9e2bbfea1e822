"""A conclusion as a report tells it: its strongest evidence, and what stands beside that."""

from dataclasses import dataclass, replace
from functools import cached_property

from fairstats.records import Caveat
from fairstats.report.grouping import grouped
from fairstats.report.phrases import Content, Wording
from fairstats.report.views.amount_gap import AmountGap
from fairstats.report.views.evidence import EvidenceView
from fairstats.report.views.pair_model import PairModel, pair_model
from fairstats.results.audit import Analysis
from fairstats.results.comparisons import RATE_BASES
from fairstats.results.conclusions import Conclusion
from fairstats.results.evidence import UnknownBounds
from fairstats.results.fairness import ERROR_RATES
from fairstats.results.groups import RateFigures


@dataclass(frozen=True, eq=False)
class ConclusionView(EvidenceView):
    """The strongest evidence against a group, with the rest."""

    subject: Conclusion
    analysis: Analysis | None
    """None for a benchmark or an amount."""
    gap: AmountGap | None = None
    """The figures of an amount, unless they are hidden."""

    @cached_property
    def _support(self) -> list[EvidenceView]:
        """Those against the same group come first."""
        others = (each for each in (self.subject, *self.subject.support) if each is not self.found)
        ordered = sorted(others, key=lambda each: each.against != self.found.against)
        if gap := self.gap:
            return [
                replace(self, found=each, gap=gap.view.gap(self.subject.group, each.against, each.stratum))
                for each in ordered
            ]
        return [EvidenceView(each, self.subject, self.words, self.settings) for each in ordered]

    @cached_property
    def support(self) -> list[EvidenceView]:
        """The best evidence of each other kind. Of a tool's criteria, only its error rates: a table has the rest."""
        best: dict[object, EvidenceView] = {}
        for each in self._support:
            if each.family() != self.family() and each.found.criterion in (None, *ERROR_RATES):
                best.setdefault(each.family(), each)
        return list(best.values())

    @property
    def plainest(self) -> "ConclusionView":
        """Led by what says most to a reader, wherever that evidence is as strong.

        Rates say more than mean scores. Of a tool's two errors, the one that harms a person says more.
        """
        harmful = ERROR_RATES[0 if self.settings.adverse else 1]
        plainer = (
            each.found
            for each in self.support
            if (each.topic, self.topic) == ("rates", "score") or each.found.criterion == harmful
        )
        found = next((each for each in plainer if each.strength == self.found.strength), None)
        return replace(self, found=found) if found else self

    @property
    def of_rates(self) -> EvidenceView | None:
        """Its strongest evidence in the rates of the whole table."""
        return next((each for each in (self, *self._support) if each.found.basis in RATE_BASES), None)

    def is_touched_by(self, caveat: Caveat) -> bool:
        """Whether a caveat of its table bears on it. One that is about other groups alone does not."""
        sides = {self.subject.group, self.found.against}
        if caveat.groups and caveat.against:
            return any(sides == set(pair) for pair in zip(caveat.groups, caveat.against, strict=False))
        return not caveat.groups or not sides.isdisjoint(caveat.groups)

    @property
    def is_tied(self) -> bool:
        """Whether it is of a criterion that unequal base rates can force to differ."""
        is_other = self.topic == "criterion" and not self.is_of_an_error_rate
        return is_other and bool(self.analysis and self.analysis.prediction and self.analysis.prediction.conflicts)

    @property
    def other_error_rate(self) -> EvidenceView | None:
        return next((each for each in self.support if each.found.criterion), None)

    @property
    def whole_or_part(self) -> EvidenceView | None:
        """Of an amount: the whole table's gap beside one category's, or the reverse, where that is strong too."""
        others = (each for each in self.support if self.gap and bool(each.found.stratum) != bool(self.found.stratum))
        return next((each for each in others if each.found.strength == "strong"), None)

    @property
    def strong_parts(self) -> list[EvidenceView]:
        """The strongest evidence in each category or stratum where it is strong."""
        found = (each for each in (self, *self._support) if each.found.stratum and each.found.strength == "strong")
        return [first for first, *_ in grouped((each.found.stratum, each) for each in found).values()]

    @property
    def also_against(self) -> list[str]:
        """The further groups against which the same kind of gap is significant."""
        alike = (each for each in self._support if each.family() == self.family())
        return list(dict.fromkeys(each.others for each in alike if each.found.against != self.found.against))

    @property
    def adjusted(self) -> EvidenceView | None:
        """The gap that remains after the controls."""
        return next((each for each in (self, *self.support) if each.topic == "controls"), None)

    @property
    def interval_level(self) -> float:
        is_of_table = self.found.basis in RATE_BASES
        return self.analysis.interval_level if self.analysis and is_of_table else 1 - self.settings.alpha

    @cached_property
    def rate_figures(self) -> RateFigures | None:
        """The row or the pair behind a comparison of rates."""
        if self.analysis is None or self.topic != "rates":
            return None
        if self.found.against != self.analysis.reference or self.found.stratum is not None:
            return self.analysis.pair(self.subject.group, self.found.against, self.found.stratum)
        return next((each for each in self.analysis.groups if each.group == self.subject.group), None)

    @property
    def ratios_disagree(self) -> bool:
        """For a bad outcome: whether comparing the good one instead would fall on the other side of the threshold."""
        other = self.rate_figures and self.rate_figures.favourable_meets_threshold
        return other is not None and other != self.meets_threshold

    @property
    def unknowns(self) -> UnknownBounds | None:
        """Bounds are worked out only against the reference, without strata."""
        table = self.analysis
        if table is None or self.found.basis != "reference":
            return None
        return next((each.unknown_bounds for each in table.groups if each.group == self.subject.group), None)

    @property
    def changes(self) -> tuple[int, int] | None:
        """The decisions that would undo the significance: the group's own, and the other side's."""
        few = self.found.fragility
        if few is None or not few.changes_to_insignificance or few.to_insignificance_in_group is None:
            return None
        return few.to_insignificance_in_group, few.changes_to_insignificance - few.to_insignificance_in_group

    def _of_amounts(self, content: Content) -> Content:
        return Wording("terms", self.audit)("passage", content)

    @property
    def _statement(self) -> Content:
        if self.topic != "amount":
            return super()._statement
        return self.gap.statement if self.gap else Wording("amounts")("fared_worse", self)

    def figures(self, short: bool = False) -> Content:
        if self.topic != "amount":
            return super().figures(short)
        return (
            self._of_amounts(self.gap.figures(self.found.z, short=short))
            if self.gap
            else self.say("withheld", when=not short)
        )

    @property
    def heading(self) -> Content:
        return self.say("heading")

    @property
    def against_benchmark(self) -> Content:
        if self.topic not in ("rates", "availability") or self.found.impact_ratio is None:
            return None
        if self.ratios_disagree:
            return self.say("only_ratio_meets" if self.meets_threshold else "only_favourable_ratio_meets")
        return self.say("ratio_meets" if self.meets_threshold else "ratio_is_below")

    @property
    def against_benchmark_in_brief(self) -> Content:
        """Without a second ratio for the same gap."""
        if self.settings.adverse and self.against_benchmark:
            return self.say("gap_is_within" if self.meets_threshold else "gap_is_wider")
        return self.against_benchmark

    @property
    def qualifications(self) -> list[Content]:
        """What a row of a table cannot say, and without which it would mislead."""
        gap = self.gap
        amounts = (gap.proportion, gap.measures, gap.jointly, gap.other_error) if gap else ()
        left_out = self.after_controls if self.found.after_controls == "left_out" else None
        # The row gives a gap after controls, and they would seem to have done all the shrinking.
        is_shrunk = self.found.after_controls == "remains" and self._model and self._model.move < 0
        left_out = self._left_out if is_shrunk or self.topic == "controls" else left_out
        return [self.one_split, left_out, *map(self._of_amounts, filter(None, amounts))]

    @cached_property
    def _model(self) -> PairModel | None:
        if self.analysis and (self.found.after_controls or self.topic == "controls"):
            return pair_model(self.analysis, self.subject.group, self.found.against, self.settings.alpha)
        return None

    @property
    def _left_out(self) -> Content:
        """What leaving out those who lack a control does by itself, which a reader would credit to the controls."""
        if not (model := self._model):
            return None
        if self.topic == "controls":
            return self.say("left_out_adds", model, when=model.move > 0)
        return self.say("left_out_moves", model, when=model.move or self.found.after_controls == "left_out")

    @property
    def after_controls(self) -> Content:
        effect = self.found.after_controls
        if effect and self._model and self._model.is_reversed:
            return [self._left_out, self.say(f"controls_reverse{'_the_rest' if effect == 'left_out' else ''}")]
        told = self.say(f"controls_{effect}", when=self.adjusted if effect == "remains" else effect)
        return [self._left_out, told] if self._left_out else told

    @property
    def interval(self) -> Content:
        if self.certainty == "too_few":
            return None
        if self.found.ratio_interval:
            return [self.say("ratio_interval"), Wording("findings")("interval_disagrees", when=self.interval_disagrees)]
        if self.gap:
            return self._of_amounts(self.gap.uncertainty)
        return self.say(
            "gap_interval", when=self.found.gap_interval and (self.topic == "controls" or self.is_of_a_share)
        )

    @property
    def one_split(self) -> Content:
        return self.say("one_split", when=self.subject.accounted_for_by)

    @property
    def as_in_tables(self) -> Content:
        """Why a table of amounts gives the gap from the other side."""
        return self._of_amounts(self.gap.as_in_tables) if self.gap else None

    @property
    def in_brief(self) -> Content:
        """For a conclusion whose heading has given its strength."""
        how_sure = self.how_sure() if self.found.p_report is None else self.say("both_p_values")
        tied = self.say("tied", when=self.is_tied)
        return [self.claim, self.figures(short=True), self.after_controls, how_sure, self.one_split, tied]

    @property
    def at_length(self) -> list[Content]:
        """Three paragraphs: the gap, how sure it is, and the other evidence."""
        found, bounds = self.found, self.unknowns
        robustness = [
            self.say("repeats", when=found.distinct_people and found.distinct_people != found.n),
            [self.say("unknowns"), self.say("cannot_cross" if bounds.tipping_point is None else "could_cross")]
            if bounds
            else None,
        ]
        fragility = self.say("fragility", when=self.changes)
        others = [[each.claim, each.figures()] for each in self.support if each.topic != "controls"]
        return [
            [
                self.claim,
                self.figures(),
                self.against_benchmark,
                self.after_controls,
                self.say("tied", when=self.is_tied),
            ],
            [
                self.how_sure(),
                self.one_split,
                self.interval,
                fragility,
                robustness if found.strength == "strong" else None,
            ],
            [self.say("also_against", when=self.also_against), self.as_in_tables, *others],
        ]
