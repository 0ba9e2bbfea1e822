"""An editable install finds every package, so a missing one would show only in a wheel."""

import pkgutil
import tomllib
from pathlib import Path

import fairstats


def test_every_package_is_listed():
    project = tomllib.loads((Path(__file__).parents[1] / "pyproject.toml").read_text(encoding="utf-8"))
    found = {each.name for each in pkgutil.walk_packages(fairstats.__path__, "fairstats.") if each.ispkg}

    assert "fairstats.analysis.amounts" in found
    assert found <= set(project["tool"]["setuptools"]["packages"])
