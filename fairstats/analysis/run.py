"""Runs a spec over a tally."""

import platform
from collections.abc import Sequence, Set
from dataclasses import dataclass
from functools import cache
from importlib.metadata import PackageNotFoundError, version
from typing import TYPE_CHECKING

from fairstats._version import VERSION
from fairstats.analysis.assembly import analyses_of
from fairstats.analysis.comparing import Tested
from fairstats.analysis.exclusions import exclusions
from fairstats.analysis.measure import measure, one_thread
from fairstats.analysis.overview import overview
from fairstats.analysis.pay_gap.assess import statutory_measures
from fairstats.analysis.pools import Pool
from fairstats.analysis.rules import Rules
from fairstats.analysis.selection.repeats import unequal_tries
from fairstats.ingest.tally import Tally
from fairstats.progress import Progress, parts_of, tracked
from fairstats.results.audit import Analysis, Results
from fairstats.spec import Spec

if TYPE_CHECKING:
    from fairstats.analysis.amounts.people import Cohort

_LIBRARIES = ("numpy", "scipy", "pandas", "pyarrow", "statsmodels", "jinja2", "weasyprint")


@dataclass(frozen=True, slots=True)
class Analysed:
    """Results with nothing withheld, which still lack their conclusions."""

    results: Results
    tested: list[Tested]
    cohorts: "Sequence[Cohort]" = ()
    """In an audit of an amount, the people of each split; and then of them all, if the splits are combined."""

    @one_thread()
    def completed(self, weighed: Results) -> Results:
        """With the figures that follow from the conclusions."""
        if not self.cohorts:
            return weighed
        from fairstats.analysis.amounts.joint import with_joint_models

        return with_joint_models(weighed, self.cohorts)


@one_thread()
def analyse(
    tally: Tally,
    spec: Spec,
    rules: Rules,
    pools: list[Pool],
    *,
    progress: Progress | None = None,
    without_raw_gap: Set[tuple[int, int]] = frozenset(),
) -> Analysed:
    """`without_raw_gap` holds the place of a pool and the code of a group. See `Comparisons`."""
    steps = parts_of(progress, 2)
    found = measure(tally, spec, rules, pools, side_figures=True, without_raw_gap=without_raw_gap, progress=next(steps))
    tables = tracked(analyses_of(found.decisions), len(found.decisions), next(steps))
    analyses, across_splits = list[Analysis](), list[Analysis]()
    for each, analysis in zip(found.decisions, tables, strict=True):
        (across_splits if each.is_across_splits else analyses).append(analysis)
    if progress:
        progress(1, 1)
    results = Results(
        schema_version=1,
        versions=_versions(),
        settings=spec,
        sources=tally.sources,
        rows=tally.rows,
        account=tally.account,
        exclusions=exclusions(tally, spec),
        overview=overview(analyses, found.availability, found.amounts, spec),
        caveats=(*tally.caveats, *unequal_tries(tally.tries, spec.repeats, spec.alpha), *found.caveats),
        questions=tally.questions,
        analyses=tuple(analyses),
        across_splits=tuple(across_splits),
        availability=found.availability,
        amounts=found.amounts,
        amounts_across_splits=found.amounts_across_splits,
    )
    if tally.other_ways:
        from fairstats.analysis.alternatives.assess import assess_alternatives

        alternatives = assess_alternatives(tally.other_ways, found.decisions, found.tested)
        results = results.model_copy(update={"alternatives": alternatives})
    if rules.pay_gap:
        results = results.model_copy(update={"pay_gap": statutory_measures(tally, spec, rules.pay_gap)})
    if rules.has_further_tables:
        from fairstats.analysis.bias_audit.further import with_further_tables

        results = with_further_tables(results, tally, rules)
    return Analysed(results, found.tested, found.cohorts)


@cache
def _versions() -> dict[str, str]:
    return {"fairstats": VERSION, "python": platform.python_version()} | {name: _version(name) for name in _LIBRARIES}


def _version(library: str) -> str:
    try:
        return version(library)
    except PackageNotFoundError:
        return "not installed"
