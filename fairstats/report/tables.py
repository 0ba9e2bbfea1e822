"""Results as flat tables, for frames, CSV and the workbook.

Each list of records in the JSON becomes a table, so a new record needs no code here.
"""

import csv
import io
from collections.abc import Iterator
from typing import Any

from fairstats.ingest.tally import BLANK_LABEL
from fairstats.kinds.pay_gap.indicators import indicator_rows
from fairstats.messages import reason
from fairstats.report.grouping import grouped
from fairstats.report.text import printable
from fairstats.report.views.data import rows_left_out
from fairstats.results.audit import Results
from fairstats.results.review import Report, Review, named_audits

Row = dict[str, Any]

_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")
_UNDERFLOW = "<1e-300"

# Columns by which a nested table's rows are traced to the record that holds them.
_KEYS = ("audit", "kind", "by", "split", "stage", "outcome_class", "reference", "scale", "group", "name")
_FURTHER_KEYS = {
    "remedy.other_plans.gaps": ("budget",),
    "remedy.other_plans.overall_gaps": ("budget",),
    "analyses.groups": ("strata", "adverse", "unknown", "unknown_selected"),
    "amounts.pairs.steps": ("against",),
    "amounts.pairs.explained_by": ("against",),
    "drivers.parts": ("age_threshold", "against", "stratum", "column"),
}
_READ_AS_TEXT = ("split", "accounted_for_by", "labels", "forms", "reasons", "methods", "weights")
_NAMES = {
    "analyses.groups": "groups",
    "analyses.groups.within_strata.largest": "strata",
    "analyses.cutoffs.points": "cutoffs",
    "analyses.prediction.groups": "error_rates",
    "analyses.prediction.calibration.bins": "calibration",
    "analyses.prediction.conflicts": "conflicts",
    "analyses.anti_classification.groups": "matched_profiles",
    "drivers.parts": "driver_parts",
    "remedy.gaps": "remedy_gaps",
    "remedy.other_plans": "other_plans",
    "remedy.other_plans.gaps": "other_plan_gaps",
    "remedy.overall_gaps": "remedy_overall_gaps",
    "remedy.other_plans.overall_gaps": "other_plan_overall_gaps",
    "amounts": "amount_models",
    "amounts.groups": "amounts",
    "amounts.groups.steps": "amount_steps",
    "amounts.groups.explained_by": "amount_explained",
    "amounts.pairs": "amount_pairs",
    "amounts.pairs.steps": "amount_pair_steps",
    "amounts.pairs.explained_by": "amount_pair_explained",
    "amounts.gaps_by_category": "gaps_by_category",
    "amounts.within": "gaps_within",
    "amounts_across_splits.pairs": "amount_pairs",
    "joint_models.gaps": "joint_gaps",
    "amounts.caveats": "amount_caveats",
    "amounts_across_splits": "amount_models_across_splits",
    "amounts_across_splits.groups": "amounts_across_splits",
    "amounts_across_splits.caveats": "amount_caveats",
}
_OF_A_MODEL = {"coefficients": "coefficients", "terms": "model_terms", "left_out": "left_out"}
# What a reader looks for comes first; the other columns follow in the order of the JSON.
_FIRST = (
    *("audit", "by", "split", "stage", "outcome_class", "kind", "name", "group", "against", "stratum", "cutoff"),
    *("point", "indicator", "category", "term"),
    *("strength", "basis"),
    *("n", "selected", "rate", "impact_ratio", "ratio_interval_low", "ratio_interval_high", "p_exact", "p_adjusted"),
    *("finding", "verdict", "level", "text", "shortfall", "reference"),
)
_FIRST_OF_DRIVERS = (
    *("audit", "by", "split", "stage", "outcome_class", "age_threshold", "group", "against", "stratum"),
    *("column", "kind", "spread", "value", "shortfall", "stands_out"),
)
_LAST = ("labels", "methods", "reasons")


def tables(report: Report) -> dict[str, list[Row]]:
    """Every table by name: `groups` first, then the others that this audit has, and `account` last."""
    if not isinstance(report, Review):
        return _audit_tables(report)
    found: dict[str, list[Row]] = {"groups": [], "conclusions": []}
    _add_rows(found, "conclusions", [each.model_dump(mode="json") for each in report.conclusions], {})
    for audit, results in report.audits.items():
        for name, rows in _audit_tables(results).items():
            if not name.startswith("conclusions"):
                found.setdefault(name, []).extend({"audit": audit} | row for row in rows)
    return found | {"account": found.pop("account")}


def _audit_tables(results: Results) -> dict[str, list[Row]]:
    data = results.model_dump(mode="json")
    for analysis in data["analyses"]:
        _groups_as_rows(analysis)
        analysis["groups"] += map(_hidden_row, analysis.get("hidden", {}).get("groups", ()))
    for table in data["amounts"]:
        table["groups"] += map(_hidden_row, table.get("hidden", {}).get("groups", ()))
    found: dict[str, list[Row]] = {"groups": [], "conclusions": []}
    for name, records in data.items():
        if name != "sources" and _is_table(records):
            _add_rows(found, name, records, {})
    if results.drivers is not None:
        found |= {name: found.get(name, []) for name in ("drivers", "driver_parts")}
    if results.remedy:
        _add_rows(found, "remedy", [data["remedy"]], {})
    if gap := results.pay_gap:
        found["pay_gap"] = list(indicator_rows(gap))
        _add_rows(found, "categories", data["pay_gap"].get("categories", []), {})
        found["filed"] = [{"name": name, "percent": value} for name, value in (gap.filed or {}).items()]
    return found | {"account": list(_account(data))}


def columns(rows: list[Row]) -> list[str]:
    names = dict.fromkeys(column for row in rows for column in row)
    first = _FIRST_OF_DRIVERS if names.keys() & {"spread", "stands_out"} else _FIRST
    rest = sorted((name for name in names if name not in first), key=lambda name: name.rpartition(".")[2] in _LAST)
    return [name for name in first if name in names] + rest


def main_table(found: dict[str, list[Row]]) -> list[Row]:
    """The groups; or the amounts, or the benchmark comparisons, of an audit that has nothing else."""
    return found["groups"] or found.get("amounts") or found.get("availability", [])


def is_p_value(column: str) -> bool:
    name = column.rpartition(".")[2]
    return name == "p" or name.startswith("p_") or column.startswith("p_parts.")


def without_zero_p(column: str, value: Any) -> Any:
    """A cell's value, but never a p-value of 0, which only ever means too small for a float."""
    return _UNDERFLOW if value == 0 and is_p_value(column) else value


def csv_bytes(report: Report) -> bytes:
    """One line for each group. The account of rows is repeated on each, so that the file stays one plain table."""
    rows: list[Row] = []
    for audit, results in named_audits(report).items():
        found = _audit_tables(results)
        account = {f"rows_{name}": getattr(results.rows, name) for name in ("read", "analysed")}
        account["rows_excluded"] = rows_left_out(results)
        account["account"] = "; ".join(f"{row['item']}: {row['value']}" for row in found["account"])
        rows += [({"audit": audit} if audit else {}) | row | account for row in main_table(found) or [{}]]
    return plain_csv(rows, [*(name for name in columns(rows) if name not in account), *account])


def plain_csv(rows: list[Row], names: list[str] | None = None) -> bytes:
    text = io.StringIO()
    writer = csv.DictWriter(text, names or list(rows[0]))
    writer.writeheader()
    writer.writerows({name: csv_cell(name, value) for name, value in row.items()} for row in rows)
    return csv_encoded(text.getvalue())


def csv_encoded(text: str) -> bytes:
    content = printable(text)
    # Excel reads accents only after a byte-order mark; other programs are happier without one.
    return content.encode("ascii" if content.isascii() else "utf-8-sig")


def _groups_as_rows(analysis: Row) -> None:
    """The JSON keys some figures by group, which in a table would make columns of the data's own labels."""
    for part in filter(None, (analysis.get("prediction"), analysis.get("anti_classification"))):
        part["groups"] = [{"group": group} | figures for group, figures in part["groups"].items()]
    for criterion in analysis["criteria"]:
        values, people = criterion.pop("values"), criterion.pop("people")
        criterion["groups"] = [
            {"group": group, "n": people.get(group), "value": value} for group, value in values.items()
        ]


def _hidden_row(name: str) -> Row:
    """A line that was simply missing would read as a group that nobody is in."""
    return {"group": name, "reasons": {"n": reason("group_hidden")}}


def csv_cell(column: str, value: Any) -> Any:
    if isinstance(value, str) and value.lstrip(" ").startswith(_FORMULA_STARTS):
        return "'" + value
    return without_zero_p(column, value)


def _is_table(value: Any) -> bool:
    return isinstance(value, list) and bool(value) and isinstance(value[0], dict)


def _add_rows(found: dict[str, list[Row]], path: str, records: list[Row], inherited: Row) -> None:
    name = _OF_A_MODEL.get(path.partition(".model.")[2]) or _NAMES.get(path)
    rows = found.setdefault(name or path.removeprefix("analyses.").removeprefix("groups."), [])
    for record in records:
        nested: dict[str, list[Row]] = {}
        row = inherited | dict(_cells(record, "", nested))
        rows.append(row)
        for name, inner in nested.items():
            keys = (*_KEYS, *_FURTHER_KEYS.get(f"{path}.{name}", ()))
            _add_rows(found, f"{path}.{name}", inner, {key: row[key] for key in keys if key in row})


def _cells(record: Row, prefix: str, nested: dict[str, list[Row]]) -> Iterator[tuple[str, Any]]:
    for field, value in record.items():
        name = prefix + field
        if _is_table(value):
            nested[name] = value
        elif isinstance(value, dict) and field in _READ_AS_TEXT:
            yield name, _as_text(value)
        elif isinstance(value, dict):
            yield from _cells(value, name + ".", nested)
        elif _is_interval(field, value):
            yield from zip((name + "_low", name + "_high"), value or (None, None), strict=True)
        elif isinstance(value, list):
            if value or field == "strata":
                yield name, (" / " if field == "by" else "; ").join(map(str, value))
        else:
            yield name, value


def _is_interval(field: str, value: Any) -> bool:
    if value is None:
        return field.endswith("interval")
    return isinstance(value, list) and len(value) == 2 and isinstance(value[0], float)


def _as_text(mapping: dict[str, str]) -> str:
    by_value = grouped((value, key) for key, value in mapping.items())
    return "; ".join(f"{', '.join(keys)}: {value}" for value, keys in by_value.items())


def _account(data: Row) -> Iterator[Row]:
    inputs = {f"input {position}": source for position, source in enumerate(data["sources"], 1)}
    hiding = {"hiding": data["hiding"] | {"availability": _shares(data["hiding"])}} if "hiding" in data else {}
    account = dict(data["account"])
    inputs |= {f"join {position}": table for position, table in enumerate(account.pop("joins", ()), 1)}
    return _items({"rows": data["rows"]} | account | inputs | hiding, ())


def _shares(hiding: Row) -> list[str]:
    return [" / ".join((*share["split"].values(), share["group"])) for share in hiding["availability"]]


def _items(mapping: Row, path: tuple[str, ...]) -> Iterator[Row]:
    for key, value in mapping.items():
        if isinstance(value, dict):
            yield from _items(value, (*path, key))
        else:
            yield {
                "item": " > ".join((*path, key or BLANK_LABEL)),
                "value": ", ".join(value) if isinstance(value, list) else value,
            }
