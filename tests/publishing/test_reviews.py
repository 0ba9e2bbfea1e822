"""The audits of a review cannot be set against each other, whatever their filters and however their data came."""

import shutil

import numpy as np
import pandas as pd
import pytest

import fairstats
from fairstats.ingest import overlap
from fairstats.ingest.sources.engines import as_arrow
from tests.analysis.amounts.staff import staff

SITES = {"All": {}, "North": {"keep": {"Site": "North"}}, "South": {"keep": {"Site": "South"}}}


def with_one_elsewhere():
    data = staff(gap=-0.2).assign(Id=range(300))
    data.loc[7, "Site"] = "Remote"
    return data


def amounts_solved(data, review, members):
    """Whose pay follows from the means, for a reader who knows who is in each audit and group."""
    rows = [
        members[name] & (data[list(own := table.split | row.labels)] == pd.Series(own)).all(axis=1)
        for name, audit in review.audits.items()
        for table in audit.amounts
        for row in table.groups
        if row.mean is not None
    ]
    known = np.array(rows, float)
    return np.flatnonzero(np.diag(np.linalg.pinv(known) @ known) > 1 - 1e-9).tolist()


def without_mean(review):
    tables = [(name, table) for name, audit in review.audits.items() for table in audit.amounts]
    return [(name, row.group) for name, table in tables for row in table.groups if row.mean is None]


def filtered(data, folder):
    return {name: {"data": data} | own for name, own in SITES.items()}


def parts_of_a_frame(data, folder):
    parts = {site: {"data": data[data["Site"] == site][::-1]} for site in ("North", "South")}
    return {"All": {"data": data.assign(Note="x")}} | parts


def copies_of_a_file(data, folder):
    data.to_csv(folder / "All.csv", index=False)
    shutil.copy(folder / "All.csv", folder / "North.csv")
    data[::-1].to_parquet(folder / "South.parquet")
    return {name: {"data": next(folder.glob(f"{name}.*"))} | own for name, own in SITES.items()}


def a_file_for_each_site(data, folder):
    for site, own in data.groupby("Site"):
        own.to_csv(folder / f"{site}.csv", index=False)
    return {"All": {"data": sorted(folder.iterdir())}} | {
        each: {"data": folder / f"{each}.csv"} for each in ("North", "South")
    }


def joined_sites(data, folder):
    staff, join = data.drop(columns="Site"), [{"data": data[["Id", "Site"]], "on": "Id"}]
    return {name: {"data": staff} | own | ({"join": join} if own else {}) for name, own in SITES.items()}


def monthly_pay(data, folder):
    data = data.assign(Monthly=(data["Pay"] / 12).round(2))
    return {name: {"data": data} | own | ({"amount": "Monthly"} if own else {}) for name, own in SITES.items()}


def in_polars(data, folder):
    import polars

    return filtered(polars.from_pandas(data), folder)


def in_duckdb(data, folder):
    import duckdb

    return filtered(duckdb.from_df(data), folder)


def parts_in_two_engines(data, folder):
    import duckdb
    import polars

    north = polars.from_pandas(data).lazy().filter(polars.col("Site") == "North")
    south = duckdb.from_df(data[::-1]).filter("Site = 'South'")
    return {"All": {"data": duckdb.from_df(data.assign(Note="x"))}, "North": {"data": north}, "South": {"data": south}}


def joined_in_duckdb(data, folder):
    import duckdb

    staff = duckdb.from_df(data.drop(columns="Site"))
    return {name: own | {"data": staff} for name, own in joined_sites(data, folder).items()}


@pytest.mark.parametrize(
    "audits",
    [
        *(filtered, parts_of_a_frame, copies_of_a_file, a_file_for_each_site, joined_sites, monthly_pay),
        *(
            pytest.param(each, marks=pytest.mark.engines)
            for each in (in_polars, in_duckdb, parts_in_two_engines, joined_in_duckdb)
        ),
    ],
)
def test_the_one_who_works_elsewhere_keeps_their_pay_at_the_cost_of_one_mean_in_each_table(audits, tmp_path):
    data = with_one_elsewhere()
    review = fairstats.review({"amount": "Pay", "by": ["Sex", "Race"], "audits": audits(data, tmp_path)})
    members = {"All": data["Pay"] > 0, "North": data["Site"] == "North", "South": data["Site"] == "South"}

    assert amounts_solved(data, review, members) == []
    assert [group for _, group in without_mean(review)] == list(data.loc[7, ["Sex", "Race"]])
    assert not any(
        each.value or each.gap for each in review.conclusions if (each.audit, each.group) in without_mean(review)
    )


@pytest.mark.engines
@pytest.mark.parametrize("engine", ["duckdb", "polars"])
def test_only_the_columns_that_link_people_are_fetched_from_an_engine(engine, monkeypatch):
    library, fetched = pytest.importorskip(engine), []
    frame = library.from_df if engine == "duckdb" else library.from_pandas
    monkeypatch.setattr(overlap, "as_arrow", lambda *given: fetched.append(as_arrow(*given)) or fetched[-1])
    data = with_one_elsewhere().rename(columns={"Pay": "Pay.2026"})
    others = {"Others": {"data": frame(data[["Sex", "Pay.2026"]].assign(Country="Other"))}}

    review = fairstats.review({"data": frame(data), "amount": "Pay.2026", "by": "Sex", "audits": SITES | others})

    # The other table may be a second export of the same people, since the first has all that its audit reads.
    assert [each.column_names for each in fetched] == [["Sex", "Site", "Pay.2026"], ["Sex", "Pay.2026"]]
    assert without_mean(review) != []


@pytest.mark.engines
def test_counts_in_an_engine_are_linked_despite_a_row_of_totals():
    import duckdb

    rows = [("a", sex, "stayed", 100, 50) for sex in "FM"] + [("b", "F", "left", 3, 0), ("Total", None, None, 203, 100)]
    table = duckdb.from_df(pd.DataFrame(rows, columns=["note", "sex", "status", "n", "yes"]))
    audits = {"All": {}, "Stayers": {"drop": {"status": "left"}}}
    spec = {"data": table, "by": "sex", "reference": "M", "decision": "yes", "total": "n", "audits": audits}

    assert sorted(map(women_shown, fairstats.review(spec, hide_under=5).audits.values())) == [False, True]


def test_the_reader_solves_it_from_the_audits_run_alone():
    data = with_one_elsewhere()

    class Apart:
        audits = {name: fairstats.audit(data, amount="Pay", by="Sex", **own) for name, own in SITES.items()}

    members = {"All": data["Pay"] > 0, "North": data["Site"] == "North", "South": data["Site"] == "South"}
    assert amounts_solved(data, Apart, members) == [7]


@pytest.mark.parametrize(
    "audits",
    [
        SITES,
        {"All": {}, "Sites": {"split": "Site"}, "Crossed": {"intersect": True}},
        {"Pay": {}, "Other": {"amount": "Other"}},
        {"This year": {}, "Last year": {"data": staff(299, seed=1).assign(Other=1.0)}},
    ],
)
def test_audits_that_leave_no_few_people_keep_every_mean(audits):
    data = staff().assign(Other=range(100, 400))

    assert (
        without_mean(fairstats.review({"data": data, "amount": "Pay", "by": ["Sex", "Race"], "audits": audits})) == []
    )


@pytest.mark.parametrize("hiding", [{}, {"hide_under": 5}])
def test_such_a_review_verifies(hiding, tmp_path):
    with_one_elsewhere().to_csv(data := tmp_path / "staff.csv", index=False)
    review = fairstats.review({"data": data, "amount": "Pay", "by": "Sex", "audits": SITES}, **hiding)

    assert fairstats.verify(review.save(tmp_path / "review.html"), data).agrees


def test_a_gap_after_controls_does_not_complete_the_gaps_within_them():
    """It is their weighted mean, so with all the others it would give the gap of a job's only woman."""
    data = staff(900, gap=-0.1).query("Job < 'Job 4'")
    data = data.drop(data.index[(data["Sex"] == "Female") & (data["Job"] == "Job 0")][1:])
    audits = {"Adjusted": {"control": "Job"}, "Jobs": {"split": "Job"}}
    review = fairstats.review({"data": data, "amount": "Pay", "by": "Sex", "reference": "Male", "audits": audits})
    women = [table.named("Female") for table in review.audits["Jobs"].amounts]

    # The raw gap of all the women is a second equation, so two more of them must go.
    assert review.audits["Adjusted"].amounts[0].named("Female").coefficient
    assert [row.coefficient is None for row in women] == [True, False, True, True]


def hires_and_cuts():
    table = {"group": list("ABCD"), "n": [400, 300, 200, 100], "hired": [200, 150, 100, 2], "cut": [40, 30, 20, 10]}
    audits = {"Hires": {"decision": "hired"}, "Cuts": {"decision": "cut"}}
    return fairstats.review({"data": table, "by": "group", "total": "n", "audits": audits}, hide_under=5)


def test_a_small_number_of_yeses_costs_another_audit_nothing():
    review = hires_and_cuts()

    assert [audit.analyses[0].hidden for audit in review.audits.values()][1] is None
    assert "D" in review.audits["Hires"].analyses[0].hidden.groups
    assert (review.conclusions, review.matches("strong")) == ((), ("strong",))


def with_and_without_leavers(leavers, **second):
    """Each site has 100 women and 100 men who stayed. The women who left were all in the north."""
    rows = [(site, sex, "stayed", 100, 50) for site in ("north", "south") for sex in "FM"]
    rows += [("north", "F", "left", *leavers)]
    table = dict(zip(("site", "sex", "status", "n", "yes"), map(list, zip(*rows, strict=True)), strict=True))
    audits = {"All": {}, "Stayers": {"drop": {"status": "left"}} | second}
    spec = {"data": table, "by": "sex", "reference": "M", "decision": "yes", "total": "n", "audits": audits}
    return fairstats.review(spec, hide_under=5)


def women_shown(audit):
    return all(any(group.group == "F" for group in table.groups) or table.n for table in audit.analyses)


@pytest.mark.parametrize("second", [{}, {"split": "site"}])
@pytest.mark.parametrize("leavers", [(3, 0), (20, 2)])
def test_audits_that_differ_by_a_few_women_do_not_both_count_the_women(leavers, second):
    assert sorted(map(women_shown, with_and_without_leavers(leavers, **second).audits.values())) == [False, True]


@pytest.mark.parametrize("extension", ["md", "csv", "xlsx"])
def test_nor_all_their_people(extension, tmp_path):
    review = with_and_without_leavers((3, 0))
    (hidden,) = (audit for audit in review.audits.values() if not women_shown(audit))
    path = review.save(tmp_path / f"review.{extension}")

    assert (hidden.to_dict()["account"]["people"], hidden.rows.read, hidden.rows.analysed) == (None, None, None)
    assert "rows analysed" not in repr(hidden)
    assert extension == "xlsx" or not all(total in path.read_text("utf-8").split() for total in ("400", "403"))


def test_audits_that_differ_by_many_hide_nothing():
    assert [each.analyses[0].n for each in with_and_without_leavers((20, 10)).audits.values()] == [420, 400]


def test_an_audit_says_when_it_hides_rows_for_the_sake_of_another(tmp_path):
    sizes = {"north": {"A": 160, "B": 120, "C": 40, "D": 2}, "south": {"A": 160, "B": 120, "C": 80, "D": 60}}
    rows = [(site, race, n, n // 2) for site in sizes for race, n in sizes[site].items()]
    table = pd.DataFrame(rows, columns=["site", "race", "n", "yes"])
    audits = {"North": {"keep": {"site": "north"}}, "South": {"keep": {"site": "south"}}, "All": {}}
    review = fairstats.review(
        {"data": table, "decision": "yes", "total": "n", "by": "race", "audits": audits}, hide_under=5
    )
    told = [name for name, audit in review.audits.items() for c in audit.caveats if c.code.startswith("hidden_for")]

    assert told in (["South"], ["All"])
    assert "rows by race are hidden only because another audit" in review.save(tmp_path / "r.md").read_text("utf-8")


@pytest.mark.parametrize(("left_out", "has_mean"), [(1, False), (10, True)])
def test_two_exports_that_each_have_a_column_of_their_own_are_known_for_the_same_people(left_out, has_mean):
    everyone = staff()[["Sex", "Pay", "Job"]]
    most = everyone.drop(everyone.index[everyone["Sex"] == "Female"][:left_out]).rename(columns={"Job": "Team"})
    audits = {"All": {"data": everyone}, "Most": {"data": most}}
    review = fairstats.review({"amount": "Pay", "by": "Sex", "audits": audits}, ask=False)

    assert [bool(each.amounts[0].named("Female").mean) for each in review.audits.values()] == [True, has_mean]


@pytest.mark.parametrize(("left_out", "has_mean"), [(1, False), (10, True)])
def test_two_exports_that_name_their_columns_differently_are_matched_by_their_ids(left_out, has_mean):
    everyone = staff()[["Sex", "Pay"]].rename_axis("Employee ID").reset_index()
    most = everyone.drop(everyone.index[everyone["Sex"] == "Female"][:left_out]).rename(columns={"Pay": "Salary"})
    audits = {"All": {"data": everyone, "amount": "Pay"}, "Most": {"data": most, "amount": "Salary"}}
    review = fairstats.review({"by": "Sex", "audits": audits}, ask=False)

    assert [bool(each.amounts[0].named("Female").mean) for each in review.audits.values()] == [True, has_mean]
