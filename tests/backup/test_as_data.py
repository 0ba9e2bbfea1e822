"""A backup's rows.csv, given back to fairstats."""

import pytest

import fairstats
from tests.questions.exports import asked, counts, dismissals

DISMISSALS = {"decision": "Dismissed", "adverse": True, "by": "Gender"}


@pytest.fixture
def folder(tmp_path):
    dismissals().assign(Promoted=["Y", "N"] * 200).to_csv(tmp_path / "staff.csv", index=False)
    (tmp_path / "review.toml").write_text(
        'data = "staff.csv"\nby = ["Gender"]\n[audits.Exits]\ndecision = "Dismissed"\nadverse = true\n'
        '[audits.Promotions]\ndecision = "Promoted"\ndriver = ["Dismissed"]\n'
    )
    review = fairstats.review(tmp_path / "review.toml")
    review.save(tmp_path / "review.json")
    review.save_backup(tmp_path / "backup")
    return tmp_path


def test_a_reviews_rows_are_not_counted_once_for_each_audit(folder):
    rows = folder / "backup" / "rows.csv"

    (question,) = asked(rows, **DISMISSALS)

    assert question.answers[0].settings == {"keep": {"audit": ["Exits"]}}
    result = fairstats.audit(rows, **DISMISSALS, **question.answers[0].settings)
    assert sorted(counts(result).values()) == [(20, 200), (60, 200)]
    assert fairstats.audit(rows, decision="Promoted", by="Gender", blank="skip").rows.analysed == 400


def test_verify_does_not_take_them_for_other_data(folder):
    with pytest.raises(fairstats.InputError, match=r"run check\.R .* 'staff\.csv'"):
        fairstats.verify(folder / "review.json", folder / "backup" / "rows.csv")


def test_a_rebuttal_is_verified_with_them(folder):
    rows = folder / "backup" / "rows.csv"
    fairstats.audit(rows, **DISMISSALS, keep={"audit": ["Exits"]}).save(folder / "rebuttal.json")

    assert fairstats.verify(folder / "rebuttal.json", rows.rename(folder / "theirs.csv")).data.status == "agrees"
