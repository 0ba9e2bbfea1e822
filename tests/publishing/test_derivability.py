import pytest

from tests.audits import audit_counts
from tests.publishing.attacker import DESIGNS, Attacker, random_people, run, small_counts
from tests.variants import slow_except


@pytest.mark.parametrize("seed", slow_except(range(2), 0))
@pytest.mark.parametrize("design", slow_except(DESIGNS, "one table", "two tables", "crossed", "benchmark"))
def test_no_small_count_can_be_solved_for(design, seed):
    people, under = random_people([seed, list(DESIGNS).index(design)]), (5, 10)[seed]
    attacker = Attacker(run(people, design, hide_under=under).to_dict())
    targets = small_counts(people, attacker.kinds, run(people, design).to_dict(), under)

    assert [truth for who, truth in targets if attacker.can_solve(who, truth)] == []


def test_the_attacker_solves_a_count_that_is_hidden_alone():
    rows = [("P", 40, 100), ("Q", 30, 90), ("R", 2, 7)]
    published = audit_counts(rows, ("race",)).to_dict()
    analysis = published["analyses"][0]
    analysis |= {"groups": analysis["groups"][:2], "hidden": {"groups": ["R"]}}
    attacker = Attacker(published)

    assert attacker.can_solve((attacker.kinds["race"] == "R") & attacker.kinds["hired"], 2)
