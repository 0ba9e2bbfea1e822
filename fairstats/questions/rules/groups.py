"""What a group is."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import replace

from fairstats.analysis.groupings import find_group
from fairstats.ingest.labels import label_key, sex_of, tidy, yes_or_no
from fairstats.ingest.limits import OLDEST_AGE
from fairstats.ingest.meaning.attributes import standard_name
from fairstats.ingest.meaning.eeo1 import HISPANIC, category_of
from fairstats.ingest.meaning.mapping import is_attribute, label_map
from fairstats.ingest.proposals import are_alike, says_who_is_hispanic
from fairstats.ingest.request import setting_for
from fairstats.ingest.tally import PEOPLE, column
from fairstats.ingest.words import says
from fairstats.questions.doubt import Doubt, OtherReading
from fairstats.questions.export import Export

_FEWEST_NUMBERS = 10
_MOST_CODES = 20
_STAND_IN = re.compile(r"([789])\1{2,}|99|-\d+")


def alike(export: Export) -> Iterator[Doubt]:
    """Several labels for one group."""
    for name, groups in _groups(export):
        families: list[list[str]] = []
        for label in groups:
            if family := next((each for each in families if any(are_alike(label, other) for other in each)), None):
                family.append(label)
            else:
                families.append([label])
        for family in (each for each in families if each[1:]):
            # The fullest name if they mean the same, and else the commonest spelling.
            is_known = all(map(standard_name, family))
            best = max(family, key=len if is_known else groups.__getitem__)
            reading = _mapped(export, name, {label: best for label in family if label != best}, "join")
            yield Doubt.of(
                "similar_labels", name, reading, values={label: groups[label] for label in family}, best=best
            )


def no_group(export: Export) -> Iterator[Doubt]:
    """A phrase or a code for "not known" that is not plain, or a label such as Joint."""
    for name, groups in _groups(export):
        are_plain = sum(bool(standard_name(label)) for label in groups) >= 2
        are_codes = sum(label.isdigit() and not _STAND_IN.fullmatch(label) for label in groups) >= 2
        chosen = {tidy(target) for target in label_map(name, export.spec).targets.values()}
        for label, people in groups.items():
            is_phrase = are_plain and says(label, "no_group") and not (standard_name(label) or says(label, "a_group"))
            # Among codes, 99 may be a group like any other, unless the column is of ages.
            is_code = _STAND_IN.fullmatch(label) and (not are_codes or label != "99" or says(name, "age"))
            if (is_phrase or is_code) and label not in chosen:
                reading = OtherReading("unknown", add={"unknown": [label]})
                doubt = Doubt.of("label_may_be_no_group", name, reading, values={label: people})
                yield replace(doubt, is_no_group=True, always_matters=bool(is_code))


def codes_among_ages(export: Export) -> Iterator[Doubt]:
    for name in export.read.columns:
        renaming = label_map(name, export.spec)
        found = export.rows_with(name) if setting_for(name, export.spec.bands) and says(name, "age") else {}
        is_of_people = is_attribute(name, export.spec)
        codes = {
            value: rows
            for value, rows in found.items()
            if re.fullmatch(r"([789])\1{2,}|0|-\d+", value)
            or (is_of_people and value.isdecimal() and float(value) > OLDEST_AGE)
            if renaming.target(value) is None and not (is_of_people and value in map(tidy, export.spec.unknown))
        }
        if codes:
            reading = OtherReading("unknown", add={"map": {name: dict.fromkeys(codes, "")}})
            yield Doubt.of("age_may_be_a_code", name, reading, values=codes)


def na_among_codes(export: Export) -> Iterator[Doubt]:
    for name, groups in _groups(export):
        values = {
            label: rows for label, rows in export.tally.account.unknown.get(name, {}).items() if label.upper() == "NA"
        }
        codes = (label for label in groups if len(label) <= 2 and label.isalpha() and yes_or_no(label) is None)
        if (
            values
            and not all(sex_of(label_key(label)) for label in codes)
            and "na" not in map(label_key, export.spec.unknown)
        ):
            reading = OtherReading("group", add={"map": {name: {label: label for label in values}}})
            yield Doubt.of("na_as_unknown", name, reading, values=values)


def letters_for_sexes(export: Export) -> Iterator[Doubt]:
    """W beside F is woman twice; and beside H, for hombre or homme, M may be mujer."""
    for name, groups in _groups(export):
        labels = {label_key(label): label for label in groups}
        women = labels.get("female") or labels.get("f")
        if not says(name, "sex"):
            continue
        if women and "w" in labels:
            reading = _mapped(export, name, {labels["w"]: women}, "join")
            yield Doubt.of(
                "similar_labels",
                name,
                reading,
                values={each: groups[each] for each in (labels["w"], women)},
                best=women,
            )
        elif {"h", "m"} <= labels.keys() and not women:
            reading = _mapped(export, name, {labels["h"]: "Male", labels["m"]: "Female"}, "spanish")
            values = {labels[key]: groups[labels[key]] for key in "hm"}
            yield Doubt.of("m_may_be_women", name, reading, values=values, always_matters=True)


def unbanded(export: Export) -> Iterator[Doubt]:
    for name, groups in _groups(export):
        numbers = sorted(float(label) for label in groups if re.fullmatch(r"\d+(\.\d+)?", label))
        is_age = says(name, "age")
        if len(numbers) == len(groups) > (_FEWEST_NUMBERS if is_age else _MOST_CODES):
            # The ages from which employment law and lending law protect.
            edge = (62 if export.spec.domain == "lending" else 40) if is_age else numbers[len(numbers) // 2]
            edge = int(edge) if edge == int(edge) else edge
            reading = OtherReading("bands", add={"bands": {name: [edge]}})
            yield Doubt.of("numbers_as_groups", name, reading, always_matters=is_age, edge=edge)


def unused_ethnicity(export: Export) -> Iterator[Doubt]:
    """The EEO-1 categories put Hispanic or Latino people of every race together."""
    races = (
        name
        for name, groups in _groups(export)
        if all(found := [category_of(label) for label in groups]) and found and HISPANIC not in found
    )
    race = export.tally.account.read_as.get("eeo1") or next(races, None)
    if race and not export.spec.ethnicity:
        for each in filter(says_who_is_hispanic, export.unused):
            reading = OtherReading("use", put={"eeo1": race, "ethnicity": each.name})
            yield Doubt.of("ethnicity_unused", each.name, reading)


def absent_benchmark(export: Export) -> Iterator[Doubt]:
    for name, shares in export.spec.benchmark.items():
        for label in (each for each in shares if find_group(export.tally, name, each) is None):
            others = {each: share for each, share in shares.items() if each != label}
            rest = {column: own for column, own in (export.spec.benchmark | {name: others}).items() if own}
            # A list of only the people chosen cannot be audited with no benchmark at all.
            readings = [OtherReading("without", put={"benchmark": rest})] if rest or export.spec.has_decision else []
            labels = list(export.tally.cells[column("by", name)].cat.categories)
            yield Doubt.of("benchmark_label_absent", name, *readings, values={label: 0}, labels=labels)


def _groups(export: Export) -> Iterator[tuple[str, dict[str, int]]]:
    """Each attribute that is not cut into bands, with the people in each of its groups."""
    cells = export.tally.cells
    for name in export.spec.by:
        if not setting_for(name, export.spec.bands):
            people = cells.groupby(column("by", name), observed=True)[PEOPLE].sum()
            yield name, dict(zip(people.index, people.tolist(), strict=True))


def _mapped(export: Export, name: str, targets: Mapping[str, str], wording: str) -> OtherReading:
    """A map goes by the values as they were written, of which a group may have gathered several."""
    merged = export.tally.account.merged.get(name, {})
    written = {value: target for label, target in targets.items() for value in merged.get(label, [label])}
    return OtherReading(wording, add={"map": {name: written}})
