"""The criteria where people have several rows: tested on as many rows as would be worth one person each.

That is one in every c rows, where c is the design effect if a person's rows were copies. The larger p decides.
"""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from fairstats.inference.results import PValue
from fairstats.ingest.tally import ACTUAL, PEOPLE, SCORE, YES
from fairstats.messages import reason
from fairstats.records import Undefined
from fairstats.results.fairness import Criterion, CriterionGap, Prediction

_OF_THE_TEST = ("p", "log10_p", "standard_error", "is_upper_bound", "p_parts", "significant_parts", "methods")


def thinned(cells: pd.DataFrame, effects: Mapping[str, float]) -> pd.DataFrame:
    """A systematic sample of each group's rows, which keeps its confusion matrix and its scores in proportion."""
    ordered = cells.sort_values([name for name in ("group", ACTUAL, YES, SCORE) if name in cells])
    own = ordered.groupby("group", observed=True, dropna=False)[PEOPLE]
    effect = ordered["group"].astype(object).map(effects).astype(float).fillna(1.0)
    through = own.cumsum()
    kept = np.floor(through / effect + 0.5) - np.floor((through - ordered[PEOPLE]) / effect + 0.5)
    sample: pd.DataFrame = ordered.assign(**{PEOPLE: kept.astype(int)})[kept > 0]
    return sample


def allowing_for_repeats(rows: Criterion, thin: Criterion) -> Criterion:
    """The values and gaps of all the rows, with the intervals of the sample and the larger p of the two."""
    if rows.p is None:
        return rows
    test = rows if thin.p is not None and rows.p > thin.p else thin
    sampled = {(gap.group, gap.part): gap for gap in thin.comparisons if gap.interval}
    gaps = []
    for gap in rows.comparisons:
        if gap.interval:
            own = sampled.get((gap.group, gap.part))
            changes = {"interval": own.interval if own else Undefined.because("too_few_people_behind_rows")}
            gap = CriterionGap(**vars(gap) | changes | {"within_tolerance": bool(own and own.within_tolerance)})
        gaps.append(gap)
    is_unshown = thin.verdict == "differs" != rows.verdict or (
        thin.verdict == "within_tolerance" and not all(gap.within_tolerance for gap in gaps)
    )
    untested = dict.fromkeys(
        ("p", "log10_p", "verdict") if test.p is None else (), reason("too_few_people_behind_rows")
    )
    return rows.model_copy(
        update={name: getattr(test, name) for name in _OF_THE_TEST}
        | {
            "comparisons": tuple(gaps),
            "verdict": "inconclusive" if is_unshown else thin.verdict,
            "methods": test.methods | {"repeats": "thinned_by_design_effect"},
            "reasons": rows.reasons | untested,
        }
    )


def larger_p(on_rows: PValue, thin: Prediction) -> PValue | Undefined:
    """The test of equal base rates on all the rows or on the sample, whichever shows less."""
    if thin.p_base_rates is None or thin.log10_p_base_rates is None:
        return Undefined.because("too_few_people_behind_rows")
    on_sample = PValue(p=thin.p_base_rates, log10_p=thin.log10_p_base_rates, method=on_rows.method)
    return max(on_rows, on_sample, key=lambda test: test.log10_p)
