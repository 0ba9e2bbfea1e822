"""What a label means, however it is spelt."""

import re
import unicodedata
from collections.abc import Collection, Iterable
from functools import lru_cache

from fairstats.ingest.words import is_wholly, says

_COUNTRIES = (
    "united states of america|united states|usa|us|u\\.s\\.a?\\.?|united kingdom|uk|great britain|canada|australia|"
    "new zealand|ireland|india|south africa|singapore|malaysia|philippines|china|hong kong|japan|brazil|mexico|"
    "puerto rico|germany|france|spain|italy|netherlands|belgium|switzerland|austria|sweden|norway|denmark|poland"
)
_COUNTRY_SUFFIX = re.compile(rf"(?<=\S)[ _]?\((?:{_COUNTRIES})\)$", re.IGNORECASE)
_INVISIBLE = re.compile("[\x00\u00ad\u200b\u200e\u200f\u2060\ufeff]")
_PUNCTUATION = str.maketrans("_’‘`–—‐−", " '''----")
_WORD_HYPHEN = re.compile(r"(?<=[^\W\d])-(?=[^\W\d])")
_SPACED_MARK = re.compile(r" ?([/(),-]) ?")
_FULL_STOP = re.compile(r"(?<=[^\W\d])\.$")
# Exactly three zeros may be thousands.
_WHOLE_NUMBER = re.compile(r"(-?\d+)[.,](?:00?|0{4,})")
_SMALL_WORDS = frozenset({"or", "and", "of", "to", "the"})

_ERRORS = (
    "n/a ref! value! div/0! name? num! null! spill! calc! field! blocked! connect! busy! unknown! error! "
    "nv bezug! wert! zahl! überlauf! "  # German
    "valeur! nom? nombre! nul! "  # French
    "n/d ¡ref! ¡valor! ¡div/0! ¿nombre? ¡num! ¡nulo! valor! nome? núm! nulo! "  # Spanish and Portuguese
    "rif! valore! nullo! n/b verw! waarde! deel/0! naam? getal! leeg! "  # Italian and Dutch
    "saknas! referens! värdefel! division/0! namn? ogiltigt! i/t reference! værdi! verdi! navn? "  # Scandinavian
    "n/d! adr! arg! dziel/0! nazwa? liczba! н/д ссылка! знач! дел/0! имя? число!"  # Polish and Russian
)
ERRORS = frozenset({*(f"#{word}" for word in _ERRORS.split()), *(f"err:{code}" for code in range(501, 541))})
"""What a spreadsheet writes for a formula that failed, as keys."""
BLANKS = ERRORS | {""}
"""What is empty even in a column where "NA" could be a value."""
MISSING = BLANKS | {"na", "n/a", "n.a", "<na>", "nan", "nat", "null", "\\n", "(blank)", "(null)"}
"""What programs write for an empty cell, as keys."""

_OFFER = re.compile(
    r"offer(ed)?( ?[-/:,(] ?| )(accepted|declined|rejected|refused|extended|made|sent)\)?"
    r"|((candidate|applicant) )?(accepted|declined|rejected|refused) offer"
)
_SEXES = {"Female": ("female", "f", "woman", "women"), "Male": ("male", "m", "man", "men")}
_SEX_OF = {key: sex for sex, keys in _SEXES.items() for key in keys}

_NEUTRAL_ANSWERS = {
    True: "yes|y|true|t|1|selected|ja|oui|si|sí|sim|wahr|vrai|verdadero",
    False: "no|n|false|f|0|not selected|unselected|nein|nee|non|não|falsch|faux|falso",
}
# One entry for each family of words: a column that mixes families may be naming stages.
_FAVOURABLE = (
    ("pass", "passed"),
    ("hire", "hired"),
    ("approve", "approved"),
    ("admit", "admitted"),
    ("accept", "accepted"),
    ("promoted",),
)
_UNFAVOURABLE = ("fail", "failed", "reject", "rejected", "deny", "denied", "no hire")
_FAMILY = {word: family[0] for family in _FAVOURABLE for word in family}
_NEUTRAL = {word: answer for answer, words in _NEUTRAL_ANSWERS.items() for word in words.split("|")}
_ANSWERS = (
    _NEUTRAL | dict.fromkeys(_FAMILY, True) | dict.fromkeys((*_UNFAVOURABLE, *(f"not {w}" for w in _FAMILY)), False)
)


def _is_simple(text: str) -> bool:
    """A short cut for columns of ids, which may have millions of values."""
    return text.isascii() and text.isalnum()


def tidy(text: str) -> str:
    """A label as it is shown: composed, with single spaces, and a whole number without its point.

    >>> tidy("  Data   analyst "), tidy("5.0")
    ('Data analyst', '5')
    """
    if _is_simple(text):
        return text
    text = " ".join(unicodedata.normalize("NFC", _INVISIBLE.sub("", text)).split())
    whole = _WHOLE_NUMBER.fullmatch(text)
    return whole[1] if whole else text


@lru_cache(maxsize=1024)
def plain_key(text: str) -> str:
    """The form under which spellings of a column's name, or of any value, are the same.

    >>> plain_key(" Job_Title"), plain_key("African-American"), plain_key("A-")
    ('job title', 'african american', 'a-')
    """
    if _is_simple(text):
        return text.lower()
    folded = tidy(unicodedata.normalize("NFKC", text).casefold().translate(_PUNCTUATION))
    return _FULL_STOP.sub("", _SPACED_MARK.sub(r"\1", _WORD_HYPHEN.sub(" ", folded)))


def without_country(text: str) -> str:
    return _COUNTRY_SUFFIX.sub("", tidy(text))


def label_key(text: str) -> str:
    """The form under which spellings of one group are merged.

    >>> label_key("BLACK_OR_AFRICAN_AMERICAN") == label_key("Black or African American (United States of America)")
    True
    """
    return plain_key(without_country(text))


def is_unknown(key: str) -> bool:
    """Whether a label, given as its key, is a refusal or says in some other way that the group is not known."""
    # Some exports put a letter or a number first, so that it sorts last; some give two words for it.
    parts = re.sub(r"^(z+|x|\d+)([ .:)-]+|(?=not))(?=[a-z])", "", key).split("/")
    return key in MISSING or is_wholly(key, "unknown") or all(is_wholly(part, "unknown") for part in parts)


def is_undecided(key: str) -> bool:
    """Whether a status, given as its key, may mean that nothing was decided or that the person withdrew."""
    return says(key, "undecided")


def is_offer(key: str) -> bool:
    """Whether a status, given as its key, says that an offer was made, whatever the person then did.

    >>> is_offer("offer declined"), is_offer("declined")
    (True, False)
    """
    return _OFFER.fullmatch(key) is not None


def is_declined_offer(key: str) -> bool:
    return is_offer(key) and re.search("declined|rejected|refused", key) is not None


def sex_of(key: str) -> str | None:
    return _SEX_OF.get(key)


def yes_or_no(text: str) -> bool | None:
    """The answer that a value gives by itself, or None if it has to be explained.

    >>> yes_or_no(" TRUE"), yes_or_no("0.0"), yes_or_no("Fail"), yes_or_no("2")
    (True, False, False, None)
    """
    return _ANSWERS.get(plain_key(text))


def is_plain_yes_no(keys: Iterable[str], *, adverse: bool = False) -> bool:
    """Whether a column with these values needs no explaining. Where yes is bad, words like "approved" do."""
    present = set(keys) - MISSING
    families = {_FAMILY[key] for key in present if key in _FAMILY}
    return present <= (_NEUTRAL if adverse else _ANSWERS).keys() and len(families) <= 1


def best_spelling(spellings: Collection[str]) -> str:
    """The spelling to show for a group, whatever order they came in.

    >>> best_spelling(["FEMALE", "F", "female", "Female.", "Female"])
    'Female'
    """
    return min(spellings, key=_blemishes if len(spellings) > 1 else len)


def _blemishes(text: str) -> tuple[bool, bool, bool, int, bool, int, str]:
    badly_cased = sum(
        word != (word.lower() if place and word.lower() in _SMALL_WORDS else word.capitalize())
        for place, word in enumerate(re.findall(r"[^\W\d_]+", text))
    )
    is_odd_form = not unicodedata.is_normalized("NFKC", text)
    return len(text) == 1, "_" in text, is_odd_form, badly_cased, text.islower(), len(text), text


def natural_order(label: str) -> tuple[tuple[tuple[int, float, str], ...], str]:
    """A sort key that puts "Grade 2" before "Grade 10", and -1 before 0.5.

    >>> sorted(["b", "Grade 10", "Grade 2", "0.5", "-1"], key=natural_order)
    ['-1', '0.5', 'b', 'Grade 2', 'Grade 10']
    """
    parts = re.split(r"(^-?\d+(?:\.\d+)?$|\d+)", unicodedata.normalize("NFKD", label).casefold())
    pieces = ((0, float(part), "") if place % 2 else (1, 0.0, part) for place, part in enumerate(parts) if part)
    return tuple(pieces), label
