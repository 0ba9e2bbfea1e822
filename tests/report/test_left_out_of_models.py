"""The controls get no credit for what leaving out those who lack one does to a gap."""

import pytest

from tests.audits import audit_people
from tests.report.samples import first_page, report_text

# Each has the yeses and the noes of women in the low and the high grade. Men are hired at 25% and 70% in them.
BEHIND, ALIKE, AHEAD = ((60, 340), (100, 100)), ((100, 300), (140, 60)), ((130, 270), (164, 36))


def page(women, blank_yeses, *, adverse=False, reference="M", text=first_page):
    cells = [("F", "low", *women[0]), ("F", "high", *women[1]), ("M", "low", 35, 105), ("M", "high", 322, 138)]
    if blank_yeses is not None:
        cells += [("F", None, blank_yeses, 400 - blank_yeses), ("M", None, 238, 162)]
    rows = [(sex, grade, int(hired != adverse), n) for sex, grade, yes, no in cells for hired, n in ((1, yes), (0, no))]
    settings = {"by": "sex", "control": "grade", "adverse": adverse, "reference": reference, "ask": False}
    return text(audit_people(rows, ("sex", "grade", "result"), decision="result", **settings)._results)


@pytest.mark.parametrize("adverse", [False, True])
def test_a_gap_that_remains_says_what_the_blanks_did(adverse):
    # Men are hired at 59.5%. Women are at 160 of 1,000 in all, and 160 of 600 with a grade: under a quarter is lost.
    assert "Leaving out" not in page(BEHIND, 0, adverse=adverse)
    # With 260 of the blanks hired, women are at 42%.
    assert "itself takes this gap from 17.5 to 32.8 points." in page(BEHIND, 260, adverse=adverse, text=report_text)
    # Here they are at 210 of 1,000, and 210 of 600.
    text = page(((85, 315), (125, 75)), 0, adverse=adverse)
    assert "itself takes this gap from 38.5 to 24.5 points." in text


def test_a_gap_that_left_with_the_blanks():
    assert "from 34.5 to 19.5 points. Among the rest it is not significant after the controls," in page(ALIKE, 10)


@pytest.mark.parametrize("adverse", [False, True])
def test_a_reversed_gap_is_not_called_insignificant_and_carries_the_doubt(adverse):
    text = page(AHEAD, 6, adverse=adverse, reference=None)

    assert "from 29.5 to 10.5 points. Among the rest, the controls reverse it." in text
    assert "itself moves the raw gap 19.0 points against the group" in text
    assert "not significant" not in text


def test_a_reversal_with_nobody_left_out():
    text = page(AHEAD, None)

    assert "The controls reverse this gap" in text
    assert "lack a control" not in text
