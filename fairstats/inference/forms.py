"""Chooses the form of each numeric control. Pay is seldom a straight line in grade, and a wrong line makes a gap."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from fairstats.inference.least_squares import Floats
from fairstats.inference.results import f_p
from fairstats.inference.terms import Design, Factor, Form, Term, term_of

_LEVEL = 0.05
_TELLING_MOVE = 0.5
_MOST_BANDS, _FEWEST_IN_A_BAND = 20, 10
MOST_VALUES, _FEWEST_TO_A_VALUE = 50, 4
_FEWEST_DEGREES_LEFT = 10
_ROUNDING = 1e-22


class _Fitted(NamedTuple):
    squares: float
    degrees: float
    gaps: Floats
    """Each group's coefficient, over the standard error that it would have if the residuals' spread were 1."""

    def against(self, simpler: "_Fitted") -> tuple[float, float]:
        """The p of the F test; and how far any gap moved, in standard errors."""
        variance, added = self.squares / self.degrees, simpler.degrees - self.degrees
        p, _ = f_p(max(simpler.squares - self.squares, 0) / added / variance, added, self.degrees)
        return p, float(np.nan_to_num(np.abs(self.gaps - simpler.gaps)).max() / np.sqrt(variance))


def choose_forms(
    outcome: Floats, people: Floats, numbers: Mapping[str, Floats], others: Sequence[Term], attributes: Sequence[Factor]
) -> dict[str, Form]:
    """Each number starts as a straight line, and takes a freer form if that fits significantly better, or moves a gap.

    A curve too slight for the test to see can still bias a gap, where the groups lie on different parts of it.
    """
    chosen = {name: term_of(name, values, people, Form()) for name, values in numbers.items()}
    freer = {name: list(_freer_forms(values, people)) for name, values in numbers.items()}
    levels = {name: _LEVEL / len(forms) for name, forms in freer.items() if forms}
    mildest = {name: freer[name][0] for name in levels}
    if not levels:
        return dict.fromkeys(numbers, Form())
    noise = _ROUNDING * float(people @ outcome**2)
    sizes = [np.bincount(each.codes, people) for each in attributes]
    precision = np.concatenate([(own >= _FEWEST_IN_A_BAND) / np.sqrt(1 / own + 1 / own.max()) for own in sizes])

    def fitted(terms: Mapping[str, Term]) -> _Fitted:
        fit, groups = Design([*others, *terms.values()], attributes).fit(outcome, people), slice(-len(precision), None)
        gaps = np.where(fit.kept[groups], fit.coefficients[groups] * precision, np.nan)
        return _Fitted(max(fit.sum_of_squares, noise), fit.residual_degrees, gaps)

    best, tests = fitted(chosen), dict[str, float]()
    untried = [(name, form) for name, forms in freer.items() for form in forms]
    while untried and best.squares > noise:
        name, form = untried.pop(0)
        terms = chosen | {name: term_of(name, numbers[name], people, form)}
        if not _FEWEST_DEGREES_LEFT <= (trial := fitted(terms)).degrees < best.degrees:
            continue
        p, move = trial.against(best)
        if is_taken := p < levels[name] or (move > _TELLING_MOVE and form == mildest[name]):
            chosen, best = terms, trial
            freer[name] = freer[name][freer[name].index(form) + 1 :]
            # With less left unexplained, a curve in another number may show.
            untried += [(other, each) for other in freer for each in freer[other] if (other, each) not in untried]
        if is_taken or chosen[name].form.shape == "line":
            tests[name] = p
    return {name: replace(term.form, p=tests.get(name)) for name, term in chosen.items()}


def _freer_forms(numbers: Floats, people: Floats) -> Iterator[Form]:
    """Bands of equal size, as many as the cube root of the people; and then its own values, if those are few."""
    values, places = np.unique(numbers, return_inverse=True)
    below, everyone = np.bincount(places, people).cumsum(), people.sum()
    bands = min(int(np.cbrt(everyone)), _MOST_BANDS)
    is_few = 2 < len(values) <= min(MOST_VALUES, everyone / _FEWEST_TO_A_VALUE)
    bends, passed = [], 0.0
    for at in np.searchsorted(below, everyone * np.arange(1, bands) / bands).clip(1).tolist():
        if at < len(values) and min(below[at] - passed, everyone - below[at]) >= _FEWEST_IN_A_BAND:
            bends.append(float(values[at]))
            passed = below[at]
    if bends and not (is_few and len(values) <= 2 * (len(bends) + 1)):
        yield Form("bands", tuple(bends))
    if is_few:
        yield Form("values")
