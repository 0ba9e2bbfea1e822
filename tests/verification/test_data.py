"""The data may be renamed, reordered, absent, a frame or no longer readable."""

import io
import sys

import pandas as pd
import pytest

import fairstats
from fairstats.publishing import account
from fairstats.publishing import counts as hidden_counts
from tests.verification.reports import HIRING, LAYOFF, LL144, people, places, saved, spec_for, statuses, with_results

AGREES = ("agrees", "agrees", None)


def test_a_renamed_file_is_no_difference_even_where_a_caveat_names_it(tmp_path):
    table = "sex,hired,n\nFemale,12,40\nMale,48,80\nTotal,61,125\n"
    for name in ("before.csv", "after.csv"):
        (tmp_path / name).write_text(table)
    result = fairstats.audit(tmp_path / "before.csv", **HIRING, total="n")
    assert "before.csv" in " ".join(caveat.text for caveat in result.caveats)

    outcome = fairstats.verify(result.save(tmp_path / "report.html"), tmp_path / "after.csv")

    assert statuses(outcome) == ("agrees", "agrees", "agrees")
    assert outcome.complete


def test_several_files_are_read_in_the_recorded_order(tmp_path):
    first, second = tmp_path / "first.csv", tmp_path / "second.csv"
    first.write_text("id,sex,hired\n1,Female,yes\n2,Male,no\n3,Male,yes\n")
    second.write_text("id,sex,hired\n1,Female,no\n4,Female,no\n")
    path = fairstats.audit([first, second], **HIRING, id="id", repeats="first").save(tmp_path / "report.json")

    assert statuses(fairstats.verify(path, [second, first])) == AGREES
    assert "second.csv too" in places(fairstats.verify(path, first).data)
    first.write_text(first.read_text() + "\n")
    assert statuses(fairstats.verify(path, [second, first])) == ("differs", "agrees", None)


def test_standard_input_is_checked_like_a_file(run, report, data, monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(data.read_bytes())))

    assert run("verify", report("standard", ".html"), "-").status == 0


def test_data_that_can_no_longer_be_read_are_a_difference(run, report, data, tmp_path):
    (tmp_path / "changed.csv").write_text(data.read_text().replace("hired", "outcome"))

    finished = run("verify", report("standard", ".html"), "changed.csv")

    assert finished.status == 1
    assert "has no column 'hired'" in " ".join(finished.out.split())


def test_settings_that_do_not_run_on_the_right_data_are_a_difference(report, data, tmp_path):
    edited = with_results(report("standard", ".json"), tmp_path, lambda r: r["settings"].update(decision="other"))

    assert statuses(fairstats.verify(edited, data)) == ("agrees", "differs", None)


@pytest.mark.parametrize("mistake", ["nowhere.csv", 42])
def test_a_missing_file_is_bad_input(report, mistake):
    with pytest.raises(fairstats.InputError):
        fairstats.verify(report("standard", ".json"), mistake)


def test_a_frame_is_known_by_its_counts_and_so_is_a_file_of_the_same_data(data, tmp_path):
    frame = pd.read_csv(data).assign(hired=lambda rows: rows.hired == "yes")
    path = fairstats.audit(frame, **HIRING, strata="age").save(tmp_path / "report.json")
    frame.to_csv(tmp_path / "same.csv", index=False)
    frame.to_parquet(tmp_path / "same.parquet")
    frame.iloc[1:].to_csv(tmp_path / "fewer.csv", index=False)

    for same in (frame.iloc[::-1], tmp_path / "same.csv", tmp_path / "same.parquet"):
        assert statuses(fairstats.verify(path, same)) == AGREES
    assert [bool(fairstats.verify(path, same)) for same in (frame, tmp_path / "same.parquet")] == [True, True]
    # The report says that the decisions were spelt true and false, and this file has True and False.
    assert not fairstats.verify(path, tmp_path / "same.csv")
    assert statuses(fairstats.verify(path, frame.iloc[1:])) == ("differs", "differs", None)
    assert statuses(fairstats.verify(path, tmp_path / "fewer.csv")) == ("unchecked", "differs", None)


def test_a_review_takes_its_frames_in_any_order(data, tmp_path):
    hires = pd.read_csv(data)
    promotions = hires.iloc[50:].rename(columns={"hired": "promoted"})
    audits = {"Hires": {"data": hires, "decision": "hired"}, "Promotions": {"data": promotions, "decision": "promoted"}}
    path = fairstats.review({"by": "sex", "resamples": 0, "audits": audits}).save(tmp_path / "review.html")

    assert fairstats.verify(path, [promotions, hires])


@pytest.fixture
def withheld(tmp_path, monkeypatch):
    """A report that hides counts, made from two files of decisions and one of traits."""
    published = account.published_source

    def withholding(*source, **options):
        return published(*source, **options).model_copy(update={"sha256": "withheld"})

    for module in (account, hidden_counts):
        monkeypatch.setattr(module, "published_source", withholding)
    rows = pd.read_csv(io.StringIO(people())).rename_axis("id")
    files = [tmp_path / name for name in ("a.csv", "b.csv", "traits.csv")]
    for file, table in zip(files, (rows[["hired"]][:100], rows[["hired"]][100:], rows[["race"]]), strict=True):
        table.to_csv(file)
    settings = HIRING | {"by": "race", "hide_under": 10, "join": {"data": files[2], "on": "id"}}
    return fairstats.audit(files[:2], **settings).save(tmp_path / "report.html"), files


def test_without_fingerprints_files_are_known_by_name_or_columns_and_the_figures_vouch_for_them(withheld):
    path, files = withheld
    outcome = fairstats.verify(path, files[::-1])

    assert path.read_text("utf-8").count('"withheld"') == 3
    assert outcome
    assert "carries no fingerprint. These data give every figure" in outcome.data.explanation
    assert fairstats.verify(path, [file.rename(file.with_stem(f"new-{file.stem}")) for file in files[::-1]])


@pytest.mark.parametrize(
    ("other", "hide_under"), [("id,site\n1,North\n", 10), (people(), None)], ids=["hidden", "whole"]
)
def test_a_file_that_the_audit_did_not_use_is_named_and_passed_over(tmp_path, other, hide_under):
    (used := tmp_path / "a.csv").write_text(people())
    (unused := tmp_path / "sites.csv").write_text(other + "\n")
    report = fairstats.audit(used, **HIRING, hide_under=hide_under).save(tmp_path / "report.json")
    outcome = fairstats.verify(report, [unused, used])

    assert outcome
    assert outcome.data.explanation.endswith("The report does not use 'sites.csv'.")


def test_without_fingerprints_other_data_and_a_file_too_few_or_too_many_do_not_pass(withheld, tmp_path):
    path, files = withheld
    (third := tmp_path / "c.csv").write_text("id,hired\n299,no\n")

    assert "b.csv too" in places(fairstats.verify(path, files[::2]).data)
    assert "no file like c.csv" in places(fairstats.verify(path, [*files, third]).data)
    files[1].write_text(files[1].read_text().replace("no", "yes", 9))
    assert statuses(fairstats.verify(path, files))[:2] == ("unchecked", "differs")


@pytest.mark.parametrize("more", [{}, {"Unknown": (20, 50)}])
def test_typed_counts_that_a_report_could_have_hidden_but_shows_pass(tmp_path, more):
    assert fairstats.verify(
        fairstats.compare({"A": (19, 40), "B": (20, 60)} | more, hide_under=5).save(tmp_path / "r.html")
    )


def test_a_frame_checks_the_figures_of_a_file_but_not_its_bytes(data, tmp_path):
    path = fairstats.audit(data, **HIRING, separator=",").save(tmp_path / "report.json")

    assert statuses(fairstats.verify(path, pd.read_csv(io.StringIO(people())))) == ("unchecked", "agrees", None)


@pytest.mark.parametrize("kind", ["standard", "hidden", "layoff", "split"])
def test_without_data_the_outcome_says_so_first(run, report, data, kind):
    finished = run("verify", report(kind, ".html"), *spec_for(kind, data))

    assert finished.status == 1
    assert finished.out.startswith("NOT VERIFIED: no difference found, but the data and the figures could not be")
    assert "Text: agrees" in finished.out
    assert "This is not a signature" in finished.out


@pytest.mark.parametrize(
    "edit", [{"impact_ratio": 0.81}, {"finding": "not_indicated"}, {"selected": 10**6}, {"n": 999}]
)
def test_without_data_figures_must_follow_from_the_counts(report, tmp_path, edit):
    edited = with_results(report("standard", ".json"), tmp_path, lambda r: r["analyses"][0]["groups"][0].update(edit))

    assert statuses(fairstats.verify(edited)) == ("unchecked", "differs", None)


def test_typed_counts_take_no_data(report, data):
    with pytest.raises(fairstats.InputError, match="typed counts"):
        fairstats.verify(report("compare", ".json"), data)


def test_an_edited_typed_count_differs(report, tmp_path):
    edited = with_results(report("compare", ".json"), tmp_path, lambda r: r["analyses"][0]["groups"][0].update(n=41))

    assert not fairstats.verify(edited).agrees


@pytest.mark.parametrize(
    ("audit", "counts", "settings", "expected"),
    [
        (fairstats.compare, {"A": (4, 20), "B": (9, 20), "Unknown": (1, 3)}, {"reference": "A"}, ("agrees", "agrees")),
        (
            fairstats.compare,
            {" A": (4, 9), "B": (9, 20), "Unknown": (1, 3), "Declined": (0, 2)},
            {},
            ("unchecked", "agrees"),
        ),
        (fairstats.compare, {"A": (1, 2), "B": (19, 40), "C": (20, 60)}, {"hide_under": 5}, ("unchecked", "unchecked")),
        (
            fairstats.availability,
            {"A": (4, 90), "B": (0, 90)},
            {"benchmark": {"A": 0.2, "B": 0.1}},
            ("agrees", "agrees"),
        ),
        (fairstats.availability, {"A": (4, 90), "B": (9, 90)}, {"benchmark": {"a": 0.2}}, ("unchecked", "agrees")),
    ],
)
def test_typed_counts_are_rebuilt_as_far_as_the_report_shows_them(tmp_path, audit, counts, settings, expected):
    path = audit(counts, **settings).save(tmp_path / "report.html")

    assert statuses(fairstats.verify(path)) == (*expected, "agrees")


@pytest.mark.parametrize("kind", ["summary", "listing"])
def test_a_filing_without_its_data_is_refused_and_not_passed(run, report, data, kind):
    finished = run("verify", report(kind, ".html"), *spec_for(kind, data))

    assert finished.status == 2
    assert "'people.csv'" in finished.err


def test_a_report_in_which_nothing_could_be_checked_does_not_open_with_reassurance(tmp_path):
    result = fairstats.compare({"A": (1, 2), "B": (19, 40), "C": (20, 60)}, hide_under=5)

    assert str(fairstats.verify(result.save(tmp_path / "report.json"))).startswith("NOT VERIFIED")


def test_other_data_show_the_changed_finding_first_and_the_text_vouches_for_nothing(report, tmp_path):
    other = tmp_path / "other.csv"
    other.write_text(people().replace(",no,", ",yes,", 140))
    outcome = fairstats.verify(report("standard", ".html"), other)

    assert outcome.figures.differences[0].where.endswith(("“Female”; finding", "“Female”; verdict"))
    assert "does not show that those results are right" in outcome.text.explanation


@pytest.mark.parametrize("extra", [{"by": ["sex", "race", "job"]}, {"strata": "unit", "adjust": True}])
def test_a_hidden_summary_agrees_whatever_else_was_analysed(data, tmp_path, extra):
    result = fairstats.audit(data, **LL144 | extra, hide_under=10)

    assert fairstats.verify(saved(result, tmp_path / "summary.html"), data, spec=result.save(tmp_path / "a.json"))


@pytest.mark.parametrize(
    ("settings", "document"), [(LL144 | {"by": ["sex", "race", "job"]}, "summary"), (LAYOFF, "listing")]
)
def test_a_filing_made_from_a_frame_shows_no_false_difference(data, tmp_path, settings, document):
    frame = pd.read_csv(data)
    result = fairstats.audit(frame, **settings)
    path, spec = saved(result, tmp_path / "filing.html", document), result.save(tmp_path / "a.json")

    for given in (frame, data):
        assert fairstats.verify(path, given, spec=spec)
