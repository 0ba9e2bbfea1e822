"""Figures must be equal under the same versions, and within simulation error under others."""

import json
import random
from pathlib import Path

import pytest

import fairstats
from tests.variants import slow_except
from tests.verification.reports import HIRING, places, with_results


def first_group(results):
    return results["analyses"][0]["groups"][0]


def as_release(version, change):
    def edit(results):
        results["versions"]["fairstats"] = version
        change(results)

    return edit


def test_a_difference_names_the_analysis_the_group_the_field_and_both_values(report, data, tmp_path):
    path = report("split", ".json")
    selected = first_group(json.loads(path.read_text()))["selected"]

    outcome = fairstats.verify(with_results(path, tmp_path, lambda r: first_group(r).update(selected=1)), data)

    assert outcome.to_dict()["figures"]["differences"] == [
        {"where": "analysis by sex, split West; “Female”; selected", "reported": "1", "expected": str(selected)}
    ]
    assert outcome.summary().startswith("DIFFERENCES FOUND in the figures.")


CHANGES = {
    "a ratio": lambda r: first_group(r).update(impact_ratio=first_group(r)["impact_ratio"] * 1.00001),
    "a finding": lambda r: first_group(r).update(finding="not_indicated"),
    "a flag as a number": lambda r: first_group(r).update(small=0),
    "a missing field": lambda r: first_group(r).pop("impact_ratio"),
    "a missing group": lambda r: r["analyses"][0]["groups"].pop(),
    "a repeated group": lambda r: r["analyses"][0]["groups"].append(first_group(r)),
    "a missing analysis": lambda r: r["analyses"].clear(),
    "an invented exclusion": lambda r: r["rows"]["excluded"].update(withdrew=9),
    "a far interval": lambda r: first_group(r).update(bootstrap_interval=[0.81, 1.2]),
    "a setting": lambda r: r["settings"].update(threshold=0.5),
    "the size of the file": lambda r: r["sources"][0].update(size=1),
}


@pytest.mark.parametrize("version", [fairstats.__version__, "99.0"])
@pytest.mark.parametrize("change", CHANGES)
def test_no_version_excuses(report, data, tmp_path, change, version):
    edited = with_results(report("standard", ".json"), tmp_path, as_release(version, CHANGES[change]))

    assert fairstats.verify(edited, data).figures.status == "differs"


ALLOWED_ACROSS_RELEASES = {
    "a new field": lambda r: first_group(r).update(p_later=0.5),
    "a new setting": lambda r: r["settings"].update(later=True),
    "a dropped optional field": lambda r: first_group(r).pop("p_yates"),
    "a reworded reason": lambda r: r["analyses"][0]["groups"][1]["reasons"].update(p_exact="Other words."),
    "a new caveat": lambda r: r["caveats"].append({"code": "later", "text": "Later.", "level": "note"}),
}


@pytest.mark.parametrize("change", ALLOWED_ACROSS_RELEASES)
def test_only_another_release_excuses_and_the_outcome_says_so(report, data, tmp_path, change):
    path, edit = report("standard", ".json"), ALLOWED_ACROSS_RELEASES[change]

    assert not fairstats.verify(with_results(path, tmp_path, edit), data).agrees
    outcome = fairstats.verify(with_results(path, tmp_path, as_release("99.0", edit)), data)
    assert (outcome.agrees, outcome.complete) == (True, False)


def test_a_tiny_p_value_is_compared_by_its_digits(tmp_path):
    path = fairstats.compare({"A": (100, 1000), "B": (500, 1000)}).save(tmp_path / "report.json")

    outcome = fairstats.verify(with_results(path, tmp_path, lambda r: first_group(r).update(p_exact=1e-30)))

    assert "p_exact" in places(outcome.figures)


def drawn_with_other_random_numbers(audit, folder, seed, numpy):
    """Another seed stands in for another generator."""

    def edit(results):
        results["settings"]["seed"] = 0
        results["versions"]["numpy"] = numpy or results["versions"]["numpy"]

    return with_results(audit(seed=seed).save(folder / "report.json"), folder, edit)


@pytest.mark.parametrize("resamples", slow_except([100, 10_000], 100))
@pytest.mark.parametrize("bootstrap", ["bayesian", "percentile", "basic", "bca"])
def test_bootstrap_intervals_agree_within_simulation_error(tmp_path, bootstrap, resamples):
    counts = {"A": (48, 80), "B": (12, 40), "C": (2, 11), "D": (0, 9), "E": (3_000, 7_000)}

    def audit(seed):
        return fairstats.compare(counts, bootstrap=bootstrap, resamples=resamples, seed=seed)

    for seed in (1, 2):
        assert places(fairstats.verify(drawn_with_other_random_numbers(audit, tmp_path, seed, "1.0")).figures) == ""
    assert not fairstats.verify(drawn_with_other_random_numbers(audit, tmp_path, 1, None)).agrees


def test_an_interval_moved_by_more_than_simulation_error_differs(report, tmp_path):
    def edit(results):
        first_group(results)["bootstrap_interval"][1] += 0.06

    outcome = fairstats.verify(with_results(report("compare", ".json"), tmp_path, as_release("99.0", edit)))

    assert "bootstrap_interval" in places(outcome.figures)


def test_monte_carlo_p_values_agree_within_simulation_error(tmp_path):
    draw = random.Random(3)
    choices = {"sex": "ABCDEFGHIJKL", "hired": "0001", "job": "PQRSTUVW", "good": "01"}
    table = {name: draw.choices(values, k=200) for name, values in choices.items()}

    def audit(seed):
        return fairstats.audit(table, **HIRING | {"resamples": 0}, strata="job", actual="good", seed=seed)

    path = drawn_with_other_random_numbers(audit, tmp_path, 1, "1.0")
    assert {"zelen_monte_carlo", "freeman_halton_monte_carlo"} <= set(path.read_text().split('"'))
    figures = fairstats.verify(path, table).figures
    assert (places(figures), "simulation error" in figures.limits[0]) == ("", True)

    def move(results):
        test = results["analyses"][0]["all_groups"]
        test["p_exact"] = abs(test["p_exact"] - 0.05)

    assert "all_groups.p_exact" in places(fairstats.verify(with_results(path, tmp_path, move), table).figures)


RELEASED = Path(__file__).parents[1] / "promises" / "1.1.0"


def test_a_result_of_release_1_1_passes_without_the_fields_that_came_later():
    assert fairstats.verify(RELEASED / "result.json", RELEASED / "applicants.csv")


@pytest.mark.parametrize(
    "edit",
    [lambda r: r.pop("conclusions"), lambda r: r["settings"].update(ask=True), as_release("1.1.1", lambda _: None)],
    ids=["without a field that it had", "with only some of the later fields", "under a release that is not known"],
)
def test_only_what_that_release_did_not_write_is_excused(tmp_path, edit):
    outcome = fairstats.verify(with_results(RELEASED / "result.json", tmp_path, edit), RELEASED / "applicants.csv")

    assert (outcome.agrees, outcome.complete) == (True, False)
