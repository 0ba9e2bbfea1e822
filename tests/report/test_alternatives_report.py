"""What the documents say of alternatives, and which documents never do."""

import json
import re
import zipfile
from functools import cache

import numpy as np
import pandas as pd
import pytest

import fairstats
from tests.analysis.test_alternatives import BY_DECISION, BY_SCORE, MODELS, applicants
from tests.report.samples import first_page, pages_of, report_text, text_of


@cache
def weighed(*models):
    return fairstats.audit(applicants(), alternative=models, actual="good", **BY_SCORE)


def test_page_one_names_the_alternative_that_harms_nobody():
    page = first_page(weighed(*MODELS)._results)

    assert "Weigh “fair_v2.1” with counsel: it would move the ratio for Black people against White people" in page
    assert "whether an alternative would serve" not in page


def test_one_groups_gain_is_told_with_anothers_loss():
    results = weighed("swap")._results

    assert "It worsens the gap for Asian people against White people" in first_page(results)
    assert "One group’s gain is another’s loss" in report_text(results)
    assert "Under “swap”, the gap would narrow for Black people, but" in report_text(weighed(*MODELS)._results)


def test_nothing_is_claimed_for_an_alternative_that_changes_nothing():
    results = weighed("same")._results

    assert "The alternative tried is not shown to narrow a gap" in first_page(results)
    assert "Weigh" not in first_page(results)


def test_to_put_the_reference_below_the_benchmark_is_no_cure():
    data = applicants().assign(over=lambda d: d.now + 14 * (d.race == "Black"))
    results = fairstats.audit(data, alternative="over", **BY_SCORE)._results
    text = report_text(results)

    assert "Weigh" not in first_page(results)
    assert "Reversed" in text
    assert "worsen the gap for White people against Black people" in text
    assert "Nothing is known of whether it would serve as well" in text


def test_decisions_are_judged_by_how_many_match_the_outcome():
    data = applicants().assign(draft=lambda d: d["fair_v2.1"] > 50)
    text = report_text(fairstats.audit(data, alternative=["draft", "swap"], actual="good", **BY_DECISION)._results)

    assert f"match the outcome is {(data.draft == data.good).mean():.1%}" in text
    assert f"{data.draft.sum()} applicants would be hired, against {data.hired.sum()} now" in text


def test_a_loss_of_accuracy_is_told_of_an_alternative_that_is_not_the_best():
    data = applicants().assign(lots=np.random.default_rng(1).random(900))
    text = report_text(fairstats.audit(data, alternative=["fair_v2.1", "lots"], actual="good", **BY_SCORE)._results)

    assert "Both alternatives tried would narrow" in text
    assert "“lots” predicts the actual outcome significantly less well" in text
    assert "sample that the present decision shaped" not in text


def followed_up():
    """Outcomes are known for all who were hired, and for a fifth of the rest."""
    data = applicants().assign(good=lambda d: d.good.astype(float).where(d.hired | (d.index % 5 == 0)))
    return fairstats.audit(data, alternative="fair_v2.1", actual="good", **BY_SCORE)._results


def test_what_rests_on_known_outcomes_says_so():
    results = followed_up()

    assert "Accuracy is judged only on a sample that the present decision shaped." in first_page(results)
    assert "The actual outcome is known for" in report_text(results)
    assert not re.search(r"\(\d+\.\d%\) (selected|hired) \[1", first_page(results))
    assert "Counting only those whose outcome is known, each group gets a yes" in report_text(results)


def drafts(cells, **settings):
    """Each cell has its people, and how many of the first of them are hired now and under each draft."""
    parts = [
        pd.DataFrame(
            {"race": race} | {name: np.arange(n) < yes for name, yes in zip(["hired", *"AB"], own, strict=False)}
        )
        for race, (n, *own) in cells.items()
    ]
    data = pd.concat(parts, ignore_index=True)
    settings = {"decision": "hired", "by": "race", "resamples": 0, "ask": False} | settings
    return fairstats.audit(data, alternative=list(data)[2:], **settings)._results


def test_an_alternative_is_judged_on_the_conclusions_own_pair():
    results = drafts({"White": (2000, 700, 600), "Black": (800, 160, 240), "Asian": (60, 26, 15)})

    assert results.analyses[0].reference == "Asian"
    assert "ratio for Black applicants against White applicants from 0.57 to 1.00" in first_page(results)
    assert "Black applicants (800), against White applicants (2,000)" in report_text(results)
    assert "Black applicants (800), against Asian" not in report_text(results)


def test_the_pair_may_be_with_neither_the_reference_nor_the_largest_group():
    cells = {"White": (900, 270, 270), "Black": (800, 160, 290), "Asian": (800, 400, 290), "Other": (40, 22, 14)}

    assert "ratio for Black applicants against Asian applicants from 0.40 to 1.00" in first_page(drafts(cells))


def test_a_tiny_cells_noise_is_no_fault_but_a_large_groups_loss_is():
    """Under B the reference, which was highest by chance, falls to 0.4 of the others' rate: 4 of 30."""
    cells = {"White": (2000, 700, 700, 660), "Black": (800, 160, 280, 250), "Asian": (800, 280, 160, 260)}
    results = drafts(cells | {"Other": (30, 16, 16, 4)})
    page = first_page(results)

    assert "Weigh “B” with counsel" in page
    assert not re.search("worsens|leaves a significant", page)
    assert "Reversed" not in report_text(results)
    assert "Under “A”, the gap would narrow for Black applicants, but worsen" in report_text(results)


def test_the_alternative_that_does_most_for_all_the_gaps_is_put_forward():
    cells = {"White": (2000, 800, 700, 660), "Black": (800, 160, 280, 250), "Asian": (800, 210, 190, 260)}

    assert "Weigh “B” with counsel" in first_page(drafts(cells))


def test_an_alternative_that_helps_only_with_a_lesser_gap_says_so():
    page = first_page(drafts({"White": (2000, 800, 740), "Black": (800, 160, 150), "Asian": (800, 210, 290)}))

    assert "ratio for Asian applicants against White applicants" in page
    assert "It is not shown to narrow the gap for Black applicants. That gap would still be significant" in page


@pytest.mark.parametrize(("left", "is_warned"), [(12, False), (6, True)])
def test_a_new_gap_is_told_where_chance_does_not_explain_it_though_it_could_the_change(left, is_warned):
    place = np.arange(40)
    others = pd.DataFrame({"race": "Other", "hired": place < 15, "draft": place >= 40 - left})
    data = pd.concat([applicants().assign(draft=lambda d: d["fair_v2.1"] > 51), others])
    results = fairstats.audit(data, alternative="draft", **BY_DECISION | {"reference": "White"})._results

    assert ("It leaves a significant gap for" in first_page(results)) == is_warned


def layoff(*names):
    """In each of three sites. “Half” spares some of the old; “Swap” spares more, and lays off women for them."""
    cells = {(55, "F"): (30, 21, 18), (55, "M"): (30, 21, 8), (30, "F"): (10, 13, 24), (30, "M"): (10, 13, 8)}
    rows = [
        (site, age, sex, *(at < each for each in own))
        for site in "ABC"
        for (age, sex), own in cells.items()
        for at in range(100)
    ]
    data = pd.DataFrame(rows, columns=["site", "age", "sex", "now", "Half", "Swap"])
    settings = {"report": "layoff", "age_thresholds": [40], "by": "sex", "split": "site", "ask": False}
    return first_page(fairstats.audit(data, decision="now", alternative=names, **settings)._results)


def test_with_splits_the_advice_has_the_headlines_scope_and_words_and_says_what_remains():
    page = layoff("Half")

    assert "aged under 40 (every site combined) from 3.0 to 1.62 times the rate" in page
    assert "That gap would still be significant" in page
    assert "204 employees would be selected for layoff, against 240 now" in page
    assert "a yes" not in page


def test_page_one_says_why_a_draft_that_does_more_was_passed_over():
    page = layoff("Half", "Swap")

    assert "Weigh “Half”" in page
    assert "“Swap” does more for employees aged 40 and over, but at a cost to female employees against male" in page


def test_no_cutoff_is_proposed():
    text = report_text(weighed("same")._results)

    assert "Another cutoff changes how many get a yes" in text
    assert "Matches outcome" in text
    assert "The nearest" not in text


@pytest.mark.parametrize("form", ["html", "md", "docx", "xlsx", "json", pytest.param("pdf", marks=pytest.mark.slow)])
def test_every_format_has_every_alternative(tmp_path, form):
    path = weighed(*MODELS).save(tmp_path / f"report.{form}")
    if form in ("docx", "xlsx"):
        with zipfile.ZipFile(path) as file:
            text = file.read("word/document.xml" if form == "docx" else "xl/sharedStrings.xml").decode()
    else:
        text = " ".join(pages_of(path.read_bytes())) if form == "pdf" else path.read_text("utf-8").replace("\\", "")

    assert "fair_v2.1" in text
    assert "Fair v2" not in text
    assert {"xlsx": "Moved in", "json": "moved_in"}.get(form, "Narrower") in text


def test_the_frame_and_the_terminal_have_them():
    frame = weighed(*MODELS).to_frame("alternatives")

    assert set(frame.name) == set(MODELS)
    assert {"change_interval_low", "auc_change_interval_high", "moved_in", "impact"} <= set(frame)
    assert "Of the 3 alternatives tried, 2 would narrow" in weighed(*MODELS).summary(width=300)


def test_verify_checks_them(tmp_path):
    result = weighed(*MODELS)
    assert fairstats.verify(result.save(tmp_path / "report.html"), applicants())

    edited = result.to_dict()
    edited["alternatives"][0]["moved_in"] += 1
    (tmp_path / "edited.json").write_text(json.dumps(edited))
    checked = fairstats.verify(tmp_path / "edited.json", applicants())
    assert not checked
    assert "moved_in" in str(checked)


def test_hiding_withholds_them_and_says_so():
    result = fairstats.audit(applicants(), alternative=MODELS, hide_under=5, **BY_SCORE)

    assert "alternatives" not in result.to_dict()
    assert "What would do better" not in report_text(result._results)
    assert "the alternatives" in report_text(result._results)


@pytest.mark.filterwarnings("ignore:The summary is marked DRAFT")
def test_a_public_summary_is_the_same_without_them(tmp_path):
    data = applicants().assign(sex=["Female", "Male"] * 450).replace({"race": {"Asian": "Hispanic or Latino"}})
    settings = {"report": "ll144", "score": "now", "top": 300, "by": ["sex", "race"], "resamples": 0, "ask": False}
    plain = fairstats.audit(data, **settings).save(tmp_path / "plain.html")
    more = fairstats.audit(data, alternative=MODELS, **settings).save(tmp_path / "more.html")

    assert more.read_bytes() == plain.read_bytes()
    assert b"a fixed number of the highest scores" in plain.read_bytes()


def test_a_splits_report_has_only_its_own(tmp_path):
    result = fairstats.audit(applicants(), alternative="swap", split="site", **BY_SCORE)
    result.save_splits(tmp_path, formats=["json", "md"])
    part = json.loads((tmp_path / "north.json").read_text("utf-8"))

    assert [each["split"] for each in part["alternatives"]] == [{"site": "North"}] * 2


def test_a_review_has_each_audits_alternatives(run, tmp_path):
    applicants().to_csv("data.csv", index=False)
    audit = 'data = "data.csv"\ndecision = "hired"\nby = "race"\nresamples = 0\n'
    (tmp_path / "review.toml").write_text(
        f'ask = false\n[audits.Plain]\n{audit}[audits.Hires]\n{audit}alternative = ["fair_v2.1"]\n'
    )

    assert run("review", "review.toml", "-o", "review.html", "-o", "review.xlsx").status == 0
    text = text_of((tmp_path / "review.html").read_text("utf-8"))
    assert "Hires: Weigh “fair_v2.1” with counsel" in text
    assert "Hires · What would do better?" in text
    assert "Plain · What would do better?" not in text
    assert run("verify", "review.html", "data.csv").status == 0
