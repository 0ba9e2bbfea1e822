"""An analysis's figures for its controls."""

from collections.abc import Iterable
from dataclasses import dataclass

import pandas as pd

from fairstats.analysis.comparing import TableContext
from fairstats.analysis.controls.anti_classification import anti_classification
from fairstats.analysis.controls.caveats import model_caveats
from fairstats.analysis.controls.regression import STRATUM, ModelOptions, regress, with_agreement
from fairstats.analysis.controls.repeats import CELL, ModelPeople
from fairstats.analysis.controls.shown_model import Setting
from fairstats.analysis.pools import Pool, strata_columns
from fairstats.ingest.tally import PEOPLE, YES, column
from fairstats.progress import Progress
from fairstats.records import Caveat, Undefined
from fairstats.results.audit import Analysis
from fairstats.results.controls import AdjustedFigures, AdjustedPair, Regression
from fairstats.results.groups import Group
from fairstats.results.models import LeftOut

_WORRYING_SHARE_MISSING = 0.1


@dataclass(frozen=True, kw_only=True)
class Models:
    """The regressions of one analysis, and the people that they were fitted on."""

    fits: dict[tuple[str, str], Regression]
    """By group and the group that it is set against."""
    options: ModelOptions
    cells: pd.DataFrame
    """Those with a known group and a value in each of the columns `traits`."""
    traits: list[str]
    missing: "pd.Series[int]"
    sizes: "pd.Series[int]"
    incomplete: list[str]
    """The controls that someone lacks."""


def fit_models(
    context: TableContext,
    pool: Pool,
    further_pairs: Iterable[tuple[str, str]],
    options: ModelOptions,
    progress: Progress | None = None,
) -> Models:
    """A regression of each other group against the reference, and of further pairs."""
    cells = pool.cells().assign(**{CELL: range(len(pool.rows))}) if pool.persons else pool.cells()
    traits = [column("control", name) for name in options.control]
    known = cells[cells["group"].notna()]
    is_complete = known[traits].notna().all(axis=1)
    sizes = known.groupby("group", observed=True)[PEOPLE].sum()
    missing = known[~is_complete].groupby("group", observed=False)[PEOPLE].sum()
    first_blank = known[traits].isna().to_numpy()[~is_complete].argmax(axis=1)
    lacking = known[~is_complete].groupby(["group", first_blank], observed=True)[PEOPLE].sum().to_dict()
    complete, labels = complete_cells(known, options)
    traits += [STRATUM] if options.strata else []

    reference = context.reference
    assert reference is not None
    pairs = [(group, reference) for group in sizes.index if group != reference]
    pairs = _distinct([*pairs, *further_pairs]) if options.leads else pairs
    models = {}
    for done, (group, against) in enumerate(pairs):
        if progress:
            progress(done, len(pairs))
        rows = complete[complete["group"].isin([group, against])]
        left_out = [
            LeftOut(why="control_missing", control=name, n=lacking.get((group, at), 0) + lacking.get((against, at), 0))
            for at, name in enumerate(options.control)
        ]
        setting = Setting(" / ".join(context.by), group, against, labels, left_out)
        repeats = context.repeats(group, against, as_copies=False)
        people = ModelPeople.of(pool.persons, rows, repeats.design_effect) if repeats and pool.persons else None
        fit = regress(rows, options, setting, repeats=people, is_shown=context.options.side_figures)
        models[group, against] = with_agreement(fit, options.alpha)
    incomplete = [name for name in options.control if known[column("control", name)].isna().any()]
    return Models(
        fits=models, options=options, cells=complete, traits=traits, missing=missing, sizes=sizes, incomplete=incomplete
    )


def complete_cells(cells: pd.DataFrame, options: ModelOptions) -> tuple[pd.DataFrame, list[str]]:
    """Those with a known group and every control; and the labels of the strata, by their `STRATUM`."""
    traits, labels = [column("control", name) for name in options.control], []
    if options.strata:
        by_stratum = cells.groupby(strata_columns(cells, options.strata), observed=True)
        labels = [" / ".join(each) for each in by_stratum.size().index.to_frame().itertuples(index=False)]
        cells = cells.assign(**{STRATUM: by_stratum.ngroup()})
        traits.append(STRATUM)
    # Columns that the model does not use, such as a score, may have kept like people apart.
    traits += [CELL] if CELL in cells else []
    return cells.groupby(["group", YES, *traits], observed=True, dropna=True)[PEOPLE].sum().reset_index(), labels


def with_controls(analysis: Analysis, found: Models) -> Analysis:
    """Adds the models, their caveats and anti-classification."""
    models, options, reference = found.fits, found.options, analysis.reference or ""
    effect = max((model.design_effect or 1.0 for model in models.values()), default=1.0)
    matched = anti_classification(
        found.cells, found.traits, missing=int(found.missing.sum()), alpha=options.alpha, design_effect=effect
    )
    caveats = list(model_caveats(models, leads=options.leads))
    if matched.missing:
        caveats.append(
            Caveat.of(
                "control_missing",
                warn=(found.missing / found.sizes).max() > _WORRYING_SHARE_MISSING,
                missing=matched.missing,
                people=matched.n + matched.missing,
                controls=found.incomplete,
            )
        )
    further = (AdjustedPair(**vars(model), group=group) for (group, to), model in models.items() if to != reference)
    return analysis.model_copy(
        update={
            "groups": tuple(_adjusted(group, models.get((group.group, reference))) for group in analysis.groups),
            "adjusted_pairs": tuple(further) or None,
            "anti_classification": matched,
            "caveats": (*analysis.caveats, *caveats),
        }
    )


def _distinct(pairs: Iterable[tuple[str, str]]) -> list[tuple[str, str]]:
    """A model serves both of its groups."""
    first: dict[frozenset[str], tuple[str, str]] = {}
    for pair in pairs:
        first.setdefault(frozenset(pair), pair)
    return list(first.values())


def _adjusted(group: Group, found: Regression | None) -> Group:
    model = found or Undefined(group.reasons["p_exact"])
    figures = AdjustedFigures(
        adjusted_odds_ratio=model.adjusted_odds_ratio,
        adjusted_gap=model.adjusted_gap,
        p_regression=model.p_regression,
        regression=found,
        reasons={name: why for name, why in (model.reasons or {}).items() if name in AdjustedFigures.model_fields},
    )
    return Group.joining(group, figures)
