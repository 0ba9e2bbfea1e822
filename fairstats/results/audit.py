"""A whole audit, and each of its analyses."""

from collections.abc import Iterable
from typing import Literal

from pydantic import Field
from pydantic.json_schema import SkipJsonSchema

from fairstats.ingest.account import Account, Rows, Source
from fairstats.ingest.question import Question
from fairstats.records import Caveat, Public, Record
from fairstats.results.alternatives import Alternative
from fairstats.results.amounts import Amounts, JointModel
from fairstats.results.availability import Availability
from fairstats.results.bias_audit import TableSet
from fairstats.results.changes import Baseline, Change
from fairstats.results.comparisons import Comparison, Subject
from fairstats.results.conclusions import Conclusion
from fairstats.results.controls import AdjustedPair, AntiClassification
from fairstats.results.drivers import Driver
from fairstats.results.evidence import AllGroups
from fairstats.results.exclusions import Exclusion
from fairstats.results.fairness import Criterion, Prediction
from fairstats.results.findings import Finding
from fairstats.results.groups import Group, Pair
from fairstats.results.hiding import HiddenParts, HiddenShare, PublishedRows, ValuesRead
from fairstats.results.listing import Unit
from fairstats.results.pay_gap import PayGap
from fairstats.results.remedy import Remedy
from fairstats.results.scores import CutoffCurve
from fairstats.spec import Spec


class Analysis(Record):
    """One table: the groups of one attribute, or of two crossed, at one stage of one split."""

    kind: Public[Literal["pooled", "combined"]]
    """With strata each analysis appears twice, pooled first; the combined one leads."""
    by: Public[tuple[str, ...]]
    split: Public[dict[str, str]]
    strata: Public[tuple[str, ...]]
    stage: Public[str | None]
    """Null for the bottom line."""
    adverse: Public[bool]
    reference: str | None
    reference_fixed: Public[bool]
    n: int | None
    """Everyone in this analysis, unknowns included. This and the next three are null only where they are hidden."""
    selected: int | None
    unknown: int | None
    unknown_selected: int | None
    unknown_rate: float | None = None
    distinct_people: int | None = None
    """The people behind `n`, where someone in the audit has several rows."""
    outcome_class: Public[str | None] = None
    """With `classes`, the class that counts as yes here."""
    age_threshold: Public[int | None] = None
    """In a layoff report, the age that divides the two groups."""
    family_size: Public[int]
    """The number of comparisons that `p_adjusted` allows for."""
    interval_level: Public[float]
    """The confidence level of the ratio intervals."""
    methods: dict[str, str]
    reasons: dict[str, str] = {}
    caveats: tuple[Caveat, ...]
    groups: tuple[Group, ...]
    pairs: tuple[Pair, ...] = ()
    adjusted_pairs: tuple[AdjustedPair, ...] | None = None
    """With controls and a picked reference: the models of further pairs, such as each group and the largest."""
    criteria: tuple[Criterion, ...]
    all_groups: AllGroups | None = None
    cutoffs: CutoffCurve | None = None
    prediction: Prediction | None = None
    anti_classification: AntiClassification | None = None
    hidden: HiddenParts | None = None

    @property
    def reference_group(self) -> Group | None:
        return next((group for group in self.groups if group.group == self.reference), None)

    def pair(self, group: str, against: str | None, stratum: str | None = None) -> Pair | None:
        sides = group, against, stratum
        return next((each for each in self.pairs if (each.group, each.against, each.stratum) == sides), None)

    @property
    def compared(self) -> tuple[Group, ...]:
        """The groups that have a finding against the reference."""
        return tuple(group for group in self.groups if group.finding not in ("reference", "not_assessable"))


class Overview(Record):
    """The findings that lead: those of the combined analyses where there are strata, else the pooled ones."""

    analyses: Public[int]
    comparisons: Public[int]
    findings: Public[dict[Finding, int]]
    alarms: Public[int]
    """Findings of `indicated` or `significance_only`."""
    alarms_surviving_adjustment: Public[int]
    alarms_by_chance: Public[float]
    """At most this many alarms would be expected, on average, if every group had the same chances."""


class Hiding(Record):
    """How small counts were hidden."""

    under: int
    shown: Overview
    """Of the comparisons that are shown."""
    findings: dict[Finding, int] | None = None
    """Those of the hidden comparisons. Only a result from before release 1.2 has them, and its overview counts them."""
    conclusions: dict[str, int] | None = None
    """Likewise, how many hidden conclusions meet each condition of `--fail-on`."""
    availability: tuple[HiddenShare, ...]
    read: ValuesRead
    untold: SkipJsonSchema[frozenset[str] | None] = Field(default=None, exclude=True, repr=False)
    """For the gate, every condition that the whole audit meets. No output has this."""


class Results(Record):
    """A whole audit."""

    schema_version: Public[Literal[1]]
    versions: Public[dict[str, str]]
    """Of fairstats, Python and the libraries that the figures depend on."""
    settings: Public[Spec]
    sources: tuple[Source, ...]
    rows: Rows | PublishedRows
    account: Account
    exclusions: tuple[Exclusion, ...] | None = None
    """The people left out, for each filter, attribute and group."""
    overview: Public[Overview]
    caveats: tuple[Caveat, ...]
    """Those that concern the data as a whole; each analysis has its own."""
    questions: tuple[Question, ...] = ()
    """Those left open, where the audit was told not to ask."""
    conclusions: tuple[Conclusion, ...] = ()
    """What the audit found, strongest first."""
    comparisons: tuple[Comparison, ...] = ()
    """Each group against its reference or benchmark, on each measure; and every other pair that is evidence."""
    drivers: tuple[Driver, ...] | None = None
    """With `driver`: where each strong or suggestive gap arises."""
    possible_drivers: tuple[str, ...] | None = None
    """Without it: unused columns that could tell."""
    baseline: Baseline | None = None
    changes: tuple[Change, ...] | None = None
    """With a baseline: each strong or suggestive conclusion of either result."""
    analyses: tuple[Analysis, ...]
    across_splits: tuple[Analysis, ...] = ()
    """The splits combined as strata, for each attribute and stage."""
    availability: tuple[Availability, ...]
    amounts: tuple[Amounts, ...] = ()
    """With `amount`, a table for each attribute and split. `analyses` is then empty."""
    amounts_across_splits: tuple[Amounts, ...] = ()
    joint_models: tuple[JointModel, ...] | None = None
    """With `amount` and several attributes."""
    alternatives: tuple[Alternative, ...] | None = None
    """With `alternative` or `component`: each other way to decide, for each group. Withheld under `hide_under`."""
    remedy: Remedy | None = None
    """With `remedy`, `budget` or `raise_cap`: the totals of a plan of raises. Withheld under `hide_under`."""
    further_tables: tuple[TableSet, ...] | None = None
    """Local Law 144: scoring rates beside a selection, cumulative tiers, and the splits pooled."""
    pay_gap: PayGap | None = None
    """The statutory measures of a pay-gap report."""
    hiding: Hiding | None = None
    only_split: dict[str, str] | None = None
    """Set where this is one split's part of a larger audit. The account of rows is still the whole audit's."""
    listing: SkipJsonSchema[tuple[Unit, ...]] = Field(default=(), exclude=True, repr=False)
    """In a layoff, every unit by job title and age. That is nearly a row for each person, so it is not in the JSON."""

    @property
    def shown(self) -> Overview:
        """The overview of the comparisons that are not hidden."""
        return self.hiding.shown if self.hiding else self.overview

    @property
    def hides_comparisons(self) -> bool:
        """Told from what is published, and never from what they found. Those within one stratum are always hidden."""
        tables = (each.hidden and each.hidden.findings for each in self.tables)
        return bool(self.hiding and (self.hiding.availability or self.settings.strata or any(tables)))

    @property
    def leading(self) -> tuple[Analysis, ...]:
        """The analyses whose findings lead."""
        return leading(self.analyses, self.settings)

    @property
    def tables(self) -> tuple[Analysis | Amounts, ...]:
        """Those of each attribute and split, whether of a decision or of an amount."""
        return (*self.analyses, *self.amounts)

    def amounts_of(self, subject: Subject) -> Amounts | None:
        """The table of amounts that a conclusion is about."""
        tables = (*self.amounts, *self.amounts_across_splits)
        return next((each for each in tables if (each.by, each.split) == (subject.by, subject.split)), None)


def leading(analyses: Iterable[Analysis], spec: Spec) -> tuple[Analysis, ...]:
    kind = "combined" if spec.strata else "pooled"
    return tuple(analysis for analysis in analyses if analysis.kind == kind)
