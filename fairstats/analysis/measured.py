"""One analysis of a decision, as far as its comparisons. Each part is worked out when it is first asked for.

Controls and fairness criteria are imported only then, as most audits have neither and start sooner without.

To add a kind of comparison, add to `ANALYSES` a function from one table's people to its tests. It reaches page one, the
gate, changes and `verify` with no other edit. `tests/analysis/test_new_comparison.py` has a whole one.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from typing import TYPE_CHECKING

from fairstats.analysis.comparing import TableContext, Tested
from fairstats.analysis.controls.evidence import after_controls, control_comparisons
from fairstats.analysis.fairness.evidence import criterion_comparisons
from fairstats.analysis.pools import Pool
from fairstats.analysis.scores.assess import scores_by_group
from fairstats.analysis.scores.evidence import score_comparisons
from fairstats.analysis.selection.evidence import RateRow, rate_comparisons
from fairstats.analysis.selection.options import SelectionOptions
from fairstats.analysis.selection.pooled import pooled_method
from fairstats.analysis.selection.rates import Rates, combined_rates, pooled_rates
from fairstats.analysis.selection.repeats import Repeated, as_copies
from fairstats.inference.scores import Moments
from fairstats.metrics.counts import Counts
from fairstats.metrics.scores import ScoreCounts
from fairstats.metrics.strata import CountsByStratum
from fairstats.progress import Progress
from fairstats.spec import Spec

if TYPE_CHECKING:
    from fairstats.analysis.controls.assess import Models
    from fairstats.analysis.fairness.assess import Fairness


@dataclass(frozen=True, kw_only=True)
class Measured:
    pool: Pool
    spec: Spec
    options: SelectionOptions
    rates: Rates[Counts] | Rates[CountsByStratum]
    strata: tuple[str, ...] = ()
    is_across_splits: bool = False
    progress: Progress | None = None

    @property
    def is_final(self) -> bool:
        """Scores, actual outcomes and controls describe the final decision, so the stages go without them."""
        return self.pool.step.stage is None

    @cached_property
    def context(self) -> TableContext:
        pool, roles = self.pool, self.rates.roles
        return TableContext(
            by=pool.grouping.by,
            split=pool.split,
            stage=pool.step.stage,
            outcome_class=pool.step.outcome_class,
            age_threshold=pool.grouping.age_threshold,
            options=self.options,
            reference=roles.reference or None,
            is_fixed=roles.fixed,
            family_size=len(roles.family),
            ignores_strata=bool(self.spec.strata) and not self.strata,
            headcounts={name: (pool.groups[name].n, each) for name, each in pool.headcounts.items()},
        )

    @cached_property
    def models(self) -> "Models | None":
        spec, rates, context = self.spec, self.rates, self.context
        if not (spec.control and self.is_final and context.reference is not None):
            return None
        if not self.options.side_figures and (self.is_across_splits or context.ignores_strata):
            return None
        # With the splits combined, the models serve only to say what the controls do to a gap.
        if self.is_across_splits and not (
            rates.pairs or any(each.is_flagged(spec.alpha) for each in rates.rows.values())
        ):
            return None
        from fairstats.analysis.controls.assess import fit_models
        from fairstats.analysis.controls.regression import ModelOptions

        options = ModelOptions(
            control=spec.control,
            straight=spec.straight,
            strata=self.strata,
            alpha=spec.alpha,
            leads=not context.ignores_strata,
        )
        pairs = *rates.roles.modelled_pairs, *((each.group, each.against) for each in rates.surest_pairs)
        return fit_models(context, self.pool, pairs, options, self.progress)

    @cached_property
    def scores(self) -> dict[str, ScoreCounts]:
        has_scores = self.spec.score and self.is_final and not self.strata and self.context.reference is not None
        return scores_by_group(self.pool, self.rates.roles) if has_scores else {}

    @cached_property
    def fairness(self) -> "Fairness | None":
        if not (self.spec.actual and self.is_final and not self.strata and self.rates.roles.compared):
            return None
        from fairstats.analysis.fairness.assess import assess_prediction
        from fairstats.analysis.fairness.criteria import FairnessOptions

        return assess_prediction(
            self.pool.cells(),
            self.spec.options(FairnessOptions),
            fixed_reference=self.context.reference if self.context.is_fixed else None,
            design_effects=as_copies(self.pool.members),
        )

    def tested(self) -> Iterator[Tested]:
        return (each for analysis in ANALYSES for each in analysis(self))


def _of_rates(found: Measured) -> Iterator[Tested]:
    rates, context = found.rates, found.context
    rows = {
        name: RateRow(found.pool.groups[name], row, rates.fragility[name] or None) for name, row in rates.rows.items()
    }
    return rate_comparisons(
        context,
        rows,
        rates.pairs,
        rates.tests,
        combined="across_splits" if found.is_across_splits else "strata" if found.strata else None,
        level=1 - rates.roles.interval_alpha(found.options),
        after_controls=after_controls(context, found.models.fits, found.pool.groups) if found.models else {},
    )


def _of_controls(found: Measured) -> Iterator[Tested]:
    if found.models:
        fits = {pair: fit for pair, fit in found.models.fits.items() if pair[0] not in found.rates.roles.excluded}
        is_weighed = not (found.is_across_splits or found.context.ignores_strata)
        yield from control_comparisons(found.context, fits, is_weighed=is_weighed)


def _of_scores(found: Measured) -> Iterator[Tested]:
    moments = {
        name: Moments(own.n, own.mean, own.standard_deviation) for name, own in found.scores.items() if own.n > 1
    }
    is_weighed = found.spec.decided_by != "decision" and not found.spec.strata
    return score_comparisons(found.context, moments, is_weighed=is_weighed)


def _of_criteria(found: Measured) -> Iterator[Tested]:
    if found.fairness:
        yield from criterion_comparisons(found.context, found.fairness.criteria, found.fairness.prediction)


ANALYSES: list[Callable[[Measured], Iterable[Tested]]] = [_of_rates, _of_controls, _of_scores, _of_criteria]
"""Whatever one of these emits is weighed, told, gated on, compared with a baseline and verified."""


def measured(
    pools: Sequence[Pool],
    wholes: Sequence[Pool],
    spec: Spec,
    options: SelectionOptions,
    steps: Iterator[Progress | None],
) -> Iterator[Measured]:
    """Each pool's pooled analysis and any combined one, which then leads. Then `wholes`, which hold every split."""
    roles = [pool.roles(options) for pool in pools]
    method = pooled_method(options, roles)
    new = partial(Measured, spec=spec, options=options)
    for pool, own in zip(pools, roles, strict=True):
        progress = next(steps)
        if options.side_figures or spec.actual or not spec.strata:
            rates = pooled_rates(pool.groups, own, method, Repeated(pool.members), options)
            yield new(pool=pool, rates=rates, progress=None if spec.strata else progress)
        if spec.strata:
            yield new(
                pool=pool, rates=combined_rates(pool, spec.strata, (), options), strata=spec.strata, progress=progress
            )
    strata = tuple(dict.fromkeys((*spec.split_names, *spec.strata)))
    for pool in wholes:
        progress = next(steps)
        combined = combined_rates(pool, strata, spec.split_names, options)
        yield new(pool=pool, rates=combined, strata=strata, is_across_splits=True, progress=progress)
