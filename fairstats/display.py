"""Numbers as text. Rounding is half up, and never carries a figure across the line that it is judged by."""

import math
import unicodedata
from collections.abc import Iterable
from decimal import ROUND_HALF_UP, Context, Decimal
from fractions import Fraction

_MOST_PLACES = 17
_ROUNDING = Context(prec=400, rounding=ROUND_HALF_UP)
_SMALLEST_P_SHOWN = 0.0001
_LEFT_TO_RIGHT_MARK = "\u200e"


def _as_written(value: float | Fraction) -> Decimal:
    # The shortest repr is the decimal that a reader would get by hand: 0.285 rounds up, though its float is below it.
    return Decimal(repr(float(value)))


def _rounded(value: float | Fraction, places: int) -> Decimal:
    return _as_written(value).quantize(Decimal(1).scaleb(-places), context=_ROUNDING)


def _side(value: Decimal, line: float) -> int:
    return int(value.compare(_as_written(line)))


def rounded(value: float | Fraction, places: int = 0, *, lines: Iterable[float] = ()) -> Decimal:
    """With more places where fewer would put the value on, or across, one of `lines`."""
    exact, judged_by = _as_written(value), tuple(lines)
    shown = _rounded(value, places)
    while places < _MOST_PLACES and any(_side(shown, line) != _side(exact, line) for line in judged_by):
        places += 1
        shown = _rounded(value, places)
    return shown or abs(shown)


def number(value: float | Fraction, places: int = 0, *, lines: Iterable[float] = ()) -> str:
    """
    >>> number(1234.5), number(-2.345, 2), number(0.7996, 2, lines=[0.8])
    ('1,235', '−2.35', '0.7996')
    """
    return f"{rounded(value, places, lines=lines):,f}".replace("-", "−")


def ratio(value: float | Fraction, threshold: float = 0.8, places: int = 2) -> str:
    """A ratio or a limit of its interval, which shows as 0, four-fifths, the threshold or 1 only if it is.

    >>> ratio(0.5), ratio(0.8), ratio(0.7996), ratio(0.998)
    ('0.50', '0.80', '0.7996', '0.998')
    """
    return number(value, places, lines=(0, 0.8, threshold, 1))


def multiple(value: float, threshold: float = 0.8) -> str:
    """For a bad outcome: the group's rate over the other's, from the impact ratio."""
    return number(1 / value, (value > 0.1) + (value >= 0.5), lines=(1, 1 / threshold))


def ratio_range(low: float, high: float | None, threshold: float = 0.8) -> str:
    """A ratio's interval, whose limits look alike only if they are.

    >>> ratio_range(0.29, 0.786), ratio_range(0.9875, 0.9891), ratio_range(2.16, None)
    ('0.29 to 0.79', '0.988 to 0.989', '2.16 or more')
    """
    if high is None:
        return f"{ratio(low, threshold)} or more"
    places = next((places for places in range(2, _MOST_PLACES) if _rounded(low, places) != _rounded(high, places)), 2)
    return f"{ratio(low, threshold, places)} to {ratio(high, threshold, places)}"


def percent(value: float | Fraction, places: int = 1) -> str:
    """A rate, which shows as 0% or 100% only if it is. A rare one keeps two figures, so that its ratios make sense.

    >>> percent(0.3), percent(0.2855), percent(0.99996), percent(0.0014), percent(0.0007)
    ('30.0%', '28.6%', '99.996%', '0.14%', '0.070%')
    """
    if places and 0 < value < 0.01:
        places = max(places, -1 - math.floor(math.log10(value)))
    return number(float(_as_written(value).scaleb(2)), places, lines=(0, 100)) + "%"


def setting_percent(value: float) -> str:
    """A share that was typed, in full and with no padding.

    >>> setting_percent(0.8), setting_percent(0.154)
    ('80%', '15.4%')
    """
    return f"{Decimal(repr(round(value, 12))).scaleb(2).normalize():f}%"


def p_value(p: float, alpha: float = 0.05, is_upper_bound: bool = False) -> str:
    """A p-value to two significant figures and at least three places. It never shows as 0, nor as alpha unless it is.

    >>> p_value(0.23812), p_value(0.00342), p_value(0.0504), p_value(0.0)
    ('0.238', '0.0034', '0.0504', '< 0.0001')
    """
    floor = min(_SMALLEST_P_SHOWN, alpha)
    if p < floor:
        return f"< {_as_written(floor):f}"
    shown = number(p, max(3, 1 - math.floor(math.log10(p))), lines=(alpha,))
    return f"≤ {shown}" if is_upper_bound else shown


def p_equals(p: float, alpha: float = 0.05, is_upper_bound: bool = False) -> str:
    """A p-value as it stands in a sentence.

    >>> p_equals(0.016), p_equals(1e-9), p_equals(0.005, is_upper_bound=True)
    ('p = 0.016', 'p < 0.0001', 'p ≤ 0.0050')
    """
    shown = p_value(p, alpha, is_upper_bound)
    return f"p = {shown}" if shown[0].isdigit() else f"p {shown}"


def scientific(log10_value: float) -> str:
    """A positive number to two significant figures, from its logarithm, so that it holds where a float would not.

    >>> scientific(-551.11), scientific(math.log10(4.7587e-05))
    ('7.8e-552', '4.8e-5')
    """
    exponent = math.floor(log10_value)
    mantissa = _rounded(10 ** (log10_value - exponent), 1)
    return f"1.0e{exponent + 1}" if mantissa == 10 else f"{mantissa}e{exponent}"


def counted(count: int, one: str = "person", many: str | None = None) -> str:
    """A count with its noun.

    >>> counted(1), counted(1200), counted(2, "row")
    ('1 person', '1,200 people', '2 rows')
    """
    return f"{count:,} {one if count == 1 else many or ('people' if one == 'person' else one + 's')}"


def listed(items: Iterable[str], most: int = 6, joiner: str = "and") -> str:
    """Names as they stand in a sentence.

    >>> listed(["A", "B", "C"]), listed("ABCD", most=2)
    ('A, B and C', 'A, B and 2 others')
    """
    names = list(items)
    if len(names) > most + 1:
        names = [*names[:most], f"{len(names) - most:,} others"]
    return f" {joiner} ".join(names) if len(names) < 3 else f"{', '.join(names[:-1])} {joiner} {names[-1]}"


def quoted(values: Iterable[object], *, most: int = 12) -> str:
    """List values for a message, with control characters escaped and long lists cut short.

    >>> quoted(["Yes", "No", "Maybe"], most=2)
    "'Yes', 'No' and 1 more"
    """
    texts = [str(value) for value in values]
    shown = ", ".join(repr(text if len(text) <= 60 else text[:59] + "…") for text in texts[:most])
    return shown if len(texts) <= most else f"{shown} and {len(texts) - most:,} more"


def capital(text: str) -> str:
    """The text as it begins a sentence. Unlike `str.capitalize`, this leaves the rest alone.

    >>> capital("employees in IT")
    'Employees in IT'
    """
    return text[:1].upper() + text[1:]


def right_to_left(text: str) -> bool:
    return any(unicodedata.bidirectional(letter) in ("R", "AL") for letter in text)


def named(label: str) -> str:
    """A label as it stands in a sentence.

    >>> named("yes")
    '“yes”'
    """
    # Without the mark, a right-to-left label would pull the figures that follow it into its own direction.
    return f"“{label}”{_LEFT_TO_RIGHT_MARK if right_to_left(label) else ''}"


def names(labels: Iterable[str]) -> str:
    return listed(map(named, labels))


def chance(p: float, alpha: float = 0.05) -> str:
    """A p-value as a share of samples, on the same side of alpha as the p-value itself.

    >>> chance(0.0162), chance(0.0504), chance(0.238), chance(1e-9), chance(1.0)
    ('about 1.6%', 'about 5.04%', 'about 24%', 'less than 0.01%', '100%')
    """
    floor = min(_SMALLEST_P_SHOWN, alpha)
    if p < floor:
        return f"less than {setting_percent(floor)}"
    hundredths, line = (float(_as_written(value).scaleb(2)) for value in (p, alpha))
    shown = number(hundredths, max(0, -1 - math.floor(math.log10(p))), lines=(line, 100))
    return f"{shown}%" if p == 1 else f"about {shown}%"


def points(share: float, places: int = 1) -> str:
    """A difference between rates, in percentage points. It shows as 0 only if it is.

    >>> points(0.1234), points(0.0002)
    ('12.3', '0.02')
    """
    return number(share * 100, places, lines=(0,))


def score(value: float) -> str:
    """Scores come on any scale, so keep three significant figures of a small one.

    >>> score(71.256), score(0.012345)
    ('71.26', '0.0123')
    """
    return number(value, max(2, 2 - math.floor(math.log10(abs(value)))) if value else 2)


def plain(value: float) -> str:
    """A score or a setting, to ten significant figures and with no padding.

    >>> plain(70.0), plain(0.1 + 0.2), plain(-1250.5)
    ('70', '0.3', '−1,250.5')
    """
    return f"{Decimal(f'{value or 0:.10g}'):,f}".replace("-", "−")
