"""A public document carries no settings and no fingerprint. It is checked by making its record again from a spec."""

from dataclasses import replace
from pathlib import Path
from typing import Any

from fairstats.analysis.bias_audit.tables import columns_of, table_sets
from fairstats.analysis.overview import parts_by_split
from fairstats.errors import InputError
from fairstats.ingest.account import WITHHELD, JoinedTable, Source
from fairstats.kinds.registry import kind_of, make_spec
from fairstats.messages import Message
from fairstats.messages.voices import Voice
from fairstats.report.formats import subject_of
from fairstats.results.audit import Results
from fairstats.spec import PATH_SETTINGS
from fairstats.spec.file import is_spec_file, read_spec_file
from fairstats.verification.claims import claim_differences
from fairstats.verification.figures import FigureCheck, VersionChanges
from fairstats.verification.opening import open_report
from fairstats.verification.outcome import Check
from fairstats.verification.stored import Stored

_NO_FINGERPRINT = "A public document carries no fingerprint."
_AS_STATED = ("document", "schema_version", "settings", "account")
_OWN_FILES = ("logo", "templates")


def run_behind(public: Stored, path: Path | None, data: Any) -> Stored:
    """The run that the document is said to come from, as a result with its settings and inputs and no figures."""
    if path is None:
        raise InputError.of("report_needs_spec", name=public.name, document=public.document)
    run = _from_spec(path, public) if is_spec_file(path) else _from_analysis(path)
    if not kind_of(run.spec).filing_in(public.document):
        raise InputError.of("spec_of_other_report", name=run.name, report=run.spec.report, document=public.document)
    if data is None:
        names = [source.name for source in run.inputs]
        raise InputError.of("report_needs_data", name=public.name, document=public.document, names=names)
    return run


def _from_analysis(path: Path) -> Stored:
    run = open_report(path)
    if run.audits or run.document != "analysis":
        raise InputError.of("spec_not_of_one_audit", name=run.name)
    # One split's analysis has the settings of the whole audit.
    return replace(run, carried=run.carried | {"only_split": None})


def _from_spec(path: Path, public: Stored) -> Stored:
    """The files that it names are never opened. Their names only tell which of those given is which."""
    saved = read_spec_file(path)
    # A spec with no date was run on some day, which only the document records.
    settings = {"date": public.carried["settings"].get("date")} | saved.settings
    spec = make_spec({name: value for name, value in settings.items() if name not in PATH_SETTINGS})
    return Stored(
        name=path.name,
        carried={"document": public.document, "settings": {name: name in settings for name in (*_OWN_FILES, "ask")}},
        spec=spec,
        sources=tuple(_named(each.name) for each in saved.data or [Path("the data")]),
        joins=tuple(JoinedTable(source=_named(join.data), on=join.on) for join in spec.join),
    )


def _named(name: str) -> Source:
    return Source(name=name, kind="file", sha256=WITHHELD, sha256_of="bytes")


def part_for(public: Stored, results: Results) -> Results:
    """The part of the results that the document is of."""
    if not (labels := public.carried.get("split")):
        return results
    for part in parts_by_split(results):
        if list((part.only_split or {}).values()) == labels:
            return part
    raise InputError.of("report_of_absent_split")


def figures_check(public: Stored, run: Stored, results: Results, voice: Voice) -> Check:
    expected = subject_of(results, public.document).model_dump(mode="json")
    # Either may have been given as a flag beside the spec. The check of the text needs the file itself.
    expected["settings"] |= {name: True for name in _OWN_FILES if run.uses(name) or public.uses(name)}
    changed = VersionChanges.between(public.versions, expected["versions"])
    comparison = FigureCheck(run.spec, changed, skipped_paths=[("versions",)])
    comparison.compare(public.carried, expected)
    unshared = Message.of("fields_not_shared", maker=public.maker, fields=sorted(comparison.unshared_fields))
    return Check.of(
        [*claim_differences(public, expected["versions"]), *comparison.differences],
        agrees=f"Every figure and statement is the one that the settings of {run.name} give.",
        differs=Message.of("spec_gives_another", name=run.name).worded(voice),
        limits=[str(unshared)] if comparison.unshared_fields else [],
        uncounted=comparison.uncounted,
    )


def data_check(figures: Check, read: Check, run: Stored) -> Check:
    """`read` is the check of the data against the run, which may have fingerprints."""
    if not run.withholds_fingerprints and read.status != "unchecked":
        same = f"{_NO_FINGERPRINT} The data have the one that is in {run.name}."
        return replace(read, explanation=same) if read.status == "agrees" else read
    if figures.status == "unchecked":
        return read
    if figures.status == "differs":
        return Check("unchecked", f"{_NO_FINGERPRINT} Nothing tells other data or settings from edited figures.")
    return Check("agrees", f"{_NO_FINGERPRINT} These data give every figure in it, as others might.")


def as_release_1_1_carried(stored: Stored, results: Results) -> dict[str, Any]:
    """What a filing from before 1.2 should carry. Its settings and its account are taken as they stand."""
    document, figures = stored.document, dict[str, Any]()
    if results.pay_gap:
        private = {"categories"} if document == "summary" else None
        figures["pay_gap"] = results.pay_gap.model_dump(mode="json", exclude=private)
    elif document == "listing":
        units = (unit for unit in results.listing if results.only_split in (None, unit.split))
        figures["units"] = [unit.model_dump(mode="json") for unit in units]
    else:
        sets = {"sets": table_sets(results.analyses, columns_of(results)), "further_sets": results.further_tables or ()}
        figures = {name: [each.model_dump(mode="json") for each in found] for name, found in sets.items()}
    inputs = results.model_dump(mode="json", include={"sources", "rows", "only_split"})
    return {key: stored.carried.get(key) for key in _AS_STATED} | inputs | {document: figures}
