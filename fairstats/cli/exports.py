"""The commands that hand out parts of fairstats itself."""

import json
from pathlib import Path

import click

from fairstats.cli.console import note, show
from fairstats.cli.delivery import FILE
from fairstats.messages.voices import shell_word


@click.command()
@click.argument("folder", type=FILE)
def templates(folder: Path) -> None:
    """Copy the report templates to a folder, to edit."""
    from fairstats.report.environment import copy_templates

    copy_templates(folder)
    note(f"Copied the templates to {folder}. Keep those you change, and pass --templates {shell_word(folder)}")


@click.command()
@click.option("--review", is_flag=True, help="That of a review, in place of an audit's.")
def schema(*, review: bool) -> None:
    """Print the JSON Schema of a result."""
    from fairstats.report.json_text import json_schema
    from fairstats.results.review import Review

    show(json.dumps(json_schema(Review) if review else json_schema(), indent=1))
