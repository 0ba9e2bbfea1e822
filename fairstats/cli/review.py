"""`fairstats review`."""

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from fairstats.cli.console import note, progress_bars
from fairstats.cli.delivery import FILE, Delivery, delivery_options
from fairstats.cli.options import SettingsCommand, typed
from fairstats.cli.questions import Answers, with_answers
from fairstats.errors import InputError

if TYPE_CHECKING:
    from fairstats.api.review import ReviewResult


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
    from fairstats.questions.error import spec_line, toml_line
    from fairstats.spec import Spec

    given = typed(options)
    job = plan_review(spec, {name: value for name, value in given.items() if name in Spec.model_fields})
    delivery = Delivery.take_from(job.command | given)
    delivery.outputs.check(job.spec, job.inputs)

    def run(answers: Answers) -> "ReviewResult":
        try:
            with progress_bars() as bar:
                return job.answered(answers).run(bar)
        except InputError as error:
            if error.code != "in_audit":
                raise
            # A flag would reach every audit, so the cure is a line of the spec.
            raise error.fixed_in(spec_line) from None

    result, answers = with_answers(run, as_json=delivery.as_json)
    for name, settings in answers.items():
        note(f"\nTo repeat this run, put these lines in the table of {name!r} in {spec}:")
        note("\n".join(toml_line(*each) for each in settings.items()))
    if "output" not in given:
        delivery = replace(delivery, outputs=delivery.outputs.without_unwritable_pdfs())
    return delivery.deliver(result)
