"""Results as JSON, and the schema that it follows."""

import json
import re
from typing import Any

from fairstats.records import Record
from fairstats.results.audit import Results
from fairstats.results.review import Report

# Terminals act on the C1 controls, which JSON allows raw.
_CONTROLS = re.compile("[\x7f-\x9f\u2028\u2029]")


def json_text(results: Record) -> str:
    return _CONTROLS.sub(lambda match: f"\\u{ord(match[0]):04x}", results.model_dump_json(indent=1)) + "\n"


def json_schema(kind: type[Report] = Results) -> dict[str, Any]:
    """The JSON Schema of a result. Later releases may add fields, so it allows ones that it does not name."""
    schema = json.loads(json.dumps(kind.model_json_schema()), object_hook=_open_to_additions)
    return {"$schema": "https://json-schema.org/draft/2020-12/schema", **schema}


def _open_to_additions(node: dict[str, Any]) -> dict[str, Any]:
    closed = node.get("additionalProperties") is False
    return {key: value for key, value in node.items() if key != "metavar" and not (closed and value is False)}
