"""A first spec for a file: guesses to check, beside the values that they came from."""

import os
import textwrap
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import tomlkit

from fairstats.display import counted, quoted
from fairstats.ingest.guess import Amount, Decision, Guess, Reasons, SummaryTable, guess, holds_ids, may_hold_amounts
from fairstats.ingest.guess_joins import Proposal, propose_joins
from fairstats.ingest.proposals import spelt_out
from fairstats.ingest.survey import ColumnSurvey, Survey
from fairstats.spec import parse_settings
from fairstats.spec.file import SPEC_VERSION

_WIDTH = 110
_MOST_VALUES = 12
_FEWEST_SHARING = 5

_TO_DO = "TO DO: "
_ABOUT_PAY = {
    "pay_basis": "If that pay is for an hour in some rows, and for a month or a year in others:",
    "fte": "If that pay is less for part-time staff:",
}


def starter_spec(paths: Sequence[Path], folder: Path, reading: dict[str, Any]) -> str:
    """The text of a spec that will be saved in `folder`."""
    spec = parse_settings(reading)
    proposal = propose_joins(paths, spec)
    found, paths = proposal.survey, proposal.main
    guessed = guess(found)
    data = [_relative(path, folder) for path in paths]
    stem = Path(paths[0].name.removesuffix(".gz")).stem
    lines = [
        *_comment("A fairstats audit. Check each guess, then run: fairstats audit THIS-FILE"),
        *_comment("A line that starts with # is ignored. `fairstats audit --help` lists every setting."),
        _line("spec_version", SPEC_VERSION),
        "",
        *_comment("Paths are relative to this file."),
        _line("data", data[0] if len(data) == 1 else data),
        _line("output", [f"{stem}-report.pdf", f"{stem}-report.html"]),
        "",
        *_joins(proposal, folder),
        *_decision(guessed, [join.found for join in proposal.joins if join.found]),
        "",
        *_groups(guessed),
        "",
        *_scope(guessed),
        "",
        *_comment("The report."),
        *([_line("domain", "lending")] if guessed.is_lending else []),
        *("# " + _line(name, "") for name in ("title", "organisation", "period", "preparer")),
        "",
        *_comment("How the data were read. Each is guessed afresh on every run, unless it is set here."),
        *(_line(name, getattr(spec, name)) for name in reading),
        *("# " + _line(name, value) for name, value in _read_as(found).items() if name not in reading),
        "",
        *_seen(found),
    ]
    return "\n".join(lines) + "\n"


def advice(spec: str) -> str:
    """What to do with a starter spec before it is run."""
    if f"\n# {_TO_DO}" in spec:
        return "Not everything could be guessed: open it, fill in the lines under each TO DO and take off their #"
    return "Check its guesses"


def _joins(proposal: Proposal, folder: Path) -> Iterator[str]:
    if proposal.unjoined:
        yield from _comment(f"Left out, as no key was found: {quoted([path.name for path in proposal.unjoined])}.")
        yield ""
    if not proposal.joins:
        return
    yield from _comment("Each row is looked up in these files (a guess). A row that is not found stays, with blanks.")
    if any(join.found for join in proposal.joins):
        yield from _comment("`found` names a new yes/no column, which can be the decision: the key is in that file.")
    yield "join = ["
    for join in proposal.joins:
        ((ours, theirs),) = join.on.items()
        entry = {"data": _relative(join.data, folder), "on": ours if ours == theirs else join.on}
        holder = "" if join.key_from in proposal.main else f" of {quoted([join.key_from.name])}"
        matched = f"{join.matched:,} of {counted(join.rows, 'row')}{holder} match"
        yield from _comment(f"{matched}; {join.unused_keys:,} of its {counted(join.keys, 'key')} are not used.", "  ")
        yield f"  {_toml(entry | ({'found': join.found} if join.found else {}) | join.reading)},"
    yield "]"
    yield ""


def _decision(guessed: Guess, lists: Sequence[str]) -> Iterator[str]:
    """`lists` are the yes/no columns that the joins make."""
    candidates = [*lists, *guessed.other_decisions]
    others = quoted(candidates)
    match guessed.decision:
        case SummaryTable() as table:
            yield from _summary_table(table)
            return
        case Decision() as decision:
            also = f" Other candidates: {others}." if candidates else ""
            yield from _comment(f"The decision (a guess). It holds {_values(decision.column)}.{also}")
            yield from _chosen_decision(decision, guessed.reasons)
        case None if guessed.amount and guessed.is_of_amount:
            yield from _amount(guessed.amount)
        case None:
            hint = f" Candidates: {others}." if candidates else ""
            yield from _comment(f"{_TO_DO}name the column that holds the decision, and take off the #.{hint}")
            yield "# " + _line("decision", "COLUMN")
            yield from _comment("Unless it holds yes and no, list the values that mean yes, and those that mean no:")
            yield from ("# " + _line(name, ["VALUE"]) for name in ("selected", "rejected"))
            yield from _comment("Or name a yes/no column for each stage, in order:")
            yield "# " + _line("stage", ["COLUMN", "COLUMN"])
            yield from _comment("Or name a score and its cutoff:")
            yield "# " + _line("score", guessed.suggestions.get("score", "COLUMN"))
            yield "# " + _line("cutoff", 70)
            yield from _adverse(False)
    if guessed.amount and not guessed.is_of_amount:
        yield from _comment("To audit pay or a price in place of a decision:")
        yield "# " + _line("amount", guessed.amount.column.name)
    if guessed.amount and not guessed.amount.adverse:
        for setting, why in _ABOUT_PAY.items():
            if setting in guessed.suggestions:
                yield from _comment(why)
                yield "# " + _line(setting, guessed.suggestions[setting])
    if guessed.count:
        yield from _comment("Each row stands for this many people (a guess).")
        yield _line("count", guessed.count)
    elif "count" in guessed.suggestions:
        yield from _comment("If each row stands for several people:")
        yield "# " + _line("count", guessed.suggestions["count"])


def _amount(amount: Amount) -> Iterator[str]:
    others = f" Other candidates: {quoted([each.name for each in amount.others])}." if amount.others else ""
    yield from _comment(f"The amount to compare (a guess), as no decision was found. Keep it in one unit.{others}")
    yield _line("amount", amount.column.name)
    yield from _comment("True if more is worse, as with a price or an interest rate.")
    yield _line("adverse", amount.adverse)
    yield from _comment("What may fairly explain a gap, added in this order. A grade can itself carry discrimination.")
    yield "# " + _line("control", list(amount.controls) or ["COLUMN"])
    yield from _comment('Gaps are in percent. For the column\'s own unit, or where it can be zero, say "linear".')
    yield "# " + _line("scale", "log")


def _summary_table(table: SummaryTable) -> Iterator[str]:
    yield from _comment("A summary table (a guess): each row says how many people got the decision, and of how many.")
    yield _line("decision", table.decision.name)
    if table.total:
        yield _line("total", table.total)
    if table.not_selected:
        if table.total:
            yield from _comment("If the total includes people who withdrew, use this line in its place:")
        yield ("# " if table.total else "") + _line("not_selected_column", table.not_selected)
    if table.decision.blanks:
        yield from _comment('An empty count means nobody. To leave such rows out instead, say "skip".')
        yield _line("blank", "no")
    yield from _adverse(table.adverse)


def _chosen_decision(decision: Decision, reasons: Reasons | None) -> Iterator[str]:
    """`rejected` and `expected` would close the lists, so they wait until every value has its place."""
    name, values = decision.column.name, decision.values
    yield _line("decision", name)
    if codes := {
        value: meant for value in sorted(decision.column.values) if (meant := spelt_out(name, value)) != value
    }:
        yield from _comment("Its codes: " + "; ".join(f"{code} {meant.lower()}" for code, meant in codes.items()) + ".")
    if not values.is_plain:
        yield from _comment("The values that mean yes, and those that mean no. With both, any other stops the audit.")
        yield _line("selected", list(values.selected))
        yield ("# " if values.unplaced else "") + _line("rejected", list(values.rejected))
    if values.unplaced or reasons:
        yield from _choices(decision, reasons)
    if decision.column.blanks:
        yield from _comment('Blank decisions are skipped and counted. If a blank means no, say "no".')
        yield "# " + _line("blank", "skip")
    yield from _adverse(decision.adverse)


def _choices(decision: Decision, reasons: Reasons | None) -> Iterator[str]:
    name, values = decision.column.name, decision.values
    # A row that is dropped cannot be a yes, and "Declined by candidate" may be where the declined offers are.
    may_hold_offers = values.undecided if reasons and reasons.offers else ()
    offers, undecided = {name: values.declined}, {name: () if may_hold_offers else values.undecided}
    if reasons:
        offers[reasons.column.name], undecided[reasons.column.name] = reasons.offers, reasons.undecided
    yield from _comment(f"{_TO_DO}these choices are yours. Until you make them, the audit asks about any that matters.")
    for setting, lists, why in (
        ("also_selected", offers, "To count an offer as a yes, whether or not the person took it:"),
        ("drop", undecided, "To leave out people who chose for themselves, or about whom nothing was decided:"),
    ):
        if listed := {column: list(found) for column, found in lists.items() if found}:
            yield from _comment(why)
            yield "# " + _line(setting, listed)
    if values.unclear:
        yield from _comment(f"Put each of these in `selected`, `rejected` or `drop`: {quoted(values.unclear)}.")
    if may_hold_offers:
        cure = "put it in `rejected`, and its reasons will decide; if not, in `drop`"
        yield from _comment(f"If one of these holds people who declined an offer, {cure}: {quoted(may_hold_offers)}.")
    if values.unplaced:
        yield from _comment("Then take the # off `rejected`.")
    if reasons:
        yield from _comment("The other reasons, whose rows stay. With this line, a new one stops the audit:")
        yield "# " + _line("expected", {reasons.column.name: list(reasons.others)})


def _adverse(is_adverse: bool) -> Iterator[str]:
    yield from _comment("True if yes is the bad outcome: laid off, denied, rated high risk.")
    yield _line("adverse", is_adverse)


def _groups(guessed: Guess) -> Iterator[str]:
    others = f" Other candidates: {quoted(guessed.other_groups)}." if guessed.other_groups else ""
    if guessed.by:
        yield from _comment(f"The protected attributes (a guess).{others}")
        yield _line("by", [column.name for column in guessed.by])
    else:
        yield from _comment(f"{_TO_DO}name the columns that hold the protected attributes, and take off the #.{others}")
        yield "# " + _line("by", ["COLUMN"])
    if guessed.eeo1:
        yield from _comment("The EEO-1 categories, in which people who are Hispanic or Latino, of any race, are one.")
        yield _line("eeo1", guessed.eeo1)
        yield _line("ethnicity", guessed.ethnicity)
    if len(guessed.by) > 1:
        yield "# " + _line("intersect", True)
    if coded := [column for column in guessed.by if column.is_coded]:
        yield from _comment('Codes are never guessed. Name each one here; "" is unknown, and "*" is everyone else.')
        yield "# " + _line("map", {column.name: dict.fromkeys(sorted(column.values), "NAME") for column in coded})
    if guessed.suggestions.keys() & {"age", "birth_date"}:
        age = guessed.suggestions.get("age", "age")
        yield from _comment(f"To compare ages, add {age!r} to `by`, and set:")
        if "age" not in guessed.suggestions:
            yield "# " + _line("birth_date", guessed.suggestions["birth_date"])
            yield "# " + _line("age_at", "YYYY-MM-DD")
        yield "# " + _line("bands", {age: [40]})


def _scope(guessed: Guess) -> Iterator[str]:
    suggestions = guessed.suggestions
    if guessed.is_of_amount:
        yield from _comment("An analysis for each job or site.")
        yield "# " + _line("split", [suggestions.get("split", "COLUMN")])
    else:
        yield from _comment("An analysis for each job or site (split), or one that compares within each (strata).")
        yield from ("# " + _line(name, [suggestions.get("split", "COLUMN")]) for name in ("split", "strata"))
    if "id" in suggestions:
        yield from _comment("To find people who appear more than once:")
        yield "# " + _line("id", suggestions["id"])
    if "date_column" in suggestions:
        yield from _comment("To analyse one period:")
        yield "# " + _line("date_column", suggestions["date_column"])
        yield from ("# " + _line(name, "YYYY-MM-DD") for name in ("since", "until"))


def _read_as(found: Survey) -> dict[str, str | int]:
    """A source records each setting as text."""
    return {name: int(value) if name == "header_row" else value for name, value in found.sources[0].read_as.items()}


def _seen(found: Survey) -> Iterator[str]:
    yield from _comment(f"What the {counted(found.rows, 'row')} hold:")
    for column in found.columns:
        yield from _comment(f"{quoted([column.name])} ({column.kind}): {_values(column)}", indent="  ")


def _values(column: ColumnSurvey) -> str:
    blanks = f", and {column.blanks:,} blank" if column.blanks else ""
    # Values that few rows share may be names, addresses or birthdays, which do not belong in a spec.
    is_personal = column.distinct > _MOST_VALUES and column.filled < _FEWEST_SHARING * column.distinct
    if column.kind == "id" or holds_ids(column) or column.is_capped or is_personal or may_hold_amounts(column):
        return f"{'over ' if column.is_capped else ''}{column.distinct:,} different values{blanks}"
    shown = [f"{quoted([value])} ({rows:,})" for value, rows in list(column.values.items())[:_MOST_VALUES]]
    more = f", {column.distinct - len(shown):,} more" if column.distinct > len(shown) else ""
    return (", ".join(shown) or "nothing") + more + blanks


def _relative(path: Path, folder: Path) -> str:
    try:
        return Path(os.path.relpath(path.parent.resolve() / path.name, folder.resolve())).as_posix()
    except ValueError:  # On another Windows drive.
        return path.absolute().as_posix()


def _comment(text: str, indent: str = "") -> list[str]:
    first, later = f"# {indent}", f"# {indent * 3}"
    return textwrap.wrap(text, _WIDTH, initial_indent=first, subsequent_indent=later, break_on_hyphens=False)


def _line(key: str, value: Any) -> str:
    return f"{key} = {_toml(value)}"


def _toml(value: Any) -> str:
    """On one line, so that one # turns a setting off."""
    if isinstance(value, dict):
        return "{ " + ", ".join(f"{tomlkit.key(key).as_string()} = {_toml(item)}" for key, item in value.items()) + " }"
    return str(tomlkit.item(value).as_string())
