"""A new kind of comparison is one function. This one asks whether the groups differ in their first control."""

import pytest

import fairstats
from fairstats.analysis import comparing
from fairstats.analysis.measured import ANALYSES
from fairstats.inference.multiplicity import ReportTest
from fairstats.inference.scores import welch_test
from fairstats.ingest.tally import column
from fairstats.metrics.scores import ScoreCounts


def of_training(found):
    pool, hours = found.pool, found.pool.values(column("control", found.spec.control[0]))
    groups = {
        name: ScoreCounts(hours[pool.codes == code], pool.people[pool.codes == code])
        for code, name in enumerate(pool.grouping.names)
    }
    for pair in found.rates.roles.family:
        welch = welch_test(*(groups[name] for name in pair))
        test = ReportTest(p=welch.p, log10_p=welch.log10_p)
        comparison = found.context.gap(
            "hours of training",
            *(comparing.Side(name, groups[name].n, groups[name].mean) for name in pair),
            test=test,
            is_behind=welch.difference < 0,
            gap=welch.difference,
            interval=welch.interval.limits,
        )
        yield comparing.Tested(test, (comparison,))


@pytest.fixture
def _with_training():
    ANALYSES.append(of_training)
    yield
    ANALYSES.remove(of_training)


@pytest.mark.usefixtures("_with_training")
def test_it_reaches_page_one_the_gate_changes_and_verify(tmp_path):
    staff = {"Sex": ["Female", "Male"] * 60, "Hours": [10, 20, 14, 24, 12, 28] * 20, "Promoted": [1, 1, 0, 0] * 30}
    settings = {"decision": "Promoted", "by": "Sex", "control": "Hours"}
    earlier = fairstats.audit(staff, **settings).save(tmp_path / "earlier.html")
    result = fairstats.audit(staff, baseline=earlier, **settings)

    assert "in hours of training" in result.summary(width=200)
    assert result.matches("strong") == ("strong",)
    assert [(change.measure, change.status) for change in result.changes] == [("hours of training", "persists")]
    assert fairstats.verify(earlier, staff)
