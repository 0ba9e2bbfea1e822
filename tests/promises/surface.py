"""Everything public, as a set of facts that a later release may add to but never drop."""

import dataclasses
import inspect

import click

import fairstats
from fairstats.cli.app import app
from fairstats.report.json_text import json_schema


def facts():
    exported = {f"fairstats.{name}": getattr(fairstats, name) for name in fairstats.__all__}
    exported |= {
        f"fairstats.equilibrium.{name}": getattr(fairstats.equilibrium, name) for name in fairstats.equilibrium.__all__
    }
    python = [fact for name, thing in exported.items() for fact in python_facts(name, thing)]
    schema = json_schema()
    return {*python, *command_facts(), *schema_facts("json", schema, schema["$defs"])}


def python_facts(name, thing):
    yield name
    if inspect.isfunction(thing):
        for place, parameter in enumerate(inspect.signature(thing).parameters.values()):
            by_place = parameter.kind in (parameter.POSITIONAL_ONLY, parameter.POSITIONAL_OR_KEYWORD)
            default = "" if parameter.default is parameter.empty else f" = {parameter.default!r}"
            yield f"{name}({parameter.name}{default}) {parameter.kind.description}{f' {place}' * by_place}"
    elif inspect.isclass(thing):
        yield from (f"{name} is a {base.__name__}" for base in thing.__mro__ if base in (ValueError, UserWarning))
        fields = [field.name for field in dataclasses.fields(thing)] if dataclasses.is_dataclass(thing) else []
        own = [base for base in reversed(thing.__mro__) if base.__module__.startswith("fairstats")]
        members = {member: value for base in own for member, value in vars(base).items()}
        for member in {*fields, *members, *getattr(thing, "model_fields", ())}:
            if not member.startswith(("_", "model_")):
                yield from python_facts(f"{name}.{member}", members.get(member))


def command_facts():
    for name, command in app.commands.items():
        for parameter in command.get_params(click.Context(command)):
            # A flag that may repeat still takes a single value.
            ways = ["switch"] if getattr(parameter, "is_flag", False) else ["value", *["repeats"] * parameter.multiple]
            flags = (*parameter.opts, *parameter.secondary_opts)
            yield from (f"command {name} {flag} {takes}" for flag in flags for takes in ways)


def schema_facts(path, node, definitions):
    """Each field by its path, with its choices, its default and whether it is always there."""
    node = definitions[node["$ref"].rpartition("/")[2]] if "$ref" in node else node
    yield from (f"{path} may be {value}" for value in node.get("enum", ()))
    if "type" in node:
        yield f"{path} is {node['type']}"
    if node.get("default") not in (None, [], {}):
        yield f"{path} defaults to {node['default']}"
    for name, inner in node.get("properties", {}).items():
        yield from [f"{path}.{name} is required"] * (name in node.get("required", ()))
        yield from schema_facts(f"{path}.{name}", inner, definitions)
    for inner in node.get("anyOf", ()):
        yield from schema_facts(path, inner, definitions)
    for key in ("items", "additionalProperties"):
        if isinstance(node.get(key), dict):
            yield from schema_facts(f"{path}[]", node[key], definitions)
