"""The report, and what can be added to it."""

from typing import Any

from fairstats.app import work
from fairstats.app.answers import form_of
from fairstats.app.audit import Audit
from fairstats.app.desk import desk, value_of
from fairstats.app.steps import columns


def show(audit: Audit) -> dict[str, Any]:
    run = desk().task(audit.id, work.run_audit, audit.setup)
    entries, preview = audit.respelt(audit.details.form), audit.questioning.preview
    assert preview
    return columns.offered(audit) | {
        "made": value_of(run),
        "task": run,
        "form": form_of({name: entries.getlist(name) for name in audit.purpose.further}),
        "likely": {"driver": preview.possible_drivers},
        "settings": audit.setup.settings,
    }
