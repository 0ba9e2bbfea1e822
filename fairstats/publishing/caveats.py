"""Caveats that quote no hidden count. Each says in `messages/caveats.toml` what it rests on."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from fairstats.analysis.pools import Pool
from fairstats.analysis.selection.caveats import pooled_caveats
from fairstats.analysis.selection.options import SelectionOptions
from fairstats.analysis.strata.caveats import combined_caveats
from fairstats.messages import catalogue, reason, worded
from fairstats.records import Caveat
from fairstats.results.audit import Analysis


def without_counts(caveats: Iterable[Caveat]) -> tuple[Caveat, ...]:
    return tuple(dict.fromkeys(map(_without_counts, caveats)))


def despite_few_unknown(caveats: Iterable[Caveat], pool: Pool, under: int) -> tuple[Caveat, ...]:
    """In a small table, whether the unknowns reach a tenth could tell exactly how many they are."""
    return tuple(each for each in caveats if not (each.code.endswith("many_unknown") and pool.unknown.n < under))


def _rests_on(caveat: Caveat) -> str:
    return str(catalogue("caveats").get(caveat.code, {}).get("rests_on", "counts"))


def _without_counts(caveat: Caveat) -> Caveat:
    if _rests_on(caveat) == "nothing":
        return caveat
    text = catalogue("caveats").get(caveat.code, {}).get("without_counts")
    text = worded(text) if text else reason("caveat_hidden", level=caveat.level, name=caveat.code.replace("_", " "))
    # To say which groups it is about could tell of their counts.
    return caveat.model_copy(update={"text": text, "groups": None, "against": None})


def table_caveats(
    whole: Analysis, shown: Analysis, pooled: Analysis, pool: Pool, options: SelectionOptions
) -> Iterator[Caveat]:
    """The caveats of `whole` that can go with `shown`. `pooled` is the shown pooled analysis of the same people."""
    intact = shown.hidden is None
    is_shown = {
        "named_groups": intact,
        "every_group": intact or (shown.n is not None and shown.selected in (0, shown.n)),
        "reference": shown.reference is not None,
        "models": False,
    }
    for caveat in whole.caveats:
        if (ground := _rests_on(caveat)) in is_shown:
            if is_shown[ground]:
                yield caveat
        else:
            yield caveat if ground == "totals" and None not in (shown.n, shown.unknown) else _without_counts(caveat)
    if not intact and shown.reference is not None:
        names = {group.group for group in shown.groups if not group.comparison_hidden}
        roles = pool.roles(options)
        compared = {name: counts for name, counts in roles.compared.items() if name in names}
        roles = replace(roles, compared=compared, reference=shown.reference, choice=None)
        codes = {caveat.code for caveat in whole.caveats if _rests_on(caveat) == "named_groups"}
        if shown.kind == "combined":
            yield from (each for each in combined_caveats(shown, pooled, pool, roles, options) if each.code in codes)
        else:
            yield from (each for each in pooled_caveats(shown, pool, roles, options) if each.code in codes)
