"""Other scores, weightings and decisions, and `top`."""

import numpy as np
import pandas as pd
import pytest
from scipy.stats import fisher_exact, mannwhitneyu

import fairstats
from fairstats import InputError
from fairstats.inference.paired import Weighted, ratio_change_interval
from tests.audits import audit_people, counts_of


def applicants(n=900):
    draw = np.random.default_rng(0)
    race, skill = draw.choice(["White", "Black", "Asian"], n, p=[0.5, 0.25, 0.25]), draw.normal(size=n)
    black, asian = race == "Black", race == "Asian"

    def score(bias):
        return (50 + 10 * (skill + bias + draw.normal(size=n) / 3)).round()

    now = score(-0.9 * black - 0.1 * asian)
    return pd.DataFrame(
        {
            "race": race,
            "site": draw.choice(["North", "South"], n),
            "now": now,
            "hired": now >= 52,
            "fair_v2.1": score(-0.1 * black),
            "swap": score(-0.1 * black - asian),
            "same": now / 100,
            "good": skill + draw.normal(size=n) > 0,
        }
    )


BY_SCORE = {"score": "now", "cutoff": 52, "by": "race", "reference": {"race": "White"}, "resamples": 0, "ask": False}
BY_DECISION = {name: value for name, value in BY_SCORE.items() if name not in ("score", "cutoff")} | {
    "decision": "hired"
}
MODELS = ["fair_v2.1", "swap", "same"]


def found_in(result):
    return {(each.name, each.group, *each.split.values()): each for each in result.alternatives}


def test_the_new_haven_exams_under_other_weights(public_data):
    settings = {"score": "Combine", "cutoff": 70, "by": "Race", "split": "Position"}
    found = found_in(fairstats.audit(public_data / "ricci.csv", component=["Written", "Oral"], **settings))
    names = [f"Written {share}%, Oral {100 - share}%" for share in (60, 30, 0)]

    assert len(found) == 21 * 6
    assert [found[name, "B", "Lieutenant"].selected for name in names] == [6, 7, 8]
    assert [found[name, "H", "Lieutenant"].selected for name in names] == [3, 2, 2]
    assert found[names[0], "B", "Lieutenant"].total_selected == 34
    tied = found[names[1], "B", "Captain"]
    assert (tied.total_selected, tied.present_total_selected) == (23, 22)
    assert tied.weights == {"Written": 0.3, "Oral": 0.7}
    assert {each.impact for each in found.values()} == {"unclear"}


@pytest.mark.parametrize("adverse", [False, True])
def test_each_figure_is_that_of_cutting_the_score_in_each_split(adverse):
    data = applicants()
    found = found_in(
        fairstats.audit(data, alternative=MODELS, split="site", actual="good", adverse=adverse, **BY_SCORE)
    )

    assert len([key for key in found if key[1] != "White"]) == 18
    for (name, group, site), each in ((key, each) for key, each in found.items() if each.split):
        rows = data[data.site == site]
        yes = rows[name].rank(method="min", ascending=False) <= rows.hired.sum()
        own, other = rows.race == group, rows.race == each.against
        before, after = ((one[own].mean() / one[other].mean()) ** (-1 if adverse else 1) for one in (rows.hired, yes))
        moved = (yes & ~rows.hired)[own].sum(), (rows.hired & ~yes)[own].sum()
        pairs = rows.good.sum() * (~rows.good).sum()
        assert (each.impact_ratio, each.change) == pytest.approx((after, after - before))
        assert (each.moved_in, each.moved_out) == (moved[::-1] if adverse else moved)
        assert each.total_selected == yes.sum()
        assert each.auc == pytest.approx(mannwhitneyu(rows[name][rows.good], rows[name][~rows.good]).statistic / pairs)
        assert each.accuracy == pytest.approx((yes == rows.good).mean())
        assert each.search_interval[0] < each.change_interval[0] < each.change < each.change_interval[1]


def test_a_gain_and_a_loss_are_both_called():
    found = found_in(fairstats.audit(applicants(), alternative=MODELS, **BY_SCORE))

    assert [found[name, "Black"].impact for name in MODELS] == ["less", "less", "unclear"]
    assert [found[name, "Asian"].impact for name in MODELS] == ["unclear", "more", "unclear"]
    assert found["swap", "Black"].auc is None


def test_alpha_is_divided_by_the_alternatives_times_the_comparisons():
    searched = found_in(fairstats.audit(applicants(), alternative=MODELS, **BY_SCORE))["swap", "Black"]
    alone = found_in(fairstats.audit(applicants(), alternative="swap", alpha=0.05 / 6, **BY_SCORE))["swap", "Black"]

    assert searched.search_interval == pytest.approx(alone.change_interval)


@pytest.mark.parametrize("form", [{}, {"sep": ";", "decimal": ",", "encoding": "utf-8-sig"}])
def test_long_decimals_in_a_file_give_what_the_frame_gives(tmp_path, form):
    data = applicants(3_000).assign(model=lambda d: d.swap / 7 + (d.index % 2) * d.index / 70_001)
    data.to_csv(tmp_path / "data.csv", index=False, **form)
    of_frame, of_file = (
        fairstats.audit(each, alternative="model", **BY_SCORE) for each in (data, tmp_path / "data.csv")
    )

    assert of_file.alternatives == of_frame.alternatives


def test_a_map_reaches_long_decimals_in_a_file(tmp_path):
    data = applicants(3_000).assign(model=lambda d: d.swap + d.index / 4_000)
    data.loc[100::9, "model"] = 999.99
    data.to_csv(tmp_path / "data.csv", index=False, float_format="%.6f")
    mapped = fairstats.audit(tmp_path / "data.csv", alternative="model", map={"model": {"999.990000": "0"}}, **BY_SCORE)
    corrected = fairstats.audit(data.replace({"model": {999.99: 0}}), alternative="model", **BY_SCORE)

    assert mapped.alternatives == corrected.alternatives


@pytest.mark.parametrize("settings", [{"alternative": "swap"}, {"component": ["now", "swap"]}])
def test_a_map_fills_the_blanks_of_an_alternative(settings):
    data = applicants().assign(swap=lambda d: d.swap.mask(d.index % 50 == 7))
    mapped = fairstats.audit(data, map={"swap": {"": "0"}}, **settings, **BY_SCORE)

    assert mapped.alternatives == fairstats.audit(data.fillna(0), **settings, **BY_SCORE).alternatives


def test_copies_of_a_row_add_no_certainty():
    data = applicants().assign(person=range(900))
    once, thrice = (
        found_in(fairstats.audit(rows, alternative="swap", id="person", actual="good", **BY_SCORE))["swap", "Black"]
        for rows in (data, pd.concat([data] * 3))
    )

    assert thrice.change_interval == pytest.approx(once.change_interval, abs=0.02)
    assert thrice.auc_change_interval == pytest.approx(once.auc_change_interval, abs=0.001)


def test_someone_counted_once_has_their_best_row_under_each_way():
    rows = [(1, "A", 1, 0), (1, "A", 0, 1), (2, "A", 0, 0), (3, "B", 1, 1), (4, "B", 1, 0)]
    data = pd.DataFrame(rows, columns=["id", "g", "hired", "draft"])
    settings = {"decision": "hired", "by": "g", "id": "id", "repeats": "once", "ask": False}
    (found,) = fairstats.audit(data, alternative="draft", **settings).alternatives

    assert (found.group, found.selected, found.moved_out, found.total_selected) == ("A", 1, 0, 2)


def test_alternatives_change_no_other_figure(tmp_path):
    applicants().assign(years=np.arange(900) % 7).to_csv(path := tmp_path / "data.csv", index=False)
    settings = BY_SCORE | {"actual": "good", "strata": "site", "control": "years"}
    plain = fairstats.audit(path, **settings).to_dict()
    more = fairstats.audit(path, alternative=MODELS, component=["swap", "fair_v2.1"], **settings).to_dict()

    assert len(more.pop("alternatives")) == 24 * 2
    assert more | {"settings": None} == plain | {"settings": None}


@pytest.mark.parametrize(
    ("now", "draft", "selected"),
    [
        (("Laid off", "Kept"), ("LAID OFF", "Kept"), "Laid off"),
        (("Laid off", "Kept"), ("Y", "N"), "Laid off"),
        ((2, 1), (2, 1), "2"),
        (("No", "Yes"), ("N", "Y"), "No"),
    ],
)
def test_another_draft_of_a_layoff_is_read_as_the_decision_is(now, draft, selected):
    counts = {55: (20, 15, 2, 63), 30: (8, 2, 14, 76)}
    rows = [(age, now[at // 2], draft[at % 2], n) for age, own in counts.items() for at, n in enumerate(own)]
    settings = {"report": "layoff", "age_thresholds": [40], "decision": "now", "selected": selected, "ask": False}
    (found,) = audit_people(rows, ["age", "now", "draft"], alternative="draft", **settings).alternatives

    assert (found.kind, found.age_threshold, found.moved_in, found.moved_out) == ("decision", 40, 15, 2)
    assert (found.present_ratio, found.impact_ratio, found.impact) == (pytest.approx(10 / 35), 1, "less")


def test_accuracy_is_unknown_where_only_those_chosen_have_an_outcome():
    data = applicants()
    data["good"] = data.good.astype(object).where(data.hired)
    result = fairstats.audit(data, alternative="swap", actual="good", **BY_SCORE)

    assert (result.alternatives[0].auc, result.alternatives[0].accuracy) == (None, None)
    assert {point.accuracy for point in result.analyses[0].cutoffs.points} == {None}


def test_each_other_cutoff_has_its_accuracy():
    data = applicants()
    points = fairstats.audit(data, actual="good", **BY_SCORE).analyses[0].cutoffs.points

    assert [each.accuracy for each in points] == pytest.approx(
        [((data.now >= p.cutoff) == data.good).mean() for p in points]
    )


@pytest.mark.parametrize(
    ("column", "settings", "words"),
    [
        (lambda d: d.swap.mask(d.index == 4), {"alternative": "x"}, "Row 5 .* no score under 'x'"),
        (lambda d: d.hired.astype(object).mask(d.index == 4), {"alternative": "x"}, "Row 5 .* a blank under 'x'"),
        (lambda d: d.swap.astype(object).mask(d.index == 4, "absent"), {"alternative": "x"}, "absent.* not a number"),
        (lambda d: d.site, {"alternative": "x"}, "neither a score nor a value of the decision"),
        (lambda d: -d.swap, {"alternative": "x"}, "runs the other way"),
        (lambda d: 7, {"alternative": "x"}, "same score"),
        (lambda d: d.swap * 20, {"component": ["swap", "x"]}, "'x' is spread 20 times as widely as 'swap'"),
        (lambda d: 0, {"component": "swap"}, "from 2 to 4"),
        (lambda d: 0, {"alternative": "race"}, "protected attribute"),
        (lambda d: 0, {"top": 5}, "needs"),
    ],
)
def test_bad_input_names_its_cause(column, settings, words):
    with pytest.raises(InputError, match=words):
        fairstats.audit(applicants().assign(x=column), **BY_DECISION, **settings)


def test_unequal_scales_can_be_confirmed_and_three_parts_have_66_weightings():
    parts = ["swap", "same", "fair_v2.1"]
    result = fairstats.audit(applicants(), component=parts, confirm=["swap", "fair_v2.1"], **BY_DECISION)

    assert len({each.name for each in result.alternatives}) == 66


def test_top_takes_the_highest_of_each_split_with_ties_and_without_those_left_out():
    rows = [
        *[("N", "A", 9, "in", 2), ("N", "B", 8, "in", 1), ("N", "B", 7, "in", 4), ("N", "A", 10, "out", 5)],
        *[("S", "A", 3, "in", 1), ("S", "B", 2, "in", 3), ("S", "A", 2, "in", 1), ("S", "A", 1, "in", 6)],
        *[("W", "A", 1, "in", 1), ("W", "B", 5, "in", 1), ("W", "B", None, "in", 1)],
    ]
    settings = {"score": "score", "top": 3, "by": "g", "split": "site", "drop": {"status": "out"}, "ask": False}
    result = audit_people(rows, ["site", "g", "score", "status"], **settings)

    assert list(map(counts_of, result.analyses)) == [
        {"A": (2, 2), "B": (1, 5)},
        {"A": (2, 8), "B": (3, 3)},
        {"A": (1, 1), "B": (1, 1)},
    ]
    assert "tied_at_top" in {each.code for each in result.caveats}


def test_top_is_refused_where_it_would_state_a_hidden_total():
    with pytest.raises(InputError, match="how many were chosen"):
        fairstats.audit(applicants(), score="now", top=1, by="race", hide_under=10, ask=False)


def in_two_jobs(draw, n=800, bias=0.0, jobs=(0.75, 0.25)):
    """Most women apply for the job with few places. `blind` has the same gap within each job as `now`."""
    is_woman = draw.random(n) < 0.5
    is_scarce = draw.random(n) < np.where(is_woman, *jobs)
    skill = draw.normal(size=n) - bias * is_woman
    now, blind = skill + draw.normal(size=(2, n)) / 2
    data = pd.DataFrame({"sex": np.where(is_woman, "F", "M"), "job": np.where(is_scarce, "Pilot", "Clerk")})
    data["hired"] = pd.Series(now).groupby(data["job"]).rank(pct=True) > np.where(is_scarce, 0.85, 0.4)
    return data.assign(now=now, blind=blind)


WITHIN_JOBS = {"decision": "hired", "by": "sex", "reference": {"sex": "M"}, "strata": "job", "ask": False}


def combined_ratio(data, yes):
    """Mantel and Haenszel's, by its definition."""
    sizes, yeses = (pd.crosstab(data["job"], data["sex"], yes, aggfunc=how) for how in ("size", "sum"))
    total = sizes.sum(axis=1)
    return (yeses["F"] * sizes["M"] / total).sum() / (yeses["M"] * sizes["F"] / total).sum()


def test_with_strata_an_alternative_is_cut_and_weighed_within_them():
    """Taken together, the same score would seem to close a gap, only by moving places from one job to the other."""
    data = in_two_jobs(np.random.default_rng(0))
    places = data.groupby("job")["hired"].transform("sum")
    chosen = data.groupby("job")["blind"].rank(ascending=False) <= places
    same, blind = fairstats.audit(data, alternative=["now", "blind"], **WITHIN_JOBS).alternatives
    pooled = fairstats.audit(data, alternative="now", **WITHIN_JOBS | {"strata": []}).alternatives[0]

    assert (pooled.impact, same.impact, same.change, same.moved_in) == ("less", "unclear", 0, 0)
    assert blind.present_ratio == pytest.approx(combined_ratio(data, data["hired"]))
    assert blind.impact_ratio == pytest.approx(combined_ratio(data, chosen))
    assert blind.selected == chosen[data["sex"] == "F"].sum()


def test_one_cutoff_for_every_stratum_stays_one():
    data = in_two_jobs(np.random.default_rng(1), bias=0.5)
    settings = WITHIN_JOBS | {"decision": None, "score": "now", "cutoff": 0}
    chosen = data["blind"].rank(ascending=False) <= (data["now"] >= 0).sum()

    (found,) = fairstats.audit(data, alternative="blind", **settings).alternatives

    assert found.impact_ratio == pytest.approx(combined_ratio(data, chosen))


@pytest.mark.parametrize(("strata", "size"), [(2, 200), (10, 40), (80, 5)])
def test_the_interval_of_a_change_within_strata_covers(strata, size):
    """Each way gives the group 0.7 of the others' chance in every stratum, so the true change is 0."""
    draw = np.random.default_rng(0)
    share, rate = np.linspace(0.1, 0.8, strata), np.linspace(0.7, 0.15, strata)
    misses = 0
    for _ in range(1000):
        ours = draw.binomial(size, share)
        sides = []
        for n, others, p in ((ours, size - ours, 0.7 * rate), (size - ours, ours, rate)):
            both, now, other, _ = draw.multinomial(n, np.c_[0.7 * p, 0.3 * p, 0.3 * p, 1 - 1.3 * p]).T
            sides.append(Weighted.of(np.array([n, both + now, both + other, both], float), others / size))
        low, high = ratio_change_interval(*sides, alpha=0.05)
        misses += not low <= 0 <= high

    assert 20 <= misses <= 65


@pytest.mark.parametrize("settings", [BY_SCORE, BY_DECISION])
def test_the_splits_are_cut_apart_and_combined_as_an_audit_of_the_alternative_combines_them(settings):
    data = applicants().assign(swap=lambda d: d.swap + 9 * (d.site == "North"))
    places = data.groupby("site")["hired"].transform("sum")
    data["chosen"] = data.groupby("site")["swap"].rank(method="min", ascending=False) <= places
    found = found_in(fairstats.audit(data, alternative="swap", split="site", actual="good", **settings))[
        "swap", "Asian"
    ]
    alone = fairstats.audit(data, split="site", **BY_DECISION | {"decision": "chosen"})
    (own,) = (each for each in alone.comparisons if each.group == "Asian" and not each.split)

    assert (found.selected, found.total_selected) == (own.selected, data.chosen.sum())
    assert (found.impact_ratio, found.p) == pytest.approx((own.impact_ratio, own.p), rel=1e-9, abs=0)
    assert found.accuracy == pytest.approx((data.chosen == data.good).mean())


def test_the_gap_that_is_left_has_fishers_p():
    each = found_in(fairstats.audit(applicants(), alternative=MODELS, **BY_SCORE))["fair_v2.1", "Black"]
    table = [[each.selected, each.n - each.selected], [each.against_selected, each.against_n - each.against_selected]]

    assert each.p == pytest.approx(fisher_exact(table).pvalue)


def test_where_the_data_pick_the_pairs_the_search_allows_for_them_all():
    result = fairstats.audit(applicants(), alternative=MODELS, **BY_SCORE | {"reference": None})

    assert {each.searched for each in result.alternatives} == {3 * 3}
