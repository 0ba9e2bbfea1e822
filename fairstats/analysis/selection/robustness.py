"""How much a finding can bear: its power, its fragility, the unknowns, and one test across all groups."""

import numpy as np

from fairstats.analysis.selection.comparison import COUNTS_ROWS, Data
from fairstats.analysis.selection.options import SelectionOptions
from fairstats.analysis.selection.roles import Roles
from fairstats.inference.all_groups import all_groups_chi_square, freeman_halton_test
from fairstats.inference.chi_square import AMPLE_EXPECTED_COUNT
from fairstats.inference.fragility import changes_to_lose_significance, changes_to_threshold
from fairstats.inference.power import SampleNeeded, power_curve, sample_needed
from fairstats.inference.stratified_fragility import (
    stratified_changes_to_lose_significance,
    stratified_changes_to_threshold,
)
from fairstats.inference.stratified_power import stratified_power_curve
from fairstats.metrics.counts import Counts
from fairstats.metrics.ratios import flip_flops
from fairstats.metrics.unknowns import ratio_bounds, tipping_point
from fairstats.records import Undefined, attempt
from fairstats.results.evidence import AllGroups, Fragility, Power, UnknownBounds
from fairstats.results.findings import ALARMS
from fairstats.results.groups import RateFigures

_NOT_COMPARED = ("not_assessable", "reference")


def unknown_bounds(
    found: RateFigures, group: Data, reference: Data, unknown: Counts, options: SelectionOptions
) -> UnknownBounds | None:
    if found.finding in _NOT_COMPARED or not unknown.n or not isinstance(group, Counts):
        return None
    fewest = attempt(tipping_point, group, reference, unknown, threshold=options.threshold, adverse=options.adverse)
    return UnknownBounds(ratio=ratio_bounds(group, reference, unknown, adverse=options.adverse), tipping_point=fewest)


def across_all_groups(roles: Roles, options: SelectionOptions) -> AllGroups | None:
    if len(roles.compared) < 3 or not roles.reference:
        return None
    groups = sorted(roles.compared.values(), key=lambda counts: (counts.n, counts.selected))
    chi_square = attempt(all_groups_chi_square, groups)
    # A short simulation would be less accurate than the approximation, and is a fifth of such an audit's time.
    is_ample = options.effort == "low" and chi_square and chi_square.smallest_expected >= AMPLE_EXPECTED_COUNT
    exact = (
        Undefined.because("chi_square_suffices")
        if is_ample
        else attempt(freeman_halton_test, groups, seed=options.seed, effort=options.effort)
    )
    return AllGroups(
        p_chi_square=chi_square.p,
        p_exact=exact.p,
        standard_error=exact.standard_error if exact.draws else None,
        is_upper_bound=bool(exact.is_upper_bound),
        differ=deciding.p < options.alpha if (deciding := exact or chi_square) else None,
        methods=_defined(p_chi_square=chi_square.method, p_exact=exact.method),
    )


def _defined(**methods: str | Undefined) -> dict[str, str]:
    return {figure: method for figure, method in methods.items() if isinstance(method, str)}


def power_of(found: RateFigures, group: Data, reference: Data, alpha: float, options: SelectionOptions) -> Power | None:
    """For a gap that raised no alarm. `alpha` is the level at which it was judged."""
    if not options.side_figures or found.finding in (*_NOT_COMPARED, *ALARMS):
        return None
    # Power describes the exact test on rows, which does not decide where repeats matter.
    if found.repeats_matter:
        return Power.undefined(COUNTS_ROWS, methods={})
    threshold, adverse, effort = options.threshold, options.adverse, options.effort
    needed: SampleNeeded | Undefined
    if isinstance(group, Counts):
        curve = attempt(power_curve, group, reference, alpha=alpha, adverse=adverse, effort=effort)
        needed = attempt(
            sample_needed, group, reference, threshold=threshold, alpha=alpha, adverse=adverse, effort=effort
        )
    else:
        curve = attempt(stratified_power_curve, group, reference, alpha=alpha, adverse=adverse, effort=effort)
        needed = Undefined.because("size_needed_depends_on_strata")
    chance = curve if isinstance(curve, Undefined) else attempt(curve.at_threshold, threshold)
    gap = curve if isinstance(curve, Undefined) else attempt(curve.detectable_gap)
    return Power(
        at_threshold=chance,
        detectable_ratio=gap.ratio,
        detectable_gap=gap.difference,
        n_needed=needed.group,
        reference_n_needed=needed.reference,
        methods=_defined(
            at_threshold=chance if isinstance(chance, Undefined) else curve.method,
            detectable_ratio=gap if isinstance(gap, Undefined) else curve.method,
            n_needed=needed.method,
        ),
    )


def fragility_of(
    found: RateFigures, group: Data, reference: Data, options: SelectionOptions
) -> Fragility | Undefined | None:
    """For a flagged gap. It is a side figure, except that it can make a conclusion about a small group weak."""
    is_needed = options.side_figures or min(np.sum(group.n), np.sum(reference.n)) < options.weak_under
    if not is_needed or found.finding == "not_assessable" or not found.is_flagged(options.alpha):
        return None
    if found.repeats_matter:
        return COUNTS_ROWS
    if isinstance(group, Counts):
        to_threshold, to_chance = changes_to_threshold, changes_to_lose_significance
    else:
        to_threshold, to_chance = stratified_changes_to_threshold, stratified_changes_to_lose_significance
    adverse = options.adverse
    threshold = attempt(to_threshold, group, reference, threshold=options.threshold, adverse=adverse)
    significance = attempt(
        to_chance, group, reference, alpha=options.alpha, adverse=adverse, effort=options.effort, p=found.p_exact
    )
    return Fragility(
        flip_flop=isinstance(group, Counts) and flip_flops(group, reference, adverse=adverse),
        changes_to_threshold=threshold.total or None,
        to_threshold_in_group=threshold.in_group if threshold else None,
        changes_to_insignificance=significance.total or None,
        to_insignificance_in_group=significance.in_group if significance else None,
        are_fewest=all(changes.is_fewest for changes in (threshold, significance) if changes),
    )
