"""Seeded random audits, and a reader who tries to solve for their hidden counts by integer programming.

The reader shares no code with the hiding, and sees only the published JSON and the kinds of value that can occur.
"""

from itertools import product

import numpy as np
import pandas as pd
from scipy.optimize import LinearConstraint, milp

import fairstats

DESIGNS = {
    "one table": {"by": ["race"]},
    "two tables": {"by": ["sex", "race"]},
    "crossed": {"by": ["sex", "race"], "intersect": True},
    "splits": {"by": ["sex", "race"], "split": "site"},
    "crossed splits": {"by": ["sex", "race"], "intersect": True, "split": "site"},
    "stages": {"by": ["sex", "race"], "intersect": True, "decision": None, "stage": ["screened", "hired"]},
    "classes": {"by": ["sex", "race"], "decision": "grade", "classes": True},
    "ages": {"by": ["sex"], "report": "layoff", "split": "site"},
    "strata": {"by": ["sex", "race"], "strata": "site"},
    "benchmark": {"by": ["race"], "benchmark": {"race": {"Q": 0.2, "S": 0.1}}},
}
REVIEWS = {
    "sites": {"All": {}, "North": {"keep": {"site": "North"}}, "South": {"keep": {"site": "South"}}},
    "all but a site": {"All": {}, "Rest": {"keep": {"site": ["North", "South"]}, "by": "sex", "split": "site"}},
    "maps": {"Fine": {}, "Coarse": {"map": {"race": {"Q": "P"}}}, "Other": {"map": {"race": {"S": "R"}}}},
    "whole and split": {"All": {"intersect": True}, "Sites": {"split": "site"}},
    "two decisions": {"Hires": {"by": "race", "split": "site"}, "Screening": {"decision": "screened"}},
}
_VALUES = {
    "sex": ["Female", "Male", ""],
    "race": ["P", "Q", "R", "S", ""],
    "site": ["North", "South", "West"],
    "age": [30, 45, 55, 65, np.nan],
    "reach": [0, 1, 2],
}
_AGES = [[30, 45], [30, 45, 55], [45, 55, 65], [55, 65]]


def _with_outcomes(people):
    reach = people["reach"]
    return people.assign(screened=reach > 0, hired=reach > 1, grade=np.array(["low", "middle", "top"])[reach])


def random_people(seed):
    random = np.random.default_rng(seed)
    size = random.choice([25, 60, 150, 400, 1200])
    shares = {name: random.dirichlet(np.full(len(values), 1.5)) for name, values in _VALUES.items()}
    for name in ("sex", "race", "age"):
        shares[name][-1] *= random.choice([0, 0.1, 0.3])
    columns = {name: random.choice(_VALUES[name], size, p=each / each.sum()) for name, each in shares.items()}
    return _with_outcomes(pd.DataFrame(columns))


def run(people, design, **settings):
    return fairstats.audit(people, **{"decision": "hired", "resamples": 0, "ask": False} | DESIGNS[design] | settings)


def run_review(people, design, **settings):
    spec = {"data": people, "decision": "hired", "by": ["sex", "race"], "resamples": 0, "audits": REVIEWS[design]}
    return fairstats.review(spec, ask=False, **settings)


def _pool(people, analysis, decision):
    """Who is in the table, and who of them has a yes."""
    inside = np.ones(len(people), dtype=bool)
    for column, value in analysis["split"].items():
        inside &= (people[column] == value).to_numpy()
    if analysis["stage"] == "hired":
        inside &= people["screened"].to_numpy()
    if "outcome_class" in analysis:
        return inside, (people["grade"] == analysis["outcome_class"]).to_numpy()
    return inside, people[analysis["stage"] or decision or "hired"].to_numpy()


def _names(people, analysis):
    """Each person's group, or "" if it is not known."""
    if age := analysis.get("age_threshold"):
        return np.select([people["age"] < age, people["age"] >= age], [f"under {age}", f"{age} and over"], "")
    return np.array([" / ".join(row) if all(row) else "" for row in people[analysis["by"]].to_numpy()])


class Attacker:
    """Reads an audit, or all the audits of a review at once."""

    def __init__(self, published):
        audits = list(published.get("audits", {"": published}).values())
        settings = [audit["settings"] for audit in audits]
        used = {
            name for each in settings for name in (*each["by"], *each["split"], *each["keep"], each["age"], "reach")
        }
        self.values = {name: each for name, each in _VALUES.items() if name in used}
        self.kinds = _with_outcomes(pd.DataFrame(product(*self.values.values()), columns=list(self.values)))
        self._facts, self._fitting = [], []
        for audit in audits:
            self._read_audit(audit)

    def _read_audit(self, published):
        settings, kinds = published["settings"], self.kinds
        kept = np.all(
            [np.ones(len(kinds)), *(kinds[name].isin(each) for name, each in settings["keep"].items())], axis=0
        )
        for who, count in ((kept, published["account"]["people"]), (kept | True, published["rows"]["read"])):
            if count is not None:
                self._know(who, count)
        if None not in (excluded := published["rows"]["excluded"].values()):
            self._know(~kept, sum(excluded))
        mapped = kinds.replace(settings["map"]) if settings["map"] else kinds
        for analysis in published["analyses"]:
            self._read(analysis, mapped, kept, settings["decision"])
        if settings["split"]:
            named = {analysis["split"]["site"] for analysis in published["analyses"]}
            self._know(kept & ~kinds["site"].isin(named), 0)
        for share in published["availability"]:
            group, hired = kinds[share["by"]], kinds["hired"]
            self._know(hired & (group == share["group"]), share["members"])
            self._know(hired & (group != ""), share["chosen"])
            self._know(hired & (group == ""), share["unknown"])

    def _know(self, who, least, most=None):
        self._facts.append((np.asarray(who, dtype=float), least, least if most is None else most))

    def _read(self, analysis, kinds, kept, decision):
        inside, yes = _pool(kinds, analysis, decision)
        inside, names = inside & kept, _names(kinds, analysis)
        rows = [(names == group["group"], group["n"], group["selected"]) for group in analysis["groups"]]
        rows += [(names == name, None, None) for name in analysis.get("hidden", {}).get("groups", ())]
        rows += [(names == "", analysis["unknown"], analysis["unknown_selected"])]
        rows += [(~np.any([who for who, _, _ in rows], axis=0), 0, 0), (inside, analysis["n"], analysis["selected"])]
        for who, n, selected in rows:
            if n is None:
                self._know(inside & who, 1, np.inf)
            else:
                self._know(inside & who, n)
                self._know(inside & who & yes, selected)

    def can_solve(self, who, truth):
        """Whether every set of people that fits the published figures has this count."""
        facts = LinearConstraint(*map(np.array, zip(*self._facts, strict=True)))
        nothing, whole, who = np.zeros(len(self.kinds)), np.ones(len(self.kinds)), np.asarray(who, dtype=float)
        if any(who @ fitting != truth for fitting in self._fitting):
            return False
        for limits in ((truth + 1, np.inf), (0, truth - 1)):
            found = milp(nothing, constraints=[facts, LinearConstraint(who, *limits)], integrality=whole)
            if found.success:
                self._fitting.append(found.x.round())
                return False
        return True

    def solved(self, people, under):
        """The small counts that can be solved for, of all that one value or any value of each column describes."""
        outcomes = {"reach": [[0], [1], [2], [0, 1], [1, 2]], "age": [*([each] for each in _VALUES["age"]), *_AGES]}
        choices = [[None, *outcomes.get(name, [[each] for each in own])] for name, own in self.values.items()]
        found = []
        for choice in product(*choices):
            wanted = {name: each for name, each in zip(self.values, choice, strict=True) if each}
            truth = int(_matching(people, wanted).sum())
            if 0 < truth < under and self.can_solve(_matching(self.kinds, wanted), truth):
                found.append((wanted, truth))
        return found


def _matching(people, wanted):
    return np.all([np.ones(len(people)), *(people[name].isin(each) for name, each in wanted.items())], axis=0)
