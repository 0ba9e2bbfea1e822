"""What explains the gap? What a section shows of its models with controls."""

from typing import Literal

from fairstats.display import points
from fairstats.report.grouping import grouped
from fairstats.report.views.audit import AuditView
from fairstats.results.audit import Analysis
from fairstats.results.controls import AntiClassification, Refit, Regression
from fairstats.results.groups import Group

_MOST_BARS = 20
_COLUMNS = 5


class Model:
    def __init__(self, group: str, fit: Regression) -> None:
        self.group, self.fit = group, fit
        self.set_aside = len(fit.set_aside or ())
        """The categories that are left out of the fit."""
        self.is_firth = fit.methods.get("fit") == "firth"


class ControlsView:
    def __init__(self, audit: AuditView, analysis: Analysis) -> None:
        self._audit, self._analysis = audit, analysis
        self.modelled = [group for group in analysis.groups if group.regression]
        self.models = [Model(group.group, group.regression) for group in analysis.groups if group.regression]
        """Each group against the reference."""
        self.pairs = [Model(pair.group, pair) for pair in analysis.adjusted_pairs or ()]
        self.fitted = [model for model in self.models if model.fit.p_regression is not None]
        self.leaves_some_out = any(model.fit.missing for model in self.models)
        self.sets_aside = any(model.set_aside for model in (*self.models, *self.pairs))
        self.has_firth = any(model.is_firth for model in self.fitted)
        self.dropped = grouped((why, model.group) for model in self.fitted for why in model.fit.dropped.items())
        """By a control and why it is not in a model, the groups whose models those are."""

    def refits(self, model: Model) -> dict[str, Refit]:
        """The second models that get a row: in brief, only where one of the fits finds a gap."""
        fit, audit = model.fit, self._audit
        found = audit.digest.comparison(self._analysis, model.group, "adjusted_rate", against=fit.reference)
        is_shown = audit.is_full or fit.fits_disagree or (found and found.is_significant)
        refits = {"penalised": fit.penalised, "flexible": fit.flexible}
        return {name: each for name, each in refits.items() if each and is_shown}

    @property
    def told(self) -> list[Group]:
        """The groups that get a paragraph: those with the surest gaps."""
        surest = [model.group for model in _smallest_p_first(self.fitted)[: 3 if self._audit.is_full else 0]]
        return [group for name in surest for group in self.modelled if group.group == name]

    @property
    def drawn(self) -> Model | None:
        """The surest gap that goes against its group, before the controls or after; failing that, the surest."""
        fitted = _smallest_p_first(
            [model for model in (*self.models, *self.pairs) if model.fit.p_regression is not None]
        )
        worse = 1 if self._analysis.adverse else -1
        against = [m for m in fitted if max(worse * (m.fit.raw_gap or 0), worse * (m.fit.adjusted_gap or 0)) > 0]
        chosen = next(iter(against or fitted), None)
        return chosen if chosen and self._audit.has_charts and 0 < len(chosen.fit.explained_by) <= _MOST_BARS else None

    @property
    def split_tables(self) -> list[list[Model]]:
        """The chart gives every figure for one group, so the tables are for several, or for a medium without charts."""
        if not self._audit.is_full or self.fitted == [self.drawn]:
            return []
        return [self.fitted[start : start + _COLUMNS] for start in range(0, len(self.fitted), _COLUMNS)]

    @property
    def parts(self) -> list[str]:
        """The keys of `explained_by`: the strata together, and then each control."""
        strata, controls = self._analysis.strata, self._audit.settings.control
        return [" / ".join(strata)] * bool(strata) + [name for name in controls if name not in strata]

    @staticmethod
    def explained(part: str, models: list[Model], absent: str) -> list[str]:
        """One row of such a table."""
        return [points(each.fit.explained_by[part]) if part in each.fit.explained_by else absent for each in models]


def _smallest_p_first(models: list[Model]) -> list[Model]:
    return sorted(models, key=lambda model: model.fit.log10_p_regression or 0.0)


def explained(audit: AuditView, model: Regression) -> tuple[Literal["part", "all", "opposite", "nothing"], float]:
    """How much of the gap the controls explain. The share means something only where both parts lean the same way."""
    share = (model.explained or 0.0) / model.raw_gap if model.raw_gap else 0.0
    if share > 0:
        return "part" if (model.unexplained or 0.0) * (model.raw_gap or 0.0) > 0 else "all", share
    return "opposite" if share < 0 else "nothing", share


def matches(audit: AuditView, record: AntiClassification) -> Literal["none", "few", "most"]:
    """How many people had an exact match in another group, where that is worth saying."""
    if not record.shared_profiles or record.verdict == "same_for_all":
        return "none"
    return "few" if 2 * record.people_in_shared_profiles < record.n else "most"
