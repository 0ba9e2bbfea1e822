"""The result of an audit, and the ways to take it out."""

import json
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from os import PathLike
from pathlib import Path
from typing import Any, Generic, TypeVar

import pandas as pd

from fairstats.api.outputs import Outputs
from fairstats.backup.workings import Workings
from fairstats.errors import InputError, suggestion
from fairstats.ingest.account import Rows
from fairstats.ingest.question import Question
from fairstats.kinds.standard import Document
from fairstats.records import Caveat
from fairstats.report import save
from fairstats.report.formats import check_format, render
from fairstats.report.save import File
from fairstats.results.alternatives import Alternative
from fairstats.results.amounts import Amounts, JointModel
from fairstats.results.audit import Analysis, Results
from fairstats.results.availability import Availability
from fairstats.results.changes import Change
from fairstats.results.comparisons import Comparison
from fairstats.results.conclusions import Conclusion
from fairstats.results.drivers import Driver
from fairstats.results.gate import ABOUT_CRITERIA, FINDINGS, STRENGTHS, UNEVEN_FILTER, conditions_holding, may_be_hidden
from fairstats.results.hiding import PublishedRows
from fairstats.results.pay_gap import PayGap
from fairstats.results.remedy import Remedy
from fairstats.results.review import Report, audits_in
from fairstats.spec.values import local_path

_CONDITIONS = (*STRENGTHS, *FINDINGS, UNEVEN_FILTER, *ABOUT_CRITERIA)
_OUTPUT_FOR = {None: "output", "summary": "output", "analysis": "full_analysis"}

_Report = TypeVar("_Report", bound=Report, covariant=True)


class Result(Generic[_Report]):
    """What the results of an audit and of a review share."""

    def __init__(
        self, results: _Report, inputs: Sequence[Path] = (), workings: Mapping[str | None, Workings] | None = None
    ) -> None:
        self._results = results
        self._inputs = tuple(inputs)
        self._workings = workings

    def __getstate__(self) -> dict[str, Any]:
        """A pickle is as private as the object, but need not carry the whole input, as the workings of a frame do."""
        return vars(self) | {"_workings": None}

    @property
    def conclusions(self) -> tuple[Conclusion, ...]:
        """What was found, strongest first. In a review they are weighed over all of its audits."""
        return self._results.conclusions

    @property
    def changes(self) -> tuple[Change, ...]:
        """With a baseline, each conclusion of either result beside the other."""
        return self._results.changes or ()

    @property
    def drivers(self) -> tuple[Driver, ...]:
        """With `driver`, where each strong or suggestive gap arises. In a review each names its `audit`."""
        report = self._results
        if isinstance(report, Results):
            return report.drivers or ()
        audits = report.audits.items()
        return tuple(each.model_copy(update={"audit": name}) for name, own in audits for each in own.drivers or ())

    def matches(self, *conditions: str) -> tuple[str, ...]:
        """Those of the conditions that hold, as `--fail-on` reads them. Empty, and so false, if none does.

        A condition is "strong"; "suggestive", for that or stronger; a finding, such as "indicated";
        "uneven_filter", if a filter left out significantly more of one group; a fairness criterion, which holds if
        its verdict is "differs"; or "beyond_tolerance", if any differs by more than that.
        In a review, a strength is that over all of its audits. A loaded result that hides comparisons raises
        `InputError` for a condition that only they could meet.
        """
        names = check_conditions(conditions)
        has_actual = any(results.settings.actual for results in audits_in(self._results))
        if not has_actual and (criteria := [name for name in names if name in ABOUT_CRITERIA]):
            raise InputError.of("criterion_needs_actual", name=criteria[0])
        holding = conditions_holding(self._results)
        if unmet := [name for name in names if name not in holding and may_be_hidden(self._results, name)]:
            raise InputError.of("gate_on_hidden_result", name=unmet[0])
        return tuple(name for name in names if name in holding)

    def to_dict(self) -> dict[str, Any]:
        """The JSON result, as plain Python values."""
        return self._results.model_dump(mode="json")

    def to_frame(self, table: str = "groups") -> pd.DataFrame:
        """One of the workbook's tables; by default, a row for each group in each analysis."""
        from fairstats.report import tables

        found = tables.tables(self._results)
        if table not in found:
            raise InputError.of("no_such_table", table=table, found=found)
        rows = tables.main_table(found) if table == "groups" else found[table]
        return pd.DataFrame(rows, columns=tables.columns(rows))

    def summary(self, *, width: int = 100, colour: bool = False) -> str:
        """The text that the command line prints."""
        from fairstats.report.terminal import render_terminal

        return render_terminal(self._results, width=width, colour=colour)

    def save_exhibits(self, folder: str | PathLike[str]) -> list[Path]:
        """Write each numbered table and chart of the report as a file of its own, in place of any earlier exhibits."""
        return write(self, Outputs(exhibits=local_path(folder)))

    def save_backup(self, folder: str | PathLike[str]) -> list[Path]:
        """Write all that another expert needs to recompute the report in R. The folder holds people's rows.

        The data are read again, so they must be as they were. A loaded or unpickled result has none.
        """
        return write(self, Outputs(backup=local_path(folder)))

    def __str__(self) -> str:
        return self.summary()

    def _repr_html_(self) -> str:
        from fairstats.report.html import render_notebook

        return render_notebook(self._results)


class AuditResult(Result[Results]):
    """What `audit`, `compare` and `availability` return. Its records are immutable, and mirror the JSON."""

    @property
    def comparisons(self) -> tuple[Comparison, ...]:
        """Each group against its reference or benchmark, on each measure; and every other pair that is evidence."""
        return self._results.comparisons

    @property
    def questions(self) -> tuple[Question, ...]:
        """Those left open by `ask=False`."""
        return self._results.questions

    @property
    def alternatives(self) -> tuple[Alternative, ...]:
        """With `alternative` or `component`: each other way to decide, for each pair of groups that is weighed."""
        return self._results.alternatives or ()

    @property
    def across_splits(self) -> tuple[Analysis, ...]:
        return self._results.across_splits

    @property
    def analyses(self) -> tuple[Analysis, ...]:
        return self._results.analyses

    @property
    def availability(self) -> tuple[Availability, ...]:
        return self._results.availability

    @property
    def amounts(self) -> tuple[Amounts, ...]:
        """With `amount`, a table for each attribute and split."""
        return self._results.amounts

    @property
    def amounts_across_splits(self) -> tuple[Amounts, ...]:
        return self._results.amounts_across_splits

    @property
    def joint_models(self) -> tuple[JointModel, ...]:
        """With `amount` and several attributes: all of them in one model, for each split."""
        return self._results.joint_models or ()

    @property
    def remedy(self) -> Remedy | None:
        """With `remedy`, `budget` or `raise_cap`: the totals of the raises that would close the strong gaps."""
        return self._results.remedy

    @property
    def pay_gap(self) -> PayGap | None:
        """The statutory measures of a pay-gap report."""
        return self._results.pay_gap

    @property
    def rows(self) -> Rows | PublishedRows:
        return self._results.rows

    @property
    def caveats(self) -> tuple[Caveat, ...]:
        """Those that concern the data as a whole; each analysis has its own."""
        return self._results.caveats

    @property
    def findings(self) -> frozenset[str]:
        """The findings of the conclusions and of the tables: with strata the combined ones, and else all."""
        return frozenset(conditions_holding(self._results).intersection(FINDINGS))

    def save(self, path: str | PathLike[str], *, document: Document | None = None) -> Path:
        """Write a file whose extension picks the format: .html, .pdf, .docx, .md, .json, .csv or .xlsx.

        Args:
            path: The file. An earlier one is replaced only once the new one is whole, and an input never is.
            document: "analysis", "summary" (Local Law 144 and pay gaps), "listing" (layoffs), or "workers_copy" or
                "authority_copy" (the EU pay gap). Unless told, it is the summary where there is one, and else the
                analysis.
        """
        target = local_path(path)
        check_format(target, self._results.settings.report, document)
        where: dict[str, Any] = {_OUTPUT_FOR.get(document, str(document)): [target]}
        write(self, Outputs(**where))
        return target

    def save_raises(self, path: str | PathLike[str]) -> Path:
        """Write the confidential worksheet of raises, as .xlsx or .csv. The audit needs `remedy` and `id`."""
        return write(self, Outputs(raises=[local_path(path)]))[0]

    def save_splits(
        self, folder: str | PathLike[str], *, formats: Iterable[str] = ("pdf",), document: Document | None = None
    ) -> list[Path]:
        """Write one report for each split, in each format, with an index.html that links to them.

        A layoff's analyses go to `confidential/` in the folder, and its listings to `listings/`. With `document`, as
        for `save`, only that one is written, straight into the folder.
        """
        names = [formats] if isinstance(formats, str) else list(formats)
        return write(self, Outputs(per_split=local_path(folder), per_split_format=names, per_split_document=document))

    def __repr__(self) -> str:
        rows = "" if self.rows.analysed is None else f"{self.rows.analysed:,} rows analysed, "
        return f"<AuditResult: {rows}findings {sorted(self.findings)}>"


def check_conditions(conditions: Sequence[str]) -> tuple[str, ...]:
    if not all(isinstance(name, str) for name in conditions):
        raise InputError.of("conditions_not_apart")
    names = tuple(name.replace("-", "_") for name in conditions)
    for name in names:
        if name not in _CONDITIONS:
            findings = (*STRENGTHS, *FINDINGS, UNEVEN_FILTER, ABOUT_CRITERIA[0])
            raise InputError.of("no_such_finding", name=name, hint=suggestion(name, _CONDITIONS), findings=findings)
    return names


def write(
    result: Result[Report], outputs: Outputs, track: Callable[[Sequence[File]], Iterable[File]] = iter
) -> list[Path]:
    """Write every output, or none."""
    files = outputs.files(result._results, result._inputs, result._workings)
    paths = [path for path, _ in files]
    save.write_all(track(files), lambda: outputs.stale(paths))
    return paths


def json_bytes(result: Result[Report]) -> bytes:
    """In ASCII, since PowerShell decodes a program's output by the console's code page."""
    text = render(result._results, ".json").decode()
    return re.sub(r"[^\x00-\x7f]+", lambda found: json.dumps(found[0])[1:-1], text).encode()
