import numpy as np
import pytest
from scipy import stats

from fairstats.errors import UndefinedError
from fairstats.inference.power import power_curve
from fairstats.inference.strata import exact_stratified_test
from fairstats.inference.stratified_power import stratified_power_curve
from fairstats.metrics.counts import Counts
from fairstats.metrics.strata import CountsByStratum
from tests.known_values import strata_of

TABLES = [(0, 120, 60, 200), (0, 200, 90, 150), (0, 60, 20, 200), (0, 9, 0, 0)]


def stratified_power(*sides, threshold=0.8, **options):
    return stratified_power_curve(*sides, **options).at_threshold(threshold)


def stratified_detectable_gap(*sides, **options):
    return stratified_power_curve(*sides, **options).detectable_gap()


def simulated_power(ratio, adverse, runs=400, tables=TABLES[:3]):
    generator, (_, n, b, m) = np.random.default_rng(0), np.array(tables).T
    detected = 0
    for _ in range(runs):
        group = CountsByStratum(generator.binomial(n, np.minimum(b / m * ratio ** (-1 if adverse else 1), 1)), n)
        found = exact_stratified_test(group, CountsByStratum(generator.binomial(m, b / m), m), adverse=adverse)
        detected += found.p < 0.05 and found.p_against < 0.5
    return detected / runs


@pytest.mark.parametrize("adverse", [False, True])
def test_power_and_detectable_gap_match_simulation_of_the_exact_test(adverse):
    sides = strata_of(*TABLES)
    # Three standard errors of the simulation.
    assert stratified_power(*sides, adverse=adverse) == pytest.approx(simulated_power(0.8, adverse), abs=0.075)
    gap = stratified_detectable_gap(*sides, adverse=adverse)
    assert simulated_power(gap.ratio, adverse) == pytest.approx(0.8, abs=0.06)
    assert stratified_power(*sides, threshold=gap.ratio, adverse=adverse) == pytest.approx(0.8)


@pytest.mark.parametrize("dismissed", [95, 100])
def test_a_stratum_where_nearly_all_are_dismissed_leaves_little_to_detect(dismissed):
    tables = [(0, 100, 10, 100), (0, 100, dismissed, 100)]
    expected = simulated_power(0.8, True, tables=tables)
    assert stratified_power(*strata_of(*tables), adverse=True) == pytest.approx(expected, abs=0.075)


@pytest.mark.parametrize("pools", [200, 600, 5000])
def test_one_hire_pools_have_nearly_the_power_of_a_binomial_test(pools):
    # With 5 against 5 at a ratio of 0.8, the group gets each hire with a chance of 4/9.
    to_group = round(pools * 4 / 9)
    sides = strata_of(*[(1, 5, 0, 5)] * to_group, *[(0, 5, 1, 5)] * (pools - to_group))
    expected = stats.binom.cdf(stats.binom.ppf(0.025, pools, 0.5) - 1, pools, 4 / 9)
    assert stratified_power(*sides) == pytest.approx(expected, abs=0.03)


def test_one_shared_stratum_is_the_pooled_figure():
    sides, pooled = strata_of((3, 40, 48, 80), (2, 9, 0, 0)), (Counts(3, 40), Counts(48, 80))
    assert stratified_power(*sides) == power_curve(*pooled).at_threshold()
    assert stratified_detectable_gap(*sides) == power_curve(*pooled).detectable_gap()


def test_like_strata_have_nearly_the_pooled_figures():
    sides, pooled = strata_of(*[(0, 100, 90, 300)] * 4), (Counts(0, 400), Counts(360, 1200))
    assert stratified_power(*sides) == pytest.approx(power_curve(*pooled).at_threshold(), abs=0.025)
    assert stratified_detectable_gap(*sides).difference == pytest.approx(
        power_curve(*pooled).detectable_gap().difference, abs=0.002
    )


def test_the_groups_own_rates_are_ignored():
    others = [(n // 2, n, b, m) for _, n, b, m in reversed(TABLES)]
    assert stratified_power(*strata_of(*TABLES)) == stratified_power(*strata_of(*others))


@pytest.mark.parametrize(
    ("figure", "b", "options", "reason"),
    [
        (stratified_power, 0, {}, "no rate to work out power from"),
        (stratified_detectable_gap, 0, {"adverse": True}, "had the adverse outcome"),
        (stratified_power, 45, {"adverse": True}, "so common"),
        (stratified_power, 20, {"threshold": 1}, "nothing to detect"),
        (stratified_detectable_gap, 2, {}, "not even the widest"),
        (stratified_detectable_gap, 50, {"adverse": True}, "not even the widest"),
    ],
)
def test_figures_that_do_not_exist(figure, b, options, reason):
    with pytest.raises(UndefinedError, match=reason):
        figure(*strata_of((1, 10, b, 50), (1, 5, b, 50)), **options)
