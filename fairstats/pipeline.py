"""From tallies and specs to results: analyse each audit once, weigh them all, and publish last."""

from collections.abc import Mapping
from dataclasses import replace
from typing import TYPE_CHECKING

from fairstats.analysis.comparing import Tested
from fairstats.analysis.drivers.assess import with_drivers
from fairstats.analysis.measure import divided, measure
from fairstats.analysis.run import analyse
from fairstats.conclusions.review import weighed
from fairstats.conclusions.weigh import weigh
from fairstats.ingest.tally import Tally
from fairstats.kinds.registry import kind_of
from fairstats.progress import Progress
from fairstats.publishing.audit import Audit, Floor, linked
from fairstats.publishing.drivers import with_published_drivers
from fairstats.publishing.publish import Published, floors, publish
from fairstats.publishing.top import refuse_stated_totals
from fairstats.results.audit import Results
from fairstats.results.comparisons import Comparison
from fairstats.results.review import Review
from fairstats.spec import Spec
from fairstats.spec.review_file import as_run, in_audit

if TYPE_CHECKING:
    from fairstats.analysis.changes.earlier import Earlier

Tests = dict[str | None, list[Tested]]
"""By audit. A result keeps only their comparisons, so a caller that needs the tests too passes one to be filled."""


def results_of(
    tally: Tally,
    spec: Spec,
    progress: Progress | None = None,
    earlier: "Earlier | None" = None,
    tests: Tests | None = None,
) -> Results:
    results = _run({None: (tally, spec)}, spec.alpha, progress, tests).audits[None]
    return earlier.beside(results) if earlier else results


def review_of(
    audits: Mapping[str, tuple[Tally, Spec]],
    document: Spec,
    earlier: "Earlier | None",
    progress: Progress | None,
    tests: Tests | None = None,
) -> Review:
    found = _run(dict(audits.items()), document.alpha, progress, tests)
    review = Review(
        schema_version=1,
        versions=next(iter(found.audits.values())).versions,
        settings=as_run(document, [spec for _, spec in audits.values()]),
        conclusions=found.conclusions,
        untold=found.untold,
        audits={name: found.audits[name] for name in audits},
    )
    return earlier.beside_review(review) if earlier else review


def evaluate(tally: Tally, spec: Spec) -> list[Comparison]:
    """The weighed comparisons that a whole audit would have, without its tables and side figures.

    Nothing is withheld from them, so they are for deciding and not for showing.
    """
    rules = kind_of(spec).rules
    pools = divided(tally, spec, rules)
    floor = floors(linked({None: Audit(tally, spec, rules, pools)}))[None] if spec.amount else Floor()
    found = measure(tally, spec, rules, pools, side_figures=False, without_raw_gap=floor.without_raw_gap)
    return weigh([found.tested], spec.alpha)[0]


def _run(
    tallies: Mapping[str | None, tuple[Tally, Spec]], alpha: float, progress: Progress | None, tests: Tests | None
) -> Published:
    """An audit that stands alone is a review of one, with None for its name."""
    audits, analysed = {}, {}
    for name, (tally, spec) in tallies.items():
        rules = kind_of(spec).rules
        with in_audit(name):
            audits[name] = Audit(tally, spec, rules, divided(tally, spec, rules))
    shared = linked(audits)
    floor = floors(shared)
    for name, each in audits.items():
        with in_audit(name):
            ranked = floor[name].without_raw_gap
            analysed[name] = analyse(
                each.tally, each.spec, each.rules, each.pools, progress=progress, without_raw_gap=ranked
            )
    tested = {name: each.tested for name, each in analysed.items()}
    whole = weighed({name: each.results for name, each in analysed.items()}, tested, alpha)
    whole = replace(whole, audits={name: analysed[name].completed(each) for name, each in whole.audits.items()})
    if tests is not None:
        tests |= tested
    found = publish(whole, tested, shared, floor)
    company, completed = {name: each.company(name) for each in shared for name in each.audits}, {}
    for name, each in audits.items():
        with in_audit(name):
            refuse_stated_totals(found.audits[name])
            results, others = kind_of(each.spec).completed(found.audits[name], each.tally), company.get(name, [])
            # Drivers split only what may be published: a withheld cost has no parts.
            withheld = floor[name].without_raw_gap
            results = with_drivers(results, each.tally, each.rules, each.pools, withheld, has_company=bool(others))
            completed[name] = with_published_drivers(results)
            if each.spec.plans_raises and not each.spec.hide_under:
                # Most audits start sooner without the models of amounts.
                from fairstats.analysis.raises.plan import plan_raises
                from fairstats.publishing.remedy import with_remedy

                own = whole.audits[name]
                concluded = own.conclusions if name is None else [one for one in whole.conclusions if one.audit == name]
                has_company = any(other.spec.plans_raises for other in others)
                remedy = plan_raises(each.tally, own, analysed[name].cohorts, concluded, has_company=has_company)
                completed[name] = with_remedy(completed[name], remedy)
    return replace(found, audits=completed)
