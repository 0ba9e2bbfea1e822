"""What would do better? One audit's alternatives: an answer, a table and a chart (wording/alternatives.html)."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Literal, NamedTuple

from fairstats.records import Limits
from fairstats.report.chart_model import Axis, Category, Chart, Guide, Mark, Panel, Point, Symbol
from fairstats.report.grouping import grouped
from fairstats.report.phrases import Content, Wording
from fairstats.report.sections import excludes
from fairstats.report.table_model import Cell, Column, Row, Table, heading
from fairstats.report.views.audit import AuditView
from fairstats.results.alternatives import Alternative
from fairstats.results.comparisons import Subject

_MOST_ROWS, _MOST_ROWS_ON_PAPER, _MOST_UNBROKEN = 1_000, 130, 18
_MOST_DRAWN, _MOST_LABELED, _MOST_NAMED = 25, 6, 3
# Ties change the number chosen a little. More than this share is said on page one.
_NOTABLE_CHANGE = 0.05
# In a smaller group, a fall that chance could explain is a person or two, and is not for page one.
_FEWEST_FOR_A_WARNING = 30

Measure = Literal["auc", "accuracy"]
Comparison = Sequence[Alternative]
"""Every alternative, for one group against its reference."""


class Accuracy(NamedTuple):
    measure: Measure
    value: float
    present: float
    interval: Limits

    @property
    def verdict(self) -> Literal["higher", "lower", "unclear"]:
        return ("higher" if self.interval[0] > 0 else "lower") if excludes(self.interval, 0) else "unclear"


def accuracy_of(each: Alternative, measure: Measure | None) -> Accuracy | None:
    value, present, interval = (
        (each.auc, each.present_auc, each.auc_change_interval)
        if measure == "auc"
        else (each.accuracy, each.present_accuracy, each.accuracy_change_interval)
    )
    if measure is None or value is None or present is None or interval is None:
        return None
    return Accuracy(measure, value, present, interval)


def _nearness(ratio: float | None) -> float:
    """How near a ratio is to 1, from either side."""
    return min(ratio, 1 / ratio) if ratio else 0.0


def _chooses_as_many(each: Alternative) -> bool:
    """To give everyone a yes would bring any ratio to 1."""
    return abs(each.total_selected - each.present_total_selected) <= _NOTABLE_CHANGE * each.present_total_selected


def _is_few(each: Alternative) -> bool:
    return min(each.n, each.against_n) < _FEWEST_FOR_A_WARNING


def _reaches_past_zero(each: Alternative) -> bool:
    return bool(each.search_interval and each.present_ratio and each.search_interval[0] < -each.present_ratio)


def _place(each: Alternative | Subject) -> tuple[object, ...]:
    return each.by, tuple(each.split.items()), each.age_threshold, each.group


class AlternativesView:
    def __init__(self, audit: AuditView) -> None:
        self._audit, self._say = audit, Wording("alternatives", audit.name)
        self.all = audit.results.alternatives or ()
        ranks = {_place(each.subject): rank for rank, each in reversed(list(enumerate(audit.significant)))}
        self._concluded = ranks.keys()

        def concern(rows: Comparison) -> tuple[int, float]:
            ratio = rows[0].present_ratio
            return ranks.get(_place(rows[0]), len(audit.significant)), 2 if ratio is None else ratio

        self._comparisons: list[Comparison] = sorted(
            grouped((_place(each), each) for each in self.all).values(), key=concern
        )
        """The one of most concern is first, and the answer is about it."""

    def _verdict(self, each: Alternative) -> str:
        """To put the other group below the benchmark is no cure."""
        before, after, threshold = each.present_ratio or 1, each.impact_ratio or 1, self._audit.settings.threshold
        is_reversed = (before < 1) != (after < 1) and _nearness(after) < threshold
        return "reversed" if each.impact == "less" and is_reversed else each.impact

    def _helps(self, each: Alternative) -> bool:
        return self._verdict(each) == "less"

    def _harms(self, each: Alternative) -> bool:
        return self._verdict(each) in ("more", "reversed")

    @cached_property
    def _measure(self) -> Measure | None:
        """Scores are compared by their AUC, unless a decision is among the ways."""
        known = [each for each in self.all if each.accuracy is not None]
        return None if not known else "auc" if all(each.auc_change_interval for each in known) else "accuracy"

    @cached_property
    def _by_name(self) -> dict[str, list[Alternative]]:
        return grouped((each.name, each) for rows in self._comparisons for each in rows)

    @cached_property
    def _best(self) -> Alternative:
        """One that is shown to help, at no cost that is shown, comes before one with a better ratio."""

        def merit(each: Alternative) -> tuple[bool, bool, bool, bool, float]:
            helps, accuracy = self._helps(each), accuracy_of(each, self._measure)
            spares_others = not any(map(self._harms, self._by_name[each.name]))
            serves = not (accuracy and accuracy.verdict == "lower")
            return (
                helps,
                helps and spares_others,
                helps and serves,
                _chooses_as_many(each),
                _nearness(each.impact_ratio),
            )

        return max(self._comparisons[0], key=merit)

    @cached_property
    def _losers(self) -> list[Alternative]:
        """The comparisons in which the best leaves a wider gap: first those where that is beyond chance."""
        rows, threshold = self._by_name[self._best.name], self._audit.settings.threshold
        seeming = (
            each
            for each in rows
            if each.change and _nearness(each.impact_ratio) < min(_nearness(each.present_ratio), threshold)
        )
        return [*filter(self._harms, rows), *(each for each in seeming if not self._harms(each))]

    @property
    def answer(self) -> list[Content]:
        say, best, first = self._say, self._best, self._comparisons[0]
        helping = sum(map(self._helps, first))
        opening = say("some_help", best, helping, len(first)) if helping else say("none_helps", best, len(first))
        elsewhere = [own for rows in self._comparisons[1:] if (own := list(filter(self._helps, rows)))]
        others = say("helps_elsewhere", elsewhere[:_MOST_NAMED], len(elsewhere), when=elsewhere)
        if not (helping or _nearness(best.impact_ratio) > _nearness(best.present_ratio)):
            no_better = say("no_better_ratio", best, when=best.present_ratio is not None)
            return [[opening, no_better, others, *self._costs_of_others]]
        shown = list(filter(self._harms, self._losers))
        seeming = self._losers[len(shown) :]
        return [
            [
                opening,
                say("best", best, when=best.change is not None),
                say("flattered", when=not helping and len(first) > 1),
                say("other_number", best, when=best.total_selected != best.present_total_selected),
            ],
            [
                self._serves,
                say("harms", shown[:_MOST_NAMED], len(shown), when=shown),
                say("may_harm", seeming[:_MOST_NAMED], len(seeming), when=seeming),
                say("few_people", _FEWEST_FOR_A_WARNING, when=any(map(_is_few, seeming[:_MOST_NAMED]))),
            ],
            [others, *self._costs_of_others],
        ]

    @property
    def _costs_of_others(self) -> list[Content]:
        """Of the other alternatives that help a group: the harm to another, and the loss of accuracy."""
        found: list[Content] = []
        for name, rows in self._by_name.items():
            gain, loss = (next(filter(test, rows), None) for test in (self._helps, self._harms))
            if gain and name != self._best.name:
                accuracy = accuracy_of(gain, self._measure)
                is_worse = accuracy and accuracy.verdict == "lower"
                costs = [
                    self._say("trade_off", gain, loss, when=loss),
                    self._say("less_accurate", gain, accuracy, when=is_worse),
                ]
                found += [costs] * bool(loss or is_worse)
        return found[:_MOST_NAMED]

    @property
    def _shaped_sample(self) -> Content:
        tables = (each for each in self._audit.results.analyses if each.split == self._best.split)
        is_shaped = any(caveat.code == "selective_labels" for each in tables for caveat in each.caveats)
        return self._say("shaped_sample", when=is_shaped and accuracy_of(self._best, self._measure))

    @property
    def _serves(self) -> Content:
        if accuracy := accuracy_of(self._best, self._measure):
            return [self._say(f"accuracy_{accuracy.verdict}", accuracy), self._shaped_sample]
        return self._say("accuracy_unknown", self._best.reasons["accuracy"])

    @property
    def step(self) -> Content:
        """For page one."""
        say, best = self._say, self._best
        if not self._helps(best):
            helping = next((each for rows in self._comparisons for each in rows if self._helps(each)), None)
            return [say("step_none", best, len(self._comparisons[0])), say("step_elsewhere", helping, when=helping)]
        accuracy = accuracy_of(best, self._measure)
        harmed = next(filter(self._harms, self._losers), None)
        return [
            say("step", best),
            say(f"step_accuracy.{accuracy.verdict if accuracy else 'unknown'}"),
            self._shaped_sample,
            say("step_number", best, when=not _chooses_as_many(best)),
            say("step_harms", harmed) if harmed else say("step_may_harm", when=not all(map(_is_few, self._losers))),
        ]

    def _bears(self, rows: Comparison) -> bool:
        threshold = self._audit.settings.threshold
        ratios = (rows[0].present_ratio, *(each.impact_ratio for each in rows))
        is_low = any(ratio is not None and ratio < threshold for ratio in ratios)
        return is_low or _place(rows[0]) in self._concluded or any(each.impact != "unclear" for each in rows)

    @property
    def table(self) -> Table:
        """Every alternative is shown for each comparison that is, since a search flatters its winner."""
        say, audit, (first, *rest) = self._say, self._audit, self._comparisons
        room = (_MOST_ROWS_ON_PAPER if audit.is_on_paper else _MOST_ROWS) // (len(first) + 2)
        shown = [first, *(rows for rows in rest if audit.is_full or self._bears(rows))][: max(room, 1)]
        keys = ["way", "total", "selected", "in", "out", "ratio", "change", self._measure, "gap"]
        listed = [each for rows in shown for each in rows]
        missing = dict.fromkeys(why for each in listed for why in map(each.reasons.get, ("change", "change_interval")))
        return Table(
            say("caption"),
            [Column(key, say(f"columns.{key}")) for key in keys if key],
            [row for rows in shown for row in self._rows(rows)],
            [
                [
                    say("cut_as_now", when=any(each.kind != "decision" for each in first)),
                    say("key", first[0].searched),
                    say("past_zero", when=any(map(_reaches_past_zero, listed))),
                    say(f"{self._measure}_key", when=self._measure),
                    say("within_strata", when=audit.settings.strata),
                    say("before_controls", when=audit.settings.control),
                    say("cut_short", len(shown), len(self._comparisons), when=len(shown) <= len(rest)),
                ],
                list(filter(None, missing)),
            ],
            style="figures compact",
            most_unbroken=_MOST_UNBROKEN,
        )

    def _rows(self, rows: Comparison) -> Iterator[Row]:
        say, show, first = self._say, self._audit.show, rows[0]
        yield Row(say("band", first), kind="band")
        accuracy = accuracy_of(first, self._measure)
        present = {
            "total": show.number(first.present_total_selected),
            "selected": show.number(first.present_selected),
            "ratio": show.ratio(first.present_ratio),
            self._measure or "": say("figure", accuracy.measure, accuracy.present) if accuracy else None,
        }
        yield Row(say("present"), present, kind="total")
        for each in rows:
            accuracy = accuracy_of(each, self._measure)
            cells: dict[str, Content | Cell] = {
                "total": show.number(each.total_selected),
                "selected": show.number(each.selected),
                "in": show.number(each.moved_in),
                "out": show.number(each.moved_out),
                "ratio": show.ratio(each.impact_ratio),
                "change": say("change", each),
                self._measure or "": say("accuracy_cell", accuracy, when=accuracy),
                "gap": Cell(say(f"impacts.{self._verdict(each)}"), is_bold=each.impact != "unclear"),
            }
            yield Row(each.name, cells)

    @property
    def chart(self) -> Chart | None:
        rows = [each for each in self._comparisons[0] if each.impact_ratio is not None]
        if not rows or rows[0].present_ratio is None:
            return None
        say, threshold, now = self._say, self._audit.settings.threshold, rows[0].present_ratio
        ratios = Axis.of_ratios([now, *(each.impact_ratio for each in rows)], heading("columns.impact_ratio"))
        marks: list[Mark] = [Guide("x", threshold, "benchmark", heading("below")), Guide("x", 1, "faint")]
        accuracies = [(each, found) for each in rows if (found := accuracy_of(each, self._measure))]
        y: Axis | list[Category]
        if accuracies:
            measure, _, present, _ = accuracies[0][1]
            scale, unit = (1, "") if measure == "auc" else (100, "%")
            values = [present * scale, *(found.value * scale for _, found in accuracies)]
            # The highest point needs room for its label.
            top = max(values) + (max(values) - min(values)) / 10
            y, caption = Axis.around([*values, top], say(f"axes.{measure}"), unit), say("scatter", rows[0])
            marks += [Guide("y", values[0], "faint"), Point(now, values[0], "square", label=say("present"))]
            for (each, _), value in zip(accuracies, values[1:], strict=True):
                is_named = each is self._best or len(rows) <= _MOST_LABELED
                marks.append(Point(each.impact_ratio, value, self._symbol(each), label=each.name if is_named else None))
        else:
            kept = sorted(rows, key=lambda each: -_nearness(each.impact_ratio))[:_MOST_DRAWN]
            drawn, show = [each for each in rows if each in kept], self._audit.show
            y = [Category(say("present"), show.ratio(now), is_bold=True)]
            y += [Category(each.name, show.ratio(each.impact_ratio)) for each in drawn]
            caption = say("dots", rows[0], len(drawn) if len(drawn) < len(rows) else None)
            marks += [Point(now, 0, "square")]
            marks += [Point(each.impact_ratio, at, self._symbol(each)) for at, each in enumerate(drawn, 1)]
        is_clipped = any((each.impact_ratio or 0) > ratios.high for each in rows)
        return Chart(
            caption=[caption, say("symbols"), say("clipped", ratios.high, when=is_clipped)],
            title=say("chart_title"),
            x=ratios,
            y=y,
            panels=[Panel(marks)],
        )

    def _symbol(self, each: Alternative) -> Symbol:
        return "solid" if self._helps(each) else "open"
