"""Flags made from the declared settings."""

from collections.abc import Sequence
from functools import cached_property
from itertools import chain
from os.path import expanduser
from pkgutil import resolve_name
from typing import TYPE_CHECKING, Any, Literal, get_args, get_origin

import click
from click.core import ParameterSource

from fairstats.cli.arguments import only_one

if TYPE_CHECKING:
    from pydantic.fields import FieldInfo


class SettingsCommand(click.Command):
    """A command that also takes settings as flags. They are built on first use, which keeps top-level help quick.

    For the same reason `settings`, a collection of their names, is given as "module:attribute".
    The help opens with the options that `usual` names.
    """

    def __init__(
        self, *args: Any, settings: str = "fairstats.spec:Spec.model_fields", usual: Sequence[str] = (), **kwargs: Any
    ) -> None:
        super().__init__(*args, **kwargs)
        self._settings = settings
        self._usual = usual

    @cached_property
    def _sections(self) -> dict[str, list[click.Parameter]]:
        from fairstats.spec.sections import SECTIONS

        wanted = set(resolve_name(self._settings)) - {parameter.name for parameter in self.params}
        return {
            section.__doc__ or "": [
                _option(name, field) for name, field in section.model_fields.items() if name in wanted
            ]
            for section in SECTIONS
        }

    def get_params(self, ctx: click.Context) -> list[click.Parameter]:
        return [*super().get_params(ctx), *chain.from_iterable(self._sections.values())]

    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        own: list[click.Parameter] = [
            parameter for parameter in super().get_params(ctx) if isinstance(parameter, click.Option)
        ]
        named = {parameter.name: parameter for parameter in self.get_params(ctx)}
        usual = [named[name] for name in self._usual]
        rest = {
            heading: [option for option in options if option not in usual]
            for heading, options in {"Other options" if usual else "Options": own, **self._sections}.items()
        }
        for heading, options in {"Most audits need only these": usual, **rest}.items():
            records = [record for option in options if (record := option.get_help_record(ctx))]
            if records:
                with formatter.section(heading):
                    formatter.write_dl(records)


def typed(values: dict[str, Any]) -> dict[str, Any]:
    """Only the options that were on the command line, so that defaults never override a saved spec."""
    source = click.get_current_context().get_parameter_source
    return {name: value for name, value in values.items() if source(name) is ParameterSource.COMMANDLINE}


def metavar(field: "FieldInfo") -> str:
    """What follows a flag: its choices, or the form of its value."""
    for candidate in (field.annotation, *get_args(field.annotation)):
        if get_origin(candidate) is Literal:
            return "|".join(get_args(candidate))
    return str(field.json_schema_extra["metavar"]) if isinstance(field.json_schema_extra, dict) else ""


def repeats(field: "FieldInfo") -> bool:
    return get_origin(field.annotation) in (tuple, dict)


def _option(name: str, field: "FieldInfo") -> click.Option:
    from fairstats.messages.voices import flag
    from fairstats.spec.model import PATH_SETTINGS
    from fairstats.spec.sections import ALIASES

    if field.annotation is bool:
        return click.Option([f"{flag(name)}/{flag('no_' + name)}"], help=field.description)
    has_default = isinstance(field.default, str | int | float)
    remark = " Repeats." if repeats(field) else f" Default: {field.default}." if has_default else ""
    return click.Option(
        [flag(name), *(flag(alias) for alias, own in ALIASES.items() if own == name)],
        type=expanduser if name in (*PATH_SETTINGS, "join") else str,
        multiple=True,
        callback=None if repeats(field) else only_one,
        metavar=metavar(field),
        help=f"{field.description}{remark}",
    )
