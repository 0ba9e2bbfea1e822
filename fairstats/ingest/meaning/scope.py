"""Which rows are in the audit, and the columns that are worked out from dates."""

import datetime
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from fairstats.errors import InputError, suggestion
from fairstats.ingest.columns import Floats, Mask, from_numbers
from fairstats.ingest.labels import ERRORS, plain_key, tidy
from fairstats.ingest.limits import OLDEST_AGE
from fairstats.ingest.meaning.dates import date_column
from fairstats.ingest.meaning.formula_errors import note_errors
from fairstats.ingest.meaning.groups import Labelled, value_keys
from fairstats.ingest.meaning.ledger import Ledger
from fairstats.ingest.meaning.mapping import label_map, nearest
from fairstats.ingest.meaning.numbers import number_column
from fairstats.ingest.request import is_derived_age
from fairstats.ingest.tally import BLANK_LABEL

NO_DATE = "no date"


def apply_scope(ledger: Ledger) -> Floats | None:
    """Exclude rows by the period and then the filters, and add any ages. Returns each cell's date, if there is one."""
    spec = ledger.spec
    dates = None
    if spec.date_column:
        # A date need only be readable in a row that the filters keep.
        filtered = replace(ledger, excluded=Counter(), caveats=[])
        _filter(filtered, on_ages=False)
        dates = date_column(filtered, spec.date_column, with_times=spec.repeats in ("first", "last"))
        note_errors(ledger, spec.date_column)
        if spec.since or spec.until:
            ledger.exclude(np.isnan(dates), NO_DATE, "period")
        if spec.since:
            ledger.exclude(dates < spec.since.toordinal(), f"before {spec.since}", "period")
        if spec.until:
            ledger.exclude(dates >= spec.until.toordinal() + 1, f"after {spec.until}", "period")
    _filter(ledger, on_ages=False)
    if spec.birth_date and spec.age_at:
        _add_ages(ledger, spec.birth_date, spec.age_at)
        _filter(ledger, on_ages=True)
    for name in ledger.columns:
        if name not in (spec.date_column, *spec.keep):
            note_errors(ledger, name)
    return dates


def matching_values(ledger: Ledger, name: str, wanted: Sequence[str]) -> dict[str, Mask]:
    """For each wanted value, the column's values that are it, as written or as mapped."""
    renaming = label_map(name, ledger.spec)
    written, merged = map(renaming.key, ledger.columns[name].values), value_keys(ledger, name)
    meant = dict(zip(written, merged, strict=True))
    targets = [key if (target := renaming.target(key)) is None else renaming.key(target) for key in merged]
    asked = {
        value: "" if value == BLANK_LABEL and BLANK_LABEL not in meant else renaming.key(value) for value in wanted
    }
    forms = np.array([merged, targets, ["" if key in ERRORS else key for key in targets]], object)
    return {value: (forms == meant.get(key, key)).any(axis=0) for value, key in asked.items()}


def matching_any(ledger: Ledger, name: str, wanted: Sequence[str]) -> Mask:
    """The column's values that are one of these."""
    none = np.zeros(ledger.columns[name].size, bool)
    return np.asarray(np.logical_or.reduce([none, *matching_values(ledger, name, wanted).values()]))


def _filter(ledger: Ledger, *, on_ages: bool) -> None:
    for setting, filters in (("keep", ledger.spec.keep), ("drop", ledger.spec.drop)):
        for name, wanted in filters.items():
            if is_derived_age(name, ledger.spec) != on_ages or not wanted:
                continue
            found = matching_values(ledger, name, wanted)
            for value, among in found.items():
                if not among.any():
                    _report_absent(ledger, setting, name, value, wanted)
            codes = ledger.columns[name].codes
            if setting == "keep":
                note_errors(ledger, name)
                kept = np.logical_or.reduce(list(found.values()))
                shown = " or ".join(tidy(value) or "blank" for value in wanted) if len(wanted) <= 3 else "a kept value"
                ledger.exclude(~kept[codes], f"{name} is not {shown}", "keep", name)
            else:
                # A reason that is named as yes holds whatever the decision column says, even "leave out".
                is_yes = _also_selected(ledger, name) if name == ledger.spec.decision else np.zeros(len(codes), bool)
                for value, among in found.items():
                    ledger.exclude(among[codes] & ~is_yes, f"{name} is {tidy(value) or 'blank'}", "drop", name)


def _also_selected(ledger: Ledger, but: str) -> Mask:
    found = np.zeros(len(ledger.rows), bool)
    for name, wanted in ledger.spec.also_selected.items():
        if name != but and name in ledger.columns:
            found |= matching_any(ledger, name, wanted)[ledger.columns[name].codes]
    return found


def _report_absent(ledger: Ledger, setting: str, name: str, value: str, wanted: Sequence[str]) -> None:
    others = {plain_key(text): tidy(text) for text in ledger.columns[name].values[:10_000]}
    others = {key: text for key, text in others.items() if key not in map(plain_key, wanted)}
    parts = [part.strip() for part in value.split(",")]
    if len(parts) > 1 and any(plain_key(part) in others for part in parts):
        raise InputError.of("several_values_in_one", setting=setting, name=name, value=value, parts=parts)
    if setting == "keep" or nearest(plain_key(value), set(others)):
        raise InputError.of(
            "filter_matches_nothing",
            setting=setting,
            name=name,
            value=value,
            hint=suggestion(value, others.values()),
            seen=ledger.seen(name),
        )
    ledger.note("drop_unused", value=value, name=name)


def _add_ages(ledger: Ledger, name: str, day: datetime.date) -> None:
    born, codes = np.unique(date_column(ledger, name, latest_year=day.year), return_inverse=True)
    ages = np.array(
        [np.nan if np.isnan(one) else _age(datetime.date.fromordinal(int(one)), day) for one in born], float
    )
    if (cell := ledger.first(((ages < 0) | (ages > OLDEST_AGE))[codes])) is not None:
        text = ledger.text(name, cell)
        raise InputError.of(
            "impossible_birth_date",
            place=ledger.place(cell, name),
            text=text,
            name=name,
            age=ages[codes[cell]],
            day=day,
        )
    spec = ledger.spec
    for named in spec.possible_age_columns:
        if is_derived_age(named, spec):
            distinct, of_birth = np.unique(ages, return_inverse=True)
            ledger.columns[named] = from_numbers(of_birth[codes], distinct)


def _age(born: datetime.date, day: datetime.date) -> int:
    return day.year - born.year - ((day.month, day.day) < (born.month, born.day))


def ages_in_years(ledger: Ledger, name: str) -> Floats:
    ages = np.floor(number_column(ledger, name, refusal="age_not_a_number"))
    ledger.refuse_cells(name, (ages < 0) | (ages > OLDEST_AGE), "not_an_age")
    return ages


def periods(dates: Floats, unit: str) -> Labelled:
    days, codes = np.unique(np.floor(dates), return_inverse=True)
    labels = [BLANK_LABEL if np.isnan(day) else _period(datetime.date.fromordinal(int(day)), unit) for day in days]
    names = list(dict.fromkeys(labels))
    places = {label: place for place, label in enumerate(names)}
    return Labelled(np.array([places[label] for label in labels], np.intp)[codes], names)


def _period(day: datetime.date, unit: str) -> str:
    return str(day.year) if unit == "year" else f"{day.year} Q{(day.month + 2) // 3}"
