"""The contents of the backup's files."""

import json
from collections.abc import Callable, Iterator, Mapping
from functools import cached_property, partial
from importlib.resources import files
from pathlib import Path

import numpy as np
import pyarrow as pa

from fairstats._version import VERSION
from fairstats.analysis.measure import one_thread
from fairstats.backup.folder import TABLES, backup_paths
from fairstats.backup.models import Listed, listed_models
from fairstats.backup.places import PLACE, placed
from fairstats.backup.rows import Rows
from fairstats.backup.tests import Name, listed_tests
from fairstats.backup.text import Row, csv_bytes, table_of
from fairstats.backup.workings import Workings
from fairstats.errors import InputError
from fairstats.ingest.records import Records, read_records
from fairstats.report.save import File
from fairstats.report.seals import with_sealed_index
from fairstats.results.audit import Results
from fairstats.results.comparisons import Comparison, place_of
from fairstats.results.review import Report, named_audits
from fairstats.spec.file import stated_settings
from fairstats.spec.review_file import in_audit

_FIGURES = (
    *("n", "selected", "against_n", "against_selected", "value", "against_value", "impact_ratio", "gap", "shortfall"),
    *("z", "design_effect", "p", "log10_p", "p_report"),
)
_COLUMNS = {
    "audits": ("audit", "kind", "name", "value"),
    "comparisons": (
        *("id", "audit", "conclusion", "leads", "strength", "group", "against", "measure"),
        *(*PLACE, *_FIGURES, "test", "models", "ranks", "permuted"),
    ),
    "tests": (
        *("test", "audit", "family", "group", "against", "measure", "p", "log10_p", "p_report", "note"),
        *(*PLACE, "null"),
    ),
    "models": (
        *("model", "audit", "fit", "method", "term", "form", "level", "over", "up_to", "n", "estimate"),
        *("standard_error", "status", "model_n", "design_effect", "group", "against", *PLACE, "control", "category"),
    ),
}


def backup_files(report: Report, workings: Mapping[Name, Workings] | None, folder: Path) -> list[File]:
    if not workings:
        raise InputError.of("backup_without_data")
    if not all(each.origin for each in workings.values()):
        raise InputError.of("backup_of_a_stream")
    backup, package = _Backup(report, workings), files(__package__)
    makers = [partial(backup.csv, name) for name in TABLES]
    readme = package.joinpath("README.md").read_bytes().replace(b"VERSION", VERSION.encode())
    return with_sealed_index(
        list(zip(backup_paths(folder), [*makers, package.joinpath("check.R").read_bytes, lambda: readme], strict=True))
    )


class _Backup:
    """Each part is worked out when a file first needs it."""

    def __init__(self, report: Report, workings: Mapping[Name, Workings]) -> None:
        self._report, self._workings, self._audits = report, workings, named_audits(report)

    def csv(self, name: str) -> bytes:
        if name == "rows":
            return csv_bytes([each.table for each in self._rows.values()])
        if name == "readings":
            return csv_bytes(list(self._readings()))
        rows = {
            "audits": self._described,
            "comparisons": self._comparisons,
            "tests": self._test_rows,
            "models": self._terms,
        }
        return csv_bytes([table_of(list(rows[name]()), _COLUMNS[name])])

    @cached_property
    def _records(self) -> dict[Name, Records]:
        found = {}
        for name, own in self._workings.items():
            assert own.origin
            with in_audit(name):
                found[name] = read_records(own.origin, own.fingerprints)
        return found

    @cached_property
    def _rows(self) -> dict[Name, Rows]:
        taken = {name for records in self._records.values() for name in records.names.values()}
        return {
            name: Rows(records, self._audits[name].settings, name, taken) for name, records in self._records.items()
        }

    @cached_property
    def _models(self) -> list[tuple[Name, Listed]]:
        with one_thread():
            return [
                (name, model)
                for name, results in self._audits.items()
                for model in listed_models(results, self._records[name].tally, results.settings)
            ]

    @cached_property
    def _tests(self) -> list[tuple[Name, set[str], Row]]:
        audits = {name: (self._workings[name].tested, results.settings) for name, results in self._audits.items()}
        return [(name, {each.id for each in tested.comparisons}, row) for name, tested, row in listed_tests(audits)]

    def _readings(self) -> Iterator[pa.Table]:
        for name, rows in self._rows.items():
            audit = table_of([{"audit": name}], ())["audit"]
            yield from (each.add_column(0, "audit", audit.take(np.zeros(len(each), np.intp))) for each in rows.readings)

    def _described(self) -> Iterator[Row]:
        for name, results in self._audits.items():
            tally = self._records[name].tally
            facts: list[tuple[str, str, object]] = [("input", *each) for each in self._workings[name].fingerprints]
            for source in tally.sources:
                facts += [
                    ("passed over", f"{source.name}: {kind}", lines) for kind, lines in source.passed_over.items()
                ]
            facts += [("rows", "read", results.rows.read), ("rows", "analysed", results.rows.analysed)]
            facts += [("left out", *each) for each in tally.rows.excluded.items()]
            if rule := results.account.score_rule:
                facts.append(("score rule", rule.rule, rule.value))
            for role in self._rows[name].roles:
                facts.append((f"{role.role} {'number' if role.is_number else 'column'}", role.name, role.heading))
            for setting, value in stated_settings(results.settings).items():
                is_plain = not isinstance(value, list | dict)
                facts.append(("setting", setting, value if is_plain else json.dumps(value, ensure_ascii=False)))
            yield from (dict(zip(_COLUMNS["audits"], (name, *fact), strict=True)) for fact in facts)

    def _test_rows(self) -> Iterator[Row]:
        return (row for *_, row in self._tests)

    def _terms(self) -> Iterator[Row]:
        for number, (name, model) in enumerate(self._models, 1):
            yield from ({"model": number, "audit": name} | model.about | term for term in model.terms)

    def _comparisons(self) -> Iterator[Row]:
        tests = {(name, id_): row for name, ids, row in self._tests for id_ in ids}
        models: dict[tuple[Name, str], list[str]] = {}
        for number, (name, model) in enumerate(self._models, 1):
            for id_ in model.serves:
                models.setdefault((name, id_), []).append(str(number))
        concluded = {
            (conclusion.audit, each.id): {
                "conclusion": number,
                "leads": each is conclusion,
                "strength": each.strength,
                "p_report": each.p_report,
            }
            for number, conclusion in enumerate(self._report.conclusions, 1)
            for each in (conclusion, *conclusion.support)
        }
        for name, results in self._audits.items():
            tested_by = _tested_by(results)
            for each in results.comparisons:
                key, test = (name, each.id), tests.get((name, each.id), {})
                row = _comparison(each, results) | {"audit": name}
                # An audit's own comparisons are weighed over that audit alone, and a review's over all.
                if name is not None and each.p_report is not None:
                    row["p_report"] = max(float(str(test["p_report"])), each.p or 0.0)
                row |= concluded.get(key, {})
                yield row | {"test": test.get("test"), "models": " ".join(models.get(key, ()))} | tested_by(each)


def _comparison(found: Comparison, results: Results) -> Row:
    by_strata = found.measure in ("rate", "adjusted_rate") and not found.ignores_strata
    own = {name: getattr(found, name) for name in ("id", "group", "against", "stratum", "verdict", *_FIGURES)}
    return placed(found, results.settings, by_strata=by_strata) | own | {"measure": found.criterion or found.measure}


def _tested_by(results: Results) -> Callable[[Comparison], Row]:
    """For a comparison of amounts whose p is not the model's: the permutation, or which rank test and among whom."""
    tables = {place_of(table): table for table in (*results.amounts, *results.amounts_across_splits)}

    def method(found: Comparison) -> Row:
        table = tables.get(place_of(found)) if found.measure == "amount" else None
        row = table and table.between(found.group, found.against, found.stratum)
        if row and row.is_refuted(results.settings.alpha):
            return {"permuted": True}
        if not (row and row.tested_by == "ranks" and row.ranks):
            return {}
        return {"ranks": row.ranks.method + " among people alike in every control" * row.ranks.within_controls}

    return method
