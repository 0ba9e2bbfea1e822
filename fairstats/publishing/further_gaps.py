"""An amount's pairs, gaps within categories, joint models and coefficients, cut down to what its rows now show."""

from typing import TypeVar

from fairstats.analysis.amounts.figures import pair_beside
from fairstats.analysis.amounts.joint import JOINT_FIGURES, priced
from fairstats.analysis.amounts.people import AmountOptions
from fairstats.messages import reason
from fairstats.publishing.fields import published, withheld
from fairstats.records import Record
from fairstats.results.amounts import Amounts, JointModel
from fairstats.results.audit import Results
from fairstats.results.models import FittedModel

_SIZE = ("coefficient", "standard_error", "hc3_error", "classical_error", "adjusted_gap", "interval")

_Record = TypeVar("_Record", bound=Record)


def with_further_gaps(shown: Results, whole: Results, *, has_company: bool) -> Results:
    """`shown` has the rows as they are published, and `whole` has them with nothing withheld.

    `has_company` says that another audit of an amount shares people. Its tables may be of nearly the
    people of a category here, and leave a few by subtraction.
    """
    options = shown.settings.options(AmountOptions)
    tables = tuple(_table(*both, options, has_company) for both in zip(shown.amounts, whole.amounts, strict=True))
    if shown.hiding:
        joint = [_of_shown_groups(each, tables) for each in whole.joint_models or ()]
    else:
        is_raw = has_company and not options.control
        joint = [_without_figures(each) if is_raw else each for each in whole.joint_models or ()]
    if has_company or any(all(row.mean is None for row in table.groups) for table in tables):
        joint = [each.model_copy(update={"model": each.model and _without_levels(each.model)}) for each in joint]
    joint = [priced(each, tables, options) for each in joint if each.gaps]
    if shown.account.amount and shown.account.amount.kind != "money":
        tables = tuple(_without_costs(each, "groups", "pairs", "within") for each in tables)
        joint = [_without_costs(each, "gaps") for each in joint]
    return shown.model_copy(update={"amounts": tables, "joint_models": tuple(joint) or None})


def _without_costs(record: _Record, *parts: str) -> _Record:
    """Points of interest, or of a score, add up to nothing that could be paid. `parts` name its lists of rows."""
    rows = {name: tuple(map(_without_costs, own)) for name in parts if (own := getattr(record, name))}
    costs = [name for name in type(record).model_fields if name.endswith("cost_to_close")]
    return (withheld(record, costs, reason("not_money")) if costs else record).model_copy(update=rows)


def _table(shown: Amounts, whole: Amounts, options: AmountOptions, has_company: bool) -> Amounts:
    rows, is_hiding = {row.group: row for row in shown.groups}, shown.modelled is None
    pairs = [each for each in whole.pairs or () if {each.group, each.against} <= rows.keys() and shown.reference]
    # An error that is withheld from a row would tell as much in a pair.
    lost = {
        name: row.reasons[name]
        for before in whole.groups
        if (row := rows.get(before.group)) and row.coefficient is not None
        for name in ("classical_error", "p_classical", "standard_error", "interval")
        if name in row.reasons.keys() - before.reasons.keys()
    }
    for name, why in lost.items():
        pairs = [withheld(each, [name], why) for each in pairs]
    pairs = [pair_beside(published(each) if is_hiding else each, rows, options) for each in pairs]
    within, model = shown.within, shown.model
    if within and len(options.control) - len(shown.aliased) == 1:
        # With no other control these are raw gaps, and the classical error rests on every group in the category.
        pooled = ("classical_error", "p_classical") if len(rows) > 2 else ()
        within = tuple(withheld(each, pooled, reason("pooled_error_withheld")) for each in within)
        within = tuple(withheld(each, _SIZE if has_company else (), reason("gap_beside_audit")) for each in within)
    if model and (has_company or all(row.mean is None for row in shown.groups)):
        model = _without_levels(model)
    return shown.model_copy(update={"pairs": tuple(pairs) or None, "within": within, "model": model})


def _without_levels(model: FittedModel) -> FittedModel:
    """The constant and a category's coefficient together give that category's amount."""
    terms, gone = [], {None, *(term.term for term in model.terms if term.form in ("values", "categories"))}
    for term in model.terms:
        if count := sum(each.term == term.term for each in model.coefficients) * (term.term in gone):
            term = term.model_copy(
                update={"withheld": count + (term.withheld or 0), "why_withheld": reason("coefficient_elsewhere")}
            )
        terms.append(term)
    kept = tuple(each for each in model.coefficients if each.term not in gone)
    return model.model_copy(update={"terms": tuple(terms), "coefficients": kept})


def _of_shown_groups(joint: JointModel, tables: tuple[Amounts, ...]) -> JointModel:
    """Where counts are hidden. An interval that its table withholds would give a count here too."""
    own = {each.by: each for each in tables if each.split == joint.split}
    is_whole = not any(each.hidden for each in own.values())
    gaps = (
        each if is_whole else withheld(each, ("standard_error", "interval"), reason("error_hidden"))
        for each in joint.gaps
        if (table := own.get(each.by)) and table.reference and table.named(each.group) and table.named(each.against)
    )
    return published(joint, gaps=tuple(gaps))


def _without_figures(joint: JointModel) -> JointModel:
    gaps = tuple(withheld(each, JOINT_FIGURES, reason("joint_gap_withheld")) for each in joint.gaps)
    return joint.model_copy(update={"gaps": gaps, "model": None})
