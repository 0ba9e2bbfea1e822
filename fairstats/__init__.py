"""Audit decisions for disparate impact, and write the report.

Only the names here and in `fairstats.equilibrium` are public.
"""

from importlib import import_module as _import_module
from typing import TYPE_CHECKING

from fairstats._version import VERSION as __version__  # noqa: N811
from fairstats.errors import InputError, ReportWarning

if TYPE_CHECKING:
    from fairstats import equilibrium
    from fairstats.api.audit import audit
    from fairstats.api.counterfactual import flip_test
    from fairstats.api.detect import Detection, detect
    from fairstats.api.result import AuditResult
    from fairstats.api.review import ReviewResult, review
    from fairstats.api.typed_counts import availability, compare
    from fairstats.api.verify import load, verify
    from fairstats.questions.error import QuestionError
    from fairstats.verification.outcome import Verification

__all__ = [
    "AuditResult",
    "Detection",
    "InputError",
    "QuestionError",
    "ReportWarning",
    "ReviewResult",
    "Verification",
    "__version__",
    "audit",
    "availability",
    "compare",
    "detect",
    "equilibrium",
    "flip_test",
    "load",
    "review",
    "verify",
]

# Imported on first use, so that `fairstats --help` does not wait for pandas.
_HOMES = {
    "AuditResult": "api.result",
    "Detection": "api.detect",
    "QuestionError": "questions.error",
    "Verification": "verification.outcome",
    "audit": "api.audit",
    "availability": "api.typed_counts",
    "compare": "api.typed_counts",
    "detect": "api.detect",
    "flip_test": "api.counterfactual",
    "review": "api.review",
    "ReviewResult": "api.review",
    "load": "api.verify",
    "verify": "api.verify",
}


def __dir__() -> list[str]:
    return __all__


if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        if name == "equilibrium":
            return _import_module("fairstats.equilibrium")
        if name not in _HOMES:
            raise AttributeError(f"module 'fairstats' has no attribute {name!r}")
        return getattr(_import_module(f"fairstats.{_HOMES[name]}"), name)
