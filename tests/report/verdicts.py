"""Reads the verdicts that a finished report states, and lists those that its comparisons do not bear out.

It knows only the page's own words and the records, and nothing of the views that join them.

Teach it each new sentence or column that gives a verdict.
"""

import re
from dataclasses import dataclass
from xml.etree import ElementTree

from fairstats import display
from fairstats.report.numbers import NumberFormat
from fairstats.report.outline import Passage, outline, words_of

GROUPS = ("White", "Black", "Asian")
SITES = ("North", "South")
STAGES = ("screen", "hired")
_GROUP = "|".join(GROUPS)
_FINDINGS = {
    "Disparity indicated": ("indicated", {"behind"}),
    "Significance only": ("significance_only", {"behind"}),
    "Ratio only": ("ratio_only", {"not_significant"}),
    "Inconclusive": ("inconclusive", {"not_significant", "ahead"}),
    "Not indicated": ("not_indicated", {"not_significant", "ahead"}),
}
_SIGNIFICANT, _NOT = {"behind", "ahead"}, {"not_significant"}
_P = r"[^.()]*\((?:[^()]*; )?(?P<adjusted>adjusted )?p (?:= )?(?P<p>(?:< )?[\d.]+)\)"
# Sentences that quote the p of their comparison, with the verdicts that each allows.
_WITH_P = {
    r"(?<!not )statistically significant(?! in this group)(?=[ ]\()" + _P: _SIGNIFICANT,
    r"statistically significant in this group’s favor" + _P: {"ahead"},
    r"not statistically significant(?=[ ]\((?!ratio))" + _P: _NOT,
    r"that could be chance" + _P: _NOT,
    r"Without the adjustment it would be significant" + _P: {"behind"},
}
_WHO = rf"(?P<group>{_GROUP}) \w+"
_BETWEEN = rf"gap between {_WHO} and (?P<against>{_GROUP}) \w+ is"
_IS = "statistically significant(?:, on the unadjusted test,)?"
# Sentences that name their groups, with the verdicts that each allows of the leading table and of the pooled one.
_OF_RATES = {
    rf"{_BETWEEN} {_IS} overall, but not once": (_NOT, _SIGNIFICANT),
    rf"{_BETWEEN} not {_IS} overall, but is once": (_SIGNIFICANT, _NOT),
    rf"{_BETWEEN} {_IS} overall, and still is": (_SIGNIFICANT, _SIGNIFICANT),
    rf"{_BETWEEN} not statistically significant either": (_NOT, _NOT),
    rf"Taken all together, the data show a significant gap against {_WHO}": (None, {"behind"}),
    rf"there is a significant gap against {_WHO} \(ratio": ({"behind"}, None),
    rf"A disparity is also indicated against “(?P<group>{_GROUP})”": ({"behind"}, None),
}
_NO_GAP = r"[Nn]o (statistically )?(significant )?gap was found against a group compared"


@dataclass(frozen=True)
class Claim:
    kind: str
    text: str
    holds: bool


def claims_in(page, results):
    """Every verdict on the page, and whether `results.comparisons` agree with it."""
    sections = page.partition("<main>")[2].partition("</main>")[0].split("<h2")
    return [claim for place, html in enumerate(sections) for claim in _Section("<h2" * bool(place) + html, results)]


class _Section:
    def __init__(self, html, results):
        self._html, self._results, self._spec = html, results, results.settings
        self._blocks = outline(html)
        title = words_of(self._blocks[0].runs) if html.startswith("<h2") else ""
        self._is_chapter = bool(re.match(r"\d+\. ", title))
        both = (side for each in results.comparisons for side in ([each, each.turned()] if each.against else [each]))
        self._all = list(both)
        site = next((each for each in SITES if each in title), None)
        stage = next((each for each in STAGES if f"{each} stage" in title.lower()), None)
        self._here = [each for each in self._all if (each.split.get("site"), each.stage) == (site, stage)]

    def __iter__(self):
        for block in self._blocks:
            if isinstance(block, Passage):
                yield from self._passage(words_of(block.runs))
            else:
                headings, *rows = ([words_of(cell) for cell in row] for row in block.rows)
                for row in rows:
                    yield from self._row(row[0], dict(zip(headings, row, strict=True)))
        for caption, svg in re.findall(r"(?:</b>([^<]*)</figcaption>)?\s*(<svg .*?</svg>)", self._html, re.DOTALL):
            yield from self._chart(caption, ElementTree.fromstring(svg))

    def _p(self, p):
        return None if p is None else display.p_value(p, self._spec.alpha)

    def _ratio(self, each):
        return "—" if each.impact_ratio is None else display.ratio(each.impact_ratio, self._spec.threshold)

    @staticmethod
    def _deviations(each):
        return "hidden" if each.p is None else NumberFormat.deviations(each.z and abs(each.z))

    def _passage(self, text):
        for pattern, allowed in _WITH_P.items():
            for found in re.finditer(pattern, text):
                if found["adjusted"]:
                    ratio = re.search(r"ratio, ([\d.,]+\d),", text)[1]
                    verdicts = {each.table_verdict for each in self._all if self._ratio(each) == ratio}
                else:
                    verdicts = {each.verdict for each in self._all if self._p(each.p) == found["p"]}
                yield Claim("sentence", text, bool(verdicts & allowed))
        for pattern, allowed in _OF_RATES.items() if self._is_chapter else ():
            for found in re.finditer(pattern, text):
                yield Claim("sentence", text, self._of_rates(found.groupdict(), *allowed))
        if found := re.fullmatch(rf"{_WHO}(?P<errors>, errors of prediction)?: (?P<strength>\w+) evidence", text):
            leading = {each.id for each in self._results.conclusions if bool(each.criterion) == bool(found["errors"])}
            own = [each for each in self._here if each.group == found["group"] and each.id in leading]
            is_behind = all(each.verdict == "behind" for each in own)
            yield Claim("heading", text, is_behind and found["strength"] in {each.strength for each in own})
        for found in re.finditer(r"a gap of ([\d.]+) percentage points remains", text):
            adjusted = (each for each in self._all if each.measure == "adjusted_rate" and each.verdict == "behind")
            yield Claim("sentence", text, any(display.points(abs(each.gap)) == found[1] for each in adjusted))
        if re.search(_NO_GAP, text):
            behind = (
                each for each in self._results.comparisons if each.verdict == "behind" and not each.ignores_strata
            )
            yield Claim("headline", text, not any(behind))
        if found := re.search(rf"reference group, {_WHO}, fared significantly worse than (?P<against>{_GROUP})", text):
            sides = found["group"], found["against"], "behind"
            yield Claim("sentence", text, any((each.group, each.against, each.verdict) == sides for each in self._all))
        if found := re.search(
            rf"Before any control, mean pay for {_WHO}( in (?P<site>\w+))?.*nothing significant", text
        ):
            own = (
                each for each in self._all if (each.group, each.split.get("site")) == (found["group"], found["site"])
            )
            yield Claim("sentence", text, all(each.verdict != "behind" for each in own))

    def _of_rates(self, names, leading, pooled):
        """Two groups have no pooled record where neither is the pooled reference."""
        holds = []
        for allowed, ignores_strata in ((leading, None), (pooled, True)):
            verdicts = {
                each.verdict
                for each in self._here
                if (each.group, each.measure, each.stratum, each.ignores_strata)
                == (names["group"], "rate", None, ignores_strata)
                if names.get("against") in (None, each.against)
            }
            holds.append(not allowed or bool(verdicts & allowed) or bool(ignores_strata and not verdicts))
        return all(holds)

    def _row(self, label, cells):
        text, group = f"{label}: {cells}", re.search(_GROUP, label)
        own = [each for each in self._all if group and each.group == group[0]]
        if expected := _FINDINGS.get(cells.get("Finding", "").rstrip("†*")):
            ratio, size = cells.get("Impact ratio") or cells["Ratio"], cells.get("Of") or list(cells.values())[1]
            own = [each for each in own if self._ratio(each) == ratio and each.finding]
            own = [each for each in own if display.number(each.n) == size or "Group" not in cells]
            yield Claim(
                "finding",
                text,
                any((each.finding == expected[0] and each.table_verdict in expected[1]) for each in own),
            )
        if stars := re.search(r"\*+$", cells.get("Finding", "")):
            yield Claim("stars", text, any(_is(each, len(stars[0])) for each in self._all if each.group == group[0]))
        if sureness := re.fullmatch(r"([\d.]+|hidden) \((.+)\)", cells.get("Standard deviations", "")):
            alike = [
                each
                for each in own
                if self._deviations(each) == sureness[1]
                and each.against in (None, *re.findall(_GROUP, cells["Against"]))
            ]
            stars = {"Strong": 2, "Suggestive": 1}.get(sureness[2])
            allowed = {"Not significant": _NOT, "In its favor": {"ahead"}}.get(sureness[2], {"behind"})
            yield Claim(
                "conclusion", text, any(_is(each, stars) if stars else each.verdict in allowed for each in alike)
            )
        if cells.get("Changes to lose significance"):
            rows = [
                each
                for each in self._here
                if each in own and each.finding and each.fragility and not each.ignores_strata
            ]
            allowed = _NOT if cells["Changes to lose significance"] == "not significant" else {"behind"}
            yield Claim("fragility", text, any(each.verdict in allowed for each in rows))
        for heading, measure in (("Welch p", "score"), ("p-value", "amount" if self._spec.amount else None)):
            if measure and cells.get(heading, "") not in ("", "—"):
                p = float(cells[heading].lstrip("< "))
                verdicts = {
                    each.verdict for each in own if each.measure == measure and self._p(each.p) == cells[heading]
                }
                yield Claim("p", text, bool(verdicts & (_SIGNIFICANT if p < self._spec.alpha else _NOT)))
        for name in GROUPS if "Group" not in cells else ():
            if stars := re.search(r"\*+", cells.get(name, "")):
                site = next((each for each in SITES if each in label), None)
                placed = (each for each in self._all if (each.group, each.split.get("site")) == (name, site))
                yield Claim("grid", text, any(_is(each, len(stars[0])) for each in placed))

    def _chart(self, caption, chart):
        """A dot's row has its label at the left-hand edge, and its ratio at the right."""
        if "ratio and" not in chart.find("{*}title").text:
            return
        for dot in chart.iterfind("{*}circle"):
            row = [each.text for each in chart.iterfind("{*}text") if float(each.get("y")) - float(dot.get("cy")) == 4]
            is_solid, group = dot.get("fill") != "#fff", re.match(_GROUP, row[0])
            own = [each for each in self._all if self._ratio(each) == row[-1]]
            if group:
                rows = (each for each in own if each.group == group[0] and each.finding)
                yield Claim("mark", str(row), is_solid in {each.table_verdict == "behind" for each in rows})
            elif strata := [
                each for each in own if each.stratum == row[0] and each.group in caption and each in self._here
            ]:
                yield Claim("mark", str(row), is_solid in {each.is_significant for each in strata})


def _is(comparison, stars):
    return comparison.verdict == "behind" and comparison.strength == {1: "suggestive", 2: "strong"}[stars]


def gate_claims(result, comparisons):
    """Whether `matches` says what the comparisons do. With hiding, they are those of the same audit without it."""
    behind = [each for each in comparisons if each.verdict == "behind" and not each.ignores_strata]
    by_table = [each for each in behind if each.table_verdict == "behind"]
    expected = {
        "strong": any(each.strength == "strong" for each in behind),
        "suggestive": any(each.strength in ("strong", "suggestive") for each in behind),
        "indicated": any("indicated" in (each.finding, *(each.also_meets or ())) for each in by_table),
        "significance_only": any(each.finding == "significance_only" for each in by_table),
    }
    return [Claim("gate", name, bool(result.matches(name)) == holds) for name, holds in expected.items()]
