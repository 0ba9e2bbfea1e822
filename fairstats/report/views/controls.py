"""What explains the gap? What a section shows of its models with controls."""

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from fairstats.display import capital
from fairstats.report.chart_model import Chart
from fairstats.report.digest import reasons
from fairstats.report.grouping import grouped
from fairstats.report.phrases import Content, Wording
from fairstats.report.table_model import Column, Row, Table, heading, missing_figures
from fairstats.report.views.audit import AuditView
from fairstats.report.views.fairness_charts import explained_chart
from fairstats.results.audit import Analysis
from fairstats.results.controls import AdjustedPair, Refit, Regression
from fairstats.results.groups import Group

_MOST_BARS = 20
_COLUMNS = 5
say = Wording("controls")


class _Model(NamedTuple):
    group: str
    fit: Regression


def controls_headline(audit: AuditView, analysis: Analysis, group: Group) -> Content:
    """One group's result, in sentences that can stand alone."""
    found, fit = audit.digest.comparison(analysis, group.group, "adjusted_rate"), group.regression
    assert fit is not None
    outcome = (
        "significant" if found and found.is_significant else "disputed" if fit.fits_disagree else "not_significant"
    )
    return [say("raw_gap" if fit.raw_gap else "no_raw_gap", group, fit), say(outcome, fit, found)]


def _share_explained(fit: Regression) -> Content:
    """The share means something only where both parts lean the same way."""
    rest = (fit.flexible.adjusted_gap if fit.flexible else fit.unexplained) or 0.0
    share = 1 - rest / fit.raw_gap if fit.raw_gap and (fit.flexible or fit.explained) else 0.0
    if share > 0:
        return say("explain_part" if share < 1 else "explain_all", share)
    return say("explain_none", when=share < 0)


class ControlsView:
    """A brief report explains the same controls only once, and `next_number` counts the times."""

    def __init__(self, audit: AuditView, analysis: Analysis, next_number: Callable[[object], int]) -> None:
        self._audit, self._analysis = audit, analysis
        self.models = [_Model(group.group, group.regression) for group in analysis.groups if group.regression]
        """Each group against the reference."""
        self._pairs = [_Model(pair.group, pair) for pair in analysis.adjusted_pairs or ()]
        self.every_model = [*self.models, *self._pairs]
        self.fitted = [model for model in self.models if model.fit.p_regression is not None]
        self.explains = audit.is_full or bool(self.fitted and next_number(("controls", audit.settings.control)) == 1)

    @property
    def paragraphs(self) -> list[Content]:
        """In full detail, the groups with the surest gaps get one each."""
        groups = {group.group: group for group in self._analysis.groups}
        told = [
            [controls_headline(self._audit, self._analysis, groups[name]), _share_explained(fit)]
            for name, fit in _smallest_p_first(self.fitted)[: 3 if self._audit.is_full else 0]
        ]
        return [say("introduction", when=self.explains or not self.fitted), *told]

    @property
    def table(self) -> Table:
        every = [*self.models, *self._pairs]
        key = [
            say("reference_size", self.models[0].fit),
            say("some_left_out", when=any(model.fit.missing for model in self.models)),
            say("other_pairs", when=self._pairs),
            say("bands_fit_better", when=any(model.fit.flexible for model in every)),
            say("odds_ratio", when=self.explains),
            say("set_aside", when=self.explains and any(model.fit.set_aside for model in every)),
        ]
        modelled = (group for group in self._analysis.groups if group.regression)
        odds_interval = Column("odds_interval", heading("columns.level_interval"))
        return Table(
            say("caption", self._analysis),
            ["group", "used", "raw_points", "adjusted_points", "level_interval", "odds_ratio", odds_interval, "p"],
            [row for model in every for row in self._rows(model)],
            [key, *missing_figures(reasons(modelled, "adjusted_odds_ratio"))],
        )

    def _rows(self, model: _Model) -> Iterator[Row]:
        """A second model gets a row too. In brief, the corrected one does only where one of the fits finds a gap."""
        (name, fit), audit, show = model, self._audit, self._audit.show
        notes = [
            say("against", self._analysis, fit, when=isinstance(fit, AdjustedPair)),
            say("firth", when=fit.methods.get("fit") == "firth"),
            say("categories_aside", fit, when=fit.set_aside),
            say(f"doubts.{fit.doubt}", when=fit.doubt),
        ]
        cells = self._cells(fit) | {
            "used": show.number(fit.n),
            "raw_points": show.points(fit.raw_gap),
            "odds_interval": show.odds_interval(fit.odds_ratio_interval),
        }
        yield Row(audit.words.group(name, self._analysis.by), cells, say("row_notes", notes))
        found = audit.digest.comparison(self._analysis, name, "adjusted_rate", against=fit.reference)
        if fit.penalised and (audit.is_full or fit.fits_disagree or (found and found.is_significant)):
            yield Row(say("corrected"), self._cells(fit.penalised), kind="quiet")
        if fit.flexible:
            yield Row(say("in_bands"), self._cells(fit.flexible), kind="quiet")

    def _cells(self, fit: Regression | Refit) -> dict[str, str]:
        show = self._audit.show
        return {
            "adjusted_points": show.points(fit.adjusted_gap),
            "level_interval": show.interval(fit.gap_interval, show.points),
            "odds_ratio": show.odds(fit.adjusted_odds_ratio),
            "p": show.p_value(fit.p_regression),
        }

    @cached_property
    def _drawn(self) -> _Model | None:
        """The surest gap that goes against its group, before the controls or after; failing that, the surest."""
        fitted = _smallest_p_first([each for each in (*self.models, *self._pairs) if each.fit.p_regression is not None])
        worse = 1 if self._analysis.adverse else -1
        against = [m for m in fitted if max(worse * (m.fit.raw_gap or 0), worse * (m.fit.adjusted_gap or 0)) > 0]
        chosen = next(iter(against or fitted), None)
        return chosen if chosen and self._audit.has_charts and 0 < len(chosen.fit.explained_by) <= _MOST_BARS else None

    @property
    def chart(self) -> Chart | None:
        return self._drawn and explained_chart(self._audit, self._analysis, *self._drawn)

    @cached_property
    def tables_of_parts(self) -> list[Table]:
        """The chart gives every figure for one group, so the tables are for several, or for a medium without charts."""
        if not self._audit.is_full or self.fitted == [self._drawn]:
            return []
        return [self._parts(self.fitted[start : start + _COLUMNS]) for start in range(0, len(self.fitted), _COLUMNS)]

    def _parts(self, models: Sequence[_Model]) -> Table:
        words, points, strata = self._audit.words, self._audit.show.points, self._analysis.strata
        parts = [" / ".join(strata)] * bool(strata) + [
            name for name in self._audit.settings.control if name not in strata
        ]
        rows = [
            Row(
                say("explained_by", part),
                {
                    name: points(fit.explained_by[part]) if part in fit.explained_by else say("left_out")
                    for name, fit in models
                },
            )
            for part in parts
        ]
        rows.append(Row(say("unexplained_part"), {name: points(fit.unexplained) for name, fit in models}))
        rows.append(Row(say("whole_gap"), {name: points(fit.raw_gap) for name, fit in models}, kind="total"))
        columns = [Column(name, words.group(name, self._analysis.by)) for name, _ in models]
        return Table(say("parts"), ["part", *columns], rows)

    @property
    def notes(self) -> list[Content]:
        has_firth = any(model.fit.methods.get("fit") == "firth" for model in self.fitted)
        has_parts = self.explains and (self._drawn or self.tables_of_parts)
        split = [*(self.fitted if self.tables_of_parts else ()), *filter(None, [self._drawn])]
        dropped = grouped(
            (why, self._audit.words.group(model.group, self._analysis.by))
            for model in self.fitted
            for why in model.fit.dropped.items()
        )
        return [
            [say("parts_add_up"), say("firth_differs", when=has_firth)] if has_parts else None,
            say("parts_are_straight", when=any(model.fit.flexible for model in split)),
            *(
                say("in_strata" if control in self._audit.settings.strata else "dropped", control, groups, reason)
                for (control, reason), groups in dropped.items()
            ),
        ]

    @property
    def limits(self) -> list[Content]:
        names = ["explained_limit", "unexplained_limit"] if self._audit.is_full else ["both_limits"]
        return [say(name) for name in names if self.explains]


def _smallest_p_first(models: list[_Model]) -> list[_Model]:
    return sorted(models, key=lambda model: model.fit.log10_p_regression or 0.0)


class ProfilesView:
    """Did people with the same value of every control get the same decision?"""

    def __init__(self, audit: AuditView, analysis: Analysis) -> None:
        assert analysis.anti_classification
        self._audit, self._analysis, self._record = audit, analysis, analysis.anti_classification

    @property
    def answer(self) -> Content:
        record = self._record
        name: str = record.verdict
        if name == "mixed" and record.p is None:
            name = "mixed_with_repeats" if record.groups else "mixed_within_groups"
        matches = "few_matches" if 2 * record.people_in_shared_profiles < record.n else "most_match"
        return [say(name, record), say(matches, record, when=record.shared_profiles and name != "same_for_all")]

    @property
    def table(self) -> Table:
        words, show, analysis = self._audit.words, self._audit.show, self._analysis
        rows = [
            Row(
                words.group(name, analysis.by),
                {
                    "units": show.number(each.n),
                    "selected": show.number(each.selected),
                    "expected_if_alike": show.number(each.expected, 1),
                },
            )
            for name, each in self._record.groups.items()
        ]
        columns: list[str | Column] = [
            "group",
            "units",
            Column("selected", capital(words.yes_in(analysis))),
            "expected_if_alike",
        ]
        return Table(say("profiles"), columns, rows)
