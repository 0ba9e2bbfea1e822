"""What a reader must be told about one analysis, given its data."""

from collections.abc import Iterator, Mapping
from fractions import Fraction

from fairstats import display
from fairstats.analysis.pools import Pool
from fairstats.analysis.selection.options import SelectionOptions
from fairstats.analysis.selection.roles import Roles, nobody_has_yes
from fairstats.inference.chi_square import AMPLE_EXPECTED_COUNT, chi_square_test
from fairstats.metrics.counts import Counts
from fairstats.metrics.ratios import impact_ratio, is_behind, meets_threshold
from fairstats.records import Caveat, Undefined, attempt
from fairstats.results.audit import Analysis
from fairstats.results.groups import FEWEST_PEOPLE

MANY_UNKNOWN = Fraction(1, 10)


def shared_caveats(analysis: Analysis, pool: Pool, roles: Roles, options: SelectionOptions) -> Iterator[Caveat]:
    """Those that a pooled analysis and its combined one both have."""
    yield from _about_the_pool(pool, roles, options)
    if roles.reference:
        yield from _about_sizes(roles, options)
        if barred := [name for name in roles.compared if name in roles.barred]:
            yield Caveat.of("not_eeo1_sex", groups=barred)
        yield from _about_repeats(pool, roles)
        yield from _about_verdicts(analysis, options.alpha)
        if not roles.compared[roles.reference].selected and any(each.selected for each in roles.compared.values()):
            code = "reference_no_bad_outcomes" if options.adverse else "reference_no_selections"
            yield Caveat.of(code, groups=[roles.reference], reference=roles.reference)


def pooled_caveats(analysis: Analysis, pool: Pool, roles: Roles, options: SelectionOptions) -> Iterator[Caveat]:
    yield from shared_caveats(analysis, pool, roles, options)
    if roles.reference:
        # An age threshold asks only whether the older group fared worse.
        if analysis.age_threshold is None:
            yield from _about_groups_ahead(analysis, roles, roles.reference, options)
        clustered = {group.group for group in analysis.groups if group.clustered}
        by_rows = {name: counts for name, counts in roles.compared.items() if name not in clustered}
        yield from _about_the_approximation(by_rows, roles.reference)


def _about_the_pool(pool: Pool, roles: Roles, options: SelectionOptions) -> Iterator[Caveat]:
    groups, unknown, everyone = roles.compared.values(), pool.unknown.n, pool.everyone.n
    if isinstance(roles.reference, Undefined):
        yield Caveat.of("not_assessable", reason=roles.reference.reason)
    elif not any(counts.selected for counts in groups):
        yield Caveat.of("not_assessable", reason=nobody_has_yes(options).reason)
    elif not any(counts.not_selected for counts in groups):
        yield Caveat.of("everyone_selected", options.outcome)
    if unknown and unknown >= MANY_UNKNOWN * everyone:
        yield Caveat.of("many_unknown", unknown=unknown, people=pool.counted(everyone), share=unknown / everyone)
    where = "process" if pool.step.stage is None else "stage"
    if people := pool.people_with(pool.step.out_of_order):
        yield Caveat.of("stage_out_of_order", where, "effect", people=pool.counted(people), stage=pool.step.stage)
    if people := pool.people_with(pool.step.undecided):
        yield Caveat.of("stage_undecided", where, people=pool.counted(people), stage=pool.step.stage)


def _about_sizes(roles: Roles, options: SelectionOptions) -> Iterator[Caveat]:
    fewest, share = options.min_per_group, options.min_share
    if roles.choice and roles.choice.fell_back:
        is_few = roles.compared[roles.choice.name].n < fewest
        sentences = ("picked", "unsteady") if is_few else ("picked",)
        yield Caveat.of(
            "small_reference",
            *sentences,
            warn=is_few,
            groups=[roles.choice.name],
            fewest=fewest,
            share=share,
            reference=roles.reference,
        )
    elif small := [name for name in roles.compared if name in roles.small]:
        # A group can be a small share of millions, and still have a steady rate.
        few = [name for name in small if roles.compared[name].n < fewest]
        rare = [name for name in small if name not in few]
        told = [*["few"] * bool(few), *["rare"] * bool(rare), "shown" if roles.fixed else "never_reference"]
        yield Caveat.of("small_groups", *told, groups=small, few=few, rare=rare, fewest=fewest, share=share)


def _about_repeats(pool: Pool, roles: Roles) -> Iterator[Caveat]:
    if not pool.persons:
        return
    people = {name: sum(pool.members[name].pooled.values()) for name in roles.compared}
    if few := [name for name, count in people.items() if count < min(FEWEST_PEOPLE, roles.compared[name].n)]:
        yield Caveat.of("few_people", groups=few, fewest=FEWEST_PEOPLE)
    if torn := pool.persons.in_several_groups:
        yield Caveat.of("ids_in_several_groups", ids=torn)


def _about_verdicts(analysis: Analysis, alpha: float) -> Iterator[Caveat]:
    split_tests = [
        group.group
        for group in analysis.compared
        if group.p_chi_square is not None
        and not group.clustered
        and group.p_exact is not None
        and (group.shortfall or 0) > 0
        and (group.p_chi_square < alpha) != (group.p_exact < alpha)
    ]
    if split_tests:
        yield Caveat.of("tests_disagree", groups=split_tests)
    split_ratios = [
        group.group
        for group in analysis.compared
        if group.favourable_meets_threshold not in (None, group.meets_threshold)
    ]
    if split_ratios:
        yield Caveat.of("ratios_disagree", groups=split_ratios)


def _about_groups_ahead(analysis: Analysis, roles: Roles, name: str, options: SelectionOptions) -> Iterator[Caveat]:
    groups, adverse = roles.compared, options.adverse
    ahead = [other for other in groups if is_behind(groups[name], groups[other], adverse=adverse)]
    ahead = [other for other in ahead if other not in roles.barred]
    if not ahead:
        return
    # One lucky person must not stand in for a large group that also beat the reference.
    sizeable = [other for other in ahead if groups[other].n >= options.min_per_group]
    best = max(sizeable or ahead, key=lambda each: (groups[each].favourable(adverse=adverse).rate, groups[each].n))
    newly_below = {}
    for group in analysis.groups:
        if group.group in groups and group.meets_threshold is not False:
            ratio = attempt(impact_ratio, groups[group.group], groups[best], adverse=adverse)
            if not isinstance(ratio, Undefined) and not meets_threshold(ratio, options.threshold):
                newly_below[group.group] = f"{display.named(group.group)} ({display.ratio(ratio, options.threshold)})"
    yield Caveat.of(
        "reference_not_highest" if roles.fixed else "smaller_group_higher",
        "ahead",
        "some_below" if newly_below else "none_below",
        warn=bool(newly_below and sizeable),
        groups=[best, *(other for other in newly_below if other != name)],
        best=best,
        counts=groups[best],
        reference=name,
        below=list(newly_below.values()),
    )


def _about_the_approximation(groups: Mapping[str, Counts], reference: str) -> Iterator[Caveat]:
    tests = {name: attempt(chi_square_test, groups[name], groups[reference]) for name in groups if name != reference}
    if sparse := [name for name, test in tests.items() if test and test.smallest_expected < AMPLE_EXPECTED_COUNT]:
        yield Caveat.of("small_expected_count", groups=sparse, ample=AMPLE_EXPECTED_COUNT)
