"""Each filing meets the standard that it claims, as veraPDF judges it."""

import pytest

from fairstats.report.formats import subject_of
from fairstats.report.pdf import render_pdf
from tests.report.filings.documents import FILINGS
from tests.report.samples import with_settings
from tests.report.test_verapdf import assert_valid


@pytest.mark.verapdf
@pytest.mark.parametrize(("kind", "flavour"), [("archival", "3a"), ("no-attachments", "2a"), ("accessible", "ua1")])
def test_each_variant_is_valid(tmp_path, kind, flavour):
    for name, make in FILINGS.items():
        result, document = make()
        (tmp_path / f"{name}.pdf").write_bytes(
            render_pdf(subject_of(with_settings(result._results, pdf=kind), document))
        )

    assert_valid(sorted(tmp_path.glob("*.pdf")), flavour)
