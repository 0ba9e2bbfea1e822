"""A column of pay or prices, and the messages that must not quote it."""

import pytest

import fairstats
from fairstats.errors import InputError
from tests.ingest.helpers import as_csv, caveats, read, refusal

SALARIES = [41_234 + 1_111 * step for step in range(20)]


def staff(pay, **others):
    return {"Sex": [("Female", "Male")[row % 2] for row in range(len(pay))], "Pay": pay, **others}


def test_amounts_are_counted_and_blanks_are_accounted_for(tmp_path):
    rows = [["Female", "$50,000"], ["Female", "50000.00"], ["Male", "$61,500.50"], ["Male", ""], ["Male", "n/a"]]
    (path := tmp_path / "pay.csv").write_text(as_csv([["Sex", "Pay"], *rows, ["Total", "161500.5"]]))
    tally = read(path, amount="Pay")
    assert tally.cells[["by:Sex", "amount", "people"]].to_numpy().tolist() == [["Female", 5e4, 2], ["Male", 61500.5, 1]]
    assert (tally.rows.excluded, caveats(tally)) == ({"no amount": 2}, {"many_without_amount": "warning"})


@pytest.mark.parametrize(
    ("odd", "words"),
    [
        ("0.00", ["zero", 'scale="linear"', '{"0": ""}']),
        ("-7654", ["negative", 'scale="linear"']),
        ("$7,654/yr", ["$#,###/yr", "not a number"]),
        ("TBD", ["'TBD'", "not a number"]),
        ("7654,5", ["####,#", "decimal"]),
        ("76.54", ["hourly and annual", "in 1 row", "split"]),
    ],
)
def test_bad_amounts_are_refused_without_being_quoted(odd, words):
    message = refusal(staff([*(f"{pay:,}.00" for pay in SALARIES), odd]), amount="Pay")
    assert all(word in message for word in words), message
    assert not {"7654", "7,654", "76.54", "41,234"} & set(message.replace("'", " ").split())


def test_zero_and_negative_amounts_are_real_on_the_linear_scale():
    assert read(staff([0, -5, 3, 4]), amount="Pay", scale="linear").cells["amount"].tolist() == [0, 3, -5, 4]


def test_the_cure_for_zero_leaves_those_rows_out():
    assert read(staff(["$0", "3", "4"]), amount="Pay", map="Pay:$0=").rows.excluded == {"no amount": 1}


@pytest.mark.parametrize("hourly", [3, 20, 200])
def test_hourly_and_annual_pay_may_share_a_column_only_in_different_splits(hourly):
    data = staff(SALARIES + [21.5] * hourly, Basis=["Salaried"] * 20 + ["Hourly"] * hourly)
    assert "hourly and annual" in refusal(data, amount="Pay")
    assert caveats(read(data, amount="Pay", split="Basis")) == {}
    assert caveats(read(data, amount="Pay", domain="lending")) == {"amounts_far_apart": "warning"}


def test_a_long_tail_of_part_year_pay_is_one_unit():
    assert caveats(read(staff([*SALARIES, 150, 900, 2_000, 4_000]), amount="Pay")) == {}


@pytest.mark.parametrize("written", [int, "${:,}".format])
def test_amounts_given_as_a_decision_point_to_the_right_setting(written):
    message = refusal(staff(list(map(written, SALARIES))), decision="Pay")
    assert 'amount="Pay"' in message
    assert "234" not in message


def test_a_person_has_one_amount_in_an_analysis():
    data = staff([10, 20, 30], ID=[1, 2, 1])
    assert "one to a person" in refusal(data, amount="Pay", id="ID")
    assert read(data, amount="Pay", id="ID", repeats="last").cells["amount"].tolist() == [30, 20]


def test_a_joined_table_that_disagrees_does_not_quote_the_pay():
    pay = {"ID": [1, 1, 2], "Pay": [51234, 56789, 40000]}
    with pytest.raises(InputError, match="one has '#####' and the other '#####'"):
        fairstats.audit({"ID": [1, 2], "Sex": ["F", "M"]}, join={"data": pay, "on": "ID"}, amount="Pay", by="Sex")


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        ({"decision": "Sex"}, "cannot be used together"),
        ({"strata": "Job"}, 'control="Job"'),
        ({"control": "pay"}, "cannot also be given"),
        ({"id": "ID", "repeats": "once"}, 'repeats="first"'),
    ],
)
def test_settings_that_do_not_go_with_an_amount(settings, words):
    assert words in refusal(staff([1, 2]), amount="Pay", **settings)


def test_one_message_names_every_word_and_zero_that_would_stop_a_run():
    data = staff([*SALARIES, "TBD", "0.00", "Exempt", "$0"])

    message = refusal(data, amount="Pay")

    assert 'map={"Pay": {"Exempt": "", "TBD": ""}}' in message
    assert "zero in 2 rows" in message
    assert 'map={"Pay": {"$0": "", "0": ""}}' in message
    blanks = dict.fromkeys(["Exempt", "TBD", "$0", "0"], "")
    assert read(data, amount="Pay", map={"Pay": blanks}).rows.excluded == {"no amount": 4}


def test_so_does_the_message_about_zero():
    data = dict(staff([*SALARIES, 0])) | {"Tenure": ["New", *range(len(SALARIES))]}

    assert "'Tenure' also has 'New'" in refusal(data, amount="Pay", control="Tenure")
