"""Who is told what. A document's reader gets what bears on the reading; the operator also gets the advice."""

from collections.abc import Callable, Iterable
from typing import TypeVar

from fairstats.records import Caveat
from fairstats.results.amounts import Amounts
from fairstats.results.audit import Analysis, Results
from fairstats.results.availability import Availability
from fairstats.results.review import Report, Review

_Holder = TypeVar("_Holder", Amounts, Analysis, Availability, Results)
_Change = Callable[[Iterable[Caveat]], Iterable[Caveat]]


def for_reader(report: Report) -> Report:
    return _in_every_audit(report, lambda caveats: (each for each in caveats if not each.operator_only))


def for_operator(report: Report) -> Report:
    return _in_every_audit(report, lambda caveats: map(_advised, caveats))


def _in_every_audit(report: Report, change: _Change) -> Report:
    if not isinstance(report, Review):
        return _throughout(report, change)
    audits = {name: _throughout(each, change) for name, each in report.audits.items()}
    return report.model_copy(update={"audits": audits, "untold": frozenset()})


def _advised(caveat: Caveat) -> Caveat:
    """The short view lists only warnings, so a note that has no other place becomes one."""
    level = "warning" if caveat.concerns_operator else "note"
    return caveat.model_copy(update={"text": caveat.with_advice, "level": level})


def _throughout(results: Results, change: _Change) -> Results:
    parts = {
        name: tuple(_with_caveats(each, change) for each in getattr(results, name))
        for name in ("analyses", "across_splits", "availability", "amounts")
    }
    # A user's own template can print all that it is given.
    private = {
        "remedy": results.remedy and results.remedy.model_copy(update={"worksheet": None}),
        "hiding": results.hiding and results.hiding.model_copy(update={"untold": None}),
        "pay_gap": results.pay_gap and results.pay_gap.model_copy(update={"whole_categories": ()}),
        "listing": (),
    }
    return _with_caveats(results, change).model_copy(update=parts | private)


def _with_caveats(holder: _Holder, change: _Change) -> _Holder:
    caveats = tuple(change(holder.caveats))
    return holder if caveats == holder.caveats else holder.model_copy(update={"caveats": caveats})
