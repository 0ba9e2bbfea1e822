"""The model behind a conclusion about two groups, seen from the side of the group that it goes against."""

from typing import NamedTuple

from fairstats.results.audit import Analysis
from fairstats.results.controls import NOTABLE_SHARE_MOVED

_SMALLEST_SHOWN = 0.001


class PairModel(NamedTuple):
    """A gap is positive where it is against the group."""

    whole_gap: float
    kept_gap: float
    """The raw gap among those with a value for every control."""
    is_reversed: bool
    """Whether every fit finds a significant gap in the group's favour."""

    @property
    def move(self) -> float:
        """What leaving out those who lack a control adds to the gap; 0 where that is slight."""
        move = self.kept_gap - self.whole_gap
        return move if abs(move) >= max(NOTABLE_SHARE_MOVED * abs(self.whole_gap), _SMALLEST_SHOWN) else 0.0


def pair_model(table: Analysis, group: str, against: str | None, alpha: float) -> PairModel | None:
    rows = {each.group: each for each in table.groups}
    models = [(each.group, each.regression) for each in table.groups]
    models += [(each.group, each) for each in table.adjusted_pairs or ()]
    for name, model in models:
        if model and model.raw_gap is not None and {name, model.reference} == {group, against}:
            sign, ours, theirs = 1 if (name == group) == table.adverse else -1, rows[name], rows[model.reference]
            return PairModel(
                sign * (ours.selected / ours.n - theirs.selected / theirs.n),
                sign * model.raw_gap,
                all(sign * (fit.adjusted_gap or 0) < 0 and (fit.p_regression or 0) < alpha for fit in model.fits),
            )
    return None
