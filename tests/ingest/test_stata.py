import datetime
import gzip
import io
import struct

import pandas as pd
import pytest

from fairstats.ingest.sources import stata
from tests.ingest.helpers import COUNTS, PEOPLE, counts, read, refusal, sizes

CODED = pd.DataFrame(
    {
        "Note": ["é"] * 50,
        "Sex": [1 if sex == "Female" else 2 for sex, _ in PEOPLE],
        "Hired": [float(hired == "Yes") for _, hired in PEOPLE],
        "Day": [datetime.datetime(2026, 1, 1) + datetime.timedelta(days=n) for n in range(50)],
    }
)
LABELS = {"Sex": {1: "Female", 2: "Male"}}


def dta(frame=CODED, labels=LABELS, **options):
    content = io.BytesIO()
    frame.to_stata(content, write_index=False, value_labels=labels, **options)
    return content.getvalue()


@pytest.fixture(autouse=True)
def small_batches(monkeypatch):
    monkeypatch.setattr(stata, "_BATCH_CELLS", 64)


@pytest.mark.parametrize(
    "options",
    [
        *({"version": 114}, {"version": 114, "byteorder": ">"}, {"version": 117, "data_label": "Hires <map>"}),
        *({"version": 118, "convert_strl": ["Note"]}, {"version": 119, "byteorder": ">"}),
    ],
)
@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_values_are_read_as_their_labels(saved, options, pack):
    tally = read(saved(pack(dta(**options))), split="Note")

    assert (counts(tally), sizes(tally, "split:Note")) == (COUNTS, {"é": 50})
    assert tally.sources[0].read_as == {"input_format": "dta"}


def test_codes_may_share_a_label_or_have_none(saved):
    frame = pd.DataFrame({"Sex": [1, 2, 3, 4], "Hired": 1})

    assert sizes(read(saved(dta(frame, {"Sex": {1: "A", 2: "B", 3: "B"}})))) == {"A": 1, "B": 2, "4": 1}


def test_every_missing_value_is_an_empty_cell(saved):
    frame = pd.DataFrame({"Sex": [1, 2, None, 1, 2], "Hired": [1, 0, 1, None, 77.0]})
    # The format stores .a as the double after the one for the plain missing value, 2**1023.
    content = dta(frame).replace(struct.pack("<d", 77), struct.pack("<d", float.fromhex("0x1.001p1023")))

    tally = read(saved(content))

    assert counts(tally) == {"Female": (1, 1), "Male": (0, 1), None: (1, 1)}
    assert tally.rows.excluded == {"no decision": 2}


@pytest.mark.parametrize("unit", ["td", "tc"])
def test_dates_are_days_and_not_counts_since_1960(saved, unit):
    assert read(saved(dta(convert_dates={"Day": unit})), date_column="Day", until="2026-01-31").rows.analysed == 31


@pytest.mark.parametrize(
    ("shown_as", "stored", "text"),
    # Stata counts from 1 January 1960, which is 24,107 days before 2026.
    [
        ("%ty", 2026, "2026"),
        ("%-tyCCYY", 2026, "2026"),
        ("%th", 66 * 2 + 1, "2026-07-01"),
        ("%tq", 66 * 4 + 1, "2026-04-01"),
        ("%tm", 66 * 12 + 1, "2026-02-01"),
        ("%tw", 66 * 52 + 1, "2026-01-08"),
        *((shown_as, 24_108, "2026-01-02") for shown_as in ("%td", "%-td", "%tdDD/NN/CCYY", "%d", "%-dD_m_Y")),
        ("%td", -1, "1959-12-31"),
        ("%-tc", 24_107 * 86_400_000 + 1_500, "2026-01-01 00:00:01.5"),
        ("%td", 2e12, "2000000000000"),
    ],
)
def test_each_format_of_time(saved, shown_as, stored, text):
    content = dta(pd.DataFrame({"When": [stored, None], "Sex": "F", "Hired": "Yes"}).astype({"When": float}), {})

    tally = read(saved(content.replace(b"%10.0g".ljust(49, b"\0"), shown_as.encode().ljust(49, b"\0"))), split="When")

    assert sizes(tally, "split:When") == {text: 1, "(blank)": 1}


def old_dta(version, order):
    """pandas writes nothing before format 114. The unused fourth byte is not always 0."""

    def fields(width, *texts):
        return b"".join(text.encode().ljust(width, b"\0") for text in texts)

    name, title = 33 if version > 108 else 9, 81 if version > 105 else 32
    head = bytes([version, 0 if version == 102 else 1 + (order == "<"), 1, 0 if version == 102 else 0xBF])
    head += struct.pack(f"{order}H{'I' if version > 102 else 'H'}", 3, 2) + bytes(title + 18 * (version > 104))
    head += (b"\xfc" if version > 110 else b"i") * 3 + fields(name, "Sex", "Hired", "Day") + bytes(8)
    head += fields(12 if version > 104 else 7, "%8.0g", "%8.0g", "%d") + fields(name, "sexes", "", "")
    head += bytes(3 * title + (5 if version > 108 else 3 if version > 104 else 0))
    if version > 105:
        table = struct.pack(f"{order}6i", 2, 12, 0, 7, 1, 2) + b"Female\0Male\0"
        labels = struct.pack(f"{order}i", len(table)) + fields(name + 3, "sexes") + table
    else:
        labels = struct.pack(f"{order}H10s2h", 2, b"sexes", 1, 2) + fields(8, "Female", "Male")
    return head + struct.pack(f"{order}6h", 1, 0, 0, 2, 1, 0) + labels


@pytest.mark.parametrize(
    ("version", "order"),
    [(102, "<"), (103, "<"), (104, ">"), (105, "<"), (108, "<"), (110, ">"), (111, "<"), (113, "<")],
)
def test_old_formats(saved, version, order):
    if version < 111 and int(pd.__version__.partition(".")[0]) < 3:
        pytest.skip("pandas reads all of these from its release 3")

    tally = read(saved(old_dta(version, order)), split="Day")

    assert (counts(tally), sizes(tally, "split:Day")) == ({"Female": (0, 1), "Male": (1, 1)}, {"1960-01-01": 2})


@pytest.mark.parametrize(("version", "cut"), [(114, 300), (114, 10), (118, 60), (118, 900)])
def test_a_file_that_is_cut_short_is_refused(saved, version, cut):
    assert "cannot be read as a Stata file" in refusal(saved(dta(version=version)[:-cut]))


def test_a_fault_is_found_on_its_row(saved):
    assert refusal(saved(dta(CODED.assign(Hired=["Yes"] * 39 + ["Maybe"] * 11)))).startswith("Row 40 ")
    assert "no rows" in refusal(saved(dta(CODED[["Sex", "Hired"]][:0])))
