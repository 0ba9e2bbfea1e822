"""A public document is checked with the spec, or the full analysis, of the run that made it."""

import shutil
from pathlib import Path

import pandas as pd
import pytest

import fairstats
from tests.variants import slow_except
from tests.verification.reports import LAYOFF, LL144, places, saved, statuses, with_results, with_text

pytestmark = pytest.mark.filterwarnings("ignore::fairstats.errors.ReportWarning")

EXAMPLES = Path(__file__).parents[2] / "reports"
DOCUMENTS = {
    "ll144": ("ll144", "summary"),
    "listing": ("layoff", "listing"),
    "british": ("uk-pay-gap", "summary"),
    "european": ("eu-pay-gap", "summary"),
    "workers": ("eu-pay-gap", "workers_copy"),
    "authority": ("eu-pay-gap", "authority_copy"),
}


def example(name, folder, extension=".html", **flags):
    """The document, its data and its spec."""
    kind, document = DOCUMENTS[name]
    spec = EXAMPLES / kind / "audit.toml"
    path = fairstats.audit(spec, **flags).save(folder / f"page{extension}", document=document)
    return path, next(spec.parent.glob("*.csv")), spec


@pytest.mark.parametrize(
    ("name", "extension"),
    slow_except(
        [(name, extension) for name in DOCUMENTS for extension in (".html", ".pdf")],
        *((name, ".html") for name in DOCUMENTS),
        ("british", ".pdf"),
    ),
)
def test_an_honest_document_passes_with_its_spec(run, tmp_path, name, extension):
    page, data, spec = example(name, tmp_path, extension)
    finished = run("verify", page, data, "--spec", spec)

    assert (finished.status, finished.out.splitlines()[0]) == (
        0,
        "No difference found in the data, the figures and the text.",
    )


def test_without_a_spec_the_message_names_the_cure(run, tmp_path):
    page, data, _ = example("british", tmp_path)
    finished = run("verify", page, data)

    assert finished.status == 2
    assert "Give --spec FILE: the TOML spec of its run, or that run's full analysis" in " ".join(finished.err.split())
    with pytest.raises(fairstats.InputError, match="spec="):
        fairstats.verify(page, data)


@pytest.mark.parametrize("analysis", slow_except(["a.json", "a.html", "a.pdf"], "a.json", "a.html"))
def test_a_run_with_flags_is_checked_with_its_analysis(tmp_path, analysis):
    page, data, spec = example("british", tmp_path, notes=["Added as a flag."])
    own = fairstats.audit(spec, notes=["Added as a flag."]).save(tmp_path / analysis, document="analysis")
    outcome = fairstats.verify(page, data, spec=spec)

    assert fairstats.verify(page, data, spec=own)
    assert statuses(outcome) == ("unchecked", "differs", "differs")
    assert "give spec= that run's full analysis" in outcome.figures.explanation


@pytest.mark.parametrize(
    ("name", "forged"),
    [
        ("british", {"organisation": "Another employer"}),
        ("british", {"signatory": "The chief executive"}),
        ("british", {"date": "2027-03-01"}),
        ("british", {"drop": {"Job family": ["Technology"]}}),
        ("ll144", {"auditor": "A better-known firm"}),
        ("ll144", {"drop": {"Sex": ["Female"]}}),
        ("listing", {"time_limits": "10 days"}),
        ("listing", {"age_at": "2025-02-01"}),
        ("workers", {"category_floor": 1}),
    ],
)
def test_a_document_that_is_whole_but_from_other_settings_fails(run, tmp_path, name, forged):
    page, data, spec = example(name, tmp_path, **forged)

    assert [run("verify", page, data, "--spec", spec, *more).status for more in ((), ("--no-strict",))] == [1, 1]


@pytest.mark.parametrize(
    "change",
    [
        {"mean_gap": 0.01},
        {"missing": [{"what": "Nothing"}]},
        {"left_out": ["repeated"]},
        {"remark": "Checked by the regulator"},
        {"split": ["North"]},
        {"versions": {"fairstats": "1.2.99"}},
        {"versions": {"fairstats": fairstats.__version__, "weasyprint": "approved"}},
        {"document": "workers_copy"},
        {"sources": []},
    ],
    ids=lambda change: next(iter(change)),
)
def test_an_edit_to_what_it_carries_never_passes(run, tmp_path, change):
    page, data, spec = example("european", tmp_path)
    edited = with_results(page, tmp_path, lambda record: record.update(change))

    assert run("verify", edited, data, "--spec", spec).status in (1, 2)


def test_one_split_cannot_pass_for_another(data, tmp_path):
    result = fairstats.audit(data, **LAYOFF)
    written = result.save_splits(tmp_path / "units", formats="html")
    east, west_analysis = (
        next(path for path in written if path.name.startswith(start)) for start in ("east-e", "west-c")
    )
    renamed = with_text(east, tmp_path, lambda page: page.replace("East", "West"))

    assert fairstats.verify(east, data, spec=west_analysis)
    assert statuses(fairstats.verify(renamed, data, spec=west_analysis)) == ("agrees", "differs", "differs")


def test_a_spec_with_no_date_takes_the_document_s_and_opens_no_file(data, tmp_path):
    spec = tmp_path / "spec.toml"
    spec.write_text('data = "absent.csv"\nreport = "ll144"\ndecision = "hired"\nby = ["sex", "race"]\n')
    page = saved(fairstats.audit([spec, data], date="2020-02-02"), tmp_path / "summary.html")

    assert fairstats.verify(page, data, spec=spec)
    assert fairstats.verify(page, pd.read_csv(data), spec=spec)
    with pytest.raises(fairstats.InputError, match=r"Ask its author for 'absent\.csv'"):
        fairstats.verify(page, spec=spec)


def test_other_data_or_unreadable_data_do_not_pass_with_a_spec(tmp_path):
    page, data, spec = example("british", tmp_path)
    payroll = pd.read_csv(data)

    assert statuses(fairstats.verify(page, payroll[40:], spec=spec)) == ("unchecked", "differs", "differs")
    assert fairstats.verify(page, payroll.drop(columns="Bonus"), spec=spec).data.status == "differs"


def test_a_logo_must_be_given_and_cannot_be_taken_out(tmp_path):
    folder = shutil.copytree(EXAMPLES / "ll144", tmp_path / "own", ignore=shutil.ignore_patterns("out"))
    spec, data, logo = folder / "audit.toml", folder / "screening.csv", folder / "logo.svg"
    logo.write_text('<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"/>')
    bare = fairstats.audit(spec).save(tmp_path / "bare.html")
    spec.write_text('logo = "logo.svg"\n' + spec.read_text("utf-8"), "utf-8")
    page = fairstats.audit(spec).save(tmp_path / "page.html")

    assert [bool(fairstats.verify(page, data, spec=spec, logo=each)) for each in (logo, None)] == [True, False]
    assert "settings.logo" in places(fairstats.verify(bare, data, spec=spec).figures)


def test_a_spec_that_cannot_be_the_document_s_is_refused(data, tmp_path):
    page, payroll, spec = example("british", tmp_path)
    analysis = fairstats.audit(data, **LL144).save(tmp_path / "analysis.json")

    for report, given, words in (
        (page, EXAMPLES / "standard/audit.toml", "which has no summary"),
        (page, page, "does not hold the settings of one audit"),
        (analysis, spec, "carries its own settings"),
    ):
        with pytest.raises(fairstats.InputError, match=words):
            fairstats.verify(report, payroll, spec=given)


def test_an_edited_figure_in_a_filing_of_release_1_1_differs(tmp_path):
    stored = Path(__file__).parents[1] / "promises/1.1.0"
    edited = with_results(
        stored / "uk-pay-gap.html", tmp_path, lambda carried: carried["summary"]["pay_gap"].update(mean_gap=0.5)
    )

    assert "summary.pay_gap.mean_gap" in places(fairstats.verify(edited, stored / "applicants.csv").figures)
