import json
from collections import defaultdict
from itertools import product

import pytest

from tests.audits import audit_counts
from tests.publishing.attacker import DESIGNS, REVIEWS, Attacker, random_people, run, run_review
from tests.variants import slow_except


@pytest.mark.parametrize("seed", slow_except(range(3), 1))
@pytest.mark.parametrize("design", slow_except(DESIGNS, "one table", "two tables", "crossed", "benchmark"))
def test_no_small_count_can_be_solved_for(design, seed):
    people, under = random_people([seed, list(DESIGNS).index(design)]), (5, 5, 10)[seed]

    assert Attacker(run(people, design, hide_under=under).to_dict()).solved(people, under) == []


def with_a_few(seed, column, value):
    """Random people, of whom exactly three have this value."""
    people = random_people(seed).sample(400, replace=True, random_state=seed, ignore_index=True)
    people["site"] = ["North", "South"] * 200
    people.loc[people[column] == value, column] = {"site": "North", "race": "P"}[column]
    people.loc[:2, column] = value
    return people


@pytest.mark.parametrize("seed", slow_except(range(3), 0))
@pytest.mark.parametrize("design", slow_except(REVIEWS, "sites", "maps"))
def test_nor_from_all_the_audits_of_a_review(design, seed):
    people = with_a_few(seed, *(("race", "Q") if design == "maps" else ("site", "West")))

    assert Attacker(run_review(people, design, hide_under=5).to_dict()).solved(people, 5) == []


def test_the_attacker_solves_a_count_that_is_hidden_alone():
    rows = [("P", 40, 100), ("Q", 30, 90), ("R", 2, 7)]
    published = audit_counts(rows, ("race",)).to_dict()
    published["settings"]["decision"] = "hired"
    analysis = published["analyses"][0]
    analysis |= {"groups": analysis["groups"][:2], "hidden": {"groups": ["R"]}}
    attacker = Attacker(published)

    assert attacker.can_solve((attacker.kinds["race"] == "R") & attacker.kinds["hired"], 2)


def test_the_attacker_solves_audits_that_each_hide_alone():
    people = with_a_few(0, "site", "West")
    audits = {name: run(people, "two tables", hide_under=5, **own).to_dict() for name, own in REVIEWS["sites"].items()}

    assert ({"site": ["West"]}, 3) in Attacker({"audits": audits}).solved(people, 5)


TOTALS = [(100, *each, ()) for each in [(7, 3), (12, 5), (20, 8), (32, 8), (32, 11), (32, 26)]]
# Whether Q's gap is strong, or survives Holm's adjustment, turns on the hidden tests.
TOTALS += [(95, 20, 8, ()), (96, 20, 8, ()), (95, 20, 8, ("adjust",))]


@pytest.mark.parametrize(("of_q", "people", "selected", "flags"), slow_except(TOTALS, TOTALS[1]))
def test_nor_by_running_every_table_that_fits_the_totals(of_q, people, selected, flags):
    """This reader has the program, and knows that T is the smaller. So every word and every choice counts."""
    alike = defaultdict(list)
    for size, yes in product(range(1, people // 2 + 1), range(selected + 1)):
        counts = yes, size - yes, selected - yes, people - size - selected + yes
        if min(counts) >= 0:
            rows = [("P", 120, 200), ("Q", of_q, 200), ("S", selected - yes, people - size), ("T", yes, size)]
            report = audit_counts(rows, hide_under=5, resamples=0, **dict.fromkeys(flags, True))
            table = report.analyses[0]
            # If more is hidden, tables with other totals fit too.
            if table.hidden and table.hidden.groups == ("S", "T") and table.n:
                alike[json.dumps(report.to_dict())].append((*counts, size))
    solved = [each for tables in alike.values() for each in zip(*tables, strict=True) if len(set(each)) == 1]

    assert alike or people < 10
    # The reports differ only in whether the reference is hidden.
    assert len(alike) == len({json.loads(each)["analyses"][0]["reference"] for each in alike})
    assert [each[0] for each in solved if 0 < each[0] < 5] == []
