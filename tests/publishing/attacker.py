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
_VALUES = {
    "sex": ["Female", "Male", ""],
    "race": ["P", "Q", "R", "S", ""],
    "site": ["North", "South", "West"],
    "age": [30, 45, 55, 65, np.nan],
    "reach": [0, 1, 2],
}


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
    return fairstats.audit(people, **{"decision": "hired", "resamples": 0} | DESIGNS[design] | settings)


def _pool(people, analysis):
    """Who is in the table, and who of them has a yes."""
    inside = np.ones(len(people), dtype=bool)
    for column, value in analysis["split"].items():
        inside &= (people[column] == value).to_numpy()
    if analysis["stage"] == "hired":
        inside &= people["screened"].to_numpy()
    if "outcome_class" in analysis:
        return inside, (people["grade"] == analysis["outcome_class"]).to_numpy()
    return inside, people[analysis["stage"] or "hired"].to_numpy()


def _names(people, analysis):
    """Each person's group, or "" if it is not known."""
    if age := analysis.get("age_threshold"):
        return np.select([people["age"] < age, people["age"] >= age], [f"under {age}", f"{age} and over"], "")
    return np.array([" / ".join(row) if all(row) else "" for row in people[analysis["by"]].to_numpy()])


class Attacker:
    def __init__(self, published):
        settings = published["settings"]
        used = {*settings["by"], *settings["split"], settings["age"], "reach"}
        values = {name: each for name, each in _VALUES.items() if name in used}
        self.kinds = _with_outcomes(pd.DataFrame(product(*values.values()), columns=list(values)))
        self._facts = []
        self._know(np.ones(len(self.kinds)), published["account"]["people"])
        for analysis in published["analyses"]:
            self._read(analysis)
        if settings["split"]:
            named = {analysis["split"]["site"] for analysis in published["analyses"]}
            self._know(~self.kinds["site"].isin(named), 0)
        for share in published["availability"]:
            group, hired = self.kinds[share["by"]], self.kinds["hired"]
            self._know(hired & (group == share["group"]), share["members"])
            self._know(hired & (group != ""), share["chosen"])
            self._know(hired & (group == ""), share["unknown"])

    def _know(self, who, least, most=None):
        self._facts.append((np.asarray(who, dtype=float), least, least if most is None else most))

    def _read(self, analysis):
        inside, yes = _pool(self.kinds, analysis)
        names = _names(self.kinds, analysis)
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
        nothing, whole = np.zeros(len(self.kinds)), np.ones(len(self.kinds))
        for limits in ((truth + 1, np.inf), (0, truth - 1)):
            other = LinearConstraint(np.asarray(who, dtype=float), *limits)
            if milp(nothing, constraints=[facts, other], integrality=whole).success:
                return False
        return True


def small_counts(people, kinds, whole, under):
    """Every small count of the unhidden audit, and of its age bands: who it counts among `kinds`, and its value."""
    found = {}
    for analysis in whole["analyses"]:
        for real, possible in zip(_counts(people, analysis), _counts(kinds, analysis), strict=True):
            if 0 < real.sum() < under:
                found[possible.tobytes()] = possible, int(real.sum())
    return list(found.values())


def _counts(people, analysis):
    inside, yes = _pool(people, analysis)
    names = _names(people, analysis)
    rows = [inside, names == "", *(names == group["group"] for group in analysis["groups"])]
    if "age_threshold" in analysis:
        rows += [(people["age"] == age).to_numpy() for age in _VALUES["age"]]
    return [inside & row & outcome for row in rows for outcome in (True, yes, ~yes)]
