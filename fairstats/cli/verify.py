"""`fairstats verify`."""

import json
import shutil
from pathlib import Path

import click

from fairstats.cli.console import progress_bars, show
from fairstats.cli.delivery import FILE

NOT_VERIFIED = 1


@click.command()
@click.argument("report", type=FILE)
@click.argument("data", nargs=-1)
@click.option("--spec", type=FILE, metavar="FILE", help="For a public document: its run's spec, full analysis or JSON.")
@click.option("--templates", type=FILE, metavar="DIR", help="The templates that the report was made with, if any.")
@click.option("--logo", type=FILE, metavar="FILE", help="The logo that the report was made with, if any.")
@click.option("--baseline", type=FILE, metavar="REPORT", help="The earlier result that it was compared with, if any.")
@click.option(
    "--strict/--no-strict", default=True, help="With --no-strict, pass though something could not be checked."
)
@click.option("--json", "as_json", is_flag=True, help="Print the outcome as JSON, with every difference.")
def verify(report: Path, data: tuple[str, ...], strict: bool, as_json: bool, **supplied: Path | None) -> int:
    """Run a report again, and say what differs.

    REPORT is a PDF, HTML or JSON report, and DATA the files that it was made from, joined ones too, in any order;
    typed counts need none. The data, the figures and the visible text are each checked, and the status is 0 only if
    all could be checked and all agree. This is not a signature.

    \b
      fairstats verify report.pdf applicants.csv
      fairstats verify summary.pdf applicants.csv --spec audit.toml
    """
    from fairstats.verification.opening import open_report
    from fairstats.verification.run import verify_stored
    from fairstats.verification.text import Supplied

    stored = open_report(report)
    with progress_bars() as bar:
        steps = bar("Reading"), bar("Analysing")
        outcome = verify_stored(stored, list(data) or None, Supplied(**supplied), *steps, strict=strict)
    width = shutil.get_terminal_size((100, 24)).columns
    show(json.dumps(outcome.to_dict(), indent=1) if as_json else outcome.summary(width=width))
    return 0 if outcome else NOT_VERIFIED
