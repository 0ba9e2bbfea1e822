import math
from itertools import product

import numpy as np
import pytest
from scipy import optimize, special, stats

from fairstats.errors import UndefinedError
from fairstats.inference.bootstrap import bootstrap_interval
from fairstats.inference.intervals import koopman_interval, newcombe_interval, wilson_interval, wilson_intervals
from fairstats.metrics.counts import Counts
from tests.known_values import R_VALUES, all_counts, as_printed, like_r, r_pair


@pytest.mark.parametrize("case", R_VALUES["pairs"])
def test_score_intervals_match_r(case):
    group, reference = r_pair(case)
    assert list(koopman_interval(group, reference).limits) == like_r(case["ratio_score_interval"])
    # Where a limit is 0, R leaves rounding noise.
    assert wilson_interval(group).limits == pytest.approx(case["rate_wilson_interval"], rel=1e-6, abs=1e-15)
    assert list(newcombe_interval(group, reference).limits) == like_r(case["difference_newcombe_interval"])


def test_koopman_at_a_rate_of_100_percent():
    assert koopman_interval(Counts(5, 10), Counts(10, 10)).limits == (as_printed("0.236593"), as_printed("0.788109"))
    # With everyone selected, the score equation has the roots n / (n + z²) and (m + z²) / m.
    n, z_squared = 10**8, stats.chi2.isf(0.05, 1)
    low, high = koopman_interval(Counts(n, n), Counts(n, n)).limits
    assert (1 / low - 1, high - 1) == pytest.approx((z_squared / n, z_squared / n), rel=1e-4)


@pytest.mark.parametrize("alpha", [0.2, 0.05, 1e-4])
@pytest.mark.parametrize(("a", "n", "b", "m"), [(12, 40, 48, 80), (1, 1000, 7, 9), (30, 31, 2, 500)])
def test_koopman_limits_are_where_pearsons_statistic_is_critical(a, n, b, m, alpha):
    yeses, sizes = np.array([a, b]), np.array([n, m])
    for ratio in koopman_interval(Counts(a, n), Counts(b, m), alpha=alpha).limits:
        scale = np.array([ratio, 1]) / max(1, ratio)
        best = optimize.minimize_scalar(
            lambda rate, scale=scale: (
                -(special.xlogy(yeses, rate * scale) + special.xlog1py(sizes - yeses, -rate * scale)).sum()
            ),
            bounds=(0, 1),
            options={"xatol": 1e-13},
        )
        rates = best.x * scale
        statistic = ((yeses - sizes * rates) ** 2 / (sizes * rates * (1 - rates))).sum()
        assert statistic == pytest.approx(stats.chi2.isf(alpha, 1), rel=1e-5)


@pytest.mark.parametrize("alpha", [0.5, 0.05, 1e-6])
def test_koopman_never_collapses_and_turns_over_with_the_ratio(alpha):
    extremes = [Counts(selected, 10**9) for selected in (0, 1, 10**9 - 1, 10**9)]
    for group, reference in product([*all_counts(1, 2, 7), *extremes], repeat=2):
        low, high = koopman_interval(group, reference, alpha=alpha).limits
        assert (low == 0, high == math.inf) == (group.selected == 0, reference.selected == 0)
        assert low < high
        if group.selected and reference.selected:
            assert low < group.rate / reference.rate < high
            turned = koopman_interval(group, reference, alpha=alpha, adverse=True)
            assert turned.limits == pytest.approx((1 / high, 1 / low), rel=1e-6)


def test_alpha_must_be_a_share():
    with pytest.raises(ValueError, match="write 5% as"):
        wilson_interval(Counts(1, 2), alpha=5)


def test_bayesian_limits_are_quantiles_of_the_ratio_of_two_betas():
    below = stats.beta(48.5, 32.5).ppf(np.linspace(0, 1, 2001)[1::2])
    found = bootstrap_interval(Counts(12, 40), Counts(48, 80), resamples=200_000)
    shares = [stats.beta(12.5, 28.5).cdf(limit * below).mean() for limit in found.limits]
    # Four standard errors of a 2.5% quantile from 200,000 draws.
    assert shares == pytest.approx([0.025, 0.975], abs=0.0014)


def test_bayesian_limits_at_zero_counts():
    low, high = bootstrap_interval(Counts(0, 40), Counts(10, 40)).limits
    assert low == 0 < high < 1
    low, high = bootstrap_interval(Counts(0, 40), Counts(10, 40), adverse=True).limits
    assert 1 < low < high == math.inf
    low, high = bootstrap_interval(Counts(10, 10), Counts(10, 10)).limits
    assert low < 1 < high


@pytest.mark.parametrize("method", ["percentile", "basic", "bca"])
def test_classical_methods_match_scipy_on_the_rows(method):
    rows = [np.arange(n) < selected for selected, n in ((14, 61), (23, 83))]
    expected = stats.bootstrap(
        rows,
        lambda first, second, axis: first.mean(axis) / second.mean(axis),
        method=method,
        n_resamples=60_000,
        random_state=np.random.default_rng(0),
    ).confidence_interval
    found = bootstrap_interval(Counts(14, 61), Counts(23, 83), method=method, resamples=200_000)
    # About four simulation errors; the three methods are further apart than this.
    assert found.limits == pytest.approx(tuple(expected), abs=0.02)


@pytest.mark.parametrize("method", ["percentile", "basic", "bca"])
@pytest.mark.parametrize("table", [(0, 40, 10, 40), (10, 40, 0, 40), (10, 10, 10, 10)])
def test_classical_methods_are_withheld_where_they_collapse(method, table):
    with pytest.raises(UndefinedError, match="overstate"):
        bootstrap_interval(Counts(*table[:2]), Counts(*table[2:]), method=method)


def test_a_reference_with_one_selection():
    group, reference = Counts(5, 20), Counts(1, 20)
    assert bootstrap_interval(group, reference, method="percentile").high == math.inf
    for method, reason in (("basic", "no rate to divide by"), ("bca", "rests on one person")):
        with pytest.raises(UndefinedError, match=reason):
            bootstrap_interval(group, reference, method=method)


def test_draws_depend_on_the_seed_and_the_counts_alone():
    group, reference = Counts(12, 40), Counts(48, 80)
    first = bootstrap_interval(group, reference)
    assert bootstrap_interval(group, reference, seed=1) != first
    assert bootstrap_interval(group, reference) == first


def test_too_few_resamples_for_the_level():
    with pytest.raises(UndefinedError, match="too few resamples"):
        bootstrap_interval(Counts(12, 40), Counts(48, 80), resamples=1000, alpha=0.05 / 91)


@pytest.mark.parametrize("method", ["bayesian", "percentile"])
def test_groups_with_the_same_counts_are_drawn_independently(method):
    counts = Counts(300, 1000)
    found = bootstrap_interval(counts, counts, method=method)
    assert found.limits == pytest.approx(koopman_interval(counts, counts).limits, abs=0.01)


def test_wilson_intervals_of_many_rates_are_the_roots_of_the_score_equation():
    groups = [Counts(selected, n) for n in range(1, 31) for selected in range(n + 1)]
    found = wilson_intervals(groups, alpha=0.05)

    for each in groups:
        rate, (low, high) = each.selected / each.n, found[each].limits
        assert low <= rate <= high
        assert low < high
        for limit in (low, high):
            assert (rate - limit) ** 2 == pytest.approx(1.959963984540054**2 * limit * (1 - limit) / each.n)
