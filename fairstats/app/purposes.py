"""What an audit can be for, and the settings that each asks for first."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

OF_THE_SUBJECT = (
    *("decision", "reasons", "filled", "selected", "rejected", "blank", "yes_label", "adverse", "amount"),
    *("score", "cutoff", "top", "total", "not_selected_column", "stage", "furthest_stage", "classes"),
)
"""The fields that say what is measured. A yes for one purpose may be a no for another."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Purpose:
    key: str
    title: str
    text: str
    short: str
    """Its audit's name in a review."""
    settings: dict[str, Any]
    measure: tuple[str, ...] = ("decision",)
    other_forms: tuple[str, ...] = ("score", "cutoff", "top", "total", "not_selected_column", "count")
    groups: tuple[str, ...] = ("by", "intersect", "eeo1", "ethnicity")
    people: tuple[str, ...] = ()
    scope: tuple[str, ...] = ("split", "id")
    hints: dict[str, str] = field(default_factory=dict)
    labels: dict[str, str] = field(default_factory=dict)
    """Like the hints, in place of the usual ones."""
    further: tuple[str, ...] = ("driver", "alternative", "component")
    """What its result offers to add."""
    without: tuple[str, ...] = ()
    """Settings that have no bearing on it, or that it refuses."""

    @property
    def is_of_decision(self) -> bool:
        return "decision" in self.measure

    @property
    def fields(self) -> tuple[str, ...]:
        return (*self.measure, *self.other_forms, *self.groups, *self.people, *self.scope)

    @property
    def subject(self) -> str:
        """Purposes of one subject share their answers about what is measured."""
        return self.key if not self.is_of_decision else "adverse" if self.settings.get("adverse") else "selection"

    def key_of(self, name: str) -> str:
        """The name under which a field's answer is kept.

        What one purpose asks under Columns, another may offer among its further settings, where it must not turn up.
        """
        is_own = name in OF_THE_SUBJECT or (name == "by" and self.groups == ("by",))
        return f"{self.subject} {name}" if is_own else f"column {name}" if name in self.fields else name

    def uses_other_form(self, entries: Mapping[str, str]) -> bool:
        return any(entries.get(name) for name in self.other_forms)


_OF_SEX = {"by": "The column of sexes.", "id": "Optional. Finds anyone who appears twice."}
_OF_LOANS = {
    "by": "Each is analyzed on its own. Tick ethnicity as well, if it is a column apart from race.",
    "reasons": "If a second column says why, as a denial reason does. You can then leave out withdrawn applications.",
    "category": "Any of those whose numbers are only names, as the codes of loan types are.",
    "driver": "Its drivers, such as the branch or the loan officer. The report says how much lies in each.",
    "yes_label": "To follow “were”: approved, offered a loan.",
    "unit": "One word: application, loan, household.",
    "control": "What may fairly explain a gap, such as credit score or loan-to-value. They are added in this order.",
    "split": "Applicants should be compared with others who asked for the same thing, such as one product.",
}
_EEO1 = ("eeo1", "ethnicity")
_OF_RATES = (
    *("strata", "benchmark", "split_benchmark", "actual", "actual_yes", "threshold", "adjust", "min_share"),
    *("tolerance", "boschloo", "bootstrap", "resamples"),
)
_NOT_OF_A_PAY_GAP = (
    *(*_OF_RATES, *_EEO1, "adverse", "domain", "split", "split_dates"),
    *("intersect", "bands", "birth_date", "age_at"),
)
_WITH_STEPS = ("score", "cutoff", "top", "total", "not_selected_column", "count", "stage", "furthest_stage")

PURPOSES = {
    purpose.key: purpose
    for purpose in (
        Purpose(
            key="selection",
            title="Hiring or promotion",
            text="Were some groups chosen less often than others? Also for any decision in which yes is the good "
            "outcome, such as an admission.",
            short="Selections",
            settings={},
            other_forms=_WITH_STEPS,
        ),
        Purpose(
            key="adverse",
            title="Dismissal or discipline",
            text="Did a bad outcome fall on some groups more often than on others?",
            short="Dismissals",
            settings={"adverse": True},
            other_forms=_WITH_STEPS,
        ),
        Purpose(
            key="layoff",
            title="A layoff",
            text="A reduction in force, by age as well as by group, with the listing of job titles and ages that the "
            "OWBPA calls for.",
            short="Layoff",
            settings={"report": "layoff", "adverse": True},
            people=("age", "birth_date", "age_at", "job_title"),
            without=("classes", "domain"),
        ),
        Purpose(
            key="ll144",
            title="A Local Law 144 bias audit",
            text="New York City’s audit of an automated hiring tool, with the summary to publish. The law requires "
            "an independent auditor.",
            short="Bias audit",
            settings={"report": "ll144"},
            other_forms=(*_WITH_STEPS, "classes"),
            groups=("by", *_EEO1),
            without=("intersect", "reference", "domain"),
        ),
        Purpose(
            key="pay",
            title="Pay equity",
            text="Are some groups paid less than others, and does a gap remain after allowing for job and service?",
            short="Pay",
            settings={},
            measure=("amount", "pay_basis", "fte"),
            hints={
                "id": "Optional. Finds anyone who appears twice, and is needed for a list of raises.",
                "adverse": "For an amount such as a fine or days of suspension.",
                "driver": "Its drivers, such as the manager or the site. The report says how much lies in each.",
            },
            labels={"adverse": "More is worse"},
            without=_OF_RATES,
            other_forms=(),
            scope=("control", "category", "straight", "split", "id"),
            further=("driver", "remedy", "budget", "raise_cap"),
        ),
        Purpose(
            key="lending",
            title="Loan approvals",
            text="Were some groups’ applications for credit approved less often than others’, and does a gap remain "
            "after allowing for their credit?",
            short="Approvals",
            settings={"domain": "lending"},
            other_forms=_WITH_STEPS,
            groups=("by", "intersect"),
            scope=("control", "category", "split", "id"),
            without=_EEO1,
            hints={"decision": "The column that says whether each application was approved."} | _OF_LOANS,
        ),
        Purpose(
            key="pricing",
            title="Loan prices",
            text="Were some groups charged a higher rate or more in fees, and does a gap remain after allowing for "
            "their credit?",
            short="Prices",
            settings={"domain": "lending", "adverse": True},
            measure=("amount",),
            other_forms=(),
            scope=("control", "category", "straight", "split", "id"),
            hints={"amount": "One number for each loan, such as its interest rate. More is worse."} | _OF_LOANS,
            labels={"amount": "Price"},
            groups=("by", "intersect"),
            without=(*_OF_RATES, *_EEO1, "pay_basis", "fte", "on_leave"),
            further=("driver",),
        ),
        Purpose(
            key="uk-pay-gap",
            title="A British gender pay gap report",
            text="The figures that employers in Great Britain publish and file each year.",
            short="Pay gap",
            settings={"report": "uk-pay-gap"},
            measure=("amount", "bonus", "full_pay", "on_leave"),
            other_forms=(),
            groups=("by",),
            scope=("id",),
            hints={
                "amount": "Each person’s hourly rate, as payroll works it out under the regulations: with allowances "
                "and that period’s share of any bonus, and without overtime."
            }
            | _OF_SEX,
            further=(),
            without=(*_NOT_OF_A_PAY_GAP, "pay_basis", "fte"),
        ),
        Purpose(
            key="eu-pay-gap",
            title="An EU pay gap report",
            text="The indicators of the Pay Transparency Directive, with the gap in each category of workers.",
            short="Pay gap",
            settings={"report": "eu-pay-gap"},
            measure=("amount", "bonus", "hours", "fte"),
            other_forms=(),
            groups=("by",),
            scope=("worker_category", "id"),
            hints={"amount": "Each worker’s gross basic pay for the year."} | _OF_SEX,
            without=_NOT_OF_A_PAY_GAP,
            further=(),
        ),
    )
}


def purpose_of(settings: Mapping[str, Any]) -> Purpose:
    """The one that saved settings were made for."""
    if named := PURPOSES.get(settings.get("report", "")):
        return named
    if settings.get("domain") == "lending" and bool(settings.get("amount")) == bool(settings.get("adverse")):
        return PURPOSES["pricing" if settings.get("amount") else "lending"]
    return PURPOSES["pay" if settings.get("amount") else "adverse" if settings.get("adverse") else "selection"]
