"""What an analysis with an actual outcome adds to a result. A positive is the decision yes, under `adverse` too."""

from typing import Literal

from fairstats.records import Limits, Public, Record, Simulated
from fairstats.results.evidence import FEWEST_DRAWS

CriterionName = Literal[
    "statistical_parity",
    "equal_positive_predictive_value",
    "equal_negative_predictive_value",
    "equal_false_positive_rates",
    "equal_false_negative_rates",
    "equal_error_rate_ratios",
    "equal_overall_error_rates",
    "equal_predicted_to_actual_ratios",
    "balance_for_positive_class",
    "balance_for_negative_class",
    "calibration_within_groups",
    "error_rate_balance",
]
ERROR_RATES: tuple[CriterionName, ...] = ("equal_false_positive_rates", "equal_false_negative_rates")
RATE_OF: dict[CriterionName, str] = {
    "statistical_parity": "selection_rate",
    "equal_positive_predictive_value": "positive_predictive_value",
    "equal_negative_predictive_value": "negative_predictive_value",
    "equal_false_positive_rates": "false_positive_rate",
    "equal_false_negative_rates": "false_negative_rate",
    "equal_overall_error_rates": "error_rate",
}
"""The criteria that compare a share, and its field in `Accuracy`."""
Verdict = Literal["differs", "within_tolerance", "inconclusive", "not_assessable"]


class CriterionGap(Record):
    """How far one group lies from the group that it is compared against."""

    group: str
    against: str | None = None
    """Absent where a group's outcomes are compared with its own scores."""
    part: str | None = None
    """Which half of a two-part criterion this is; a key of the criterion's `p_parts`."""
    gap: float | None
    """The group's value less the other's, or over it where the criterion's scale is `ratio`."""
    interval: Limits | None
    within_tolerance: bool
    """Whether the whole interval lies inside the criterion's tolerance."""
    reasons: dict[str, str] = {}


class Criterion(Record):
    """One quantity, compared across groups."""

    name: Public[CriterionName]
    values: dict[str, float | None]
    """By group. For calibration: the mean distance between outcomes and what the scores imply, 0 being exact. For
    error-rate balance: the larger of the group's two gaps, without its sign."""
    people: dict[str, int]
    """By group, the number of people behind the value."""
    scale: Public[Literal["difference", "ratio"]]
    tolerance: Public[tuple[float, float] | None]
    """The lowest and highest gap that the criterion accepts."""
    comparisons: tuple[CriterionGap, ...]
    p: Simulated[float | None]
    """Tests all groups at once."""
    log10_p: Simulated[float | None]
    standard_error: Simulated[float | None] = None
    """Of `p`, where it was simulated."""
    is_upper_bound: Simulated[bool] = False
    """Whether `p` was simulated and no draw was as extreme as the data."""
    p_parts: Simulated[dict[str, float] | None] = None
    """The p-value of each half of a two-part criterion, before they are joined."""
    significant_parts: Simulated[tuple[str, ...] | None] = None
    """The halves whose own p is under alpha."""
    verdict: Public[Verdict]
    methods: Simulated[dict[str, str]]
    reasons: dict[str, str] = {}
    """By field; a group's missing value is explained under `values.GROUP`."""

    @property
    def draws(self) -> float | None:
        # Bonferroni's bound stands in whenever no draw happens to be as extreme as the data.
        if not any(name in self.methods.get("p", "") for name in ("monte_carlo", "fisher_bonferroni")):
            return None
        # Joining two halves doubles the p-value, and its error.
        return FEWEST_DRAWS / (4 if self.p_parts else 1)


class Rate(Record):
    """`count` of `n` people, with the Wilson interval."""

    count: int
    n: int
    value: float
    interval: tuple[float, float]


class Accuracy(Record):
    """The confusion matrix of some people, and the rates that follow from it."""

    n: int
    """People whose actual outcome is known."""
    unknown_actual: int
    """People whose actual outcome is not known. They are in no other figure here."""
    true_positives: int
    false_positives: int
    false_negatives: int
    true_negatives: int
    base_rate: Rate | None
    selection_rate: Rate | None
    true_positive_rate: Rate | None
    false_positive_rate: Rate | None
    false_negative_rate: Rate | None
    positive_predictive_value: Rate | None
    negative_predictive_value: Rate | None
    error_rate: Rate | None
    reasons: dict[str, str] = {}


class CalibrationBin(Record):
    """One group's people in one range of scores."""

    group: str
    low: float
    high: float
    """The lowest and highest score in the range, over all groups."""
    mean_score: float
    actual: Rate
    """The share whose actual outcome was yes."""


class Calibration(Record):
    """Actual outcomes by score and group."""

    binning: Literal["distinct_scores", "deciles"]
    score_is_probability: bool
    """Whether every score lies between 0 and 1, so that outcomes are also compared with the score itself."""
    unknown_score: int
    """People with a known group and outcome but no score. They leave only the criteria that use scores."""
    bins: tuple[CalibrationBin, ...]


class Conflict(Record):
    """Criteria that cannot all hold on these data, or that fail for one shared reason."""

    code: str
    """A stable name for programs."""
    criteria: tuple[CriterionName, ...]
    text: str
    """Whole sentences for a reader who knows no statistics."""


class Prediction(Record):
    """How well the decisions predicted what happened: the figures that the criteria rest on."""

    against: str | None
    """The group that the others are compared against: the fixed reference, or else the largest."""
    groups: dict[str, Accuracy]
    everyone: Accuracy
    """All people together, those of unknown group included."""
    p_base_rates: Simulated[float | None]
    """Tests whether the base rates of all groups are equal."""
    log10_p_base_rates: Simulated[float | None]
    base_rates_is_upper_bound: Simulated[bool] = False
    base_rates_differ: Simulated[bool | None] = None
    """Whether `p_base_rates` is under alpha."""
    calibration: Calibration | None = None
    conflicts: tuple[Conflict, ...]
    reasons: dict[str, str] = {}

    @property
    def draws(self) -> int | None:
        return FEWEST_DRAWS if len(self.groups) > 2 else None
