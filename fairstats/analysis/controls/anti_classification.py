"""Whether people with the same permissible traits got the same decision."""

import numpy as np
import pandas as pd

from fairstats.analysis.comparing import deflated
from fairstats.analysis.selection.repeats import SLIGHT_EFFECT
from fairstats.inference.matched import any_of, expected_selected, matched_tests, rest_of
from fairstats.inference.results import PValue
from fairstats.ingest.tally import PEOPLE, YES
from fairstats.metrics.strata import CountsByStratum
from fairstats.records import Undefined
from fairstats.results.controls import AntiClassification, MatchedGroup


def anti_classification(
    cells: pd.DataFrame, traits: list[str], *, missing: int, alpha: float, design_effect: float
) -> AntiClassification:
    """`cells` are those with a known group and a value in each of the columns `traits`."""
    profile = cells.groupby(traits, observed=True).ngroup().to_numpy(dtype=np.int64)
    group = cells["group"].cat.codes.to_numpy()
    people = cells[PEOPLE].to_numpy()
    yes = people * cells[YES].to_numpy(dtype=bool)

    size, selected = np.bincount(profile, people), np.bincount(profile, yes)
    mixed = (selected > 0) & (selected < size)
    shared = pd.Series(group).groupby(profile).nunique().to_numpy() > 1

    telling = mixed & shared
    stratum = (telling.cumsum() - 1)[profile]
    groups = {}
    for code, name in enumerate(cells["group"].cat.categories):
        if (rows := telling[profile] & (group == code)).any():
            groups[name] = CountsByStratum(
                *(np.bincount(stratum[rows], of[rows], telling.sum()) for of in (yes, people))
            )

    test: PValue | Undefined
    if groups and design_effect > SLIGHT_EFFECT:
        # A profile often holds only a person or two, which no design effect makes up for.
        verdict, test = "mixed", Undefined.because("counts_rows")
    elif groups:
        test = deflated(any_of(matched_tests(list(groups.values())), "exact_conditional_bonferroni"), design_effect)
        verdict = "follows_group" if test.p < alpha else "mixed"
    else:
        verdict, test = _untestable(
            size.sum(), selected.sum(), any_shared=bool(shared.any()), any_mixed=bool(mixed.any())
        )
    return AntiClassification(
        n=int(size.sum()),
        missing=missing,
        profiles=len(size),
        shared_profiles=int(shared.sum()),
        people_in_shared_profiles=int(size[shared].sum()),
        mixed_profiles=int(mixed.sum()),
        people_in_mixed_profiles=int(size[mixed].sum()),
        groups={
            name: MatchedGroup(n=own.total.n, selected=own.total.selected, expected=expected_selected(own, rest).sum())
            for (name, own), rest in zip(groups.items(), rest_of(list(groups.values())), strict=True)
        },
        p=test.p,
        log10_p=test.log10_p,
        verdict=verdict,
        methods={"p": test.method} if test else {},
    )


def _untestable(people: float, selected: float, *, any_shared: bool, any_mixed: bool) -> tuple[str, Undefined]:
    if people == 0:
        return "not_assessable", Undefined.because("profiles_empty")
    if selected in (0, people):
        return "same_for_all", Undefined.because("one_decision")
    if any_mixed:
        return "mixed", Undefined.because("profiles_not_shared_and_mixed")
    if any_shared:
        return "consistent", Undefined.because("profiles_consistent")
    return "not_assessable", Undefined.because("profiles_not_shared")
