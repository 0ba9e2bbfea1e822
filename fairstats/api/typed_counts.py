"""Audits of counts that are typed in, and not read from a file."""

from collections.abc import Collection, Mapping
from numbers import Real
from typing import Any, Unpack

from fairstats.api.result import AuditResult
from fairstats.errors import InputError
from fairstats.ingest.labels import is_unknown, label_key
from fairstats.ingest.tally import column
from fairstats.ingest.typed_counts import (
    AVAILABILITY_COLUMNS,
    COMPARISON_COLUMNS,
    TypedCounts,
    as_typed,
    with_everyone_else,
)
from fairstats.kinds.reading import tally_of
from fairstats.kinds.registry import make_spec
from fairstats.pipeline import results_of
from fairstats.spec.keywords import AvailabilityKeywords, CompareKeywords


def compare(counts: Mapping[str, tuple[int, int]], **settings: Unpack[CompareKeywords]) -> AuditResult:
    """Audit typed counts.

    Args:
        counts: For each group, how many were selected and of how many.
        **settings: `reference` (a group's name), `adverse`, `benchmark`, and those for statistics and the report.

    Raises:
        InputError: If a count or a setting cannot be used.

    Examples:
        >>> result = compare({"White": (48, 80), "Black": (12, 40)}, reference="White")
        >>> {group.group: group.impact_ratio for group in result.analyses[0].compared}
        {'Black': 0.5}
    """
    _check_settings(settings, CompareKeywords.__annotations__)
    checked = _checked(counts)
    if len(checked) < 2:
        raise InputError.of("one_group_typed")
    if isinstance(settings.get("reference"), str) and settings["reference"] in checked:
        settings["reference"] = {"group": settings["reference"]}
    table = TypedCounts.of(((name, *pair) for name, pair in checked.items()), COMPARISON_COLUMNS)
    return _audit_table(table, {**settings, "decision": "selected", "total": "n"})


def availability(counts: Mapping[str, tuple[int, int]], **settings: Unpack[AvailabilityKeywords]) -> AuditResult:
    """Compare each group's share of the people chosen with its share of the people available.

    Args:
        counts: For each group, how many of those chosen belong to it, and how many were chosen in all.
        **settings: `benchmark` (each group's share, or one number for one group), `adverse`, `threshold`, `alpha`,
            and those for the report.

    Raises:
        InputError: If a count or a setting cannot be used.

    Examples:
        >>> result = availability({"Mexican-American": (339, 870)}, benchmark=0.791)
        >>> round(result.availability[0].z)
        -29
    """
    _check_settings(settings, AvailabilityKeywords.__annotations__)
    checked = _checked(counts)
    totals = {chosen for _, chosen in checked.values()}
    members = {name: count for name, (count, _) in checked.items()}
    if len(totals) != 1 or sum(members.values()) > max(totals):
        raise InputError.of("totals_differ")
    if not settings.get("benchmark"):
        raise InputError.of("no_benchmark")
    settings["benchmark"] = _named_shares(settings["benchmark"], list(members))
    members = with_everyone_else(members, totals.pop())
    return _audit_table(TypedCounts.of(members.items(), AVAILABILITY_COLUMNS), {**settings, "count": "chosen"})


def _audit_table(table: TypedCounts, settings: dict[str, Any]) -> AuditResult:
    spec = make_spec(settings | {"by": "group"})
    tally = tally_of(table, spec)
    # A file's row of totals is passed over. One that was typed was meant to count.
    if tally.rows.read < len(table["group"]):
        kept = set(map(label_key, tally.cells[column("by", "group")].dropna()))
        lost = (name for name in map(str, table["group"]) if label_key(name) not in kept)
        raise InputError.of("typed_total", name=min(lost, key=lambda name: is_unknown(label_key(name))))
    return AuditResult(results_of(as_typed(tally), spec))


def _named_shares(benchmark: Any, groups: list[str]) -> Any:
    share = benchmark[0] if isinstance(benchmark, list | tuple) and len(benchmark) == 1 else benchmark
    is_bare = isinstance(share, Real) or (isinstance(share, str) and "=" not in share)
    if is_bare and len(groups) > 1:
        raise InputError.of("share_needs_group", share=share)
    return {groups[0]: share} if is_bare else benchmark


def _check_settings(settings: Mapping[str, Any], allowed: Collection[str]) -> None:
    for name in settings:
        if name not in allowed:
            raise InputError.of("not_for_typed_counts", setting=name, allowed=allowed)


def _checked(counts: Mapping[str, tuple[int, int]]) -> dict[str, tuple[int, int]]:
    if not isinstance(counts, Mapping) or not counts:
        raise InputError.of("counts_not_by_group")
    checked = {}
    for name, pair in counts.items():
        try:
            part, whole = pair
            is_whole = not isinstance(pair, str) and part == int(part) and whole == int(whole)
        except (TypeError, ValueError, OverflowError):
            is_whole = False
        if not is_whole:
            raise InputError.of("counts_not_whole", name=name, pair=pair)
        if not 0 <= part <= whole or whole == 0:
            raise InputError.of("counts_out_of_range", name=name, part=part, whole=whole)
        checked[str(name)] = (int(part), int(whole))
    if len({label_key(name) for name in checked}) < len(counts):
        raise InputError.of("groups_share_name", counts=counts)
    return checked
