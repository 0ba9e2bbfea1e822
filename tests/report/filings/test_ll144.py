"""The Local Law 144 summary."""

import re
from decimal import ROUND_HALF_UP, Decimal

import pytest

import fairstats
from fairstats.errors import InputError, ReportWarning
from fairstats.report.formats import subject_of
from fairstats.report.markdown import render_markdown
from fairstats.report.pdf import render_pdf
from tests.audits import audit_people
from tests.known_values import PUBLISHED
from tests.report.filings.documents import (
    APPLICANTS,
    STATEMENTS,
    bias_audit,
    carried_by,
    everything_in,
    page,
    tables_in,
)
from tests.report.samples import HOSTILE, elements_of, pages_of, text_of

VERDICTS = re.compile(
    r"threshold|four.fifths|80.percent|80%|\bpass(?!ed_over)|\bfail|finding|indicated|inconclusive|signific|p.value|p_exact|"
    r"alpha|benchmark|interval|disparit|adverse|complian|shortfall",
    re.IGNORECASE,
)
EEO1_NAMES = {
    "Native Hawaiian or Pacific Islander": "Native Hawaiian or Other Pacific Islander",
    "Native American or Alaska Native": "American Indian or Alaska Native",
}
# The rule prints 18/28 as 64.2%.
MISPRINTS = {("ll144_scoring_race", "Hispanic or Latino"): "64.3"}
HIDEABLE = [(sex, race, 20, 50) for sex in ("Male", "Female") for race in ("White", "Black", "Hispanic")]
HIDEABLE += [("Male", "Asian", 1, 3), ("Female", "Asian", 10, 30)]


def summary_text(result):
    return text_of(page(result, "summary"))


def labels_of(name, kind):
    if kind == "intersectional":
        race, sex = name.rsplit(" ", 1)
        return sex.capitalize(), race
    return (name, "White") if kind == "sex" else ("Male", name)


def rows_by_category(table):
    """The rows of an intersectional table by (sex, race), as its headings place them."""
    found = {}
    for label, *figures in table:
        if not any(figures):
            band = label
        else:
            found[(label, band) if band == "Hispanic or Latino" else (band.split(": ")[1], label)] = figures
    return found


def agrees(shown, printed):
    """Whether two roundings can be of one number."""
    halves = (Decimal(5).scaleb(Decimal(text).as_tuple().exponent - 1) for text in (shown, printed))
    places = [len(text.partition(".")[2]) for text in (shown, printed)]
    return shown == printed if places[0] == places[1] else abs(Decimal(shown) - Decimal(printed)) <= sum(halves)


@pytest.mark.parametrize("kind", ["sex", "race", "intersectional"])
@pytest.mark.parametrize("rate", ["selection", "scoring"])
def test_the_rules_own_tables_are_reproduced(rate, kind):
    case = PUBLISHED[f"ll144_{rate}_{kind}"]
    groups, printed = case["groups"], case["published"]
    people = [(*labels_of(g["name"], kind), 9, g["selected"]) for g in groups]
    people += [(*labels_of(g["name"], kind), 1, g["n"] - g["selected"]) for g in groups]
    # The unknowns hold the middle score, which is therefore the median.
    people.append(("", "", 5, printed["unknown_count"]))
    settings = {"score": "score"} | ({"cutoff": 9} if rate == "selection" else {})
    result = audit_people(people, ("sex", "race", "score"), report="ll144", by=["sex", "race"], resamples=0, **settings)

    html = page(result, "summary")
    table = tables_in(html)[["sex", "race", "intersectional"].index(kind)]
    rows = rows_by_category(table) if kind == "intersectional" else {label: figures for label, *figures in table}
    named = {}
    for group in groups:
        sex, race = labels_of(group["name"], kind)
        race = EEO1_NAMES.get(race, race)
        named[{"sex": sex, "race": race, "intersectional": (sex, race)}[kind]] = group
    assert rows.keys() == named.keys()
    assert list(rows) == list(named) or kind == "intersectional"
    highest = max(Decimal(group["selected"]) / group["n"] for group in groups)
    for key, group in named.items():
        n, selected, percent, ratio = rows[key]
        name = group["name"]
        assert (n, selected) == (f"{group['n']:,}", f"{group['selected']:,}")
        assert agrees(percent.removesuffix("%"), MISPRINTS.get((case["id"], name), printed["rate_percent"][name]))
        assert agrees(ratio, printed["impact_ratio"][name])
        exact = Decimal(group["selected"]) / group["n"] / highest
        assert ratio == str(exact.quantize(Decimal("0.001"), ROUND_HALF_UP))
    assert text_of(html).count(f"Unknown category: {printed['unknown_count']}.") == (6 if rate == "selection" else 3)
    assert f"{rate.capitalize()} rate | Impact ratio" in text_of(html)


def test_the_intersectional_table_is_laid_out_as_the_rules_is():
    crossed = tables_in(page(bias_audit(), "summary"))[2]
    races = ["White", "Black or African American", *EEO1_NAMES.values(), "Two or More Races"]
    races.insert(3, "Asian")

    assert [row[0] for row in crossed] == [
        *("Hispanic or Latino", "Male", "Female"),
        *("Not Hispanic or Latino: Male", *races),
        *("Not Hispanic or Latino: Female", *races),
    ]
    assert rows_by_category(crossed)["Male", "Asian"] == ["0", "0", "—", "—"]


def test_the_order_of_the_columns_does_not_matter_and_others_stay_out():
    rows = [(*row[:2], "Veteran", *row[2:]) for row in APPLICANTS]
    html = page(bias_audit(rows, ("sex", "race", "service"), by=["service", "race", "sex"]), "summary")

    assert tables_in(html) == tables_in(page(bias_audit(), "summary"))
    assert "Veteran" not in html
    assert "service" not in html


def test_each_table_has_its_own_count_of_unknowns():
    assert re.findall(r"Unknown category: (\d+)", summary_text(bias_audit())) == ["10", "7", "17"]


def test_a_tiny_category_sets_the_standard_unless_it_is_excluded():
    included = {row[0]: row[1:] for row in tables_in(page(bias_audit(), "summary"))[1]}
    result = bias_audit(exclude_small=True, exclusion_reason="Too few to rely on.")
    excluded = {row[0]: row[1:] for row in tables_in(page(result, "summary"))[1]}

    assert (included["Asian"], included["White"][3]) == (["3", "3", "100.0%", "1.000"], "0.519")
    assert (excluded["Asian"], excluded["White"][3]) == (["3", "3", "100.0%", "Excluded"], "1.000")
    assert "The auditor’s justification: Too few to rely on." in summary_text(result)


def test_the_median_is_the_full_samples_and_a_tie_is_not_above_it():
    people = [("Male", "White", 1, 1), ("Male", "White", 3, 1), ("Female", "White", 4, 1), ("", "", 2, 1)]
    people.append(("", "", 9, 1))
    result = audit_people(people, ("sex", "race", "score"), report="ll144", by=["sex", "race"], score="score")

    assert tables_in(page(result, "summary"))[0] == [
        ["Male", "2", "0", "0.0%", "0.000"],
        ["Female", "1", "1", "100.0%", "1.000"],
    ]
    assert "The median is 3. It is taken over everyone in the audit" in summary_text(result)


def test_a_table_with_no_ratios_says_why():
    text = summary_text(bias_audit([("Male", "White", 0, 5), ("Female", "Asian", 0, 5)]))

    assert text.count("Nobody in these groups was selected") == 3


def test_a_complete_summary_makes_every_statement(tmp_path):
    result = bias_audit(test_data=True, test_data_reason="The tool is new", test_data_method="By simulation")
    text = result.save(tmp_path / "summary.md").read_text("utf-8")

    assert "draft" not in text.lower() + result.summary().lower()
    for statement in ("A screener", "An audit firm", "March 3, 2025", "March 31, 2026", "The tracking system"):
        assert statement in text
    for statement in ("Every application", "The tool is new", "By simulation", "has not had such an audit"):
        assert statement in text


def test_no_verdict_is_anywhere_in_the_summary():
    rows = [(*row[:2], site, *row[2:]) for row in APPLICANTS for site in ("North", "South")]
    result = bias_audit(
        rows, ("sex", "race", "site"), strata="site", threshold=0.9, alpha=0.01, benchmark={"sex": {"Female": 0.6}}
    )
    html = page(result, "summary")
    pdf = everything_in(render_pdf(subject_of(result._results, "summary")))

    assert "indicated" in result.findings
    assert all(part in pdf for part in ('"impact_ratio"', "schema_version", "About this summary"))
    for content in (re.sub(r"<style>.*</style>", "", html, flags=re.DOTALL), pdf):
        assert VERDICTS.findall(content) == []
    assert VERDICTS.findall(render_markdown(subject_of(result._results, "summary"))) == []
    assert VERDICTS.search(page(result, "analysis"))


@pytest.mark.parametrize(
    ("settings", "cure"),
    [
        *(({name: None}, "--" + name.replace("_", "-")) for name in STATEMENTS),
        ({"exclude_small": True}, "--exclusion-reason"),
        ({"test_data": True, "test_data_method": "By simulation"}, "--test-data-reason"),
        ({"test_data": True, "test_data_reason": "The tool is new"}, "--test-data-method"),
        ({"rows": HIDEABLE, "hide_under": 5}, "--hide-under"),
        ({"by": "sex"}, "--eeo1"),
        ({"by": "race"}, "--by"),
        ({"unknown": ["Male", "Female"]}, "--by"),
    ],
)
def test_one_missing_statement_makes_a_draft(tmp_path, settings, cure):
    result = bias_audit(**settings)
    with pytest.warns(ReportWarning, match=f"DRAFT.*{cure[2:].replace('-', '_')}="):
        html = result.save(tmp_path / "summary.html").read_text("utf-8")

    assert text_of(html).startswith("DRAFT: ")
    assert len(carried_by(html)["missing"]) == 1
    assert cure not in html
    assert cure in "".join(result.summary().split())
    assert "The summary to publish is a DRAFT" in result.summary()


def test_an_exclusion_that_excludes_nobody_needs_no_justification():
    assert "DRAFT" not in summary_text(bias_audit(APPLICANTS[:4], exclude_small=True))


def test_every_page_of_a_draft_says_so():
    pages = pages_of(render_pdf(subject_of(bias_audit(tool=None)._results, "summary")))

    assert len(pages) > 1
    assert all("DRAFT" in sheet for sheet in pages)


def test_only_the_summary_warns_and_only_once(run, tmp_path):
    (tmp_path / "d.csv").write_text("sex,race,hired\nMale,White,yes\nFemale,Asian,no\n")
    command = ("audit", "d.csv", "--report", "ll144", "--decision", "hired", "--by", "sex", "--by", "race")

    assert run(*command, "-o", "a.html", "-o", "a.md").err.count("DRAFT") == 1
    assert "DRAFT" not in run(*command, "-o", "a.json", "--full-analysis", "b.md").err


def test_ethnicity_in_its_own_column_must_be_joined_to_race(tmp_path):
    rows = [("Male", "White", "Hispanic", 1, 4), ("Female", "Asian", "Not Hispanic", 2, 4), ("Male", "Asian", "", 1, 2)]
    columns = ("sex", "race", "origin")
    apart = bias_audit(rows, columns, by=list(columns))
    joined = bias_audit(rows, columns, eeo1="race", ethnicity="origin")

    assert "give 'origin' to --ethnicity" in apart.summary(width=200)
    with pytest.warns(ReportWarning, match="counts nobody as Hispanic or Latino"):
        bias_audit(rows, columns, confirm="origin").save(tmp_path / "summary.md")
    assert tables_in(page(joined, "summary"))[1][0] == ["Hispanic or Latino", "4", "1", "25.0%", "0.500"]
    assert "the race alone set the category" in summary_text(joined)
    assert "DRAFT" not in summary_text(joined)


PEOPLE = [
    ("Male", "White", "North", "Lead", "yes", "yes", 3),
    ("Male", "White", "South", "Support", "yes", "no", 1),
    ("Female", "Asian", "North", "Lead", "yes", "yes", 1),
    ("Female", "Asian", "South", "Support", "no", "", 3),
]
COLUMNS = ("sex", "race", "site", "style", "screen", "offer")


@pytest.mark.parametrize(
    ("settings", "female_counts"),
    [
        ({"decision": "style", "classes": True}, {"class “Lead”": ["4", "1"], "class “Support”": ["4", "3"]}),
        ({"decision": "screen", "split": "site"}, {"“North”": ["1", "1"], "“South”": ["3", "0"]}),
        (
            {"stage": ["screen", "offer"], "label": {"offer": "Job offer"}},
            {"stage 1": ["4", "1"], "stage 2, “Job offer”": ["1", "1"], "the whole process": ["4", "1"]},
        ),
    ],
)
def test_each_class_split_and_stage_has_its_three_tables(settings, female_counts):
    html = page(
        audit_people(PEOPLE, COLUMNS, report="ll144", by=["sex", "race"], pooled_tables=False, **settings), "summary"
    )
    tables = tables_in(html)

    assert re.findall("Results for (.*)", text_of(html)) == list(female_counts)
    assert len(tables) == 3 * len(female_counts)
    assert [table[1][1:3] for table in tables[::3]] == list(female_counts.values())


def test_a_folder_of_summaries_and_its_index_hold_no_verdict(tmp_path):
    result = audit_people(
        PEOPLE, COLUMNS, report="ll144", by=["sex", "race"], decision="screen", split="site", **STATEMENTS
    )
    with pytest.warns(ReportWarning, match="Hispanic"):
        written = result.save_splits(tmp_path, formats="md")

    assert [path.name for path in written] == ["north.md", "south.md", "index.html"]
    assert "South" not in written[0].read_text("utf-8")
    assert VERDICTS.findall("".join(path.read_text("utf-8").split("</style>")[-1] for path in written)) == []


def test_figures_for_the_analysis_are_kept_apart_from_the_summaries(tmp_path):
    written = bias_audit([(*row[:2], "North", *row[2:]) for row in APPLICANTS], COLUMNS[:3], split="site").save_splits(
        tmp_path, formats=["json", "md"]
    )

    assert [path.relative_to(tmp_path).as_posix() for path in written] == [
        *("confidential/north-confidential-analysis.json", "confidential/index.html", "north.md", "index.html")
    ]
    assert 'href="north.md"' in written[-1].read_text("utf-8")


def test_the_operator_is_told_how_to_name_a_stage(tmp_path):
    rows = [*PEOPLE, ("Male", "Hispanic", "North", "Lead", "yes", "", 1)]
    settings = {"report": "ll144", "by": ["sex", "race"], "stage": ["screen", "offer"], "blank": "skip"}
    with pytest.warns(ReportWarning, match='label={"screen": "NAME"}'):
        text = audit_people(rows, COLUMNS, **settings, **STATEMENTS).save(tmp_path / "s.md").read_text("utf-8")

    assert "screen" not in text.replace("A screener", "")
    assert text.count("leave out some people whose decision is blank") == 2


@pytest.mark.parametrize(
    ("settings", "said"),
    [
        ({}, []),
        ({"drop": {"site": ["South"]}}, ["The auditor set a scope"]),
        ({"decision": "offer"}, ["Some records lack a decision"]),
    ],
)
def test_the_summary_says_why_records_are_left_out(settings, said):
    result = audit_people(
        PEOPLE,
        COLUMNS,
        **{"report": "ll144", "by": ["sex", "race"], "decision": "screen", "confirm": "offer"} | settings,
    )

    assert re.findall("The auditor set a scope|Some records lack a decision", summary_text(result)) == said


def test_each_table_names_its_hidden_categories():
    text = summary_text(bias_audit(HIDEABLE, hide_under=5))

    assert re.search("Hidden, and left out of this table: [^.]*“Male / Asian”", text)
    assert "does not give all that they ask for" in text


def test_statements_stay_text():
    html = page(bias_audit(**dict(zip(("tool", "auditor", "data_source"), HOSTILE, strict=False))), "summary")

    assert [tag for tag, _ in elements_of(html) if tag in ("script", "img")] == ["script"]
    assert all(text in text_of(html) for text in HOSTILE[:3])


def test_a_list_of_only_those_chosen_is_refused():
    with pytest.raises(InputError, match="needs the decisions"):
        fairstats.audit({"sex": ["Male"]}, report="ll144", by="sex", benchmark={"sex": {"Male": 0.5}})


def test_the_notes_of_a_summary_take_headings_and_lists():
    html = page(bias_audit(notes=["# Scope", "- Hires"]), "summary")
    assert "<h3>Scope</h3>" in html
    assert "<li>Hires</li>" in html
