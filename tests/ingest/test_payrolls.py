"""Payroll as it is exported: its units, its formats, and the time that it pays for."""

import datetime
import zipfile

import pandas as pd
import pytest
import xlsxwriter

import fairstats
from tests.ingest.helpers import as_csv, read, refusal


def staff(pay, **others):
    return {"Sex": [("Female", "Male")[row % 2] for row in range(len(pay))], "Pay": pay, **others}


def amounts(tally, column="amount"):
    return sorted(tally.cells[column].repeat(tally.cells["people"]))


def workbook(path, header, rows):
    """A cell is a value, or a value and its number format."""
    with xlsxwriter.Workbook(path) as book:
        sheet = book.add_worksheet()
        for number, row in enumerate([header, *rows]):
            for place, cell in enumerate(row):
                value, code = cell if isinstance(cell, tuple) else (cell, "General")
                sheet.write(number, place, value, book.add_format({"num_format": code}))
    return path


@pytest.mark.parametrize(
    ("written", "number", "currency"),
    [
        (" $   80,295.50 ", 80295.5, "$"),
        ("$ (1,234.50)", -1234.5, "$"),
        ("(1.234,50 €)", -1234.5, "€"),
        ("1.234,50-", -1234.5, None),
        ("41.950,50 EUR", 41950.5, "EUR"),
        ("CHF 52'000.–", 52000, "CHF"),
        ("Fr. 52'000.50", 52000.5, "Fr"),
        ("US$52,000.50", 52000.5, "US$"),
        ("52 000,50 kr", 52000.5, "kr"),
        ("5 200,50 zł", 5200.5, "zł"),
    ],
)
def test_a_sum_as_accounts_write_it(written, number, currency):
    tally = read(staff([written] * 2), amount="Pay", scale="linear")

    assert (amounts(tally), tally.account.amount.currency) == ([number] * 2, currency)


def test_the_currency_may_be_in_the_name_or_be_given():
    def currency(data, amount="Pay", **settings):
        return read(data, amount=amount, **settings).account.amount.currency

    assert currency({"Sex": ["F", "M"], "Pay (GBP)": [1, 2]}, "Pay (GBP)") == "GBP"
    assert currency(staff([1, 2]), currency="sek") == "SEK"
    assert currency(staff(["$1", "$2"]), currency="CAD") == "CAD"
    assert currency(staff(["€1", "2 EUR"])) == "€"
    assert "'£'" in refusal(staff(["£1", "£2"]), amount="Pay", currency="EUR")
    assert "three letters" in refusal(staff([1, 2]), amount="Pay", currency="dollars")


@pytest.mark.parametrize(
    ("code", "currency"),
    [
        ("[$€-2] #,##0", "€"),
        ('_("$"* #,##0.00_)', "$"),
        ('#,##0 "kr"', "kr"),
        (r"_-* #,##0\ _€_-", None),
        ("[$-409]0", None),
    ],
)
def test_a_currency_in_a_cells_format(tmp_path, code, currency):
    rows = [["F", (50_000, code), (1, "[$£-809]0")], ["M", (60_000.5, code), (2, "[$£-809]0")]]
    tally = read(workbook(tmp_path / "pay.xlsx", ["Sex", "Pay", "Other"], rows), amount="Pay")

    assert (amounts(tally), tally.account.amount.currency) == ([50_000, 60_000.5], currency)


def test_formats_count_only_in_the_rows_that_are_audited(tmp_path):
    rows = [[sex, site, (50_000, code)] for sex in "FM" for site, code in (("Cork", "[$€-2]0"), ("Hull", "[$£-809]0"))]
    path = workbook(tmp_path / "pay.xlsx", ["Sex", "Site", "Pay"], [*rows, ["F", "Hull", (1e5, "[$£-809]0")]])

    assert read(path, amount="Pay").signs.mixed == ("£", "€")
    assert read(path, amount="Pay", split="Site").signs.mixed == ()
    assert read(path, amount="Pay", keep={"Site": "Cork"}).account.amount.currency == "€"


def test_formats_in_a_joined_workbook(tmp_path):
    rows = [[row, (50_000 + row, "[$€-2]0" if row else "[$£-809]0")] for row in range(4)]
    path = workbook(tmp_path / "pay.xlsx", ["ID", "Pay"], rows)

    with pytest.raises(fairstats.QuestionError, match="'£', '€'"):
        fairstats.audit({"ID": [0, 1, 2, 3], "Sex": ["F", "M"] * 2}, amount="Pay", by="Sex", join=f"{path}=ID")


def test_a_percent_cell_is_what_it_shows(tmp_path):
    rows = [["F", (0.07, "0%")], ["M", (0.0652, "0.00%")], ["M", (6.1, '0.0"%"')]]
    tally = read(workbook(tmp_path / "a.xlsx", ["Sex", "Price"], rows), amount="Price")
    mixed = workbook(tmp_path / "b.xlsx", ["Sex", "Price"], [*rows, ["F", 0.06]])

    assert (amounts(tally), tally.account.amount.kind) == ([6.1, 6.52, 7], "rate")
    assert "among percentages" in refusal(mixed, amount="Price")


@pytest.mark.parametrize(
    ("kind", "shown", "unit"),
    [('"percentage"', 25, ("rate", None)), ('"currency" office:currency="EUR"', 0.25, ("money", "EUR"))],
)
def test_formats_in_an_open_document(tmp_path, kind, shown, unit):
    def text(value):
        return f'<table:table-cell office:value-type="string"><text:p>{value}</text:p></table:table-cell>'

    number = f'<table:table-cell office:value-type={kind} office:value="0.25"/>'
    rows = "".join(
        f"<table:table-row>{row}</table:table-row>" for row in (text("Sex") + text("Pay"), text("F") + number)
    )
    with zipfile.ZipFile(path := tmp_path / "pay.ods", "w") as book:
        book.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        book.writestr("META-INF/manifest.xml", "<manifest:manifest/>")
        table = f'<office:spreadsheet><table:table table:name="A">{rows}</table:table></office:spreadsheet>'
        book.writestr(
            "content.xml", f"<office:document-content><office:body>{table}</office:body></office:document-content>"
        )
    tally = read(path, amount="Pay")

    assert (amounts(tally), tally.account.amount.kind, tally.account.amount.currency) == ([shown], *unit)


def test_hours_as_durations(tmp_path):
    def hours(data):
        return amounts(read(data, report="eu-pay-gap", amount="Pay", hours="Hours"), "hours")

    spans = [datetime.timedelta(hours=1258, minutes=30), datetime.timedelta(hours=1976)]
    rows = [["F", 30_000, (1258.5 / 24, "[h]:mm")], ["M", 40_000, (1976 / 24, "[h]:mm")]]

    assert hours(staff([3e4, 4e4], Hours=["1258:30", "1976:00:00"])) == [1258.5, 1976]
    assert hours(pd.DataFrame(staff([3e4, 4e4], Hours=spans))) == [1258.5, 1976]
    assert hours(workbook(tmp_path / "pay.xlsx", ["Sex", "Pay", "Hours"], rows)) == [1258.5, 1976]


def test_dots_that_may_be_for_thousands(tmp_path):
    def file(name, *values):
        (path := tmp_path / "pay.csv").write_text(as_csv([["Sex", name], *zip("FM", values, strict=True)]), "utf-8")
        return path

    assert "decimal=" in refusal(file("Salary", "34.080", "41.200"), amount="Salary")
    assert "decimal=" in refusal(file("Total", "€34.080", "€41.200"), amount="Total")
    assert amounts(read(file("Salary", "34.080", "41.200"), amount="Salary", decimal="comma")) == [34_080, 41_200]
    assert amounts(read(file("APR", "6.125", "6.375"), amount="APR")) == [6.125, 6.375]


def test_the_pay_shows_the_decimal_mark_of_the_bonus():
    tally = read(
        staff(["80.295,00", "45.620,50"], Bonus=["1.500", "400"]), report="eu-pay-gap", amount="Pay", bonus="Bonus"
    )

    assert amounts(tally, "bonus") == [400, 1_500]


def test_each_pay_basis_is_made_annual():
    bases = ["Annual", "Per month", "Semi-monthly", "Bi-Weekly", "weekly", "Day rate", "H"]
    data = staff([62_400, 5_200, 2_600, 2_400, 1_200, 240, 30], Basis=bases)
    tally = read(data, amount="Pay", pay_basis="Basis")

    assert amounts(tally) == [62_400] * 7
    assert "by 2,080 for “H”" in tally.caveats[0].text
    assert amounts(read(data, amount="Pay", pay_basis="Basis", map={"Basis": {"H": "1950"}}))[0] == 58_500


@pytest.mark.parametrize("basis", ["Piece", "", "12"])
def test_a_pay_basis_is_never_guessed(basis):
    assert "Row 2" in refusal(staff([5e4, 4e3], Basis=["Annual", basis]), amount="Pay", pay_basis="Basis")


@pytest.mark.parametrize("shares", [[1, 0.8, 0.3], [100, 80, 30], ["100%", "80%", "30%"], ["1", "0,8", "0,3"]])
def test_part_time_pay_is_scaled_to_full_time(shares):
    assert amounts(read(staff([51_234, 40_987.2, 15_370.2], FTE=shares), amount="Pay", fte="FTE")) == [51_234] * 3


@pytest.mark.parametrize("shares", [[100, 100, 0.8], [1, 1, 80], [40, 37.5, 20], [1, 1, 0], [1, 1, None]])
def test_a_share_of_full_time_that_is_unclear(shares):
    assert "share of full time" in refusal(staff([5e4] * 3, FTE=shares), amount="Pay", fte="FTE")


def test_an_hourly_rate_is_already_for_full_time():
    data = staff([25, 26_000, 25], Basis=["Hourly", "Annual", "Hourly"], FTE=[0.5, 0.5, None])

    assert amounts(read(data, amount="Pay", pay_basis="Basis", fte="FTE")) == [52_000] * 3


def test_an_eu_report_starts_from_pay_as_it_was_paid():
    data = staff([25, 2_000], Basis=["Hourly", "Monthly"], FTE=[0.5, 0.5], Hours=[900, 1_000])
    settings = {"report": "eu-pay-gap", "amount": "Pay", "pay_basis": "Basis"}

    assert amounts(read(data, fte="FTE", **settings)) == [24_000, 26_000]
    assert amounts(read(data, hours="Hours", **settings)) == [22_500, 24_000]


def test_people_on_leave_are_left_out_and_counted():
    data = staff([0, 5e4, 9e3, 6e4, 7e4], Leave=["Yes", "", "Maternity", "No", "Active"])
    tally = read(data, amount="Pay", on_leave="Leave")

    assert (amounts(tally), tally.rows.excluded) == ([5e4, 6e4, 7e4], {"on leave": 2})
    assert "Annual leave" in refusal(staff([1, 2], Leave=["", "Annual leave"]), amount="Pay", on_leave="Leave")


@pytest.mark.parametrize(
    ("name", "settings", "kind"),
    [
        ("Corporate fee", {"adverse": True, "domain": "lending"}, "money"),
        ("Hourly rate", {}, "money"),
        ("Bsal", {}, "money"),
        ("Bonus", {"scale": "linear"}, "money"),
        ("Markup", {"scale": "linear", "currency": "USD"}, "money"),
        ("Markup", {"scale": "linear"}, "rate"),
        ("Rate", {"domain": "lending"}, "rate"),
        ("Raise %", {}, "rate"),
        ("APR", {}, "rate"),
        ("Test score", {}, "other"),
        ("Days to hire", {}, "other"),
        ("Y", {"scale": "linear"}, "other"),
    ],
)
def test_what_is_money(name, settings, kind):
    assert read({"Sex": ["F", "M"], name: [5, 6]}, amount=name, **settings).account.amount.kind == kind
