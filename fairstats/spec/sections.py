"""Every setting, declared once. Flags, TOML keys, Python keywords and the settings reference all come from here.

To add one, declare it here and in `keywords.py`, and name it in the options of the analysis that reads it. What it
needs or rules out goes in `checks.py`, one that names a column in `ingest/request.py`, and its label in
`app/words.toml`. Then run `python scripts/settings_page.py`.
"""

import datetime
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, Field

from fairstats.spec.joins import Joins
from fairstats.spec.values import (
    Ages,
    Bands,
    Benchmarks,
    ColumnLabels,
    ColumnValues,
    Day,
    DayOrWords,
    Filters,
    InputFormat,
    LabelMaps,
    Lines,
    Names,
    References,
    Share,
    SplitBenchmarks,
    Text,
    Variables,
)


def _setting(default: Any, metavar: str, description: str, **limits: Any) -> Any:
    return Field(default, description=description, json_schema_extra={"metavar": metavar}, **limits)


class Section(BaseModel):
    """Settings that belong together. A section's docstring is its heading."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False, defer_build=True)


class Decision(Section):
    """The decision"""

    decision: Text | None = _setting(None, "COL", "The column that holds the yes/no decision.")
    selected: Names = _setting(
        (), "VALUE", "A value that means yes. Not needed for yes/no, true/false, 1/0, pass/fail and the like."
    )
    rejected: Names = _setting((), "VALUE", "A value that means no. Once given, a value in no list stops the audit.")
    also_selected: Filters = _setting({}, "COL=VALUE", "Yes as well, whatever the decision column says.")
    blank: Literal["no", "skip"] | None = _setting(
        None, "", "What an empty decision means. Unless told, such rows are skipped and counted."
    )
    adverse: bool = _setting(False, "", "Yes is the bad outcome: laid off, denied. Of an amount, more is worse.")
    score: Text | None = _setting(
        None, "COL", "A score. With no decision, yes is a score at or over the cutoff, or above the median."
    )
    cutoff: float | None = _setting(None, "X", "The lowest score that counts as yes.")
    top: int | None = _setting(
        None, "N", "Yes is one of the N highest scores in its split, or a score tied with the last of them.", ge=1
    )
    classes: bool = _setting(False, "", "The decision sorts people into classes: audit each class as a yes.")
    stage: Names = _setting((), "COL", "A yes/no step of the process, in order.")
    furthest_stage: Text | None = _setting(
        None,
        "COL",
        "A column that names the furthest stage reached; stage then lists its values, starting point first.",
    )
    count: Text | None = _setting(None, "COL", "Each row stands for this many people.")
    total: Text | None = _setting(None, "COL", "A summary table: decision holds how many of this total were selected.")
    not_selected_column: Text | None = _setting(
        None, "COL", "A summary table: decision holds how many were selected, and this column how many were not."
    )


class Amount(Section):
    """An amount, in place of a decision"""

    amount: Text | None = _setting(
        None,
        "COL",
        "A number to audit, such as pay or an interest rate. For uk-pay-gap, the statutory hourly rate: with "
        "allowances and the period's share of any bonus, and without overtime.",
    )
    pay_basis: Text | None = _setting(
        None, "COL", "Whether each amount is hourly, weekly, monthly or annual. All are made annual."
    )
    fte: Text | None = _setting(
        None,
        "COL",
        "Each person's share of full time, as 0.8, 80 or 80%. Pay is divided by it; otherwise it is as paid.",
    )
    on_leave: Text | None = _setting(
        None, "COL", "A yes/no column: yes for anyone on reduced pay because of leave, whose pay is then not compared."
    )
    currency: Text | None = _setting(None, "CODE", "The amount's currency, such as USD, where the file shows none.")
    scale: Literal["log", "linear"] = _setting("log", "", "Model gaps as percentages, or in the amount's own unit.")
    errors: Literal["hc3", "classical"] = _setting("hc3", "", "The standard errors that decide; both are shown.")


class OtherTables(Section):
    """Other tables"""

    join: Joins = _setting(
        (), "FILE=COL", "Look each row up in this file by this column; FILE=COL=OTHER if it has another name there."
    )
    any_case_keys: bool = _setting(False, "", "Match the keys of joins whatever their case, so that e17 finds E17.")


class Doubts(Section):
    """Questions about the data"""

    ask: bool = _setting(
        True,
        "",
        "Stop where another reading of the data would change a conclusion. Otherwise page one lists the questions.",
    )
    ignore: Names = _setting((), "COL", "This column has no bearing on the audit: ask nothing about it.")
    confirm: ColumnValues = _setting((), "COL[=VALUE]", "This column, or this value in it, is right as it was read.")


class Groups(Section):
    """The groups"""

    by: Names = _setting((), "COL", "A protected attribute, such as sex or race.")
    intersect: bool = _setting(False, "", "Also audit each pair of attributes, crossed.")
    map: LabelMaps = _setting(
        {},
        "COL:VALUE=GROUP",
        "Put a code or label in a group. The value * is everyone else; an empty group is unknown.",
    )
    unknown: Names = _setting((), "VALUE", "A further label that means the person's group is not known.")
    eeo1: Text | None = _setting(None, "COL", "Sort this race column into the seven EEO-1 categories.")
    ethnicity: Text | None = _setting(None, "COL", "A separate Hispanic or Latino column, to go with eeo1.")
    bands: Bands = _setting({}, "COL=40,50", "Cut a number into groups: under 40, 40 to 49, 50 and over.")
    birth_date: Text | None = _setting(None, "COL", "Birth dates, from which a column named age is worked out.")
    age_at: Day | None = _setting(None, "YYYY-MM-DD", "The day on which ages are taken.")
    reference: References = _setting({}, "COL=GROUP", "Fix the group that the others are compared with.")


class Scope(Section):
    """Which rows"""

    keep: Filters = _setting({}, "COL=VALUE", "Analyse only rows with this value; the others are still counted.")
    drop: Filters = _setting({}, "COL=VALUE", "Leave out rows with this value; they are still counted.")
    expected: Filters = _setting(
        {}, "COL=VALUE", "A value that may stay in this column. Once given, a value in no list stops the audit."
    )
    split: Names = _setting((), "COL", "A separate analysis for each value of this column.")
    date_column: Text | None = _setting(None, "COL", "The date of each row, for since, until and split_dates.")
    since: Day | None = _setting(None, "YYYY-MM-DD", "The first day to include.")
    until: Day | None = _setting(None, "YYYY-MM-DD", "The last day to include.")
    split_dates: Literal["year", "quarter"] | None = _setting(None, "", "A separate analysis for each calendar period.")
    id: Text | None = _setting(None, "COL", "A column that identifies each person, to allow for repeats.")
    repeats: Literal["keep", "once", "first", "last", "refuse"] = _setting(
        "keep",
        "",
        "A person with several rows: keep them all, count once (yes if any row is), take the first or last, or refuse.",
    )


class Questions(Section):
    """Further questions"""

    strata: Names = _setting((), "COL", "Also compare within each value of this column, and combine the evidence.")
    benchmark: Benchmarks = _setting({}, "COL:GROUP=SHARE", "A group's share of the people available to be chosen.")
    split_benchmark: SplitBenchmarks = _setting(
        {}, "SPLIT=COL:GROUP=SHARE", "The benchmarks of one split, in place of those above."
    )
    baseline: Text | None = _setting(None, "REPORT", "An earlier JSON, HTML or PDF result: say what has changed.")
    actual: Text | None = _setting(None, "COL", "What truly happened; turns on the fairness criteria.")
    actual_yes: Names = _setting((), "VALUE", "A value of the actual column that means yes.")
    control: Names = _setting((), "COL", "A permissible trait to adjust for.")
    category: Names = _setting((), "COL", "A control whose numbers are codes, and not amounts.")
    straight: Names = _setting((), "COL", "A control to keep as one straight line, whatever form would fit better.")
    driver: Names = _setting(
        (), "COL", "Say how much of each gap lies in each value of this column, such as a manager or a reason."
    )


class Alternatives(Section):
    """What would do better"""

    alternative: Names = _setting((), "COL", "Another score, or another decision, for the same people.")
    component: Names = _setting((), "COL", "A part of the score. Other weightings of two to four parts are tried.")


class Raises(Section):
    """What raises close a gap in pay"""

    remedy: bool = _setting(False, "", "Plan raises and report their totals. A worksheet, budget or cap turns this on.")
    budget: float | None = _setting(None, "SUM", "The most that the raises may cost in all.", ge=0)
    raise_cap: Share | None = _setting(None, "SHARE", "The largest raise, such as 0.08 or 8%.", gt=0, le=1)


class Statistics(Section):
    """Statistics"""

    threshold: Share = _setting(0.8, "X", "The impact ratio below which a gap is flagged.", gt=0, le=1)
    alpha: Share = _setting(0.05, "X", "The significance level; intervals are at 1 - alpha.", ge=1e-6, le=0.5)
    adjust: bool = _setting(False, "", "Let the p-value adjusted for the number of comparisons decide the findings.")
    primary: ColumnValues = _setting(
        (),
        "COL[=GROUP]",
        "An attribute, or a group, chosen before the results were seen. It is weighed apart from the rest.",
    )
    min_per_group: int = _setting(10, "N", "A smaller group is shown and tested, but is not the reference.", ge=0)
    min_share: Share = _setting(0.02, "X", "The same, as a share of the people whose group is known.", ge=0, lt=1)
    tolerance: Share = _setting(0.05, "X", "The gap between shares that a fairness criterion accepts.", gt=0, lt=1)
    boschloo: bool = _setting(False, "", "Also run Boschloo's test, where the groups are small enough.")
    bootstrap: Literal["bayesian", "percentile", "basic", "bca"] = _setting("bayesian", "", "The bootstrap method.")
    resamples: int = _setting(10_000, "N", "The number of bootstrap resamples; 0 for none.", ge=0, le=1_000_000)
    seed: int = _setting(0, "N", "The seed of everything that is simulated.", ge=0)


class Reading(Section):
    """Reading the file (each is guessed unless given)"""

    input_format: InputFormat | None = _setting(None, "", "The kind of file; csv is any delimited text.")
    sheet: Text | None = _setting(None, "NAME", "The sheet of a workbook.")
    header_row: int | None = _setting(None, "N", "The row that holds the column names, counting from 1.", ge=1)
    separator: Text | None = _setting(None, "CHAR", "The character between fields, or the word tab.")
    encoding: Text | None = _setting(None, "NAME", "The text encoding, such as utf-8, utf-16 or cp1252.")
    decimal: Literal["point", "comma"] | None = _setting(None, "", "The decimal mark in numbers.")
    date_order: Literal["dmy", "mdy", "ymd"] | None = _setting(None, "", "The order of day, month and year in dates.")


class Document(Section):
    """The report"""

    report: Literal["standard", "ll144", "layoff", "uk-pay-gap", "eu-pay-gap"] = _setting(
        "standard", "", "The kind of report."
    )
    date: Day = Field(
        default_factory=datetime.date.today,
        description="The report's date; today unless given.",
        json_schema_extra={"metavar": "YYYY-MM-DD"},
    )
    domain: Literal["employment", "lending", "housing", "admissions", "general"] = _setting(
        "employment", "", "The field of the decisions, which sets the law that is cited; general cites none."
    )
    title: Text | None = _setting(None, "TEXT", "The report's title.")
    organisation: Text | None = _setting(None, "TEXT", "Whose decisions were examined. Also spelt organization.")
    period: Text | None = _setting(None, "TEXT", "The period that the data cover, in words.")
    preparer: Text | None = _setting(None, "TEXT", "Who prepared the report.")
    notes: Lines = _setting((), "TEXT", "A paragraph of the preparer's own. # begins a heading, and - a list item.")
    detail: Literal["brief", "full"] = _setting(
        "brief", "", "A section for each conclusion, or also a whole section for every analysis."
    )
    yes_label: Text | None = _setting(None, "TEXT", "What a yes is called, to follow 'were': hired, laid off, denied.")
    unit: Text | None = _setting(None, "TEXT", "What one row is: application, employee, household.")
    label: ColumnLabels = _setting({}, "COL=TEXT", "A column's name in the report.")
    legend: Text | None = _setting(None, "TEXT", "A confidentiality legend for every page.")
    signature: bool = _setting(False, "", "End with a block to sign.")
    logo: Text | None = _setting(None, "FILE", "A PNG, JPEG or SVG logo for the first page.")
    spelling: Literal["us", "uk"] = _setting("us", "", "American or British spelling and dates.")
    paper: Literal["letter", "a4"] = _setting("letter", "", "The paper size.")
    pdf: Literal["archival", "no-attachments", "accessible"] = _setting(
        "archival", "", "PDF/A-3a that carries its spec and results, PDF/A without them, or PDF/UA."
    )
    hide_under: int | None = _setting(None, "N", "Hide counts under this size, for publication.", ge=2)
    templates: Text | None = _setting(None, "DIR", "A folder of templates that override the built-in ones.")
    var: Variables = _setting({}, "NAME=TEXT", "A value for your own templates, which read it as var.NAME.")


class LocalLaw144(Section):
    """New York City bias audit (report ll144)"""

    tool: Text | None = _setting(None, "TEXT", "The name of the tool that was audited.")
    tool_description: Text | None = _setting(None, "TEXT", "The auditor's description of the tool and its use.")
    auditor: Text | None = _setting(None, "TEXT", "The independent auditor.")
    independence: Text | None = _setting(None, "TEXT", "The auditor's own statement of independence.")
    data_source: Text | None = _setting(None, "TEXT", "Where the data came from.")
    data_explanation: Text | None = _setting(None, "TEXT", "An explanation of the data.")
    distribution_date: DayOrWords | None = _setting(
        None, "DATE", "When the employer began to use the tool: YYYY-MM-DD, or words such as March 2024."
    )
    test_data: bool = _setting(False, "", "The data are test data, and not historical data.")
    test_data_reason: Text | None = _setting(None, "TEXT", "Why historical data were not used.")
    test_data_method: Text | None = _setting(None, "TEXT", "How the test data were made.")
    tier: Names = _setting((), "VALUE", "With classes, a class in order from the top, for cumulative tables.")
    pooled_tables: bool = _setting(True, "", "With splits, also give the tables for all of them together.")
    exclude_small: bool = _setting(False, "", "Leave categories under 2% of the data out of the impact ratios.")
    exclusion_reason: Text | None = _setting(None, "TEXT", "The auditor's justification for leaving them out.")


class Layoff(Section):
    """Reduction in force (report layoff; split names the decisional units)"""

    age: Text | None = _setting(None, "COL", "Age in years; the column named age unless given.")
    age_thresholds: Ages = _setting((40, 50, 60), "40,50,60", "Each age and over is compared with everyone younger.")
    job_title: Text | None = _setting(None, "COL", "Job titles, for the OWBPA listing.")
    decisional_unit: Text | None = _setting(None, "TEXT", "The decisional unit, as described to employees.")
    eligibility: Text | None = _setting(None, "TEXT", "The programme's eligibility factors.")
    time_limits: Text | None = _setting(None, "TEXT", "The programme's time limits.")


class PayGap(Section):
    """Gender pay gap (report uk-pay-gap or eu-pay-gap; the first by is sex)"""

    bonus: Names = _setting(
        (), "COL", "The year's bonus pay, or in the EU all pay that is not basic. Several are added."
    )
    signatory: Text | None = _setting(None, "TEXT", "The name and position of whoever confirms the figures.")


class BritishPayGap(Section):
    """Great Britain (report uk-pay-gap; amount is the hourly rate)"""

    full_pay: Text | None = _setting(None, "COL", "A yes/no column: no for anyone on reduced pay because of leave.")
    blank_rate: Literal["missing", "no-shifts"] = _setting(
        "missing", "", "What a blank or zero rate means for someone not on leave. A missing one leaves a draft."
    )
    snapshot_date: Day | None = _setting(None, "YYYY-MM-DD", "5 April, or 31 March for most public authorities.")


class EuropeanPayGap(Section):
    """European Union (report eu-pay-gap; amount is the year's basic pay)"""

    hours: Text | None = _setting(None, "COL", "The hours paid in the year, which give hourly pay.")
    worker_category: Text | None = _setting(
        None, "COL", "Each worker's category: the same work, or work of equal value."
    )
    variable_gap_among: Literal["recipients", "everyone"] = _setting(
        "recipients", "", "Whether workers with no variable pay count, as nil, in the gaps in variable pay."
    )
    quartile_ties: Literal["shared", "lower"] = _setting(
        "shared", "", "Equal pay at a band's edge: share the sexes in proportion, or put them all in the lower band."
    )
    five_percent_direction: Literal["either", "women-lower"] = _setting(
        "either", "", "Whether a category also reaches 5% where men get less."
    )
    five_percent_basis: Literal["either", "annual", "hourly"] = _setting(
        "either", "", "The pay in which a category's gap is held against 5%."
    )
    category_floor: int = _setting(
        5, "N", "With fewer women or men, a category's gaps are withheld. Whether it reaches 5% is still given.", ge=1
    )


SECTIONS = (
    *(Decision, Amount, OtherTables, Groups, Scope, Doubts, Questions, Alternatives, Raises, Statistics, Reading),
    *(Document, LocalLaw144, Layoff, PayGap, BritishPayGap, EuropeanPayGap),
)
ALIASES = {"organization": "organisation"}
"""Other spellings of a setting's name, as flag, key and keyword."""
