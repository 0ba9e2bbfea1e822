from itertools import product
from math import comb, prod

import numpy as np
import pytest

from fairstats.inference.standing_out import LEAST_P, larger_gaps, worse_odds
from fairstats.metrics.strata import CountsByStratum


def adjusted_p(tables, places, test=larger_gaps, **keywords):
    a, n, b, m = zip(*tables, strict=True)
    return test(CountsByStratum(a, n), CountsByStratum(b, m), np.array(places), **keywords)


@pytest.mark.parametrize("places", [(0, 1, 2, 3), (0, 1, 0, 2), (5, 5, 9, 9)])
def test_each_p_is_twice_the_share_of_all_tables_with_these_totals_that_are_as_bad(places):
    tables = [(0, 9, 8, 9), (5, 8, 3, 7), (1, 6, 5, 8), (6, 9, 3, 8)]
    total = sum(a for a, *_ in tables)
    ways = {
        counts: prod(comb(n, x) * comb(m, a + b - x) for x, (a, n, b, m) in zip(counts, tables, strict=True))
        for counts in product(*(range(a + b + 1) for a, _, b, _ in tables))
        if sum(counts) == total
    }

    def p(place):
        own = [at for at, each in enumerate(places) if each == place]
        seen = sum(tables[at][0] for at in own)
        return 2 * sum(w for x, w in ways.items() if sum(x[at] for at in own) <= seen) / sum(ways.values())

    assert adjusted_p(tables, places, worse_odds) == pytest.approx({place: p(place) for place in places}, rel=1e-9)


@pytest.mark.parametrize("adverse", [False, True])
def test_one_impact_ratio_at_different_rates_blames_nobody(adverse):
    tables = [(4000, 10_000, 8000, 10_000), (1000, 10_000, 2000, 10_000), (500, 10_000, 1000, 10_000)]

    assert adjusted_p(tables, range(3), worse_odds)[0] < 1e-10
    assert adjusted_p([each[2:] + each[:2] if adverse else each for each in tables], range(3), adverse=adverse) == {
        0: 1,
        1: 1,
        2: 1,
    }


def test_a_place_far_out_in_a_large_audit_has_the_least_p():
    found = adjusted_p([(1000, 50_000, 25_000, 50_000), *[(20_000, 50_000, 25_000, 50_000)] * 3], range(4))

    assert found == {0: pytest.approx(4 * LEAST_P), 1: 1, 2: 1, 3: 1}


def test_a_place_with_one_group_or_one_decision_is_not_tested():
    assert adjusted_p([(1, 9, 8, 9), (5, 8, 3, 7), (0, 0, 5, 8), (0, 9, 0, 8)], range(4)).keys() == {0, 1}


def test_repeats_raise_the_p():
    tables = [(2, 40, 30, 40), (18, 40, 20, 40), (19, 40, 22, 40)]

    assert adjusted_p(tables, range(3), design_effect=3)[0] > 100 * adjusted_p(tables, range(3))[0]
