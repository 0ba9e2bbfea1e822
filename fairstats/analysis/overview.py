"""An audit seen whole: the findings that lead, and its parts by split."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import TypeVar, get_args

from fairstats.results.amounts import Amounts
from fairstats.results.audit import Analysis, Hiding, Overview, Results, leading
from fairstats.results.availability import Availability
from fairstats.results.comparisons import Comparison
from fairstats.results.findings import ALARMS, Finding
from fairstats.spec import Spec

_Part = TypeVar("_Part", Analysis, Availability, Amounts, Comparison)


def overview(
    analyses: Sequence[Analysis], availability: Sequence[Availability], amounts: Sequence[Amounts], spec: Spec
) -> Overview:
    leaders = leading(analyses, spec)
    groups = [group for analysis in leaders for group in analysis.groups if not group.comparison_hidden]
    # An empty group is a row of its table, but not a finding; a table with nobody in it is one.
    findings: Counter[Finding] = Counter(group.finding for group in groups if group.n and group.finding != "reference")
    findings.update(each.finding for each in availability)
    findings["not_assessable"] -= _without_bad_outcomes(leaders, availability) if spec.adverse else 0
    findings["not_assessable"] += sum(analysis.n == analysis.unknown and not analysis.hidden for analysis in leaders)
    # No threshold applies to an amount, so a gap in one that is not significant has no finding.
    gaps = [row for table in amounts for row in table.others if row.p is not None]
    single_tests = len(gaps) + sum(each.finding != "not_assessable" for each in availability)
    comparisons = findings.total() - findings["not_assessable"] + len(gaps)
    findings["significance_only"] += sum(row.is_significant(spec.alpha) for row in gaps)
    findings["not_assessable"] += sum(map(_unassessed, amounts))
    return Overview(
        analyses=len(leaders) + len(amounts),
        comparisons=comparisons,
        findings={finding: findings[finding] for finding in get_args(Finding) if findings[finding]},
        alarms=sum(findings[finding] for finding in ALARMS),
        alarms_surviving_adjustment=sum(bool(group.survives_adjustment) for group in groups),
        alarms_by_chance=sum(_by_chance(analysis, spec) for analysis in leaders) + spec.alpha * single_tests,
    )


def _unassessed(table: Amounts) -> int:
    """The groups that have neither a test nor a gap; or 1 for a table with nobody to compare."""
    if table.hidden and table.hidden.groups and not (table.reference and table.others):
        return 0
    return sum(not row.tested_by and row.coefficient is None for row in table.others) if table.others else 1


def _without_bad_outcomes(analyses: Sequence[Analysis], availability: Sequence[Availability]) -> int:
    """Such a group has no ratio, but the best result there is. If nobody at all has one, the data are in doubt."""
    count = sum(each.chosen > 0 and each.members == 0 for each in availability)
    for analysis in analyses if any(group.selected for each in analyses for group in each.groups) else ():
        present = [group for group in analysis.groups if group.n and not group.comparison_hidden]
        if analysis.reference is not None or (len(present) > 1 and not analysis.selected):
            count += sum(group.finding == "not_assessable" and not group.selected for group in present)
    return count


def parts_by_split(results: Results) -> Iterator[Results]:
    analyses, availability = _by_split(results.analyses), _by_split(results.availability)
    amounts, comparisons = _by_split(results.amounts), _by_split(results.comparisons)
    has_pool = len(analyses) > 2  # With two splits, the pool less one's own tables is the other's.
    for labels in dict.fromkeys((*analyses, *availability, *amounts)):
        own = tuple(analyses[labels]), tuple(availability[labels]), tuple(amounts[labels])
        split, found = dict(zip(results.settings.split_names, labels, strict=True)), overview(*own, results.settings)
        further = tuple(
            each for each in results.further_tables or () if (has_pool if each.pooled else each.split == split)
        )
        yield results.model_copy(
            update={
                "conclusions": tuple(each for each in results.conclusions if each.split == split),
                "changes": results.changes and tuple(each for each in results.changes if each.split == split),
                "drivers": results.drivers and tuple(each for each in results.drivers if each.split == split),
                "analyses": own[0],
                "across_splits": (),
                "availability": own[1],
                "amounts": own[2],
                "comparisons": tuple(comparisons[labels]),
                "amounts_across_splits": (),
                "alternatives": tuple(each for each in results.alternatives or () if each.split == split) or None,
                "joint_models": tuple(each for each in results.joint_models or () if each.split == split) or None,
                "remedy": None,
                "further_tables": further or None,
                "overview": found,
                "hiding": results.hiding and _hiding_in(split, results.hiding, found),
                "only_split": split,
            }
        )


def _by_split(parts: Iterable[_Part]) -> defaultdict[tuple[str, ...], list[_Part]]:
    found = defaultdict(list)
    for each in parts:
        found[tuple(each.split.values())].append(each)
    return found


def _hiding_in(split: dict[str, str], whole: Hiding, shown: Overview) -> Hiding:
    shares = tuple(share for share in whole.availability if share.split == split)
    return Hiding(under=whole.under, shown=shown, availability=shares, read=whole.read)


def _by_chance(analysis: Analysis, spec: Spec) -> float:
    """Any pair in the family could have been reported, and each is significant by chance at most alpha of the time."""
    return min(len(analysis.compared), spec.alpha * (1 if spec.adjust else analysis.family_size))
