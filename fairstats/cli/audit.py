"""`fairstats audit`."""

from collections.abc import Sequence
from dataclasses import replace
from os.path import exists, splitext
from typing import TYPE_CHECKING, Any

import click

from fairstats.cli.console import note, progress_bars
from fairstats.cli.delivery import FILE, Delivery, delivery_options
from fairstats.cli.options import SettingsCommand, typed
from fairstats.cli.questions import Answers, command_line, with_answers
from fairstats.errors import InputError

if TYPE_CHECKING:
    from fairstats.api.result import AuditResult

# Messages offer these flags as cures, and whoever takes one means to add to the spec.
_EASILY_LOST = ("selected", "rejected", "also_selected", "expected", "join", "keep", "drop", "map", "unknown")
_DOCUMENTS = ("output", "full_analysis", "listing", "workers_copy", "authority_copy", "raises")
_USUAL = (
    *("decision", "selected", "adverse", "amount"),
    *("by", "bands", "drop", "id"),
    *("split", "strata", "control", "output"),
)


@click.command(cls=SettingsCommand, usual=_USUAL)
@click.argument("data", nargs=-1, required=True)
@delivery_options
@click.option("--full-analysis", multiple=True, type=FILE, metavar="FILE", help="Beside a filing: the full analysis.")
@click.option("--listing", multiple=True, type=FILE, metavar="FILE", help="With layoff: the OWBPA listing.")
@click.option("--workers-copy", multiple=True, type=FILE, metavar="FILE", help="With eu-pay-gap: all seven indicators.")
@click.option("--authority-copy", multiple=True, type=FILE, metavar="FILE", help="The same, with nothing withheld.")
@click.option("--raises", multiple=True, type=FILE, metavar="FILE", help="With amount and id: a worksheet of raises.")
@click.option("--per-split", type=FILE, metavar="DIR", help="Write a report for each split, and an index page.")
@click.option("--per-split-format", multiple=True, metavar="pdf|html|...", help="Their format. Default: pdf. Repeats.")
@click.option("--per-split-document", metavar="listing|summary|analysis", help="Write only this one for each split.")
def audit(data: tuple[str, ...], **options: Any) -> int:
    """Audit a file of decisions or pay, or run a saved spec.

    DATA is one or more CSV, Excel, ODS, Parquet, Stata or JSON Lines files, or - for standard input. It may be a
    spec (.toml), which flags override, followed if you like by data to use in place of the spec's own.

    \b
      fairstats audit applicants.csv --decision Hired --by Sex --by Race -o report.pdf
      fairstats audit payroll.xlsx --amount Salary --by Sex --control Job -o pay.pdf
      fairstats audit hiring.toml next-quarter.csv -o next-quarter.pdf
    """
    return run_audit(data, typed(options))


def run_audit(data: Sequence[str], options: dict[str, Any]) -> int:
    from fairstats.api.audit import plan
    from fairstats.spec import Spec

    settings = {name: value for name, value in options.items() if name in Spec.model_fields}
    if "raises" in options:
        settings["remedy"] = True
    _refuse_loose_words(data)
    inputs = data[0] if len(data) == 1 else list(data)
    job = plan(inputs, settings)
    delivery = Delivery.take_from(job.command | options)
    delivery.outputs.check(job.spec, job.inputs)
    if job.has_other_data:
        _protect_earlier_reports({name: paths for name, paths in job.command.items() if name not in options})
    for name in _EASILY_LOST:
        if job.displaced.get(name):
            note(f"Note: --{name} replaces the spec's whole {name} line. To have both, add to that line instead.")

    def run(answers: Answers) -> "AuditResult":
        with progress_bars() as bar:
            answered = plan(inputs, settings | answers[None]) if answers else job
            return answered.run(reading=bar("Reading"), analysing=bar("Analysing"))

    result, answers = with_answers(run, as_json=delivery.as_json)
    if answers:
        note(f"\nTo repeat this run:\n{command_line(['audit', *data], options | answers[None])}\n")
    if "output" not in options:
        delivery = replace(delivery, outputs=delivery.outputs.without_unwritable_pdfs())
    return delivery.deliver(result)


def _refuse_loose_words(data: Sequence[str]) -> None:
    for word in data if len(data) > 1 else ():
        if word != "-" and not splitext(word)[1] and not exists(word):  # noqa: PTH110, PTH122 - these never raise
            raise InputError.of("loose_word", word=word)


def _protect_earlier_reports(saved: dict[str, Any]) -> None:
    from fairstats.api.splits import earlier_reports
    from fairstats.backup.folder import backup_paths

    paths = {name: saved.get(name, ()) for name in _DOCUMENTS}
    if "per_split" in saved:
        paths["per_split"] = sorted(earlier_reports(saved["per_split"]))
    if "exhibits" in saved:
        paths["exhibits"] = [saved["exhibits"] / "list-of-exhibits.docx"]
    if "backup" in saved:
        paths["backup"] = backup_paths(saved["backup"])
    for name, own in paths.items():
        for path in own:
            if path.exists():
                raise InputError.of("would_replace_spec_report", path=path, setting=name)
