"""The one record of two sides compared. Every analysis emits it, and whatever states a verdict reads it."""

import hashlib
from collections.abc import Iterable
from typing import Any, Literal, Protocol, Self

from fairstats.records import Limits, Public, Record
from fairstats.results.evidence import Fragility
from fairstats.results.fairness import CriterionName
from fairstats.results.findings import Finding

Basis = Literal[
    "reference",
    "pair",
    "strata",
    "within_stratum",
    "across_splits",
    "controls",
    "score",
    "criterion",
    "availability",
    "amount",
    "other",
]
RATE_BASES: tuple[Basis, ...] = ("reference", "pair", "strata", "across_splits")
"""Those that compare two groups' rates over a whole table."""
Strength = Literal["strong", "suggestive", "weak"]
"""Significant across the report; significant only taken alone; or resting on a ratio or on very few people."""
Verdict = Literal["behind", "ahead", "not_significant", "untested"]
Scale = Literal["log", "linear"]
AfterControls = Literal["remains", "accounted_for", "left_out", "not_significant"]

_TURNED: dict[Verdict | None, Verdict] = {"behind": "ahead", "ahead": "behind"}
_SIDES = ("n", "selected", "value", "distinct_people")


class Evidence(Record):
    """What a comparison found. Where people have several rows, its test and its intervals allow for that."""

    id: Public[str] = ""
    """The same in every report that compares these two sides, in this place, on this measure."""
    against: Public[str | None]
    """The other group. Null for a benchmark."""
    measure: Public[str] = "rate"
    """What was compared: `rate`, `adjusted_rate`, `score`, `criterion`, `share`, `amount`, or else its own words."""
    basis: Public[Basis]
    verdict: Public[Verdict] = "behind"
    """By the test taken alone: whether the group fared significantly worse, or better."""
    adjusted_verdict: Public[Verdict | None] = None
    """With `adjust`: the same, allowing for the other comparisons of its table."""
    strength: Public[Strength | None]
    """Null where it is no evidence against the group."""
    finding: Public[Finding | None]
    also_meets: Public[tuple[str, ...] | None] = None
    """The conditions of `--fail-on` that it meets besides its strength and its finding."""
    impact_ratio: float | None
    z: float | None
    """The gap in standard deviations, negative against the group."""
    shortfall: float | None
    p: float | None
    """Taken alone."""
    log10_p: float | None
    p_report: float | None
    """After allowing for every test in the report that could have given a conclusion."""
    primary: Public[bool | None] = None
    """True where the preparer declared it. Its `p_report` then allows only for the other primary tests."""
    n: int | None = None
    selected: int | None = None
    against_n: int | None = None
    against_selected: int | None = None
    """The counts behind the two sides. For a criterion, `selected` counts the people whom its rate counts."""
    distinct_people: int | None = None
    against_distinct_people: int | None = None
    design_effect: float | None = None
    """These three are given where people have several rows."""
    ratio_interval: Limits | None = None
    value: float | None = None
    against_value: float | None = None
    """What was compared: two rates, mean scores or amounts, or values of a criterion, or a share and its benchmark."""
    gap: float | None = None
    """The group's less the other's: in the chance of yes after controls, in mean score, or in a criterion's value.

    Of an amount it is the adjusted gap.
    """
    gap_interval: Limits | None = None
    scale: Public[Scale | None] = None
    """`log` where the gap is a fraction of the other side's amount, and not a difference."""
    interval_level: float | None = None
    stratum: str | None = None
    criterion: Public[CriterionName | None] = None
    ignores_strata: Public[bool | None] = None
    """True for the pooled figures of an audit with strata, which are shown but give no conclusion."""
    fragility: Fragility | None = None
    after_controls: AfterControls | None = None
    """What the controls do to this raw gap. `accounted_for` needs the adjusted gap to be clearly smaller, too.

    With `left_out`, a quarter or more of the gap went with the people who lack a control, before any was allowed for.
    """
    reasons: dict[str, str] = {}

    @property
    def is_significant(self) -> bool:
        """Taken alone, in either direction."""
        return self.verdict in ("behind", "ahead")

    @property
    def table_verdict(self) -> Verdict:
        """The one that the finding follows."""
        return self.adjusted_verdict or self.verdict


class Subject(Record):
    """A group, and the analysis that it is in."""

    audit: Public[str | None] = None
    """In a review, the audit's name."""
    by: Public[tuple[str, ...]]
    split: Public[dict[str, str]]
    stage: Public[str | None]
    outcome_class: Public[str | None] = None
    age_threshold: Public[int | None] = None
    group: Public[str]


class Comparison(Evidence, Subject):
    """One group against another, or against a benchmark."""

    accounted_for_by: dict[str, str] | None = None
    """For splits combined: where they differ, the one without which the rest show no gap."""

    @property
    def question(self) -> tuple[object, ...]:
        """Comparisons that share this give one conclusion. A tool's errors are a question of their own."""
        return self.audit, place_of(self), self.group, self.criterion is not None

    def turned(self) -> Self:
        """The same comparison from the other group's side, where it is evidence against nobody."""
        assert self.against is not None
        own, ratio = vars(self), self.impact_ratio
        low, high = self.ratio_interval or (None, None)
        gap, gap_interval = turned_gap(self.gap, self.gap_interval, self.scale)
        swapped = {name: own[f"against_{name}"] for name in _SIDES} | {f"against_{name}": own[name] for name in _SIDES}
        within = {name: own[name] for name in ("criterion", "stratum", "ignores_strata")}
        return self.model_copy(
            update=swapped
            | dict.fromkeys(("strength", "finding", "also_meets", "fragility", "after_controls"))
            | {
                "id": comparison_id(self, self.against, self.group, self.measure, **within),
                "group": self.against,
                "against": self.group,
                "verdict": _TURNED.get(self.verdict, self.verdict),
                "adjusted_verdict": _TURNED.get(self.adjusted_verdict, self.adjusted_verdict),
                "impact_ratio": 1 / ratio if ratio else None,
                "ratio_interval": self.ratio_interval and (1 / high if high else 0.0, 1 / low if low else None),
                "z": self.z and -self.z,
                "shortfall": self.shortfall and -self.shortfall,
                "gap": gap,
                "gap_interval": gap_interval,
            }
        )


class Placed(Protocol):
    """A table, or anything that is about one."""

    @property
    def by(self) -> tuple[str, ...]: ...
    @property
    def split(self) -> dict[str, str]: ...
    @property
    def stage(self) -> str | None: ...
    @property
    def outcome_class(self) -> str | None: ...
    @property
    def age_threshold(self) -> int | None: ...


def place_of(found: Placed) -> tuple[object, ...]:
    """What an analysis and its comparisons share. The split comes first."""
    return tuple(found.split.items()), found.by, found.stage, found.outcome_class, found.age_threshold


def place_fields(found: Placed) -> dict[str, Any]:
    """The same, by name."""
    return {name: getattr(found, name) for name in ("by", "split", "stage", "outcome_class", "age_threshold")}


def comparison_id(
    place: Placed,
    group: str,
    against: str | None,
    measure: str,
    *,
    criterion: str | None = None,
    stratum: str | None = None,
    ignores_strata: bool | None = None,
) -> str:
    """It is made from names alone, so it tells nothing of any count."""
    names = (*place_of(place), group, against, measure, criterion, stratum, bool(ignores_strata))
    return hashlib.blake2b(ascii(names).encode(), digest_size=8).hexdigest()


def turned_gap(gap: float | None, interval: Limits | None, scale: Scale | None) -> tuple[float | None, Limits | None]:
    """A gap and its interval from the other side. To get 20% less than others is for them to get 25% more.

    >>> turned_gap(-0.2, (-0.5, 0.0), "log")
    (0.25, (0.0, 1.0))
    """

    def turned(one: float) -> float:
        return 0.0 - (one / (1 + one) if scale == "log" else one)

    low, high = interval or (None, None)
    return None if gap is None else turned(gap), None if low is None or high is None else (turned(high), turned(low))


class ComparisonIndex:
    """An audit's comparisons, to be looked up from either side."""

    def __init__(self, comparisons: Iterable[Comparison]) -> None:
        self._by_id = {each.id: each for each in comparisons}

    def between(
        self, place: Placed, group: str, against: str | None, measure: str = "rate", **within: Any
    ) -> Comparison | None:
        """None where the two were not compared, or the result does not keep or show their comparison.

        `within` are the keywords of `comparison_id`.
        """
        if (own := self._by_id.get(comparison_id(place, group, against, measure, **within))) or against is None:
            return own
        other = self._by_id.get(comparison_id(place, against, group, measure, **within))
        return other and other.turned()

    def like(self, other: Comparison) -> Comparison | None:
        """This audit's comparison of the same two sides as one from another report."""
        return self.between(
            other, other.group, other.against, other.measure, criterion=other.criterion, stratum=other.stratum
        )
