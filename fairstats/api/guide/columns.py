"""Which column does what. Columns are guessed; how people are split, compared or left out never is."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import Any

from fairstats.api.guide.files import DataFile, Layout, Link, joined_survey
from fairstats.ingest.guess import Amount, Decision, SummaryTable, guess, pools_in
from fairstats.ingest.labels import plain_key
from fairstats.ingest.meaning.payroll import HOURS_IN_A_WEEK
from fairstats.ingest.proposals import (
    direction_of_amount,
    direction_of_yes,
    is_percentage,
    may_be_hourly,
    spelt_out,
    typical,
)
from fairstats.ingest.survey import ColumnSurvey, Survey
from fairstats.ingest.words import says
from fairstats.kinds.registry import KINDS
from fairstats.kinds.standard import Kind
from fairstats.spec.sections import SECTIONS, Section

_LARGEST_PERCENTAGE = 100


@dataclass(frozen=True, slots=True)
class GuessedColumns:
    settings: dict[str, Any]
    reasons: str | None
    """A column that says why, beside the decision."""
    likely: dict[str, list[str]]
    """By setting, columns to offer first."""


def guess_columns(
    files: Mapping[str, DataFile], layout: Layout, given: Mapping[str, Any], audited: Collection[str] = ()
) -> GuessedColumns:
    """`given` says which kind of report it is for, and `audited` which decisions already have an audit."""
    survey, _ = joined_survey(files, layout)
    guessed = guess(survey)
    # A list with labels of its own, such as voluntary and involuntary, is not all of one decision.
    lists = [link for link in layout.links if all(each.kind != "label" for each in _beside_key(files, link))]
    settings: dict[str, Any] = {"by": [column.name for column in guessed.by], "count": guessed.count}
    settings |= {"eeo1": guessed.eeo1, "ethnicity": guessed.ethnicity}
    if given.get("domain") == "lending" and guessed.ethnicity:
        # The EEO-1 categories are an employer's. A lender compares ethnicity apart from race.
        settings |= {"by": [*settings["by"], guessed.ethnicity], "eeo1": None, "ethnicity": None}
    yeses: tuple[str, ...] = ()
    match guessed.decision, [link.found for link in lists if link.found]:
        case SummaryTable() as table, _:
            settings |= {"decision": table.decision.name, "total": table.total}
            settings["not_selected_column"] = None if table.total else table.not_selected
        case Decision() as decision, _:
            settings["decision"], yeses = decision.column.name, decision.values.selected
        case None, [only]:
            settings["decision"] = only
    contrary = "good" if given.get("adverse") else "bad"
    name = settings.get("decision") or ""
    # Hires are never the dismissals, and another audit of the same files is of something else.
    is_another = name in audited or direction_of_yes(name, [spelt_out(name, each) for each in yeses]) == contrary
    if is_another:
        settings |= dict.fromkeys(("decision", "total", "not_selected_column"))
    if not (guessed.count or isinstance(guessed.decision, SummaryTable)):
        settings["id"] = guessed.suggestions.get("id")
    settings["amount"] = _amount(guessed.amount, given) if guessed.amount else None
    age = "age" if "age" in guessed.suggestions else "birth_date"
    settings[age] = guessed.suggestions.get(age)

    def named(kind: str, words: str) -> list[ColumnSurvey]:
        return [column for column in survey.columns if column.kind == kind and says(column.name, words)]

    for setting, found in {
        "job_title": named("label", "title"),
        "hours": [column for column in named("number", "hours") if typical(column) > HOURS_IN_A_WEEK],
        "full_pay": named("yes/no", "full_pay"),
    }.items():
        settings[setting] = found[0].name if len(found) == 1 else None
    settings["bonus"] = [column.name for column in named("number", "bonus") if _is_money(column)]
    if _kind(given).rules.pay_gap:
        settings["by"] = [column.name for column in guessed.by if column.kind == "sex"][:1]
    return GuessedColumns(
        {name: value for name, value in settings.items() if value},
        guessed.reasons.column.name if guessed.reasons and not is_another else None,
        {
            "by": [*(column.name for column in guessed.by), *guessed.other_groups],
            "split": [column.name for column in pools_in(survey.columns)],
        },
    )


def _amount(amount: Amount, given: Mapping[str, Any]) -> str | None:
    """The British report is of hourly rates, and the EU's of a year's pay. Pay is never a price."""
    if given.get("adverse"):
        prices = (
            each for each in (amount.column, *amount.others) if direction_of_amount(each.name, "lending") == "bad"
        )
        return next((column.name for column in prices), None)
    is_hourly = {"uk-pay-gap": True, "eu-pay-gap": False}.get(given.get("report", ""))
    found = (column for column in (amount.column, *amount.others) if is_hourly in (None, may_be_hourly(column)))
    return next((column.name for column in found), None)


def _is_money(column: ColumnSurvey) -> bool:
    """A bonus of 10 is likelier a share of pay than a sum."""
    return not is_percentage(column) and typical(column) > _LARGEST_PERCENTAGE


def _kind(settings: Mapping[str, Any]) -> Kind:
    return KINDS[settings.get("report", "standard")]


def _beside_key(files: Mapping[str, DataFile], link: Link) -> list[ColumnSurvey]:
    return [column for column in files[link.file].survey.columns if column.name not in link.on.values()]


def spelt_as_in(survey: Survey, name: str) -> str | None:
    """The column that a setting means, if the files have it."""
    return next((column.name for column in survey.columns if plain_key(column.name) == plain_key(name)), None)


def sections_of(settings: Mapping[str, Any]) -> list[type[Section]]:
    """The sections of settings that this kind of report takes."""
    own = _kind(settings).sections
    others = {section for kind in KINDS.values() for section in kind.sections} - set(own)
    return [section for section in SECTIONS if section not in others]


def defaults_of(settings: Mapping[str, Any]) -> Mapping[str, Any]:
    """Those in which this kind of report departs from the model's."""
    return _kind(settings).defaults
