"""The account of rows and of columns, before the audit is run."""

from typing import Any

from fairstats.app import work
from fairstats.app.answers import Form, name_for
from fairstats.app.audit import Audit
from fairstats.app.desk import desk
from fairstats.app.uploads import in_use
from fairstats.app.wording import Problem, RefusedError


def _checked(audit: Audit) -> str:
    return name_for("checked", audit.setup.read)


def show(audit: Audit) -> dict[str, Any]:
    preview = audit.questioning.preview
    assert preview
    roles = {audit.own_name(name) or name: settings for name, settings in preview.roles.items()}
    joins = preview.account.joins or ()
    for name in (audit.own_name(key) or key for join in joins for key in join.on):
        roles[name] = list(dict.fromkeys([*roles.get(name, ()), "join"]))
    return {
        "preview": preview,
        "checked": _checked(audit),
        "warnings": [each for each in preview.caveats if each.level == "warning"],
        "notes": [each for each in preview.caveats if each.level != "warning"],
        "roles": roles,
        "unused": [column.name for column in audit.survey[0].columns if column.name not in roles],
        "unused_files": [name for name in audit.files if name not in audit.files_used],
        "answers": [
            (question, audit.answer_to(name, question)) for name, question in audit.questioning.questions.items()
        ],
        "supplied": in_use(audit.supplied, audit.draft.answers),
    }


def is_done(audit: Audit) -> bool:
    """For the settings as they now stand. An earlier run is never shown as theirs."""
    return bool(desk().find(audit.id, work.run_audit, audit.setup))


def go_on(audit: Audit, form: Form) -> None:
    if form.get("_checked") != _checked(audit):
        raise RefusedError(Problem("The audit was changed after this page was shown. Check it as it now stands."))
    if not audit.draft.review or "alone" in form:
        desk().run(audit.id, work.run_audit, audit.setup)
