"""The user's own words: what a yes and a row are called, and how columns, groups and splits read in a sentence."""

import re
from collections.abc import Iterable, Mapping, Sequence

from fairstats import display
from fairstats.display import capital
from fairstats.ingest.words import any_of
from fairstats.kinds.registry import kind_of
from fairstats.results.amounts import Amounts
from fairstats.results.audit import Analysis, Results
from fairstats.results.comparisons import Subject
from fairstats.results.groups import Group
from fairstats.spec import Spec
from fairstats.spec.checks import among

# Names of a decision that say what its yes is, and who gets it; first the good outcomes, then the bad.
_KNOWN_DECISIONS = {
    False: {
        **dict.fromkeys(("offer", "offered", "job offer"), ("given an offer", "applicant")),
        **dict.fromkeys(("hire", "hired"), ("hired", "applicant")),
        **dict.fromkeys(("promotion", "promoted"), ("promoted", "employee")),
        **{name: (name, "applicant") for name in ("admitted", "approved", "interviewed", "shortlisted")},
    },
    True: {
        **{name: (name, "employee") for name in ("demoted", "dismissed", "fired", "laid off", "terminated")},
        **{name: (name, "applicant") for name in ("denied", "rejected")},
        **{name: (name, "person") for name in ("disciplined", "evicted", "flagged", "suspended")},
        **dict.fromkeys(("involuntary", "involuntary termination"), ("dismissed", "employee")),
        "application denied": ("denied", "applicant"),
        "high risk": ("rated high risk", "person"),
    },
}
# By domain: a good yes, a bad yes, and who gets them.
_DEFAULTS = {
    "employment": ("selected", "selected for adverse action", "person"),
    "lending": ("approved", "denied", "applicant"),
    "housing": ("accepted", "denied", "applicant"),
    "admissions": ("admitted", "rejected", "applicant"),
    "general": ("selected", "flagged", "person"),
}
_WHO_MAKES = {"application": "applicant", "candidacy": "candidate", "claim": "claimant", "loan": "borrower"}

_SEX_CODES = {"f": "Female", "m": "Male"}
_SEXES = re.compile(any_of("sex_adjective"), re.IGNORECASE)
_PEOPLES = re.compile(rf"({any_of('race_adjective')}\b[ -]?)+", re.IGNORECASE)
_AGES = re.compile(r"(under |over |[<>]=? ?)?\d+( ?(to|-|–) ?\d+| and over|\+)?", re.IGNORECASE)
_BARE_CODE = re.compile(r"yes|no|true|false|other|none|[\d.-]+|[a-z]", re.IGNORECASE)
_PLAIN = re.compile(r"[\w<>][\w &/'’+<>=–-]*")
_JOBS = re.compile(any_of("applied_for"), re.IGNORECASE)


class Words:
    """Names are whole, and in quotation marks only where a sentence would be unclear without them."""

    def __init__(self, audit: Results | Spec, *, is_one_split: bool = False) -> None:
        """Settings alone give the words for data in which nobody has several rows."""
        self._spec = spec = audit if isinstance(audit, Spec) else audit.settings
        self._is_one_split = is_one_split if isinstance(audit, Spec) else audit.only_split is not None
        yes, who = _defaults(spec)
        repeats = None if isinstance(audit, Spec) else audit.account.repeats
        is_fewer = not isinstance(audit, Spec) and audit.account.distinct_people
        # Repeats are settled within each split, so under any policy a person may still be in several.
        self.rows_are_people = not (is_fewer or (repeats and repeats.policy == "keep" and repeats.extra_rows))
        self.yes = (spec.yes_label or "").strip() or yes
        """As it follows "were": hired, offered a job."""
        self.no = self.yes.removeprefix("not ") if self.yes.startswith("not ") else f"not {self.yes}"
        self.yes_heading = capital(self.yes)
        row = who if self.rows_are_people else "application" if who == "applicant" else "record"
        self.unit = (spec.unit or "").strip() or row
        """What is counted."""
        self.units = _plural(self.unit)
        self.person = who if self.unit in (row, "record", "row", "decision") else _WHO_MAKES.get(self.unit, self.unit)
        """Whom the decisions are about: an applicant, where the unit is an application."""
        self.people = _plural(self.person)

    def count(self, units: int) -> str:
        """274 applications."""
        return display.counted(units, self.unit, self.units)

    def count_people(self, people: int) -> str:
        """251 applicants."""
        return display.counted(people, self.person, self.people)

    def yes_in(self, place: Analysis | Amounts | Subject) -> str:
        """What a yes is in one analysis, which may be of a class or of a stage."""
        if place.outcome_class is not None:
            return f"classed as {self.value(place.outcome_class)}"
        is_last = place.stage in (None, *self._spec.stages[-1:])
        return self.yes if is_last or self._spec.adverse else "advanced"

    def column(self, name: str) -> str:
        """A column in a sentence: applicant race, for applicant_race-1."""
        if labeled := among(name, tuple(self._spec.label)):
            return self._spec.label[labeled]
        spec = self._spec
        alike = {*spec.by, *spec.split, *spec.strata, *spec.control, *spec.stage, name}
        is_clear = sum(re.sub(r"-\d+$", "", each) == _unnumbered(name) for each in alike) == 1
        return _spoken(_unnumbered(name) if is_clear else name) or name

    def columns(self, names: Iterable[str], most: int = 6) -> str:
        """gender and race."""
        return display.listed(map(self.column, names), most)

    @staticmethod
    def value(label: str) -> str:
        """Any value of the data, in a sentence."""
        is_plain = _PLAIN.fullmatch(label) and not label[0].islower() and not display.right_to_left(label)
        return label if is_plain else display.named(label)

    def group(self, name: str, by: Sequence[str]) -> str:
        """A group standing alone, as in a table's cell. A label such as "yes" or "2" gets its column."""
        if len(by) == 1 and _is_sex(by[0]) and name.casefold() in _SEX_CODES:
            return _SEX_CODES[name.casefold()]
        is_bare = len(by) == 1 and _BARE_CODE.fullmatch(name) and not re.fullmatch(r"other|\d+-\d+", name.casefold())
        return f"{capital(self.column(by[0]))}: {name}" if is_bare and by[0] != "group" else capital(name)

    def party(self, name: str, by: Sequence[str]) -> str:
        """A group among those of other attributes, where a band of numbers needs its column too."""
        is_band = (
            len(by) == 1
            and by[0] != "group"
            and _AGES.fullmatch(name)
            and not _BARE_CODE.fullmatch(name.replace("-", "–"))
        )
        return f"{capital(self.column(by[0]))} {name}" if is_band else self.group(name, by)

    def groups(self, names: Iterable[str], by: Sequence[str]) -> list[str]:
        return [self.group(name, by) for name in names]

    def members(self, name: str, by: Sequence[str]) -> str:
        """A group in a sentence: Black applicants, employees aged 40 and over, people whose region is North."""
        labels = name.split(" / ") if len(by) > 1 else [name]
        if len(labels) != len(by):
            return f"{self.people} in the {display.named(name)} group"
        noun, before, after = self.people, list[str](), list[str]()
        for column, written in zip(by, labels, strict=True):
            label = _SEX_CODES.get(written.casefold(), written) if _is_sex(column) else written
            if label.casefold() in ("women", "men"):
                noun = label.casefold()
            elif label.casefold() in ("female", "male") and noun == "people":
                noun = "women" if label.casefold() == "female" else "men"
            elif _SEXES.fullmatch(label):
                before.append(label.casefold())
            elif _PEOPLES.fullmatch(label) and not _BARE_CODE.fullmatch(label):
                before.insert(0, label.title() if label.islower() else label)
            else:
                after.append(self._described(column, label))
        return " ".join(filter(None, [*before, noun, " and ".join(after)]))

    def who(self, group: Group) -> str:
        """The members of a row's group."""
        return self.members(group.group, list(group.labels))

    def whom(self, group: Group, other: str) -> str:
        """The members of another group in the same table."""
        return self.members(other, list(group.labels))

    def _described(self, column: str, label: str) -> str:
        spoken = self.column(column)
        if label.casefold() == "two or more races":
            return "of two or more races"
        if (column == self._spec.age or "age" in _spoken(column).split()) and _AGES.fullmatch(label):
            return f"aged {label}"
        if column == "group":
            return f"in group {label}" if _BARE_CODE.fullmatch(label) else f"in the {self.value(label)} group"
        return f"whose {spoken} is {self.value(label)}"

    def split(self, labels: Mapping[str, str]) -> str:
        """A split standing alone: Operatives; Region 3, 2026."""
        return capital(", ".join(self._part(column, label, label) for column, label in labels.items()))

    def where(self, labels: Mapping[str, str]) -> str:
        """A split after the people in it: for Operatives, in Sales in 2026. Empty where there is none."""
        return " ".join(
            f"{'for' if self.person == 'applicant' and _JOBS.search(column) else 'in'} "
            + self._part(column, label, self.value(label))
            for column, label in labels.items()
        )

    def _part(self, column: str, label: str, shown: str) -> str:
        is_code = _BARE_CODE.fullmatch(label) and not re.fullmatch(r"(19|20)\d\d", label)
        return f"{self.column(column)} {shown}" if is_code else shown

    def stage(self, name: str) -> str:
        """As in "the phone screen stage"."""
        return name if self._spec.furthest_stage and not among(name, tuple(self._spec.label)) else self.column(name)

    def attribute(self, place: Analysis | Amounts | Subject) -> str:
        """What divides the groups of an analysis: race; sex and race; age 40 and over."""
        return self.columns(place.by) if place.age_threshold is None else f"age {place.age_threshold} and over"

    def step(self, place: Analysis | Amounts | Subject) -> str:
        """Which decision an analysis is of, where there are several: phone screen stage, whole process, class A."""
        if place.outcome_class is not None:
            return f"class {place.outcome_class}"
        if place.stage is not None and self._spec.furthest_stage:
            # Those who got no further than one stage were stopped between it and the next.
            before = self._spec.stage[self._spec.stage.index(place.stage) - 1]
            return f"step from {self.stage(before)} to {self.stage(place.stage)}"
        if place.stage is not None:
            return f"{self.stage(place.stage)} stage"
        return "whole process" if self._spec.stages else ""

    def subject(self, place: Analysis | Amounts | Subject) -> str:
        """An analysis as a heading: Race; Operatives: race, phone screen stage."""
        topic = ", ".join(filter(None, [self.attribute(place), self.step(place)]))
        is_placed = place.split and not self._is_one_split
        return f"{self.split(place.split)}: {topic}" if is_placed else capital(topic)


def _defaults(spec: Spec) -> tuple[str, str]:
    """What a yes is called, and who gets it, unless the settings say."""
    good, bad, who = _DEFAULTS[spec.domain]
    if own := kind_of(spec).yes_and_who:
        return own
    if spec.amount:
        return good, {"employment": "employee", "lending": "borrower"}.get(spec.domain, "person")
    if spec.classes:
        return "placed in the class", who
    if spec.decided_by == "median":
        return "scored above the median", who
    if spec.cutoff is not None and spec.adverse:
        return f"scored {display.plain(spec.cutoff)} or higher", who
    # Once values are named, the column's name may mean the opposite: approved = 0.
    names = spec.selected or spec.stages[-1:] or (spec.decision or "",)
    known = [each for name in names if (each := _KNOWN_DECISIONS[spec.adverse].get(_spoken(name).casefold()))]
    # No one of several values is the word for them all, though it still says who gets them.
    return known[0] if known and len(names) == 1 else (bad if spec.adverse else good, known[0][1] if known else who)


def _is_sex(column: str) -> bool:
    return _spoken(column).casefold() in ("sex", "gender")


def _unnumbered(name: str) -> str:
    return re.sub(r"(?<=[a-z])-1$", "", name)


def _spoken(name: str) -> str:
    """A column's name as words. Abbreviations keep their capitals."""
    parts = re.sub(r"(?<=[a-z]{2})(?=[A-Z][a-z])|_", " ", name).split()
    is_shouted = name.isupper() and (len(name) > 4 or name in ("SEX", "AGE", "RACE", "JOB", "UNIT", "SITE"))
    return re.sub(
        r"[^ /]+", lambda word: word[0].lower() if is_shouted or word[0][1:].islower() else word[0], " ".join(parts)
    )


def _plural(noun: str) -> str:
    for ending, plural in (("person", "people"), ("child", "children"), ("woman", "women"), ("staff", "staff")):
        if noun.endswith(ending):
            return noun.removesuffix(ending) + plural
    if re.search(r"[^aeiou]y$", noun):
        return noun[:-1] + "ies"
    return noun + "es" if re.search(r"(ss|x|ch|sh)$", noun) else noun.removesuffix("s") + "s"
