"""The signs and codes by which a file shows its currency."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

_SIGNS = {
    "$": "USD CAD AUD NZD SGD HKD MXN BRL ARS CLP COP TWD",
    "€": "EUR", "Euro": "EUR", "£": "GBP EGP", "¥": "JPY CNY", "₹": "INR", "Rs": "INR PKR LKR", "₩": "KRW", "₪": "ILS",
    "₺": "TRY", "₽": "RUB", "₴": "UAH", "₱": "PHP", "₦": "NGN", "₫": "VND", "฿": "THB", "kr": "SEK NOK DKK ISK",
    "zł": "PLN", "Kč": "CZK", "Ft": "HUF", "lei": "RON", "лв": "BGN", "Fr": "CHF", "SFr": "CHF", "US$": "USD",
    "C$": "CAD", "CA$": "CAD", "A$": "AUD", "AU$": "AUD", "NZ$": "NZD", "S$": "SGD", "HK$": "HKD", "MX$": "MXN",
    "R$": "BRL",
}  # fmt: skip
"""The codes that each may stand for, the likeliest first."""
_CODES = {*" ".join(_SIGNS.values()).split(), "AED", "IDR", "KES", "MYR", "QAR", "RSD", "SAR", "ZAR"}

CURRENCY = "(?:" + "|".join(map(re.escape, sorted({*_SIGNS, *_CODES}, key=lambda each: (-len(each), each)))) + ")"
PERCENT = "%"


@dataclass(frozen=True, slots=True)
class Signs:
    """What the values of the columns of amounts show beside their numbers."""

    by_column: dict[str, set[str]]
    mixed: tuple[str, ...]
    """Different currencies within one split, whose amounts are compared with each other."""


def unit_in(text: str) -> str:
    """The currency or percent sign in a value, a number format or a column's name; or else nothing.

    >>> [unit_in(text) for text in ("US$12", "Salary (EUR)", "41,50 kr.", "6.5%", "From", "COUNTRY")]
    ['US$', 'EUR', 'kr', '%', '', '']
    """
    found = re.search(rf"(?<![^\W\d_]){CURRENCY}(?![^\W\d_])|[$€£%]", text)
    return found[0] if found else ""


def different_currencies(signs: Iterable[str]) -> list[str]:
    """One of each.

    >>> different_currencies(["€", "EUR", "$", "CAD"])
    ['$', 'CAD', '€']
    """
    return sorted({_SIGNS.get(sign, sign).split()[0]: sign for sign in sorted(signs)}.values())


def may_be(sign: str, currency: str) -> bool:
    return bool({*_SIGNS.get(sign, sign).split()} & {*_SIGNS.get(currency, currency).split()})
