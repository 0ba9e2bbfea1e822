"""The comparisons that the preparer chose before seeing the results.

They are every test of the attribute, or of the group's pairs: each stage, the controls and the scores too.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from fairstats.analysis.comparing import Tested
from fairstats.analysis.groupings import find_group
from fairstats.analysis.pools import Pool
from fairstats.errors import InputError
from fairstats.ingest.labels import label_key
from fairstats.ingest.tally import Tally
from fairstats.records import Caveat
from fairstats.spec import Spec
from fairstats.spec.checks import among


class Primary:
    """Each is of one attribute over all the splits, and may be of one of its groups alone."""

    def __init__(self, tally: Tally, spec: Spec, pools: Sequence[Pool]) -> None:
        self._whole = pools[0].split if pools[0].split == pools[-1].split else {}
        self._declared = {each: _named(each, tally, spec, pools) for each in spec.primary}
        self._untested = list(spec.primary)

    def marked(self, tested: Iterable[Tested], by: tuple[str, ...], split: dict[str, str]) -> Iterator[Tested]:
        """One table's tests. One that stands for untested pairs names no group, and counts against every one."""
        own = {text: group for text, (column, group) in self._declared.items() if (column,) == by}
        for each in tested:
            met = [text for text, group in own.items() if group is None or not each.sides or group in each.sides]
            if not (met and each.test and split == self._whole):
                yield each
                continue
            self._untested = [text for text in self._untested if text not in met]
            comparisons = tuple(one.model_copy(update={"primary": True}) for one in each.comparisons)
            yield replace(each, comparisons=comparisons, is_primary=True)

    @property
    def caveats(self) -> list[Caveat]:
        return [Caveat.of("primary_untested", declared=self._untested)] if self._untested else []


def _named(text: str, tally: Tally, spec: Spec, pools: Sequence[Pool]) -> tuple[str, str | None]:
    """The attribute, and any group, as the tables spell them."""
    attributes = tuple(dict.fromkeys(pool.grouping.by[0] for pool in pools))
    if column := among(text, attributes):
        return column, None
    written, _, wanted = text.partition("=")
    if not (column := among(written, attributes)):
        raise InputError.of("primary_not_compared", column=written, attributes=attributes)
    names = {label_key(name): name for pool in pools if pool.grouping.by == (column,) for name in pool.grouping.names}
    group = names.get(label_key(wanted)) or (find_group(tally, column, wanted) if column in spec.by else None)
    if group is None:
        raise InputError.of("no_such_primary", wanted=wanted, attribute=column, names=list(names.values()))
    return column, group
