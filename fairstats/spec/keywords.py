"""The settings as keyword arguments, for editors and type checkers. A test holds them to `sections.py`."""

import datetime
from collections.abc import Iterable, Mapping, Sequence
from os import PathLike
from typing import Any, Literal, TypeAlias, TypedDict

# A column may be named by a number, and a value may be one.
Label: TypeAlias = str | float | datetime.date
Labels: TypeAlias = Label | Iterable[Label]
Day: TypeAlias = datetime.date | str
PerColumn: TypeAlias = Mapping[Any, Any] | str | Iterable[str]
"""A mapping from columns, or the text that the setting's flag takes."""


class ReportKeywords(TypedDict, total=False):
    adverse: bool | None
    threshold: float | None
    alpha: float | None
    date: Day | None
    domain: Literal["employment", "lending", "housing", "admissions", "general"] | None
    title: str | None
    organisation: str | None
    organization: str | None
    period: Label | None
    preparer: str | None
    notes: str | Iterable[str] | None
    detail: Literal["brief", "full"] | None
    yes_label: str | None
    unit: str | None
    label: PerColumn | None
    legend: str | None
    signature: bool | None
    logo: str | PathLike[str] | None
    spelling: Literal["us", "uk"] | None
    paper: Literal["letter", "a4"] | None
    pdf: Literal["archival", "no-attachments", "accessible"] | None
    hide_under: int | None
    templates: str | PathLike[str] | None
    var: Mapping[str, Label] | str | Iterable[str] | None


class AvailabilityKeywords(ReportKeywords, total=False):
    benchmark: PerColumn | float | None


class CompareKeywords(ReportKeywords, total=False):
    reference: PerColumn | Label | None
    benchmark: PerColumn | None
    adjust: bool | None
    min_per_group: int | None
    min_share: float | None
    boschloo: bool | None
    bootstrap: Literal["bayesian", "percentile", "basic", "bca"] | None
    resamples: int | None
    seed: int | None


class AuditKeywords(CompareKeywords, total=False):
    decision: Label | None
    selected: Labels | None
    rejected: Labels | None
    also_selected: PerColumn | None
    blank: Literal["no", "skip"] | None
    score: Label | None
    cutoff: float | None
    top: int | None
    classes: bool | None
    stage: Labels | None
    furthest_stage: Label | None
    count: Label | None
    total: Label | None
    not_selected_column: Label | None

    amount: Label | None
    pay_basis: Label | None
    fte: Label | None
    on_leave: Label | None
    currency: str | None
    scale: Literal["log", "linear"] | None
    errors: Literal["hc3", "classical"] | None

    join: Mapping[str, Any] | str | Sequence[Mapping[str, Any] | str] | None

    by: Labels | None
    intersect: bool | None
    map: PerColumn | None
    unknown: Labels | None
    eeo1: Label | None
    ethnicity: Label | None
    bands: PerColumn | None
    birth_date: Label | None
    age_at: Day | None

    keep: PerColumn | None
    drop: PerColumn | None
    expected: PerColumn | None
    split: Labels | None
    date_column: Label | None
    since: Day | None
    until: Day | None
    split_dates: Literal["year", "quarter"] | None
    id: Label | None
    repeats: Literal["keep", "once", "first", "last", "refuse"] | None

    ask: bool | None
    ignore: Labels | None
    confirm: PerColumn | None
    primary: PerColumn | None
    any_case_keys: bool | None

    strata: Labels | None
    split_benchmark: PerColumn | None
    baseline: str | PathLike[str] | None
    actual: Label | None
    actual_yes: Labels | None
    control: Labels | None
    category: Labels | None
    straight: Labels | None
    driver: Labels | None
    tolerance: float | None
    alternative: Labels | None
    component: Labels | None

    remedy: bool | None
    budget: float | None
    raise_cap: float | str | None

    input_format: Literal["csv", "xlsx", "xlsb", "xls", "ods", "parquet", "jsonl", "dta"] | None
    sheet: Label | None
    header_row: int | None
    separator: str | None
    encoding: str | None
    decimal: Literal["point", "comma"] | None
    date_order: Literal["dmy", "mdy", "ymd"] | None

    report: Literal["standard", "ll144", "layoff", "uk-pay-gap", "eu-pay-gap"] | None

    tool: str | None
    tool_description: str | None
    auditor: str | None
    independence: str | None
    data_source: str | None
    data_explanation: str | None
    distribution_date: Day | None
    test_data: bool | None
    test_data_reason: str | None
    test_data_method: str | None
    tier: Labels | None
    pooled_tables: bool | None
    exclude_small: bool | None
    exclusion_reason: str | None

    age: Label | None
    age_thresholds: int | Iterable[int] | None
    job_title: Label | None
    decisional_unit: str | None
    eligibility: str | None
    time_limits: str | None

    bonus: Labels | None
    signatory: str | None
    full_pay: Label | None
    blank_rate: Literal["missing", "no-shifts"] | None
    snapshot_date: Day | None
    hours: Label | None
    worker_category: Label | None
    variable_gap_among: Literal["recipients", "everyone"] | None
    quartile_ties: Literal["shared", "lower"] | None
    five_percent_direction: Literal["either", "women-lower"] | None
    five_percent_basis: Literal["either", "annual", "hourly"] | None
    category_floor: int | None
