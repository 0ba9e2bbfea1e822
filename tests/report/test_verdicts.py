"""No sentence, table cell, chart mark or gate gives another verdict than its comparison does."""

from functools import cache

import numpy as np
import pytest

import fairstats
from fairstats.report.html import render_html
from tests.report.samples import DATE
from tests.report.verdicts import GROUPS, SITES, STAGES, claims_in, gate_claims
from tests.variants import slow_except

_SHARED = ({"adverse": True}, {"split": "site"}, {"control": ["years", "job"]}, {"reference": "White"}, {"alpha": 0.1})
_OF_RATES = ({"strata": "job"}, {"adjust": True}, {"actual": "did well"}, {"benchmark": {"race": {"Black": 0.25}}})
_OF_AMOUNTS = ({"scale": "linear"}, {"errors": "classical"})
_DECISIONS = (
    {"decision": "hired"},
    {"decision": "hired", "score": "score"},
    {"score": "score", "cutoff": 5},
    {"stage": list(STAGES)},
    {"amount": "pay"},
)
_FLIPPED = {"behind": "not_significant", "ahead": "behind", "not_significant": "behind"}


def people(random, has_repeats):
    """Gaps of about the size that these samples can just detect, so that many verdicts are close."""
    size = random.choice([40, 150, 500])
    race = random.choice(3, size, p=[0.5, 0.35, 0.15])
    job = (random.integers(3, size=size) + (race == 1) * (random.random(size) < random.choice([0, 0.7]))).clip(0, 2)
    years = random.integers(9, size=size) + random.choice([0, 2]) * (race == 0)
    merit = random.normal(0, 4 / size**0.5, 3)[race] + random.choice([0, 0.6]) * (job - 1) + (years - 5) / 8
    score = (4.5 + merit + random.normal(size=size)).round(1)
    is_screened = random.random(size) < 0.85
    table = {
        "id": np.arange(size),
        "race": np.array(GROUPS)[race],
        "site": random.choice(SITES, size),
        "job": np.array(["Clerk", "Driver", "Fitter"])[job],
        "years": years,
        "score": score,
        "screen": is_screened,
        "hired": is_screened & (score + random.normal(0, 0.5, size) > 4.5),
        "did well": random.random(size) < score / 9,
        "pay": np.exp(10 + score / 10).round(),
    }
    copies = random.integers(1, 5, size) if has_repeats else 1
    return {name: np.repeat(values, copies) for name, values in table.items()}


@cache
def audit(seed):
    """A result, and the comparisons of the same audit with nothing hidden."""
    random = np.random.default_rng(seed)
    settings = {"by": "race", "date": DATE, **_DECISIONS[seed % len(_DECISIONS)]}
    is_amount = "amount" in settings
    for option in (*_SHARED, *(_OF_AMOUNTS if is_amount else (*_OF_RATES, {"id": "id"}))):
        settings |= option if random.random() < 0.35 else {}
    settings |= {"detail": random.choice(["brief", "full"]).item(), "ask": False} | (
        {} if is_amount else {"resamples": 0}
    )
    table = people(random, "id" in settings)
    whole = fairstats.audit(table, **settings)
    return fairstats.audit(table, hide_under=5, **settings) if random.random() < 0.2 else whole, whole.comparisons


def claims(seed, changed=lambda comparison: comparison):
    """Of the report as it is, against its comparisons after a change."""
    result, every = audit(seed)
    results = result._results
    records = results.model_copy(update={"comparisons": tuple(map(changed, results.comparisons))})
    return [*claims_in(page(seed), records), *gate_claims(result, list(map(changed, every)))]


@cache
def page(seed):
    return render_html(audit(seed)[0]._results)


def flipped(comparison):
    fields = ("verdict", "adjusted_verdict")
    return comparison.model_copy(update={name: _FLIPPED.get(getattr(comparison, name)) for name in fields})


# In 12 two models give different p-values, and in 271 only a score and a criterion have significant gaps.
QUICK = (*range(10), 12, 271)


@pytest.mark.parametrize("seed", slow_except(range(300), *QUICK))
def test_every_verdict_is_that_of_its_comparison(seed):
    assert [claim for claim in claims(seed) if not claim.holds] == []


def test_each_kind_of_claim_fails_once_the_verdicts_are_flipped():
    failing = {claim.kind for seed in QUICK for claim in claims(seed, flipped) if not claim.holds}

    assert failing == {
        "sentence",
        "heading",
        "headline",
        "finding",
        "stars",
        "conclusion",
        "fragility",
        "p",
        "grid",
        "mark",
        "gate",
    }


@pytest.mark.parametrize("seed", slow_except(range(30), 0, 4))
def test_flipping_any_one_verdict_that_gives_a_conclusion_or_a_row_is_caught(seed):
    results = audit(seed)[0]._results
    has_row = (each for each in results.comparisons if each.finding and each.impact_ratio and each.basis == "reference")
    for one in {each.id for each in (*results.conclusions, *has_row) if each.strength != "weak" and each.p is not None}:
        changed = claims(seed, lambda each, one=one: flipped(each) if each.id == one else each)
        assert not all(claim.holds for claim in changed)
