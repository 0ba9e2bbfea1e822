from itertools import permutations, product

import numpy as np
import pytest
from scipy import stats

from fairstats.inference import permutation
from fairstats.inference.permutation import permutation_test

WEIGHTS = np.array([1, 1, 0, 0, 0, 2, 0, -1, 0.5])
RESIDUALS = np.array([-3, -1, 0, 2, 9, -2, 0, 4, 1.0])
STRATA = np.repeat([0, 1], [5, 4])


def every_sum():
    own = ([WEIGHTS[at == STRATA] @ each for each in permutations(RESIDUALS[at == STRATA])] for at in (0, 1))
    return np.array([sum(each) for each in product(*own)])


@pytest.mark.parametrize("sign", [1, -1])
def test_the_draws_agree_with_every_shuffle_within_strata(sign):
    exact = 2 * (every_sum() <= WEIGHTS @ RESIDUALS).mean()

    test = permutation_test(sign * WEIGHTS, RESIDUALS, np.ones(9), STRATA, seed=0)

    assert test.p == pytest.approx(exact, abs=4 * np.sqrt(2 * exact / test.draws))


def test_many_people_get_the_curve_with_the_moments_of_every_shuffle(monkeypatch):
    monkeypatch.setattr(permutation, "_MOST_PEOPLE", 0)
    sums, observed = every_sum(), [9, 2, 0, -1, -3, 4, 0, -2, 1]
    curve = stats.pearson3(stats.skew(sums), sums.mean(), sums.std())

    test = permutation_test(WEIGHTS, np.array(observed), np.ones(9), STRATA, seed=0)

    assert (test.p, test.draws) == (pytest.approx(2 * curve.sf(WEIGHTS @ observed)), 0)


def test_a_cell_stands_for_its_people_and_the_seed_decides_the_draws():
    people = np.array([1, 1, 2, 1, 1, 1, 1, 1, 3])
    rows = [np.repeat(each, people) for each in (WEIGHTS, RESIDUALS, np.ones(9), STRATA)]

    tests = [permutation_test(WEIGHTS, RESIDUALS, people * 1.0, STRATA, seed=seed).p for seed in (3, 4)]

    assert tests[0] == permutation_test(*rows, seed=3).p != tests[1]


def test_a_gap_beyond_every_draw_gets_a_smaller_p_than_the_draws_could_give():
    in_group = np.arange(120) < 8

    test = permutation_test(
        1.0 * in_group, np.linspace(0, 0.1, 120) - in_group, np.ones(120), np.zeros(120, int), seed=0
    )

    assert (test.p < 1e-6, test.draws) == (True, 0)
