"""What would do better? One audit's alternatives: an answer, a table and a chart (wording/alternatives.html)."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import chain
from typing import Literal, NamedTuple

from fairstats.records import Limits
from fairstats.report.chart_model import Axis, Category, Chart, Guide, Mark, Panel, Point, Symbol
from fairstats.report.grouping import grouped
from fairstats.report.phrases import Content, Wording
from fairstats.report.sections import excludes
from fairstats.report.table_model import Cell, Column, Row, Table, heading
from fairstats.report.views.audit import AuditView
from fairstats.report.views.conclusions import ConclusionView
from fairstats.results.alternatives import Alternative, nearness
from fairstats.results.comparisons import Subject

_MOST_ROWS, _MOST_ROWS_ON_PAPER, _MOST_UNBROKEN = 1_000, 130, 18
_MOST_DRAWN, _MOST_LABELED, _MOST_NAMED = 25, 6, 3
# Ties change the number chosen a little. More than this share is said on page one.
_NOTABLE_CHANGE = 0.05

Measure = Literal["auc", "accuracy"]
Comparison = Sequence[Alternative]
"""Every alternative, for one pair of groups."""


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


def _chooses_as_many(each: Alternative) -> bool:
    """To give everyone a yes would bring any ratio to 1."""
    return abs(each.total_selected - each.present_total_selected) <= _NOTABLE_CHANGE * each.present_total_selected


def _reaches_past_zero(each: Alternative) -> bool:
    return bool(each.search_interval and each.present_ratio and each.search_interval[0] < -each.present_ratio)


def _who(each: Alternative | Subject) -> tuple[object, ...]:
    return each.by, tuple(each.split.items()), each.age_threshold, each.group


def _pair(each: Alternative) -> tuple[object, ...]:
    return _who(each), each.against


def _is_ahead(each: Alternative) -> bool:
    """Under the alternative. There is no ratio where it would be infinite."""
    return each.impact_ratio is None or each.impact_ratio > 1


def _remains(each: Alternative) -> bool:
    was_behind = each.present_ratio is not None and each.present_ratio < 1
    return was_behind and bool(each.significant) and not _is_ahead(each)


def _surest(rows: Iterable[Alternative]) -> list[Alternative]:
    """For each group that would be behind, its surest comparison; and the surest of those first."""
    found: dict[object, Alternative] = {}
    for each in sorted(rows, key=lambda each: (each.p or 0, -each.n - each.against_n)):
        found.setdefault((_who(each)[:-1], each.against if _is_ahead(each) else each.group), each)
    return list(found.values())


class AlternativesView:
    def __init__(self, audit: AuditView) -> None:
        self._audit, self._say = audit, Wording("alternatives", audit.name)
        self.all = audit.results.alternatives or ()
        self._by_pair = grouped((_pair(each), each) for each in self.all)
        self._by_name = grouped((each.name, each) for each in self.all)

    def _pairs_of(self, conclusions: Iterable[ConclusionView]) -> list[Comparison]:
        pairs = dict.fromkeys((_who(each.subject), each.found.against) for each in conclusions)
        return [self._by_pair[each] for each in pairs if each in self._by_pair]

    @cached_property
    def _concluded(self) -> list[Comparison]:
        """The pairs that the conclusions are about, in their order."""
        return self._pairs_of([*self._audit.distinct, *self._audit.significant])

    @cached_property
    def _leading(self) -> list[Comparison]:
        """Those; then each other group against the largest that it meets, which chance moves least. Lowest first."""
        named = {_who(rows[0]) for rows in self._concluded}
        by_size = sorted(self._by_pair.values(), key=lambda rows: rows[0].against_n)
        rest = {_who(rows[0]): rows for rows in by_size if _who(rows[0]) not in named}.values()
        lowest = sorted(rest, key=lambda rows: 2 if rows[0].present_ratio is None else rows[0].present_ratio)
        return [*self._concluded, *lowest]

    @cached_property
    def _gaps(self) -> list[Comparison]:
        """What an alternative is judged on. The answer is about the first."""
        strong = self._pairs_of(each for each in self._audit.distinct if each.found.strength == "strong")
        return strong or self._concluded or self._leading[:1]

    def _verdict(self, each: Alternative) -> str:
        """To put the other group below the benchmark is no cure, unless chance could explain that, as among a few."""
        before, after, threshold = each.present_ratio or 1, each.impact_ratio or 1, self._audit.settings.threshold
        if each.impact == "unclear" or (before < 1) == (after < 1) or nearness(after) >= threshold:
            return each.impact
        if each.survives_adjustment:
            return "reversed" if each.impact == "less" else "more"
        return "unclear" if each.impact == "more" and nearness(before) < threshold else each.impact

    def _helps(self, each: Alternative) -> bool:
        return self._verdict(each) == "less"

    def _harms(self, each: Alternative) -> bool:
        return self._verdict(each) in ("more", "reversed")

    @cached_property
    def _behind(self) -> set[object]:
        return {_who(rows[0]) for rows in self._concluded}

    def _opens(self, each: Alternative) -> bool:
        """Whether it leaves a new gap that chance does not explain, though it could explain the change."""
        is_wide = nearness(each.impact_ratio) < min(nearness(each.present_ratio), self._audit.settings.threshold)
        is_new = _is_ahead(each) or _who(each) not in self._behind
        return bool(each.survives_adjustment) and is_wide and is_new and not self._harms(each)

    def _is_loss(self, each: Alternative) -> bool:
        return self._harms(each) or self._opens(each)

    @cached_property
    def _measure(self) -> Measure | None:
        """Scores are compared by their AUC, unless a decision is among the ways."""
        known = [each for each in self.all if each.accuracy is not None]
        return None if not known else "auc" if all(each.auc_change_interval for each in known) else "accuracy"

    @cached_property
    def _best(self) -> Sequence[Alternative]:
        """In each gap, the one that does most for them all. One that helps at no cost that is shown comes first.

        Among equals it leaves those ratios nearest to 1, each weighted by its smaller group.
        """

        def merit(rows: Sequence[Alternative]) -> tuple[bool, bool, bool, bool, float]:
            helps, accuracy = any(map(self._helps, rows)), accuracy_of(rows[0], self._measure)
            spares_others = helps and not any(map(self._is_loss, self._by_name[rows[0].name]))
            serves = helps and not (accuracy and accuracy.verdict == "lower")
            gain = sum(min(each.n, each.against_n) * nearness(each.impact_ratio) for each in rows)
            return helps, spares_others, serves, _chooses_as_many(rows[0]), gain

        return max(zip(*self._gaps, strict=True), key=merit)

    def _losses(self, name: str) -> tuple[list[Alternative], list[Alternative]]:
        """Where an alternative is shown to widen a gap, and where else it would leave a new one."""
        rows = self._by_name[name]
        return _surest(filter(self._harms, rows)), _surest(filter(self._opens, rows))

    def _worst_loss(self, name: str) -> Alternative | None:
        return next(chain(*self._losses(name)), None)

    def _gaps_left(self, most: int) -> list[Content]:
        """Which of the gaps that were found would still be significant under the best."""
        if not self._concluded:
            return []
        first, *rest = self._best
        left, is_general = list(filter(_remains, rest)), len(self._gaps[0]) > 1 and all(map(_remains, self._gaps[0]))
        return [
            self._say("remains", first, is_general, when=_remains(first)),
            self._say("others_remain", left[:most], len(left), _remains(first), when=left),
        ]

    @property
    def answer(self) -> list[Content]:
        say, best, first = self._say, self._best[0], self._gaps[0]
        helping = sum(map(self._helps, first))
        opening = say("some_help", best, helping, len(first)) if helping else say("none_helps", best, len(first))
        elsewhere = [own for rows in self._leading if rows is not first and (own := list(filter(self._helps, rows)))]
        others = say("helps_elsewhere", elsewhere[:_MOST_NAMED], len(elsewhere), when=elsewhere)
        is_nearer = any(nearness(each.impact_ratio) > nearness(each.present_ratio) for each in first)
        if not (helping or is_nearer or any(map(self._helps, self._best))):
            no_better = say("no_better_ratio", best, when=best.present_ratio is not None)
            return [[opening, no_better, others, *self._costs_of_others]]
        harmed, opened = self._losses(best.name)
        return [
            [
                opening,
                say("best", best, when=best.change is not None),
                say("flattered", when=not helping and len(first) > 1),
                *self._gaps_left(_MOST_NAMED),
                say("other_number", best, when=best.total_selected != best.present_total_selected),
            ],
            [
                self._serves,
                say("harms", harmed[:_MOST_NAMED], len(harmed), when=harmed),
                say("may_harm", opened[:_MOST_NAMED], len(opened), when=opened),
            ],
            [others, *self._costs_of_others],
        ]

    @property
    def _costs_of_others(self) -> list[Content]:
        """Of the other alternatives that help a group: the harm to another, and the loss of accuracy."""
        found: list[Content] = []
        for rows in zip(*self._leading, strict=True):
            gain = next(filter(self._helps, rows), None)
            if gain and gain.name != self._best[0].name:
                loss = self._worst_loss(gain.name)
                accuracy = accuracy_of(gain, self._measure)
                is_worse = accuracy and accuracy.verdict == "lower"
                costs = [
                    self._say("trade_off", gain, loss, self._harms(loss)) if loss else None,
                    self._say("less_accurate", gain, accuracy, when=is_worse),
                ]
                found += [costs] * bool(loss or is_worse)
        return found[:_MOST_NAMED]

    @property
    def _shaped_sample(self) -> Content:
        best = self._best[0]
        tables = (each for each in self._audit.results.analyses if best.split in (each.split, {}))
        is_shaped = any(caveat.code == "selective_labels" for each in tables for caveat in each.caveats)
        return self._say("shaped_sample", when=is_shaped and accuracy_of(best, self._measure))

    @property
    def _serves(self) -> Content:
        if accuracy := accuracy_of(self._best[0], self._measure):
            return [self._say(f"accuracy_{accuracy.verdict}", accuracy), self._shaped_sample]
        return self._say("accuracy_unknown", self._best[0].reasons["accuracy"])

    @property
    def step(self) -> Content:
        """For page one. It starts with the first gap, even where the best alternative helps only with another."""
        say, best, first = self._say, self._best[0], self._gaps[0]
        if (gain := next(filter(self._helps, self._best), None)) is None:
            return say("step_none", best, len(first))
        accuracy, loss = accuracy_of(best, self._measure), self._worst_loss(best.name)
        return [
            say("step", best) if gain is best else say("step_elsewhere", best, gain),
            *self._gaps_left(1),
            say(f"step_accuracy.{accuracy.verdict if accuracy else 'unknown'}"),
            self._shaped_sample,
            say("step_number", best, when=not _chooses_as_many(best)),
            say("step_harms" if self._harms(loss) else "step_may_harm", loss) if loss else None,
            self._rival,
        ]

    @property
    def _rival(self) -> Content:
        """Where the best leaves the first gap standing: why the one that does most for that gap was passed over."""
        best = self._best[0]
        rival = max(filter(self._helps, self._gaps[0]), key=lambda each: nearness(each.impact_ratio), default=best)
        does_more = nearness(rival.impact_ratio) > nearness(best.impact_ratio)
        loss = self._worst_loss(rival.name) if does_more and _remains(best) else None
        return self._say("step_rival", loss, rival, when=loss)

    def _bears(self, rows: Comparison) -> bool:
        ratios = (rows[0].present_ratio, *(each.impact_ratio for each in rows))
        is_low = any(ratio is not None and ratio < self._audit.settings.threshold for ratio in ratios)
        return is_low or any(each.impact != "unclear" for each in rows)

    @property
    def _listed(self) -> list[Comparison]:
        """Each pair that the answer may name, and then the others that matter. In full, every one."""
        losses = (self._by_pair[_pair(each)] for each in _surest(filter(self._is_loss, self.all)))
        rest = (*self._leading, *self._by_pair.values()) if self._audit.is_full else filter(self._bears, self._leading)
        return list({_pair(rows[0]): rows for rows in (*self._gaps, *losses, *self._concluded, *rest)}.values())

    @property
    def table(self) -> Table:
        """Every alternative is shown for each comparison that is, since a search flatters its winner."""
        say, audit, first = self._say, self._audit, self._gaps[0]
        room = (_MOST_ROWS_ON_PAPER if audit.is_on_paper else _MOST_ROWS) // (len(first) + 2)
        shown = self._listed[: max(room, 1)]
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
                    say("starred", when=any(_remains(each) for rows in self._concluded for each in rows)),
                    say("past_zero", when=any(map(_reaches_past_zero, listed))),
                    say(f"{self._measure}_key", when=self._measure),
                    say("within_strata", when=audit.settings.strata),
                    say("within_splits", when=audit.settings.split_names and not all(each.split for each in listed)),
                    say("before_controls", when=audit.settings.control),
                    say("cut_short", len(shown), len(self._by_pair), when=len(shown) < len(self._by_pair)),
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
        is_found = any(rows is each for each in self._concluded)
        for each in rows:
            accuracy, verdict = accuracy_of(each, self._measure), self._verdict(each)
            cells: dict[str, Content | Cell] = {
                "total": show.number(each.total_selected),
                "selected": show.number(each.selected),
                "in": show.number(each.moved_in),
                "out": show.number(each.moved_out),
                "ratio": show.ratio(each.impact_ratio),
                "change": say("change", each),
                self._measure or "": say("accuracy_cell", accuracy, when=accuracy),
                "gap": Cell(say("verdict", verdict, is_found and _remains(each)), is_bold=verdict != "unclear"),
            }
            yield Row(each.name, cells)

    @property
    def chart(self) -> Chart | None:
        rows = [each for each in self._gaps[0] if each.impact_ratio is not None]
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
                is_named = each is self._best[0] or len(rows) <= _MOST_LABELED
                marks.append(Point(each.impact_ratio, value, self._symbol(each), label=each.name if is_named else None))
        else:
            kept = sorted(rows, key=lambda each: -nearness(each.impact_ratio))[:_MOST_DRAWN]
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
