"""What a report says of how it was made. A re-run cannot repeat that, so it is checked only for its form."""

import re
from collections.abc import Iterator

from fairstats.spec import PATH_SETTINGS
from fairstats.verification.figures import MISSING, shown
from fairstats.verification.outcome import Difference
from fairstats.verification.stored import Stored

CLAIMS = (("versions",), *(("settings", setting) for setting in PATH_SETTINGS))
"""Their paths of keys in the results."""

_VERSION = re.compile(r"\d[\w.+!-]{0,60}|not installed")


def claim_differences(stored: Stored, installed: dict[str, str]) -> Iterator[Difference]:
    """The versions are printed, so they must be nothing else. And every audit of a review was made the same way."""
    for name in installed | stored.versions if stored.is_this_version else stored.versions:
        version = stored.versions.get(name, MISSING)
        if stored.is_this_version and name not in installed:
            yield Difference.at(f"versions.{name}", shown(version), "nothing")
        elif version is MISSING or not _VERSION.fullmatch(version):
            yield Difference.at(f"versions.{name}", shown(version), "a version number")
    whole = _claims(stored)
    for name, audit in stored.audits.items():
        for claim, own in _claims(audit).items():
            if own != whole[claim]:
                yield Difference.at(f"audits.{name}.{claim}", shown(own), f"{shown(whole[claim])}, as in the review")


def _claims(stored: Stored) -> dict[str, object]:
    paths = {f"settings.{setting}": stored.carried["settings"].get(setting) for setting in PATH_SETTINGS}
    return {"versions": stored.versions} | paths
