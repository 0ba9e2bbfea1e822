"""Every test that `p_report` allows for."""

from collections.abc import Iterator, Mapping, Sequence

from fairstats.analysis.comparing import About, Tested
from fairstats.backup.places import placed
from fairstats.backup.text import Row
from fairstats.conclusions.weigh import adjusted_p
from fairstats.inference.multiplicity import Null
from fairstats.inference.numerics.distributions import Hypergeometric
from fairstats.spec import Spec

Name = str | None


def listed_tests(audits: Mapping[Name, tuple[Sequence[Tested], Spec]]) -> Iterator[tuple[Name, Tested, Row]]:
    every = [(name, each, each.test) for name, (tested, _) in audits.items() for each in tested if each.test]
    adjusted = adjusted_p([tested for _, tested, _ in every])
    for number, ((name, tested, test), own) in enumerate(zip(every, adjusted, strict=True), 1):
        row: Row = {"test": number, "audit": name, "family": "primary" if tested.is_primary else "all"}
        if about := _about(tested):
            row |= placed(about.place, audits[name][1], by_strata=about.measure in ("rate", "adjusted_rate"))
            row |= {"measure": about.measure, "group": about.group, "against": about.against, "stratum": about.stratum}
        row |= {
            "p": test.p,
            "log10_p": test.log10_p,
            "p_report": own,
            "null": _null(test.null),
            "note": _note(tested),
        }
        yield name, tested, row


def _about(tested: Tested) -> About | None:
    if tested.about or not tested.comparisons:
        return tested.about
    first = tested.comparisons[0]
    return About(first, first.criterion or first.measure, first.group, first.against, first.stratum)


def _note(tested: Tested) -> str | None:
    """Why its p is not simply that of the two sides."""
    about, own = _about(tested), {each.p for each in tested.comparisons}
    assert tested.test
    if tested.test.p == 1 and not own and (about is None or about.stratum or not about.group):
        return "could have been picked, and counts with p = 1"
    if about and about.measure == "amount" and own != {tested.test.p}:
        return "raised by a permutation test, or for a search among categories"
    return None


def _null(null: Null) -> str:
    """The counts whose sum the test looks at, as they fall with no disparity."""
    if null is None:
        return "continuous"
    return "; ".join(
        f"hypergeometric {each.n} {each.m} {each.k}"
        if isinstance(each, Hypergeometric)
        else f"binomial {each.n} {each.rate!r}"
        for each in null
    )
