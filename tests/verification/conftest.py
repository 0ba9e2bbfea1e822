from functools import cache

import pytest

from fairstats.verification import text
from tests.verification.reports import make, people


@pytest.fixture(scope="session")
def data(tmp_path_factory):
    path = tmp_path_factory.mktemp("data") / "people.csv"
    path.write_text(people())
    return path


@pytest.fixture(scope="session")
def report(data, tmp_path_factory):
    """Makes each report once."""
    return cache(lambda kind, extension: make(kind, data, tmp_path_factory.mktemp(kind), extension))


@pytest.fixture(scope="session")
def remembering():
    """Typesetting and reading a PDF take most of the time, and give the same for the same arguments."""
    from fairstats.report import typesetting

    def remembered(function):
        made = {}

        def call(*arguments, **options):
            key = arguments, repr(options)
            if key not in made:
                made[key] = function(*arguments, **options)
            return made[key]

        return call

    return [
        (module, name, remembered(getattr(module, name)))
        for module, name in ((typesetting, "typeset"), (text, "read_pages"))
    ]


@pytest.fixture(autouse=True)
def _each_pdf_once(remembering, monkeypatch):
    for replacement in remembering:
        monkeypatch.setattr(*replacement)
