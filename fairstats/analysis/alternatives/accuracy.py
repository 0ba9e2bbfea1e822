"""How well each way of deciding foretells what happened, among the people of one split or of them all."""

from typing import Any

import numpy as np
import pandas as pd

from fairstats.inference.paired import Placements, auc_change_interval, share_change_interval
from fairstats.ingest.alternatives import ranks_of
from fairstats.ingest.columns import Floats, Ints, Mask
from fairstats.ingest.tally import ACTUAL, SCORE
from fairstats.records import Undefined, attempt

_FIELDS = ("auc", "present_auc", "auc_change_interval", "accuracy", "present_accuracy", "accuracy_change_interval")


class Accuracy:
    """Each array has an entry for every set of people, whose row of `cells` is in `cell`."""

    def __init__(self, cells: pd.DataFrame, cell: Ints, people: Floats, yes: Mask) -> None:
        self._obstacle: Undefined | None = None
        if ACTUAL not in cells:
            self._obstacle = Undefined.because("no_actual_outcomes")
            return
        actual = cells[ACTUAL].to_numpy(dtype=np.int8, na_value=-1)[cell]
        # Those with the outcome, and those without.
        self._sides = had, lacked = np.flatnonzero(actual == 1), np.flatnonzero(actual == 0)
        self._people = people[had], people[lacked]
        self._was_right = self._right(yes)
        self._n = int(sum(each.sum() for each in self._people))
        self._n_right = int(sum(each @ right for each, right in zip(self._people, self._was_right, strict=True)))
        followed = yes[actual >= 0]
        if not len(followed):
            self._obstacle = Undefined.because("no_known_outcome")
        elif followed.all() or not followed.any():
            self._obstacle = Undefined.because("outcomes_follow_decision")
        scores = cells[SCORE].to_numpy()[cell] if SCORE in cells else None
        is_scored = scores is not None and not np.isnan(scores[actual >= 0]).any()
        self._present = self._placements(ranks_of(scores) if scores is not None and is_scored else None)

    def of(self, ranks: Ints | None, yes: Mask, *, alpha: float, design_effect: float) -> dict[str, Any]:
        """The fields of an `Alternative`. A decision has no `ranks`."""
        if self._obstacle is not None:
            return dict.fromkeys(_FIELDS, self._obstacle)
        present, other = self._present, self._placements(ranks)
        sides = list(zip(self._people, self._was_right, self._right(yes), strict=True))
        n, right = self._n, self._n_right
        gained = int(sum(people @ (after & ~before) for people, before, after in sides))
        lost = int(sum(people @ (before & ~after) for people, before, after in sides))
        return {
            "auc": other.auc,
            "present_auc": present.auc,
            "auc_change_interval": other
            and present
            and auc_change_interval(present, other, alpha=alpha, design_effect=design_effect),
            "accuracy": (right + gained - lost) / n,
            "present_accuracy": right / n,
            "accuracy_change_interval": share_change_interval(
                n, gained, lost, alpha=alpha, design_effect=design_effect
            ),
        }

    def _right(self, yes: Mask) -> tuple[Mask, Mask]:
        return yes[self._sides[0]], ~yes[self._sides[1]]

    def _placements(self, ranks: Ints | None) -> Placements | Undefined:
        if ranks is None:
            return Undefined.because("auc_needs_score")
        return attempt(Placements.of, [ranks[side] for side in self._sides], self._people)
