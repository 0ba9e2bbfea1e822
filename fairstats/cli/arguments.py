"""How every command takes its paths, and an option that is given twice."""

import glob
import sys
from collections.abc import Sequence
from os.path import exists, expanduser
from typing import Any

import click

from fairstats.errors import InputError


class HomePath(click.Path):
    """A path in which ~ is the home folder, whether or not the shell has seen to that."""

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        return super().convert(expanduser(value), param, ctx)  # noqa: PTH111 - it accepts Excel's ~$name.xlsx


def with_checked_arguments(command: click.Command) -> click.Command:
    """`data` may hold wildcards, and an option that takes one text or path is refused a second."""
    for parameter in command.params:
        is_single = isinstance(parameter, click.Option) and not parameter.multiple
        if parameter.name == "data":
            parameter.callback = _data_paths
        elif is_single and isinstance(parameter.type, click.Path | click.types.StringParamType):
            parameter.multiple, parameter.callback = True, only_one
    return command


def only_one(_: click.Context, option: click.Parameter, values: Sequence[Any]) -> Any:
    """Click would keep the last, so that a second --sheet or --exhibits would quietly leave the first out."""
    if len(set(values)) > 1:
        raise InputError.of("given_twice", setting=option.name, values=map(str, values))
    return values[0] if values else None


def _data_paths(context: click.Context, argument: click.Parameter, paths: Sequence[Any]) -> Any:
    """Windows' shells leave wildcards to the program. A file that is named as typed, such as data[1].csv, is meant."""
    found = []
    for path in map(expanduser, paths):
        is_pattern = sys.platform == "win32" and not exists(path)  # noqa: PTH110 - it never raises
        found += (is_pattern and sorted(glob.glob(path, recursive=True))) or [path]  # noqa: PTH207 - it may be absolute
    return argument.type_cast_value(context, found)
