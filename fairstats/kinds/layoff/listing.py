"""The listing that employees get with a group waiver under the OWBPA. It holds nothing of the analysis."""

import warnings
from collections.abc import Iterator
from itertools import compress

from fairstats.errors import InputError, ReportWarning
from fairstats.ingest.tally import BLANK_LABEL
from fairstats.kinds.filing import Filing, Lack, lacking_statements
from fairstats.messages import Message
from fairstats.results.audit import Results
from fairstats.results.listing import Line, Unit
from fairstats.results.public import ListedUnit, Listing, ListingSettings
from fairstats.spec import Spec

_STATEMENTS = {
    "decisional_unit": "A description of the decisional unit",
    "eligibility": "The eligibility factors",
    "time_limits": "The time limits",
    "job_title": "Job titles",
}
# Rows excluded for these reasons are people whom nobody chose to leave out.
_CURES = {"no decision": "supply_decision", "no score": "supply_data", "no date": "supply_data"}


class ListingFiling(Filing):
    document = "listing"
    gives_every_figure = True

    def record(self, results: Results) -> Listing:
        units = [ListedUnit(split=tuple(unit.split.values()), lines=unit.lines) for unit in _units(results)]
        return Listing(**self._common(results), settings=ListingSettings.of(results.settings), units=tuple(units))

    def lacks(self, results: Results) -> Iterator[Lack]:
        yield from lacking_statements(results.settings, _STATEMENTS)
        yield from _lacking_values(_units(results), results.settings)
        yield from _miscounted(results)

    def is_offered(self, spec: Spec) -> bool:
        return bool(spec.job_title)

    def check(self, results: Results) -> None:
        if not results.listing:
            raise InputError.of("listing_not_saved")
        super().check(results)


def warn_if_several_units(results: Results) -> None:
    if len(results.listing) > 1:
        warnings.warn(ReportWarning.of("listing_of_several_units", count=len(results.listing)), stacklevel=2)


def _units(results: Results) -> list[Unit]:
    return [unit for unit in results.listing if results.only_split in (None, unit.split)]


def _lacking_values(units: list[Unit], spec: Spec) -> Iterator[Lack]:
    lines = [(unit, line) for unit in units for line in unit.lines]
    without = {
        "age": ([spec.birth_date or spec.age], [line.people * (line.age is None) for _, line in lines]),
        "job title": ([spec.job_title], [line.people * (line.job_title == BLANK_LABEL) for _, line in lines]),
        "decisional unit": (spec.split, [line.people * (BLANK_LABEL in unit.split.values()) for unit, line in lines]),
        "decision": (spec.stages or [spec.decision], [line.undecided for _, line in lines]),
    }
    for what, (columns, people) in without.items():
        if any(people):
            remedy = Message.of("supply_decision" if what == "decision" else "supply_data")
            places = dict.fromkeys(_place(*each) for each in compress(lines, people))
            names = [name for name in columns if name]
            found = Message.of("for_people_at", people=sum(people), columns=names, places=list(places), remedy=remedy)
            yield Lack(f"The {what} of some people", found)


def _place(unit: Unit, line: Line) -> str:
    """What the listing knows of someone, by which their row can be found."""
    known = (*unit.split.values(), line.job_title, None if line.age is None else f"age {line.age}")
    return ", ".join(each for each in known if each and each != BLANK_LABEL) or BLANK_LABEL


def _miscounted(results: Results) -> Iterator[Lack]:
    """These concern the whole of the data, so they make a draft of every unit's listing."""
    for reason, cure in _CURES.items():
        if rows := results.rows.excluded.get(reason):
            remedy = Message.of("for_rows", rows=rows, remedy=Message.of(cure))
            yield Lack(f"The people with {reason} in the data, who are in no table", remedy)
    if results.only_split and any(
        BLANK_LABEL in unit.split.values() and unit.split != results.only_split for unit in results.listing
    ):
        yield Lack("The decisional unit of some people, who may belong in this one", Message.of("supply_data"))
    repeats = results.account.repeats
    if repeats and repeats.repeated and repeats.policy == "keep":
        remedy = Message.of("for_people", people=repeats.repeated, remedy=Message.of("supply_repeats"))
        yield Lack("Which record to count for people with more than one", remedy)
