"""The documents that are published or handed out. Each is made from its record here, and from nothing else.

A record has fields only for what the law asks, what the preparer wrote for that document, and how its page looks. None
can hold the name of a file or a column, a fingerprint, a filter or a count of rows. What is added here is published.

To add something, give its record a field, fill that in the document's `Filing`, and list it in
`tests/report/filings/public_fields.txt`.
"""

import datetime
from typing import Annotated, Any, ClassVar, Literal, Self

from pydantic import BeforeValidator, Field, PlainSerializer

from fairstats.records import Record
from fairstats.results.bias_audit import Category, CategoryTable, CountingNote
from fairstats.results.listing import Line
from fairstats.results.pay_gap import CategoryGaps, Shares
from fairstats.spec import Spec

FilingName = Literal["summary", "listing", "workers_copy", "authority_copy"]
LeftOut = Literal["out_of_scope", "incomplete", "repeated"]

Given = Annotated[bool, BeforeValidator(bool)]
"""Whether a setting was given, without the column that it names."""
OwnFile = Annotated[str | None, PlainSerializer(bool, when_used="unless-none")]
"""A file of the preparer's that the page is made with. A document carries only that there was one."""


class Settings(Record):
    """The settings that every public document has. Each field is the audit's setting of that name."""

    report: str
    date: datetime.date
    organisation: str | None = None
    spelling: Literal["us", "uk"]
    paper: Literal["letter", "a4"]
    pdf: Literal["archival", "no-attachments", "accessible"]
    logo: OwnFile = None
    templates: OwnFile = None

    @classmethod
    def of(cls, spec: Spec, **others: Any) -> Self:
        return cls(**{name: getattr(spec, name) for name in cls.model_fields} | others)


class Missing(Record):
    """Something without which a document is only a draft."""

    what: str


class Public(Record):
    """A whole public document. Its JSON is all that the document carries."""

    template: ClassVar[str]

    document: Literal[FilingName, "index"]
    schema_version: Literal[1] = 1
    versions: dict[str, str]
    """Of the programs that lay out its pages."""
    settings: Settings
    split: tuple[str, ...] = ()
    """Where it is one split's document, that split's labels."""
    missing: tuple[Missing, ...]
    left_out: tuple[LeftOut, ...] = ()
    """Why some records of the data are in no figure. It never says which, or how many."""


class Link(Record):
    split: tuple[str, ...]
    file: str


class Index(Public):
    """The page that links to one document for each split. It has their settings."""

    template = "filing_index.html"

    of: FilingName
    links: tuple[Link, ...]


# Local Law 144


class SummarySettings(Settings):
    title: str | None = None
    period: str | None = None
    preparer: str | None = None
    notes: tuple[str, ...]
    legend: str | None = None
    signature: bool
    hide_under: int | None = None
    classes: bool
    tool: str | None = None
    tool_description: str | None = None
    auditor: str | None = None
    independence: str | None = None
    data_source: str | None = None
    data_explanation: str | None = None
    distribution_date: datetime.date | str | None = None
    test_data: bool
    test_data_reason: str | None = None
    test_data_method: str | None = None
    exclude_small: bool
    exclusion_reason: str | None = None


class Stage(Record):
    number: int
    label: str | None = None
    """The name that the preparer gave it with `label`."""


class SummaryTables(Record):
    """The rule's three tables, for one split and one stage, class or tier."""

    split: tuple[str, ...]
    pooled: bool
    stage: Stage | None = None
    outcome_class: str | None = None
    tier: tuple[str, ...] | None = None
    median: float | None = None
    """Set where the rates are scoring rates, of a tool that also selects."""
    n: int | None
    tables: tuple[CategoryTable, ...]
    notes: tuple[CountingNote, ...]


class Summary(Public):
    template = "ll144.html"

    settings: SummarySettings
    decided_by: Literal["decision", "cutoff", "top", "median"]
    median: float | None = None
    """Set where the main tables give scoring rates."""
    has_stages: bool
    sets: tuple[SummaryTables, ...]
    further_sets: tuple[SummaryTables, ...]
    withholds_further_sets: bool
    notes: tuple[CountingNote, ...]

    @property
    def categories(self) -> list[Category]:
        """Those of every table."""
        return [row for each in (*self.sets, *self.further_sets) for table in each.tables for row in table.categories]


# Layoffs


class ListingSettings(Settings):
    age_at: datetime.date | None = None
    decisional_unit: str | None = None
    eligibility: str | None = None
    time_limits: str | None = None

    # These were written for counsel's analysis, so the frame of the page finds them empty.
    title: ClassVar[None] = None
    period: ClassVar[None] = None
    preparer: ClassVar[None] = None
    legend: ClassVar[None] = None
    notes: ClassVar[tuple[()]] = ()
    signature: ClassVar[bool] = False


class ListedUnit(Record):
    split: tuple[str, ...]
    lines: tuple[Line, ...]

    @property
    def total(self) -> Line:
        names = ("selected", "not_selected", "undecided")
        return Line(job_title=None, age=None, **{name: sum(vars(line)[name] for line in self.lines) for name in names})


class Listing(Public):
    template = "listing.html"

    settings: ListingSettings
    units: tuple[ListedUnit, ...]


# Pay gaps. An unrounded figure would give back the head counts behind it, so each is held as it is printed.


class PayGapSettings(Settings):
    title: str | None = None
    period: str | None = None
    notes: tuple[str, ...]
    legend: str | None = None
    signatory: str | None = None
    hide_under: int | None = None
    on_leave: Given = False
    var: dict[str, str] = Field(exclude=True)
    """For the preparer's own templates. Only what they print is published."""

    # The statement of accuracy has its own lines to sign.
    preparer: ClassVar[None] = None
    signature: ClassVar[bool] = False


class BritishSettings(PayGapSettings):
    snapshot_date: datetime.date | None = None
    full_pay: Given


class EuropeanSettings(PayGapSettings):
    hours: Given
    fte: Given
    pay_basis: Given = False
    variable_gap_among: Literal["recipients", "everyone"]
    quartile_ties: Literal["shared", "lower"]


class CategorySettings(EuropeanSettings):
    five_percent_direction: Literal["either", "women-lower"]
    five_percent_basis: Literal["either", "annual", "hourly"]
    category_floor: int


class Gaps(Record):
    """The measures that depend on whether pay is annual or hourly."""

    mean_gap: float | None
    median_gap: float | None
    mean_bonus_gap: float | None
    median_bonus_gap: float | None
    quarter_shares: tuple[Shares | None, ...] | None
    reasons: dict[str, str] = {}


class BritishReport(Gaps, Public):
    template = "pay_gap/uk.html"
    law: ClassVar[Literal["uk"]] = "uk"
    hourly: ClassVar[None] = None
    categories: ClassVar[None] = None

    settings: BritishSettings
    bonus_shares: Shares | None
    only_men_had_a_bonus: bool
    filed: dict[str, float | None]


class EuropeanReport(Gaps, Public):
    """Points (a) to (f) of Article 9(1), which Article 9(7) lets an employer publish."""

    template = "pay_gap/eu.html"
    law: ClassVar[Literal["eu"]] = "eu"

    settings: EuropeanSettings
    bonus_shares: Shares | None
    hourly: Gaps | None = None

    @property
    def categories(self) -> "tuple[ReportedCategory, ...] | None":
        return None


class ReportedCategory(CategoryGaps):
    category: str
    hourly: CategoryGaps | None = None
    reaches_five_percent: bool | None
    reached_in: tuple[Literal["annual", "hourly"], ...]


class CategoryReport(EuropeanReport):
    """All seven points, for the workers or for the authority."""

    settings: CategorySettings
    worker_categories: tuple[ReportedCategory, ...] | None

    @property
    def categories(self) -> tuple[ReportedCategory, ...] | None:
        return self.worker_categories


PayGapReport = BritishReport | EuropeanReport
