"""Several audits as one result."""

import json

import jsonschema
import pytest

import fairstats

SPEC = """\
title = "A review"
date = 2026-12-25
by = ["Sex"]
data = "staff.csv"
count = "N"

[audits.Promotions]
decision = "Promoted"

[audits.Layoffs]
decision = "Cut"
adverse = true
join = [{ data = "sites.csv", on = "Site" }]
split = ["Region"]
"""
PROMOTED = {"F": (14, 100), "M": (27, 100)}


@pytest.fixture
def spec(tmp_path):
    rows = [(sex, "yes", "no", "a", yes) for sex, (yes, _) in PROMOTED.items()]
    rows += [(sex, "no", "no", "b", n - yes - 20) for sex, (yes, n) in PROMOTED.items()]
    rows += [(sex, "no", "yes", site, 10) for sex in "FM" for site in "ab"]
    lines = ["Sex,Promoted,Cut,Site,N", *(",".join(map(str, row)) for row in rows)]
    (tmp_path / "staff.csv").write_text("\n".join(lines) + "\n")
    (tmp_path / "sites.csv").write_text("Site,Region,Manager\na,North,x\nb,South,y\n")
    (tmp_path / "review.toml").write_text(SPEC)
    return tmp_path / "review.toml"


def test_each_audit_is_what_it_would_be_alone(spec):
    settings = {"decision": "Promoted", "by": "Sex", "count": "N", "title": "A review", "date": "2026-12-25"}

    assert (
        fairstats.review(spec).to_dict()["audits"]["Promotions"]
        == fairstats.audit(spec.with_name("staff.csv"), **settings).to_dict()
    )


def test_conclusions_are_weighed_over_the_whole_review(spec, run):
    review = fairstats.review(spec)
    (alone,), whole = review.audits["Promotions"].conclusions, review.conclusions[0]

    assert (alone.strength, whole.strength, whole.audit, whole.p) == ("strong", "suggestive", "Promotions", alone.p)
    assert [run("review", spec, "--json", "--fail-on", name).status for name in ("strong", "suggestive")] == [0, 1]


def test_tables_name_the_audit(spec):
    review = fairstats.review(spec)

    assert review.to_frame()["audit"].tolist() == ["Promotions"] * 2 + ["Layoffs"] * 4
    assert review.to_frame("conclusions")["strength"].tolist() == [each.strength for each in review.conclusions]
    assert review.save(spec.with_name("groups.csv")).read_text().splitlines()[3].startswith("Layoffs,Sex,")


def test_a_review_loads_whole_and_verifies_with_its_files_in_any_order(spec):
    review = fairstats.review(spec)
    stored, files = review.save(spec.with_name("review.json")), [spec.with_name(n) for n in ("sites.csv", "staff.csv")]
    outcome = fairstats.verify(stored, files)

    assert fairstats.load(stored).to_dict() == review.to_dict()
    assert outcome.agrees
    assert outcome.complete


def test_a_review_follows_its_schema_and_loads_only_as_a_review(spec, run):
    stored = fairstats.review(spec).save(spec.with_name("review.json"))
    schema, audits = (json.loads(run("schema", *flags).out) for flags in (["--review"], []))

    jsonschema.validate(json.loads(stored.read_text()), schema)
    assert "audits" in schema["required"]
    assert "analyses" in audits["required"]
    assert list(fairstats.load(stored, fairstats.ReviewResult).audits) == ["Promotions", "Layoffs"]
    with pytest.raises(fairstats.InputError, match=r"load it with fairstats\.ReviewResult"):
        fairstats.load(stored, fairstats.AuditResult)


def test_a_reviews_changes_have_the_strengths_of_its_conclusions(spec):
    again = fairstats.review(spec, baseline=fairstats.review(spec).save(spec.with_name("before.json")))
    (whole,), (alone,) = again.changes, again.audits["Promotions"].changes

    assert (whole.audit, whole.strength_before, whole.strength_after) == ("Promotions", "suggestive", "suggestive")
    assert (alone.strength_before, alone.strength_after) == ("strong", "strong")


def test_the_conclusions_of_an_audit_that_one_review_lacks_are_not_comparable(spec):
    (short := spec.with_name("short.toml")).write_text(SPEC.replace('[audits.Promotions]\ndecision = "Promoted"', ""))
    stored = {each: fairstats.review(each).save(each.with_suffix(".json")) for each in (spec, short)}
    (added,), (dropped,) = (fairstats.review(a, baseline=stored[b]).changes for a, b in ((spec, short), (short, spec)))

    assert {(each.audit, each.status) for each in (added, dropped)} == {("Promotions", "not_comparable")}
    assert (added.ratio_before, dropped.ratio_after) == (None, None)
    assert added.ratio_after == dropped.ratio_before == pytest.approx(14 / 27)


def test_verify_notices_a_changed_cell_in_a_joined_file_and_an_edited_strength(spec):
    stored, files = fairstats.review(spec).save(spec.with_name("r.json")), list(spec.parent.glob("*.csv"))
    edited = json.loads(stored.read_text())
    edited["conclusions"][0]["strength"] = "strong"
    spec.with_name("edited.json").write_text(json.dumps(edited))

    assert fairstats.verify(spec.with_name("edited.json"), files).figures.status == "differs"
    spec.with_name("sites.csv").write_text("Site,Region,Manager\na,North,x\nb,South,z\n")
    assert "sites.csv" in str(fairstats.verify(stored, files).data.differences)


def test_a_review_with_a_baseline_verifies(spec):
    before = fairstats.review(spec).save(spec.with_name("before.json"))
    page = fairstats.review(spec, baseline=before).save(spec.with_name("now.html"))

    assert fairstats.verify(page, list(spec.parent.glob("*.csv")), baseline=before).agrees


def test_a_new_audit_is_not_paired_with_one_that_has_its_namesake(spec):
    before = fairstats.review(spec).save(spec.with_name("before.json"))
    spec.write_text(SPEC + '[audits.Transfers]\ndecision = "Promoted"\n')

    assert fairstats.review(spec, baseline=before).audits["Transfers"].changes == ()


def test_page_one_does_not_call_a_hidden_benchmark_free_of_gaps(tmp_path):
    audits = {"Hires": {"data": {"sex": ["F", "M"], "n": [2, 98]}, "count": "n", "benchmark": {"F": 0.5}}}
    page = fairstats.review({"by": "sex", "audits": audits}, hide_under=5).save(tmp_path / "review.md")

    assert "They may include a disparity." in page.read_text("utf-8")


@pytest.mark.parametrize(
    ("old", "new", "words", "setting"),
    [
        ('"Promoted"', '"Promotd"', "In the audit 'Promotions'.*Did you mean 'Promoted'", "decision"),
        ("adverse = true", "alpha = 0.1", "holds for the whole review", "alpha"),
        ('data = "staff.csv"', "", "names no data", None),
        ("[audits.Layoffs", "[audit.Layoffs", "Did you mean 'audits'", None),
        ("[audits.Layoffs", "[[audits.Layoffs]", "a table for each audit", None),
        ("[audits.Layoffs", '[audits.""', "has no name", None),
        ("adverse", "advrse", "In the audit 'Layoffs'.*Did you mean 'adverse'", None),
        ("adverse = true", 'per_split = "parts"', "cannot have 'per_split'", None),
    ],
)
def test_a_slip_names_its_audit(spec, old, new, words, setting):
    spec.write_text(SPEC.replace(old, new))

    with pytest.raises(fairstats.InputError, match=words) as refusal:
        fairstats.review(spec)
    assert refusal.value.setting == setting


def test_audit_points_a_review_to_its_command_and_no_output_replaces_an_input(spec, run):
    assert "fairstats review" in run("audit", spec).err
    assert "is an input" in run("review", spec, "-o", spec.with_name("sites.csv")).err


def test_a_benchmark_can_differ_for_each_split():
    table = {"sex": ["F", "M"] * 2, "job": ["Clerk"] * 2 + ["Driver"] * 2, "n": [60, 40, 10, 90]}
    settings = {"by": "sex", "count": "n", "split": "job", "benchmark": {"F": 0.5}}
    result = fairstats.audit(table, split_benchmark="driver=F=12%", **settings)

    assert [(each.split["job"], each.benchmark) for each in result.availability] == [("Clerk", 0.5), ("Driver", 0.12)]
    with pytest.raises(fairstats.InputError, match="Did you mean 'Driver'"):
        fairstats.audit(table, split_benchmark={"Drivers": {"F": 0.12}}, **settings)
