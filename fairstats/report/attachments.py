"""What a document carries besides its visible text, so that it can be checked."""

from fairstats.report.json_text import json_text
from fairstats.results.public import Public
from fairstats.results.review import Report, Review
from fairstats.spec.file import spec_text
from fairstats.spec.review_file import review_text

RESULTS_FILE = "results.json"
SPEC_FILE = "spec.toml"


def attachments(subject: Report | Public) -> dict[str, str]:
    """Files by name. A PDF attaches them all, and an HTML page embeds the results. Only an analysis has its spec."""
    files = {RESULTS_FILE: json_text(subject)}
    if isinstance(subject, Review):
        files[SPEC_FILE] = review_text(subject.settings, {name: each.settings for name, each in subject.audits.items()})
    elif not isinstance(subject, Public):
        files[SPEC_FILE] = spec_text(subject.settings)
    return files
