"""Two ways of deciding about the same people, against the definitions."""

import numpy as np
import pytest
from scipy.stats import mannwhitneyu, norm

from fairstats.errors import UndefinedError
from fairstats.inference.paired import (
    Paired,
    Placements,
    auc_change_interval,
    ratio_change_interval,
    share_change_interval,
)


def test_the_change_in_a_ratio_follows_from_the_covariance_of_the_four_cells():
    # Both, present only, other only and neither; the covariance of the log ratios is by the delta method.
    cells = np.array([[20, 4, 15, 61], [70, 18, 9, 103]]) + 0.5
    picks, covariance, shares = np.array([[1, 1, 0, 0], [1, 0, 1, 0]]), 0, []
    for own in cells:
        p = own / own.sum()
        slopes = picks / (picks @ p)[:, None]
        covariance += slopes @ (np.diag(p) - np.outer(p, p)) @ slopes.T / own.sum()
        shares.append(picks @ p)
    ratios, errors = shares[0] / shares[1], np.sqrt(np.diag(covariance))
    rho, z = covariance[0, 1] / errors.prod(), norm.isf(0.025)
    down, up = ratios * (1 - np.exp(-z * errors)), ratios * (np.exp(z * errors) - 1)
    lower = ratios[1] - ratios[0] - np.sqrt(down[1] ** 2 + up[0] ** 2 - 2 * rho * down[1] * up[0])
    upper = ratios[1] - ratios[0] + np.sqrt(up[1] ** 2 + down[0] ** 2 - 2 * rho * up[1] * down[0])

    found = ratio_change_interval(Paired(100, 24, 35, 20), Paired(200, 88, 79, 70), alpha=0.05)

    assert found == pytest.approx((lower, upper))


@pytest.mark.parametrize("group", [Paired(30, 0, 4, 0), Paired(30, 4, 0, 0)])
def test_the_change_has_no_interval_where_a_way_chooses_nobody_in_a_group(group):
    with pytest.raises(UndefinedError, match="nobody"):
        ratio_change_interval(group, Paired(50, 20, 16, 15), alpha=0.05)


def test_delongs_interval_is_that_of_every_pair_of_people():
    draw = np.random.default_rng(1)
    # Two scores with many ties, for sets of one to three people with the outcome and without.
    had, lacked = draw.integers(2, 9, (2, 25)), draw.integers(0, 7, (2, 40))
    people = draw.integers(1, 4, 25), draw.integers(1, 4, 40)
    x, y = had.repeat(people[0], axis=1), lacked.repeat(people[1], axis=1)
    # DeLong, DeLong and Clarke-Pearson (1988): the kernel, and the covariances of its row and column means.
    kernel = (x[:, :, None] > y[:, None, :]) + (x[:, :, None] == y[:, None, :]) / 2
    covariance = np.cov(kernel.mean(axis=2)) / x.shape[1] + np.cov(kernel.mean(axis=1)) / y.shape[1]
    contrast = np.array([-1, 1])
    change, margin = contrast @ kernel.mean(axis=(1, 2)), norm.isf(0.025) * np.sqrt(contrast @ covariance @ contrast)

    present, other = (Placements.of([had[at], lacked[at]], (people[0] * 1.0, people[1] * 1.0)) for at in (0, 1))

    assert other.auc == pytest.approx(mannwhitneyu(x[1], y[1]).statistic / kernel[1].size)
    assert auc_change_interval(present, other, alpha=0.05) == pytest.approx((change - margin, change + margin))


def test_the_change_in_a_share_is_walds_on_the_padded_cells():
    changes, weights = np.array([1, -1, 0]), np.array([12.5, 5.5, 84])
    mean = np.average(changes, weights=weights)
    margin = norm.isf(0.025) * np.sqrt(np.average((changes - mean) ** 2, weights=weights) / 102)

    assert share_change_interval(100, 12, 5, alpha=0.05) == pytest.approx((mean - margin, mean + margin))
