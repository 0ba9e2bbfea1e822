"""What a summary has beyond the rule's three tables, and who may be its reference. Ratios are worked out by hand."""

import json
from pathlib import Path

import pytest

import fairstats
from fairstats.errors import InputError
from tests.audits import audit_people
from tests.report.filings.documents import STATEMENTS, bias_audit, carried_by, page, tables_in
from tests.report.filings.test_ll144 import VERDICTS, rows_by_category
from tests.report.samples import text_of

pytestmark = pytest.mark.filterwarnings("ignore::fairstats.errors.ReportWarning")

THIRD_SEX = Path(__file__).parents[2] / "conclusions/cases/third_sex.csv"
COUNTS = {"report": "ll144", "decision": "Advanced", "total": "Applicants", "by": ["Sex", "Race"], "resamples": 0}
COLUMNS = ("employer", "sex", "race", "score", "band")
PEOPLE = [
    ("Acme", "Male", "White", 90, "High", 20),
    ("Acme", "Male", "White", 60, "Mid", 10),
    ("Acme", "Male", "White", 10, "Low", 10),
    ("Acme", "Female", "Hispanic", 90, "High", 10),
    ("Acme", "Female", "Hispanic", 10, "Low", 30),
    ("Zenith", "Male", "White", 10, "Low", 10),
    ("Zenith", "Female", "Hispanic", 60, "Mid", 10),
    ("Zenith", "", "", 50, "Mid", 1),
]
USUAL = {"report": "ll144", "by": ["sex", "race"], "resamples": 0, "confirm": "score", **STATEMENTS}
CUTOFF, TIERS = {"score": "score", "cutoff": 80}, {"decision": "band", "classes": True, "tier": ["high", "Mid", "Low"]}
ABOVE_50 = [["Male", "50", "30", "60.0%", "1.000"], ["Female", "50", "20", "40.0%", "0.667"]]


def audit(people=PEOPLE, **settings):
    return audit_people(people, COLUMNS, **USUAL | settings)


def summary(**settings):
    return page(audit(**settings), "summary")


@pytest.mark.parametrize("by", [["Sex", "Race"], ["Race", "Sex"]])
def test_another_sex_is_shown_and_is_never_the_reference(by):
    result = fairstats.audit(THIRD_SEX, **COUNTS | {"by": by})
    sexes, _, crossed = tables_in(page(result, "summary"))

    assert [(row[0], row[4]) for row in sexes] == [("Male", "1.000"), ("Female", "0.979"), ("Non-binary", "2.083")]
    assert [rows_by_category(crossed)[row[0], "White"][3] for row in sexes] == ["1.000", "0.979", "2.083"]
    assert "too small to serve" not in page(result, "analysis")


def test_one_eeo1_sex_is_the_reference_and_none_leaves_no_ratios():
    rows = [("Male", "White", "A", 5, 10), ("X", "White", "A", 9, 10), ("X", "Asian", "B", 1, 2)]
    rows += [("Other", "White", "B", 2, 2), ("Female", "Asian", "C", 1, 2)]
    tables = tables_in(page(bias_audit(rows, ("sex", "race", "site"), split="site"), "summary"))

    assert {row[0]: row[4] for row in tables[0]} == {"Male": "1.000", "Female": "—", "Other": "—", "X": "1.800"}
    assert {row[4] for row in tables[3]} == {"—"}


@pytest.mark.parametrize("settings", [CUTOFF, {"score": "score", "decision": "band", "selected": "High"}])
def test_a_tool_that_scores_and_selects_has_both_rates(settings):
    html = summary(**settings)

    assert [row[2] for row in tables_in(html)[0]] == ["20", "10"]
    assert tables_in(html)[3] == ABOVE_50
    assert "The median is 50. It is taken over everyone in the audit" in text_of(html)
    assert len(audit(**settings).to_dict()["analyses"]) == 3


def test_people_without_a_score_are_not_in_the_scoring_rates():
    people = [*PEOPLE, ("Acme", "Male", "White", None, "High", 7)]

    assert tables_in(summary(people=people, score="score", decision="band", selected="High"))[3] == ABOVE_50


def test_tiers_add_up_from_the_top():
    html = summary(**TIERS)

    assert tables_in(html)[9:10] == [ABOVE_50]
    assert len(tables_in(html)) == 12
    assert "Results for classes “High” and “Mid” together" in text_of(html)


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        (TIERS | {"tier": ["High", "Middle"]}, "'Middle', but the classes are"),
        (TIERS | {"tier": "High"}, "two or more"),
        (CUTOFF | {"tier": ["High", "Mid"]}, "classes"),
        (CUTOFF | {"distribution_date": "03/04/2025"}, "YYYY-MM-DD"),
        (CUTOFF | {"distribution_date": "2025-13-01"}, "month"),
    ],
)
def test_refusals(settings, message):
    with pytest.raises(InputError, match=message):
        audit(**settings)


def test_each_employers_summary_has_the_pool_and_no_other_name(tmp_path):
    people = [("Zephyr", *row[1:]) if row[:2] == ("Zenith", "Female") else row for row in PEOPLE]
    acme = audit(people, **CUTOFF, split="employer").save_splits(tmp_path, formats="html")[0].read_text("utf-8")
    tables = tables_in(acme)

    assert [[row[1:3] for row in table] for table in tables[::3]] == [
        [["40", "20"], ["40", "10"]],
        [["40", "30"], ["40", "10"]],
        [["50", "20"], ["50", "10"]],
        [["50", "30"], ["50", "20"]],
    ]
    assert "zenith" not in acme.lower()
    assert VERDICTS.findall(acme.split("</style>")[-1]) == []
    assert "Pooled" not in text_of(summary(**CUTOFF, split="employer", pooled_tables=False))


def test_one_of_two_employers_gets_no_pool_to_subtract_from(tmp_path):
    result = audit(**CUTOFF, split="employer")
    acme = result.save_splits(tmp_path, formats="html")[0].read_text("utf-8")

    assert [[row[1] for row in table] for table in tables_in(acme)[::3]] == [["40", "40"]] * 2
    assert not any(each.get("pooled") for each in carried_by(acme)["further_sets"])
    assert "Pooled" in text_of(page(result, "summary"))


@pytest.mark.parametrize("settings", [CUTOFF, TIERS])
def test_hiding_withholds_every_further_table(settings):
    result = audit(**settings, split="employer", hide_under=5)
    html = page(result, "summary")

    assert "further_tables" not in result.to_dict()
    assert carried_by(html)["further_sets"] == []
    assert "are withheld" in text_of(html)


def test_withheld_scoring_rates_make_a_draft():
    assert "The median score and the scoring rates" in summary(people=PEOPLE[:5], hide_under=2, **CUTOFF)


@pytest.mark.parametrize("settings", [CUTOFF, TIERS])
def test_further_tables_verify_and_an_edited_one_does_not(settings, tmp_path, run):
    data = tmp_path / "d.csv"
    data.write_text("\n".join(",".join(map(str, row)) for row in [(*COLUMNS, "n"), *PEOPLE]))
    result = fairstats.audit(data, count="n", split="employer", **USUAL | settings | {"distribution_date": "May 2024"})
    whole, part = result.save(tmp_path / "all.html"), result.save_splits(tmp_path / "each", formats="html")[0]
    html = whole.read_text("utf-8")
    (edited := tmp_path / "edited.html").write_text(html.replace("<td>0.667<", "<td>0.967<"), "utf-8")
    spec = result.save(tmp_path / "r.json")

    assert [run("verify", path, data, "--spec", spec).status for path in (whole, part, edited)] == [0, 0, 1]
    assert tables_in(page(fairstats.load(spec), "summary")) == tables_in(html)


@pytest.mark.parametrize(
    ("given", "shown"),
    [("March 2024", "March 2024"), ("Varies by employer",) * 2, (2024, "2024"), ("2024-03-05", "March 5, 2024 (the")],
)
def test_a_distribution_date_may_be_in_words(given, shown):
    html = page(bias_audit(distribution_date=given), "summary")

    assert f"<dd>{shown}" in html
    assert carried_by(html)["settings"]["distribution_date"] == str(given)
    assert "DRAFT" not in html


def test_the_auditors_own_statements_are_printed():
    text = text_of(page(bias_audit(tool_description="It ranks <b>CVs", independence="We have no stake."), "summary"))

    assert all(words in text for words in ("It ranks <b>CVs", "We have no stake."))


def test_the_operator_is_told_of_a_reference_under_two_percent():
    def told(**settings):
        return json.dumps(
            [each for each in bias_audit(**settings).to_dict()["caveats"] if "two_percent" in each["code"]]
        )

    assert all(words in told() for words in ("Female / Asian", "--exclude-small"))
    assert "--exclude-small" in bias_audit().summary()
    assert "sets every ratio" not in text_of(page(bias_audit(), "analysis"))
    assert told(exclude_small=True) == "[]"
