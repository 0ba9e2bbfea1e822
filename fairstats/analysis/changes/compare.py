"""Sets the conclusions of two results side by side."""

import math
from collections.abc import Iterator, Sequence
from typing import Any

from fairstats.analysis.changes.overlap import share_people
from fairstats.analysis.changes.unkept import unkept_rates
from fairstats.analysis.rules import Rules
from fairstats.analysis.selection.options import SelectionOptions
from fairstats.errors import UndefinedError
from fairstats.inference.change import ChangeTest, change_test, log_ratio_variance
from fairstats.inference.results import critical_z
from fairstats.ingest.account import WITHHELD
from fairstats.messages import reason
from fairstats.metrics.counts import Counts
from fairstats.records import Caveat, Undefined, attempt
from fairstats.results.audit import Results
from fairstats.results.changes import Baseline, Change, Status
from fairstats.results.comparisons import Comparison, ComparisonIndex, Subject, place_of
from fairstats.results.conclusions import Conclusion
from fairstats.spec import sections

_SAME_FRACTION, _SAME_SUM = 0.0005, 0.005
"""A gap in an amount has not moved if it changed by less: in itself if it is a fraction, or else as a share of it."""
# These choose the period, or say how it was read or is shown. Any other setting can change a figure.
_BESIDE_THE_POINT = {
    *sections.Reading.model_fields,
    *sections.Doubts.model_fields,
    *sections.Raises.model_fields,
    *sections.Document.model_fields.keys() - {"report"},
    *sections.LocalLaw144.model_fields.keys() - {"exclude_small"},
    *sections.Layoff.model_fields.keys() - {"age", "age_thresholds"},
    *("since", "until", "age_at", "bootstrap", "resamples", "seed", "boschloo"),
    *("baseline", "join", "rejected", "expected", "driver"),
}
_IN_ANY_ORDER = {
    *("selected", "also_selected", "keep", "drop", "unknown", "actual_yes"),
    *("strata", "category", "straight", "bonus"),
}


def with_changes(now: Results, before: Results, sha256: str) -> Results:
    """`sha256` is that of the earlier result's file."""
    ours, theirs = (each.settings.model_dump(exclude=_BESIDE_THE_POINT) for each in (now, before))
    differing = tuple(name for name in ours if _comparable(name, ours) != _comparable(name, theirs))
    same_people = share_people(now, before)
    caveats = [Caveat.of("baseline_settings_differ", settings=differing)] if differing else []
    caveats += [Caveat.of("baseline_same_people")] if same_people and not now.amounts else []
    caveats += [Caveat.of("baseline_forms_differ", controls=other)] if (other := _in_other_forms(now, before)) else []
    changes = tuple(_changes(now, before, same_people))
    baseline = Baseline(
        # The earlier report may show what this one hides, and so a guess at it would be a guess at that.
        sha256=WITHHELD if now.hiding else sha256,
        date=before.settings.date,
        title=before.settings.title,
        period=before.settings.period,
        differing_settings=differing,
        same_people=same_people,
        same_data=same_people and _data_of(now) == _data_of(before) and now.sources[0].sha256 != WITHHELD,
        caveats=tuple(caveats),
    )
    return now.model_copy(update={"baseline": baseline, "changes": changes})


def _comparable(name: str, settings: dict[str, Any]) -> object:
    """The order of controls, of steps and of classes can change a figure. That of the values in a filter cannot."""
    value = settings[name]
    if name not in _IN_ANY_ORDER:
        return value
    return {column: set(values) for column, values in value.items()} if isinstance(value, dict) else set(value)


def _in_other_forms(now: Results, before: Results) -> list[str]:
    """The controls that the two results fit differently. Release 1.1 took every number as a straight line."""
    earlier = {place_of(table): table.forms or {} for table in before.amounts if table.set_aside is not None}
    found = (
        name
        for table in now.amounts
        for name, form in (table.forms or {}).items()
        if name in before.settings.control and form != "categories" and place_of(table) in earlier
        if earlier[place_of(table)].get(name, "line") != form
    )
    return list(dict.fromkeys(found))


def _data_of(results: Results) -> tuple[object, ...]:
    spec = results.settings
    return {source.sha256 for source in results.sources}, spec.sheet, spec.since, spec.until


class _Period:
    """One of the two results."""

    def __init__(self, results: Results) -> None:
        self.results, self._comparisons = results, ComparisonIndex(results.comparisons)
        self._conclusions = {each.question[1:]: each for each in results.conclusions}
        self.significant = {key: each for key, each in self._conclusions.items() if each.strength != "weak"}

    def like(self, conclusion: Conclusion) -> Comparison | Undefined:
        """This result's comparison of the same two sides."""
        options = SelectionOptions.of(self.results.settings, Rules(), side_figures=False)
        found = self._comparisons.like(conclusion) or unkept_rates(self.results, conclusion, options)
        return found or Undefined.because("change_not_examined")

    def finds(self, conclusion: Conclusion) -> bool | None:
        """Whether this result has a significant gap there too. None where it does not say."""
        if found := self.like(conclusion):
            return self._is_against(found)
        # A result keeps the gap in an amount only for the categories that stand out from the whole.
        table = self.results.amounts_of(conclusion)
        sides = conclusion.group, conclusion.against
        if table and conclusion.stratum and any(each.group in sides for each in table.gaps_by_category or ()):
            whole = self._comparisons.between(conclusion, *sides, conclusion.measure)
            return False if whole and whole.verdict != "behind" else None
        return None

    def _is_against(self, comparison: Comparison) -> bool:
        """A conclusion may be weak for resting on few people, and significant all the same."""
        own = self._conclusions.get(comparison.question[1:])
        return comparison.verdict == "behind" or bool(own and own.verdict != "not_significant")

    def ratio(self, comparison: Comparison | Undefined) -> float | Undefined:
        """Under 1 is against the group."""
        if isinstance(comparison, Undefined):
            return comparison
        if comparison.scale == "log" and comparison.gap is not None:
            return (1 + comparison.gap) ** (-1 if self.results.settings.adverse else 1)
        if comparison.impact_ratio is None:
            return Undefined(comparison.reasons.get("impact_ratio", reason("change_pair_not_kept")))
        return comparison.impact_ratio


def _changes(results: Results, baseline: Results, same_people: bool) -> Iterator[Change]:
    now, before, spec = _Period(results), _Period(baseline), results.settings
    ours, theirs = now.significant, before.significant
    # The earlier result may show what this one must hide, and the two may differ by a handful of people.
    is_withheld = results.hiding is not None and (
        same_people or not baseline.hiding or baseline.hiding.under < results.hiding.under
    )
    for key in ours | theirs:
        conclusion = ours.get(key) or theirs[key]
        earlier, later = before.like(conclusion), now.like(conclusion)
        if results.hiding and key not in ours and not later:
            continue
        status = _status(was=key in theirs or before.finds(conclusion), is_now=key in ours or now.finds(conclusion))
        if spec.adverse != baseline.settings.adverse:
            earlier, status = Undefined.because("change_other_outcome"), "not_comparable"
        elif earlier and spec.scale != baseline.settings.scale:
            earlier, status = Undefined.because("change_other_scale"), "not_comparable"
        if earlier and is_withheld:
            earlier = Undefined.because("figures_hidden")
        ratios = before.ratio(earlier), now.ratio(later)
        test = Undefined.because("change_same_people") if same_people else _test(ratios, (earlier, later), spec.alpha)
        gain = test.ratio_of_ratios - 1 if test and test.p < spec.alpha else 0.0
        if conclusion.measure == "amount":
            test, gain = Undefined.because("change_of_amounts"), _moved(earlier, later) * (-1 if spec.adverse else 1)
        yield Change(
            **_about(conclusion),
            status=status,
            direction=None if not gain else "narrower" if gain > 0 else "wider",
            strength_before=theirs[key].strength if key in theirs else None,
            strength_after=ours[key].strength if key in ours else None,
            ratio_before=ratios[0],
            ratio_after=ratios[1],
            ratio_of_ratios=test.ratio_of_ratios,
            interval=test.interval.limits,
            p=test.p,
            **({} if conclusion.gap is None else {"gap_before": earlier.gap, "gap_after": later.gap}),
        )


def _moved(earlier: Comparison | Undefined, later: Comparison | Undefined) -> float:
    if not (earlier and later) or earlier.gap is None or later.gap is None:
        return 0.0
    least = _SAME_FRACTION if later.scale == "log" else _SAME_SUM * abs(earlier.gap)
    return later.gap - earlier.gap if abs(later.gap - earlier.gap) > least else 0.0


def unpaired(results: Results, *, is_now: bool) -> Iterator[Change]:
    """The conclusions of an audit that only one of two reviews has."""
    period, why = _Period(results), Undefined.because("change_not_examined")
    for conclusion in period.significant.values():
        yield Change(
            **_about(conclusion),
            status="not_comparable",
            strength_before=None if is_now else conclusion.strength,
            strength_after=conclusion.strength if is_now else None,
            ratio_before=why if is_now else period.ratio(conclusion),
            ratio_after=period.ratio(conclusion) if is_now else why,
            ratio_of_ratios=why,
            interval=why,
            p=why,
        )


def _about(conclusion: Conclusion) -> dict[str, Any]:
    return {
        name: getattr(conclusion, name)
        for name in (*Subject.model_fields, "id", "against", "measure", "basis", "stratum")
    }


def _status(*, was: bool | None, is_now: bool | None) -> Status:
    """Each says whether the gap is significant, and is None where that result does not make the comparison."""
    if was is None or is_now is None:
        return "not_comparable"
    return "new" if not was else "persists" if is_now else "no_longer_significant"


def _test(
    ratios: Sequence[float | Undefined], periods: Sequence[Comparison | Undefined], alpha: float
) -> ChangeTest | Undefined:
    figures = []
    variances = (each if isinstance(each, Undefined) else attempt(_variance, each) for each in periods)
    for figure in (*ratios, *variances):
        if isinstance(figure, Undefined):
            return figure
        figures.append(figure)
    return attempt(change_test, figures[0], figures[1], figures[2] + figures[3], alpha=alpha)


def _variance(found: Comparison) -> float:
    """From the two sides' counts; or from the interval, where the ratio is combined over strata."""
    if found.impact_ratio is None or found.selected is None or found.against_selected is None:
        raise UndefinedError("change_not_of_rates")
    if found.basis not in ("strata", "across_splits"):
        sides = Counts(found.selected, found.n or 0), Counts(found.against_selected, found.against_n or 0)
        return (found.design_effect or 1) * log_ratio_variance(*sides)
    low, high = found.ratio_interval or (0, None)
    if not (low and high and found.interval_level):
        raise UndefinedError("change_zero_count")
    return (math.log(high / low) / (2 * critical_z(1 - found.interval_level))) ** 2
