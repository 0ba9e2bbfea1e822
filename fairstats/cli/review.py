"""`fairstats review`."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import click

from fairstats.cli.console import progress_bars
from fairstats.cli.delivery import FILE, Delivery, delivery_options
from fairstats.cli.options import SettingsCommand, typed


@click.command(cls=SettingsCommand)
@click.argument("spec", type=FILE)
@delivery_options
def review(spec: Path, **options: Any) -> int:
    """Run several audits, and write one document.

    SPEC is a .toml file with a table [audits.NAME] for each audit. Settings at its top are defaults for them all, and
    flags override every audit's.

    \b
      fairstats review review.toml -o review.pdf --baseline last-year.pdf
    """
    from fairstats.api.review import plan_review
    from fairstats.spec import Spec

    given = typed(options)
    job = plan_review(spec, {name: value for name, value in given.items() if name in Spec.model_fields})
    delivery = Delivery.take_from(job.command | given)
    delivery.outputs.check(job.spec, job.inputs)
    with progress_bars() as bar:
        result = job.run(bar)
    if "output" not in given:
        delivery = replace(delivery, outputs=delivery.outputs.without_unwritable_pdfs())
    return delivery.deliver(result)
