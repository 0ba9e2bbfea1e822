"""A comparison of rates that a result made and did not keep, since it was no evidence and no row shows it."""

from fairstats.analysis.comparing import TableContext
from fairstats.analysis.selection.comparison import compare
from fairstats.analysis.selection.evidence import RateRow, rate_comparison
from fairstats.analysis.selection.options import SelectionOptions
from fairstats.analysis.selection.pooled import pooled_method
from fairstats.inference.fisher import fisher_test
from fairstats.messages import reason
from fairstats.metrics.counts import Counts
from fairstats.results.audit import Results
from fairstats.results.comparisons import Comparison, place_of


def unkept_rates(results: Results, wanted: Comparison, options: SelectionOptions) -> Comparison | None:
    """None where the result has no table with both groups. Only a pooled table's counts give the figures again."""
    analyses = results.across_splits if wanted.basis == "across_splits" else results.leading
    table = next((each for each in analyses if place_of(each) == place_of(wanted)), None)
    groups = {each.group: each for each in (table.groups if table else ()) if each.n and not each.comparison_hidden}
    if wanted.measure != "rate" or table is None or not {wanted.group, wanted.against} <= groups.keys():
        return None
    # Single strata are hidden along with small counts, and release 1.0 did not test them.
    if wanted.stratum and (not table.strata or results.hiding or results.versions["fairstats"].startswith("1.0.")):
        return None
    unknown = {"verdict": "untested", "impact_ratio": None, "reasons": {"impact_ratio": reason("change_pair_not_kept")}}
    if table.strata:
        return wanted.model_copy(update=unknown)
    sides = groups[wanted.group], groups[wanted.against or ""]
    ours, theirs = (Counts(side.selected, side.n) for side in sides)
    test = fisher_test(ours, theirs, adverse=options.adverse)
    figures, _ = compare(ours, theirs, test, test, options.alpha, pooled_method(options), options)
    found = rate_comparison(
        TableContext.of(table, options),
        wanted.group,
        RateRow(ours, figures, None),
        sides[1].group,
        theirs,
        basis="pair",
    )
    effect = max((side.clustered.design_effect or 1 for side in sides if side.clustered), default=1)
    return found.model_copy(update={"design_effect": effect, "verdict": "untested"}) if effect > 1 else found
