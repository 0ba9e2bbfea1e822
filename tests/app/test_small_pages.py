"""Typed counts, verifying, and the sample."""

import json
from pathlib import Path
from urllib.parse import urlencode

import pytest

import fairstats
from tests.app.test_guided_path import APPLICANTS, to_result
from tests.app.visitor import upload


def typed(user, *rows):
    pairs = [pair for row in rows for pair in zip(("group", "selected", "total"), row, strict=True)]
    return user.visit(f"counts?{urlencode(pairs)}")


def test_typed_counts_give_the_result_of_the_command_line(user, run):
    typed(user, ("White", "48", "80"), ("", "", ""), ("Black", "1,200", "4,000"))
    expected = run("compare", "White=48/80", "Black=1200/4000", "--json").out

    assert json.loads(user.download("analysis.json")) == json.loads(expected)


@pytest.mark.parametrize(
    ("row", "field"),
    [(("B", "50", "40"), "selected-1"), (("B", "1", "4.5"), "total-1"), (("A", "1", "4"), "group-1")],
)
def test_a_wrong_count_is_marked_in_its_row(user, row, field):
    assert typed(user, ("A", "48", "80"), row).errors.keys() == {field}
    assert user.page.xpath("//iframe") == []


def test_verify_says_what_agrees_what_differs_and_what_it_could_not_check(user):
    report = ("theirs.html", to_result(user).download("analysis.html"))

    def verified(report, *data):
        user.follow("Verify").press("Verify", report=upload(report), data=list(map(upload, data)))
        return user.texts("//main//*[contains(@class, 'badge')]")

    assert verified(report, ("b.csv", APPLICANTS)) == ["Agrees"] * 3
    assert verified(report, ("b.csv", APPLICANTS + "B1,Female,Hired\n"))[:2] == ["Differs"] * 2
    assert verified(report)[:2] == ["Not checked"] * 2
    assert verified(("notes.html", "<p>Hello")) == []
    assert user.errors["report"].startswith("notes.html is not a fairstats report")


def test_a_public_document_is_verified_with_its_settings(user, tmp_path):
    example = Path(__file__).parents[2] / "reports/uk-pay-gap"
    page = fairstats.audit(example / "audit.toml").save(tmp_path / "gap.html")
    report, data, spec = (
        (path.name, path.read_text("utf-8")) for path in (page, example / "payroll.csv", example / "audit.toml")
    )

    user.follow("Verify").press("Verify", report=upload(report), data=[upload(data)])
    assert "Give “Its settings”: the saved settings" in user.errors["spec"]
    user.follow("Verify").press("Verify", report=upload(report), data=[upload(data)], spec=upload(spec))
    assert user.texts("//main//*[contains(@class, 'badge')]") == ["Agrees"] * 3


def test_the_sample_opens_and_quit_asks_first(user):
    assert "1,800 rows" in user.press("Try it with made-up applicants").text
    assert (user.follow("Quit").heading, user.stops) == ("Quit fairstats?", [])
    assert (user.press("Quit and delete").heading, user.stops) == ("fairstats has stopped", [True])


def test_a_typed_row_that_reads_as_a_total_is_not_dropped(user):
    typed(user, ("A", "48", "80"), ("B", "12", "40"), ("All", "60", "120"))

    assert "reads as the total" in user.errors["selected-2"]
