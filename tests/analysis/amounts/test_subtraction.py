import numpy as np

from fairstats.analysis.amounts.subtraction import Sums


def test_a_sum_is_refused_exactly_where_it_would_put_one_person_in_the_span():
    draw = np.random.default_rng(0)
    sizes, categories = np.where(np.arange(150) % 5, 30, 1), np.arange(150) // 15
    sums, given = Sums(sizes, [np.arange(150)], categories), [categories == each for each in range(10)]
    refused = 0

    for _ in range(170):
        weights = np.isin(np.arange(150), [*draw.choice(150, 2), draw.choice(np.flatnonzero(sizes > 1))])
        known = np.array([*given, weights], float)
        is_safe = not np.isclose((np.linalg.pinv(known, 1e-10) @ known).diagonal()[sizes == 1], 1, 0, 1e-9).any()
        assert sums.admit(weights.astype(float)) == is_safe
        given += [weights] * is_safe
        refused += not is_safe

    assert refused
    assert len(given) > 100
