"""Which law a report cites: that of its own field, for the traits that it compares."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Literal, Self, get_args

from fairstats.report.phrases import Content, Wording
from fairstats.report.traits import trait_in
from fairstats.results.audit import Results

Statute = Literal[
    "title_vii",
    "adea",
    "age_subgroups",
    "other_traits",
    "ll144",
    "credit",
    "mortgages",
    "housing",
    "housing_age",
    "admissions",
]
ChangeInLaw = Literal["guidelines", "enforcement", "regulation_b", "hud_rule", "title_vi_rules"]

_PROTECTED_AGE = 40
_CHANGES: dict[Statute, tuple[ChangeInLaw, ...]] = {
    "title_vii": ("guidelines",),
    "credit": ("regulation_b",),
    "mortgages": ("hud_rule",),
    "housing": ("hud_rule",),
    "admissions": ("title_vi_rules",),
}


@dataclass(frozen=True, slots=True, kw_only=True)
class LegalView:
    statutes: tuple[Statute, ...]
    """Empty where no field's law is cited."""
    changes: tuple[ChangeInLaw, ...]
    benchmark: Literal["guidelines", "guidelines_and_analogy", "analogy_in_employment", "analogy"]
    """Whether four-fifths was written for these comparisons."""
    other_thresholds: tuple[float, ...]
    """Those that were used in its place."""
    older_subgroups: tuple[int, ...]
    omits_age_40: bool
    """A layoff whose age thresholds leave out the one at which protection starts."""
    has_rates: bool
    has_amounts: bool
    """Four-fifths concerns only rates, and the cases on regression only amounts."""

    @classmethod
    def of(cls, *audits: Results) -> Self:
        """The law for one audit, or for all those of a review."""
        cited = {statute for results in audits for statute in _statutes(results)}
        changes = {change for statute in cited for change in _CHANGES.get(statute, ("enforcement",))}
        changes |= {"enforcement"} if cited else set()
        has_rates = not all(results.amounts for results in audits)
        changes -= set() if has_rates else {"guidelines"}
        layoffs = [results.settings.age_thresholds for results in audits if results.settings.report == "layoff"]
        return cls(
            statutes=tuple(statute for statute in get_args(Statute) if statute in cited),
            changes=tuple(change for change in get_args(ChangeInLaw) if change in changes),
            benchmark=_benchmark(cited, all(_field(results) == "employment" for results in audits)),
            other_thresholds=tuple(sorted({results.settings.threshold for results in audits} - {0.8})),
            older_subgroups=tuple(sorted({age for ages in layoffs for age in ages if age > _PROTECTED_AGE})),
            omits_age_40=any(_PROTECTED_AGE not in ages for ages in layoffs),
            has_rates=has_rates,
            has_amounts=any(results.amounts for results in audits),
        )

    @staticmethod
    def passages(names: Iterable[str]) -> Content:
        return list(map(Wording("legal"), names))

    @property
    def cites_title_vii(self) -> bool:
        """Its cases, and the Uniform Guidelines, are named only where this holds."""
        return "title_vii" in self.statutes


def _benchmark(
    cited: set[Statute], is_employment: bool
) -> Literal["guidelines", "guidelines_and_analogy", "analogy_in_employment", "analogy"]:
    if "title_vii" not in cited:
        return "analogy_in_employment" if is_employment else "analogy"
    return "guidelines" if is_employment and cited <= {"title_vii", "ll144"} else "guidelines_and_analogy"


def _field(results: Results) -> str:
    spec = results.settings
    if spec.is_pay_gap:
        # It cites its own law, and none of the United States.
        return "general"
    is_about_jobs = spec.report == "ll144" or (spec.report == "layoff" and spec.domain != "general")
    return "employment" if is_about_jobs else spec.domain


def _statutes(results: Results) -> Iterator[Statute]:
    spec, field = results.settings, _field(results)
    traits = {trait_in(name, results) for name in spec.by} | ({"age"} if spec.age else set())
    is_only_age = traits == {"age"}
    applies: dict[Statute, bool] = {
        "title_vii": field == "employment" and "any" in traits,
        "adea": field == "employment" and "age" in traits,
        "age_subgroups": field == "employment" and _has_older_subgroup(results),
        "other_traits": field == "employment" and "disability_or_service" in traits,
        "ll144": spec.report == "ll144",
        "credit": field == "lending",
        "mortgages": field == "lending" and not is_only_age,
        "housing": field == "housing" and not is_only_age,
        "housing_age": field == "housing" and "age" in traits,
        "admissions": field == "admissions",
    }
    return (statute for statute, holds in applies.items() if holds)


def _has_older_subgroup(results: Results) -> bool:
    spec = results.settings
    edges = [edge for name, each in spec.bands.items() if trait_in(name, results) == "age" for edge in each]
    return any(age > _PROTECTED_AGE for age in (*edges, *(spec.age_thresholds if spec.age else ())))
