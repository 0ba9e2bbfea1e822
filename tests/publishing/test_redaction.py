import hashlib
import json
import re

import numpy as np
import pytest

import fairstats
from fairstats.publishing.caveats import without_counts
from fairstats.publishing.fields import published
from fairstats.records import Caveat, Public, Record, Undefined
from tests.audits import audit_counts, audit_people, codes_of, counts_of, groups_of
from tests.publishing.attacker import random_people, run

_LARGE = [("P", 200, 400), ("Q", 90, 300), ("R", 70, 200)]


def test_a_small_group_takes_the_next_smallest_with_it():
    (analysis,) = audit_counts([*_LARGE, ("S", 14, 30), ("T", 2, 7)], hide_under=5).analyses

    assert analysis.hidden.groups == ("S", "T")
    assert counts_of(analysis) == {"P": (200, 400), "Q": (90, 300), "R": (70, 200)}
    assert (analysis.selected, analysis.n) == (376, 937)


@pytest.mark.parametrize(
    ("counts", "is_hidden"),
    [((4, 40), True), ((5, 40), False), ((36, 40), True), ((35, 40), False), ((0, 4), True), ((0, 5), False)],
)
def test_a_count_is_small_from_one_to_just_under_the_size(counts, is_hidden):
    (analysis,) = audit_counts([*_LARGE, ("S", *counts)], reference="P", hide_under=5).analyses

    assert ("S" not in groups_of(analysis)) == is_hidden


def test_hidden_groups_are_not_a_handful_even_together():
    (analysis,) = audit_counts([*_LARGE, ("S", 14, 30), ("T", 1, 2), ("U", 1, 2)], hide_under=5).analyses

    assert analysis.hidden.groups == ("S", "T", "U")


def test_without_small_counts_the_tables_are_whole():
    assert audit_counts(_LARGE, hide_under=5).analyses == audit_counts(_LARGE).analyses


def test_an_ordinary_crossed_table_keeps_ten_of_fourteen_rows_and_their_figures():
    women = [(120, 400), (30, 180), (40, 160), (25, 90), (1, 3), (2, 9), (8, 30)]
    men = [(170, 450), (35, 170), (45, 170), (30, 100), (0, 4), (6, 20), (9, 33)]
    rows = [(sex, f"r{race}", *each) for sex, own in (("F", women), ("M", men)) for race, each in enumerate(own)]
    settings = {"by": ["sex", "race"], "intersect": True}
    whole, shown = (audit_counts(rows, ("sex", "race"), **settings, hide_under=n).analyses for n in (None, 5))

    assert [len(analysis.groups) for analysis in shown] == [2, 5, 10]
    for name, group in groups_of(shown[2]).items():
        changed = {field for field, value in group if value != getattr(groups_of(whole[2])[name], field)}
        assert changed <= {"p_adjusted", "log10_p_adjusted", "reasons"}


@pytest.mark.parametrize("settings", [{}, {"adjust": True}, {"adverse": True}, {"reference": "S", "boschloo": True}])
def test_audits_that_differ_only_in_hidden_counts_are_published_alike(settings):
    one = audit_counts([*_LARGE, ("S", 1, 22), ("T", 4, 9)], hide_under=5, **settings)
    other = audit_counts([*_LARGE, ("S", 3, 25), ("T", 2, 6)], hide_under=5, **settings)

    assert one.to_dict() == other.to_dict()


def test_audits_that_differ_only_in_small_unknowns_and_exclusions_are_published_alike():
    def audit(small, unknown, blank):
        counts = [("P", 50, 50), ("Q", 30, 60), ("S", *small), ("", *unknown)]
        rows = [(name, word) for name, yes, no in counts for word in ["yes"] * yes + ["no"] * no] + [("P", "")] * blank
        table = dict(zip(("group", "hired"), map(list, zip(*rows, strict=True)), strict=True))
        return fairstats.audit(table, decision="hired", by="group", hide_under=5)

    one, other = audit((2, 9), (3, 4), 1), audit((4, 11), (1, 2), 3)

    assert one.to_dict() == other.to_dict()
    assert one.to_dict()["rows"] == {"read": None, "analysed": 208, "excluded": {"no decision": None}}


def test_a_hidden_reference_takes_every_comparison_with_it_but_not_the_exit_status():
    result = audit_counts([*_LARGE, ("S", 48, 50), ("T", 10, 25)], hide_under=5)
    (analysis,) = result.analyses

    assert analysis.reference is None
    assert {(group.impact_ratio, group.p_exact, group.comparison_hidden) for group in analysis.groups} == {
        (None, None, True)
    }
    assert result.matches("indicated") == ("indicated",)


def test_a_caveat_does_not_quote_a_hidden_group():
    rows = [*_LARGE, ("S", 6, 7), ("T", 3, 12)]

    assert "smaller_group_higher" in codes_of(audit_counts(rows).analyses[0])
    assert codes_of(audit_counts(rows, hide_under=5).analyses[0]) == set()


def test_a_caveat_that_is_not_listed_loses_its_text():
    (caveat,) = without_counts([Caveat(code="brand_new", level="warning", text="3 people are odd.")])

    assert (caveat.code, caveat.level, "3" in caveat.text) == ("brand_new", "warning", False)


def test_a_small_split_loses_its_total_and_so_does_another():
    sizes = {"East": (1, 2, 0, 1), "North": (20, 50, 10, 40), "South": (200, 500, 100, 400)}
    rows = [row for site, (a, b, c, d) in sizes.items() for row in (("P", site, a, b), ("Q", site, c, d))]
    result = audit_counts(rows, ("group", "site"), split="site", hide_under=5)

    assert [analysis.n for analysis in result.analyses] == [None, None, 900]


def test_age_thresholds_do_not_give_away_the_band_between_them():
    rows = [(30, 20, 200), (45, 2, 30), (55, 30, 100)]
    result = audit_counts(rows, ("age",), report="layoff", age_thresholds=[40, 50], hide_under=5)

    assert sorted(len(analysis.groups) for analysis in result.analyses) == [0, 2]


def test_combined_figures_are_hidden_where_they_rest_on_a_few_strata_with_a_small_count():
    rows = [("P", "a", 60, 100), ("P", "b", 50, 90), ("Q", "a", 30, 90), ("Q", "b", 2, 9)]
    rows += [("R", "a", 20, 50), ("R", "b", 20, 60)]
    pooled, combined = audit_counts(rows, ("group", "job"), strata="job", hide_under=5).analyses

    assert [group.group for group in pooled.compared] == ["Q", "R"]
    assert [(group.group, group.within_strata.largest) for group in combined.compared] == [("R", ())]


def test_scores_criteria_and_models_are_withheld_but_a_verdict_still_counts():
    people = random_people(3).sample(600, replace=True, random_state=0)
    random = np.random.default_rng(0)
    people = people.assign(score=random.normal(size=600), years=random.normal(size=600), sex=["Female", "Male"] * 300)
    people["good"] = people["hired"] ^ (people["sex"] == "Male") ^ (random.random(600) < 0.1)
    settings = {"by": "sex", "score": "score", "actual": "good", "control": "years"}
    whole, shown = (run(people, "one table", **settings, hide_under=n) for n in (None, 5))

    for field in ('"scores"', '"prediction"', '"regression"', '"anti_classification"', '"adjusted_gap"'):
        assert (field in json.dumps(whole.to_dict()), field in json.dumps(shown.to_dict())) == (True, False)
    assert not any(criterion.values or criterion.comparisons for criterion in shown.analyses[0].criteria)
    assert shown.matches("equal_false_positive_rates") == ("equal_false_positive_rates",)


def test_a_small_share_of_those_chosen_is_hidden_with_its_fingerprint():
    result = fairstats.availability({"P": (3, 400), "Q": (90, 400)}, benchmark={"P": 0.1, "Q": 0.2}, hide_under=5)

    assert [share.group for share in result.availability] == ["Q"]
    assert result.to_dict()["sources"][0]["sha256"] == "withheld"
    assert "indicated" in result.findings


def test_the_order_of_the_rows_does_not_matter():
    people = random_people(1)
    one, other = (run(each, "crossed splits", hide_under=5).analyses for each in (people, people[::-1]))

    assert one == other
    assert any(analysis.hidden for analysis in one)


def test_a_field_that_says_nothing_is_withheld_at_any_depth():
    class Inner(Record):
        shown: Public[int]
        added_later: int | None = None

    class Outer(Record):
        inner: Public[Inner]
        added_later: int | None = None
        reasons: dict[str, str] = {}

    record = Outer(inner=Inner(shown=1, added_later=2), added_later=Undefined("Only 3 people."))

    assert published(record).model_dump() == {"inner": {"shown": 1}, "reasons": {}}


@pytest.mark.parametrize(
    ("rows", "message"),
    [([("P", 1, 2), ("Q", 0, 2)], "fewer than 5 people"), ([(name, 1, 1) for name in "PQRSTU"], "too thinly")],
)
def test_data_that_cannot_be_protected_are_refused(rows, message):
    with pytest.raises(fairstats.InputError, match=message):
        audit_counts(rows, hide_under=5)


def test_the_owbpa_listing_is_refused():
    settings = {"decision": "out", "report": "layoff", "job_title": "title", "hide_under": 5}

    with pytest.raises(fairstats.InputError, match="listing must give every figure"):
        audit_people([(45, "Clerk", "yes", 20)], ("age", "title", "out"), **settings)


def test_no_fingerprint_is_left_to_try_a_guess_against(tmp_path):
    people = random_people(3).assign(id=lambda frame: range(len(frame)))
    people[["id", "hired"]].to_csv(main := tmp_path / "main.csv", index=False)
    people[["id", "sex"]].to_csv(joined := tmp_path / "joined.csv", index=False)
    settings = {"decision": "hired", "by": "sex", "join": [{"data": joined, "on": "id"}]}
    earlier = fairstats.audit(main, **settings).save(tmp_path / "earlier.json")
    result = fairstats.audit(main, **settings, baseline=earlier, hide_under=5)
    page = result.save(tmp_path / "now.html")

    assert re.findall(r'"(?:sha256|size)": ([^,]+),', json.dumps(result.to_dict())) == ['"withheld"'] * 3
    assert not any(
        hashlib.sha256(each.read_bytes()).hexdigest() in page.read_text("utf-8") for each in (main, joined, earlier)
    )
    assert fairstats.verify(page, [main, joined], baseline=earlier).agrees


def test_the_women_of_unknown_race_cannot_be_subtracted():
    rows = [(sex, race, 20, 50) for sex in "FM" for race in "PQR"] + [("F", "", 1, 2), ("M", "", 10, 30)]
    by_sex, _, crossed = audit_counts(rows, ("sex", "race"), by=["sex", "race"], intersect=True, hide_under=5).analyses

    assert "F" not in groups_of(by_sex) or any(name.startswith("F") for name in crossed.hidden.groups)


def test_a_few_blank_decisions_cannot_be_subtracted_from_the_stage_before():
    rows = [(name, *path, 30) for name in "PQ" for path in (("y", "y"), ("y", "n"), ("n", "n"))] + [("Q", "y", "", 2)]
    result = audit_people(rows, ("group", "test", "offer"), by="group", stage=["test", "offer"], hide_under=5)
    test, offer, _ = map(groups_of, result.analyses)

    assert "Q" not in test.keys() & offer.keys()


def test_no_warning_tells_a_few_unknowns_from_one():
    def audit(unknown):
        return audit_counts([("P", 5, 10), ("Q", 0, 6 - unknown), ("", 0, unknown)], hide_under=5)

    assert "many_unknown" not in codes_of(audit(2).analyses[0]) | codes_of(audit(1).analyses[0])


def test_the_many_rows_of_a_few_people_are_hidden():
    rows = [(f"{name}{person}", name, person % 2) for name in "PQR" for person in range(40)]
    rows += [(f"S{row % 2}", "S", row // 2 % 2) for row in range(50)]
    table = dict(zip(("id", "group", "hired"), map(list, zip(*rows, strict=True)), strict=True))

    assert "S" in fairstats.audit(table, decision="hired", by="group", id="id", hide_under=5).analyses[0].hidden.groups


def test_a_gap_among_a_few_hidden_people_is_not_counted_but_the_gate_sees_it():
    """Only 3 of 15, beside 5 of 5, would be a strong gap."""
    result = audit_counts([("P", 120, 200), ("Q", 100, 200), ("S", 3, 15), ("T", 5, 5)], hide_under=5)
    published = result.to_dict()

    assert not published["hiding"].keys() & {"findings", "conclusions"}
    assert "indicated" not in json.dumps(published["overview"])
    assert "They may include a disparity." in " ".join(result.summary().split())
    assert result.matches("strong") == ("strong",)


def test_a_stored_result_does_not_pass_a_gate_that_its_hidden_comparisons_might_fail(tmp_path):
    def stored(*rows):
        return fairstats.load(audit_counts([*_LARGE, *rows], hide_under=5).save(tmp_path / "stored.json"))

    assert stored().matches("inconclusive") == ()
    assert stored(("S", 14, 30), ("T", 2, 7)).matches("strong") == ("strong",)
    with pytest.raises(fairstats.InputError, match="hides comparisons, so it cannot tell"):
        stored(("S", 14, 30), ("T", 2, 7)).matches("inconclusive")


def test_beside_a_hidden_comparison_a_gap_is_strong_only_if_it_would_be_whatever_that_found():
    """Six pairs are tested. Fisher's p is 0.0036 for 90 of 200, and 0.0160 for 95."""

    def strengths(selected):
        rows = [("P", 120, 200), ("Q", selected, 200), ("S", 8, 19), ("T", 0, 1)]
        return [audit_counts(rows, hide_under=under).conclusions[0].strength for under in (None, 5)]

    assert (strengths(90), strengths(95)) == (["strong", "strong"], ["strong", "suggestive"])


def test_hiding_only_ones_would_say_that_a_hidden_count_is_one():
    def audit(blank):
        rows = [("P", "yes", 50), ("P", "no", 50), ("Q", "yes", 30), ("Q", "no", 60), ("P", "", blank)]
        return audit_people(rows, ("group", "hired"), by="group", decision="hired", hide_under=2).to_dict()["rows"]

    assert audit(1) == audit(2) == {"read": None, "analysed": 4, "excluded": {"no decision": None}}
