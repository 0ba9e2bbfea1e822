"""Several audits as one result."""

from typing import Literal

from pydantic import Field
from pydantic.json_schema import SkipJsonSchema

from fairstats.records import Record
from fairstats.results.audit import Results
from fairstats.results.changes import Change
from fairstats.results.conclusions import Conclusion
from fairstats.spec import Spec


class Review(Record):
    """A whole review. Each audit's own conclusions are weighed over that audit alone."""

    schema_version: Literal[1]
    versions: dict[str, str]
    settings: Spec
    """Those of the document, those that all its audits share, and any other default that an audit ran with."""
    conclusions: tuple[Conclusion, ...]
    """Weighed over every test of every audit, strongest first. Each names its `audit`."""
    hidden_conclusions: dict[str, int] | None = None
    """Only from before release 1.2, with `hide_under`: how many more meet each condition of `--fail-on`."""
    untold: SkipJsonSchema[frozenset[str]] = Field(default=frozenset(), exclude=True, repr=False)
    """As in `Hiding`."""
    changes: tuple[Change, ...] | None = None
    audits: dict[str, Results]


Report = Results | Review


def named_audits(report: Report) -> dict[str | None, Results]:
    """An audit that stands alone has no name."""
    return dict(report.audits.items()) if isinstance(report, Review) else {None: report}


def audits_in(report: Report) -> list[Results]:
    return list(named_audits(report).values())


def as_weighed(report: Report, name: str) -> Results:
    """A review's audit with its conclusions as weighed over the whole review. A lone audit stays as it is."""
    if not isinstance(report, Review):
        return report
    own = tuple(each for each in report.conclusions if each.audit == name)
    return report.audits[name].model_copy(update={"conclusions": own})
