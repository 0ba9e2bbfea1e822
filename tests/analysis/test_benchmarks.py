import pytest
from scipy.stats import binomtest

import fairstats
from tests.audits import audit_counts
from tests.known_values import PUBLISHED, as_worded

CASES = [case for case in PUBLISHED.values() if "availability" in case["published"]]


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["id"])
def test_castaneda_and_hazelwood(case):
    (group,), published = case["groups"], case["published"]
    counts = {group["name"]: (group["selected"], group["n"])}
    (found,) = fairstats.availability(counts, benchmark=published["availability"]).availability

    figures = {"expected": found.expected, "sd": found.standard_deviation, "sds": -found.z, "p": found.p_exact}
    for name in figures.keys() & published.keys():
        assert as_worded(figures[name], published[name]), name


def test_from_data_it_counts_those_selected_whose_group_is_known():
    result = audit_counts([("Black", 15, 90), ("White", 390, 900), (None, 7, 10)], benchmark={"black": "15.4%"})
    (found,) = result.availability

    assert (found.group, found.members, found.chosen, found.unknown, found.finding) == (
        "Black",
        15,
        405,
        7,
        "indicated",
    )
    assert found.p_exact == pytest.approx(binomtest(15, 405, 0.154).pvalue)


def test_a_list_of_hires_alone_may_hold_nobody_from_the_group():
    result = fairstats.audit({"race": ["White"] * 40}, by="race", benchmark={"Black": 0.2}, confirm="race")
    (found,) = result.availability

    assert (result.analyses, found.members, found.ratio) == ((), 0, 0)
    assert [caveat.code for caveat in found.caveats] == ["benchmark_group_absent"]


def test_for_a_bad_outcome_too_large_a_share_is_the_worrying_side():
    (found,) = fairstats.availability({"older": (40, 50)}, benchmark=0.4, adverse=True).availability

    assert (found.ratio, found.shortfall, found.finding) == (0.5, 20, "indicated")
    assert found.z < 0
    assert found.ratio_interval[0] < 0.5 < found.ratio_interval[1]


def test_a_mistyped_group_is_refused():
    with pytest.raises(fairstats.InputError, match="Did you mean 'Black'"):
        audit_counts([("Black", 15, 90), ("White", 390, 900)], benchmark={"Blak": 0.2})
