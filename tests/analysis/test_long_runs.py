"""What a user waiting on a regression is told, and the threads that it takes."""

import numpy as np
import pytest
from threadpoolctl import threadpool_info, threadpool_limits

from fairstats.api.audit import plan

DRAW = np.random.default_rng(0)
STAFF = {
    "sex": DRAW.choice(["Female", "Male"], 200),
    "site": DRAW.choice(["East", "West"], 200),
    "years": DRAW.gamma(2, 4, 200),
    "pay": DRAW.lognormal(10, 0.1, 200),
    "promoted": DRAW.choice(["Yes", "No"], 200),
}


def blas_threads():
    return {pool["num_threads"] for pool in threadpool_info() if pool["user_api"] == "blas"}


@pytest.mark.parametrize("outcome", [{"decision": "promoted"}, {"amount": "pay"}])
def test_models_hold_to_one_thread_and_give_the_others_back(outcome):
    seen = set()
    with threadpool_limits(2):
        before = blas_threads()
        plan(STAFF, {"by": "sex", "control": "years", **outcome}).run(analysing=lambda *_: seen.update(blas_threads()))
        assert seen <= {1}
        assert blas_threads() == before


def test_progress_starts_before_the_first_fit_and_counts_the_splits_taken_together():
    shares = []
    job = plan(STAFF, {"decision": "promoted", "by": "sex", "control": "years", "split": "site"})
    job.run(analysing=lambda done, total: shares.append(done / total))
    assert shares == sorted(shares)
    assert sorted(set(shares)) == pytest.approx([step / 6 for step in range(7)])
