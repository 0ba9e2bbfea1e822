"""The one record that every analysis emits, and the quick evaluation that gives nothing else."""

import numpy as np
import pytest

import fairstats
from fairstats.inference.fisher import fisher_test, fisher_tests
from fairstats.inference.intervals import koopman_interval, koopman_intervals
from fairstats.kinds.reading import tally_of
from fairstats.kinds.registry import make_spec
from fairstats.metrics.counts import Counts
from fairstats.pipeline import evaluate
from fairstats.results.comparisons import ComparisonIndex

OPTIONS = (
    *({"adverse": True}, {"strata": "unit"}, {"split": "site"}, {"adjust": True}, {"actual": "did well"}),
    *({"score": "score"}, {"control": "years"}, {"benchmark": {"race": {"Asian": 0.3}}}, {"id": "id"}),
    {"reference": {"sex": "Female"}},
)


def random_audit(seed):
    random = np.random.default_rng(seed)
    size = random.choice([30, 400])
    table = {
        "sex": random.choice(["Female", "Male"], size),
        "race": random.choice(["White", "Asian", "Black"], size, p=[0.6, 0.3, 0.1]),
        "unit": random.choice(list("xyz"), size),
        "site": random.choice(["north", "south"], size),
        "id": random.integers(size, size=size),
        "years": random.integers(9, size=size),
        "score": random.integers(1, 9, size),
    }
    table["did well"] = random.random(size) < table["score"] / 9
    table["hired"] = random.random(size) < table["score"] / 10 * np.where(table["sex"] == "Female", 0.5, 1)
    table["pay"] = random.lognormal(10 - 0.1 * (table["sex"] == "Female"), 0.2)
    if seed % 4 == 3:
        return table, {"amount": "pay", "by": ["sex", "race"], "control": "years", "split": "site"}
    settings = {"decision": "hired", "by": ["sex", "race"], "resamples": 100}
    for option in OPTIONS:
        settings |= option if random.random() < 0.35 else {}
    return table, settings


def weighed(comparisons):
    return {each.id: (each.verdict, each.strength, each.p, each.p_report) for each in comparisons if each.p_report}


@pytest.mark.parametrize("seed", range(12))
def test_evaluation_and_the_conclusions_are_the_comparisons_of_the_whole_audit(seed):
    table, settings = random_audit(seed)
    spec, result = make_spec(settings), fairstats.audit(table, ask=False, **settings)
    by_id = {each.id: each for each in result.comparisons}

    assert len(by_id) == len(result.comparisons)
    assert weighed(evaluate(tally_of(table, spec), spec)) == weighed(result.comparisons) != {}
    for each in (found for conclusion in result.conclusions for found in (conclusion, *conclusion.support)):
        assert (each.p, each.strength, each.against) == (
            by_id[each.id].p,
            by_id[each.id].strength,
            by_id[each.id].against,
        )


def test_a_comparison_keeps_its_id_whichever_group_is_the_reference_and_can_be_read_from_either_side():
    counts = {"White": (48, 80), "Black": (12, 40)}
    (picked,), (named,) = (fairstats.compare(counts, **more).comparisons for more in ({}, {"reference": "Black"}))
    turned = ComparisonIndex([named]).like(picked)

    assert (picked.verdict, named.verdict, turned.verdict) == ("behind", "ahead", "behind")
    assert (turned.id, turned.selected, turned.against_n, turned.impact_ratio) == (picked.id, 12, 80, 0.5)
    assert turned.ratio_interval == pytest.approx(picked.ratio_interval)


def test_twelve_copies_of_each_row_make_no_test_more_significant():
    table, _ = random_audit(1)
    table["id"] = np.arange(len(table["sex"]))
    copies = {name: np.repeat(values, 12) for name, values in table.items()}
    settings = {"decision": "hired", "by": "sex", "id": "id", "control": "years", "score": "score"}
    once, repeated = (fairstats.audit(each, **settings).analyses[0] for each in (table, copies))
    (alone,), (copied,) = (each.compared for each in (once, repeated))

    assert np.log(copied.p_regression) == pytest.approx(np.log(alone.p_regression), rel=0.15)
    assert copied.regression.gap_interval == pytest.approx(alone.regression.gap_interval, abs=0.02)
    assert copied.scores.p_welch == pytest.approx(alone.scores.p_welch, abs=0.02)
    assert repeated.anti_classification.p is None


PAY = {"sex": ["Female", "Male"] * 40, "pay": [70 + n % 7 if n % 2 == 0 else 100 + n % 7 for n in range(80)]}


def test_a_pay_gap_is_counted_and_trips_the_gates_of_a_gap_in_rates():
    result = fairstats.audit(PAY, amount="pay", by="sex")
    gates = ("strong", "suggestive", "indicated", "significance_only")

    assert result.matches(*gates, "ratio_only", "inconclusive", "not_indicated", "not_assessable") == gates
    assert [result.to_dict()["overview"][name] for name in ("analyses", "comparisons", "alarms")] == [1, 1, 1]


@pytest.mark.parametrize(
    "setting",
    [
        {"threshold": 0.9},
        {"adjust": True},
        {"boschloo": True},
        {"bootstrap": "bca"},
        {"min_share": 0.1},
        {"tolerance": 0.1},
    ],
    ids=str,
)
def test_a_setting_that_an_amount_cannot_use_is_refused_unless_it_was_saved(setting):
    with pytest.raises(fairstats.InputError, match="would do nothing") as refusal:
        fairstats.audit(PAY, amount="pay", by="sex", **setting)
    review = fairstats.review({"data": PAY, "by": "sex", **setting, "audits": {"Pay": {"amount": "pay"}}})

    assert {refusal.value.setting} == setting.keys()
    assert [each.code for each in review.audits["Pay"].caveats] == ["idle_settings"]


@pytest.mark.parametrize("adverse", [False, True])
def test_arrays_give_what_one_table_at_a_time_does(adverse):
    random = np.random.default_rng(0)
    sizes = random.choice([1, 2, 7, 40, 900, 60_000], (150, 2))
    counts = np.maximum(random.binomial(sizes, random.choice([0, 0.3, 0.9, 1], (150, 2))), 1)
    pairs = [(Counts(a, n), Counts(b, m)) for (a, b), (n, m) in zip(counts, sizes, strict=True)]
    alphas = random.choice([0.5, 0.05, 1e-6], 150).tolist()
    found = zip(fisher_tests(pairs, adverse=adverse), koopman_intervals(pairs, alphas, adverse=adverse), strict=True)

    for pair, alpha, (test, interval) in zip(pairs, alphas, found, strict=True):
        alone = fisher_test(*pair, adverse=adverse)
        assert (test.log10_p, test.p_against, test.p_mid) == pytest.approx(
            (alone.log10_p, alone.p_against, alone.p_mid)
        )
        assert interval.limits == pytest.approx(koopman_interval(*pair, alpha=alpha, adverse=adverse).limits, rel=1e-9)
