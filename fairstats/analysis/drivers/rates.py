"""A shortfall of decisions, split by places or by reasons.

Where people have several rows, the places' tests allow for the design effect, and the reasons' take a person's rows for
copies of one.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from fairstats.analysis.comparing import deflated
from fairstats.analysis.selection.options import SelectionOptions
from fairstats.analysis.strata.combined import strata_differ
from fairstats.inference.holm import holm
from fairstats.inference.standing_out import larger_gaps
from fairstats.inference.strata import exact_stratified_test
from fairstats.ingest.columns import Ints, Mask
from fairstats.ingest.raw import distinct, summed
from fairstats.metrics.strata import CountsByStratum, shortfall_by_stratum
from fairstats.records import Undefined
from fairstats.results.drivers import DriverPart, Spread


@dataclass(frozen=True, kw_only=True)
class TwoSides:
    """The people of a conclusion. Each array has an entry for each set of them who are alike."""

    names: Sequence[str]
    value: Ints
    """Their place among `names`."""
    stratum: Ints
    is_ours: Mask
    is_favoured: Mask
    people: Ints

    def counts(self, bins: Ints, of: Mask) -> tuple[CountsByStratum, CountsByStratum]:
        """Each side's people in each bin, and those of them who are marked."""
        size = int(bins.max()) + 1
        ours, theirs = (
            CountsByStratum(summed(bins, self.people * (side & of), size), summed(bins, self.people * side, size))
            for side in (self.is_ours, ~self.is_ours)
        )
        return ours, theirs

    @property
    def shortfall(self) -> float:
        return math.fsum(shortfall_by_stratum(*self.counts(self.stratum, self.is_favoured)))


def by_place(sides: TwoSides, design_effect: float, options: SelectionOptions) -> dict[str, Any]:
    """The figures of a `Driver`. Each place is compared within the conclusion's own strata."""
    bins, examples = distinct([(sides.value, len(sides.names)), (sides.stratum, int(sides.stratum.max()) + 1)])
    places, is_yes = sides.value[examples], sides.is_favoured != options.adverse
    ours, theirs = sides.counts(bins, is_yes)
    lacking = np.bincount(places, shortfall_by_stratum(ours, theirs)) * (-1 if options.adverse else 1)
    differs = strata_differ(ours, theirs, design_effect, options)
    is_uneven = bool(differs and differs.p < options.alpha)
    larger = (
        larger_gaps(ours, theirs, places, adverse=options.adverse, design_effect=design_effect) if is_uneven else {}
    )
    yeses = sides.counts(sides.value, is_yes)
    parts = [
        DriverPart(
            value=sides.names[at],
            shortfall=lacking[at] + 0.0,
            stands_out=bool(lacking[at] > 0 and larger.get(at, 1) < options.alpha),
            p_adjusted=larger.get(at),
            n=yeses[0].n[at],
            selected=yeses[0].selected[at],
            against_n=yeses[1].n[at],
            against_selected=yeses[1].selected[at],
        )
        for at in np.unique(places).tolist()
    ]
    return {
        "kind": "place",
        "spread": spread_of(parts, is_tested=bool(differs), is_uneven=is_uneven),
        "shortfall": sides.shortfall,
        "mix": round(sides.shortfall - math.fsum(lacking), 10) + 0.0,
        "p_differs": differs.p,
        "draws": differs.draws or None,
        "parts": ranked(parts),
    }


def by_reason(sides: TwoSides, design_effect: float, options: SelectionOptions) -> dict[str, Any]:
    """The figures of a `Driver`. Whatever a favourable decision has in the column is no reason."""
    given = {
        at: sides.counts(sides.stratum, ~sides.is_favoured & (sides.value == at))
        for at in np.unique(sides.value[~sides.is_favoured]).tolist()
    }
    tests = holm([deflated(exact_stratified_test(*counts), design_effect) for counts in given.values()])
    parts = []
    for (at, (ours, theirs)), test in zip(given.items(), tests, strict=True):
        excess = 0.0 - math.fsum(shortfall_by_stratum(ours, theirs))
        parts.append(
            DriverPart(
                value=sides.names[at],
                shortfall=excess,
                stands_out=excess > 0 and test.p < options.alpha,
                p_adjusted=test.p,
                n=ours.total.selected,
                against_n=theirs.total.selected,
            )
        )
    return {
        "kind": "reason",
        "spread": spread_of(parts) if _are_a_larger_share(sides, parts, design_effect, options.alpha) else "general",
        "shortfall": sides.shortfall,
        "mix": 0.0,
        "p_differs": Undefined.because("reasons_tested_singly"),
        "parts": ranked(parts),
    }


def _are_a_larger_share(sides: TwoSides, parts: Sequence[DriverPart], design_effect: float, alpha: float) -> bool:
    """Whether a reason that stands out also makes up more of the group's unfavourable decisions than of the others'.

    A group that fares worse has more of every reason, even if reasons are given at random.
    """
    unfavoured = replace(sides, people=sides.people * ~sides.is_favoured)
    given = [unfavoured.counts(sides.stratum, sides.value == sides.names.index(part.value)) for part in parts]
    tests = holm([deflated(exact_stratified_test(*counts), design_effect) for counts in given])
    return any(
        part.stands_out and test.p < alpha and math.fsum(shortfall_by_stratum(*counts)) < 0
        for part, counts, test in zip(parts, given, tests, strict=True)
    )


def spread_of(parts: Sequence[DriverPart], *, is_tested: bool = True, is_uneven: bool = False) -> Spread:
    if any(part.stands_out for part in parts):
        return "concentrated"
    return "uneven" if is_uneven else "general" if is_tested else "untested"


def ranked(parts: Sequence[DriverPart]) -> tuple[DriverPart, ...]:
    """Parts that are equal but for rounding keep the order of their labels."""
    return tuple(sorted(parts, key=lambda part: -float(f"{part.shortfall or 0:.10g}")))
