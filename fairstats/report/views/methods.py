"""Which methods a document has used, and so must explain (wording/methods.html)."""

from collections.abc import Sequence

from fairstats.report.phrases import Content, Wording
from fairstats.report.views.audit import AuditView

say = Wording("methods")


class MethodsView:
    def __init__(self, audits: Sequence[AuditView]) -> None:
        self._audits = audits
        self._tables = [analysis for each in audits for analysis in each.results.analyses]
        self._specs = [each.settings for each in audits if each.results.analyses]
        """Those of the audits that compare rates."""
        self._is_full = any(spec.detail == "full" for spec in self._specs)
        picked = {
            (each.settings.min_per_group, each.settings.min_share)
            for each in audits
            if each.results.analyses and not each.has_eeo1_reference
        }
        self._minimums = sorted(picked) if any(not analysis.reference_fixed for analysis in self._tables) else []
        """The least number and share of people with which a group can be picked as the reference."""

    @property
    def paragraphs(self) -> list[Content]:
        audits, specs = self._audits, self._specs
        results, groups = [each.results for each in audits], [group for each in self._tables for group in each.groups]
        has_benchmarks, has_strata = any(each.availability for each in results), any(spec.strata for spec in specs)
        adjusts = any(spec.adjust for spec in specs)
        # In full detail, controls and criteria are explained beside their tables.
        brief = [analysis for each in audits if not each.is_full for analysis in each.results.analyses]
        has_strong = any(one.found.strength == "strong" for each in audits for one in each.significant)
        declared = list(dict.fromkeys(each for spec in specs for each in spec.primary))
        is_combined = has_strata or any(each.across_splits for each in results)
        return [
            self._ratios if self._tables else None,
            *self._amounts,
            [
                say("p_values", self._is_full),
                say("tests_of_rates", when=self._tables),
                say("repeats") if any(group.clustered for group in groups) else say("independent", when=self._tables),
            ],
            [say("conclusions", bool(self._minimums)), say("primary", declared, when=declared)],
            say(
                "findings",
                sorted({each.settings.threshold for each in audits}),
                adjusts,
                when=self._tables or has_benchmarks,
            ),
            [say("adjusted"), say("widened" if adjusts else "not_widened")] if adjusts or self._is_full else None,
            [say("combined", when=is_combined), say("homogeneity", when=has_strata)],
            say("controls", when=any(group.regression for analysis in brief for group in analysis.groups)),
            say("criteria", when=any(analysis.prediction for analysis in brief)),
            say("power", when=any(group.power for group in groups) and (self._is_full or not has_strong)),
            say("scores", when=any(spec.score for spec in specs)),
            say("alternatives", when=any(each.alternatives for each in results)),
            say("benchmarks", when=has_benchmarks),
            say("changes", when=any(change.p is not None for each in results for change in each.changes or ())),
            self._further if self._is_full else None,
        ]

    @property
    def _ratios(self) -> Content:
        return [
            say("ratios"),
            say("ratio_of_a_good_outcome", when=any(not spec.adverse for spec in self._specs)),
            say("ratio_of_a_bad_outcome", when=any(spec.adverse for spec in self._specs)),
            say("under_one"),
            say("highest_category", when=any(each.has_eeo1_reference for each in self._audits)),
            *(say("picked_reference", *each) for each in self._minimums),
            say("unknowns_and_shortfall"),
        ]

    @property
    def _amounts(self) -> list[Content]:
        views = [each.amounts for each in self._audits if each.amounts]
        uses = {name for each in views for name in each.uses}
        model = [
            say("amounts", uses),
            say("logarithm", when="log" in uses),
            say("amount_controls", when="controls" in uses),
            say("cost", when="cost" in uses),
        ]
        tests = [
            say("standard_errors", uses),
            say("permutation"),
            *(say(f"amount_{name}", when=name in uses) for name in ("pairs", "categories", "joint")),
        ]
        return [
            *([model, tests] if "model" in uses else []),
            [say("ranks", when=uses & {"ranks", "combined"}), say("ranks_combined", when="combined" in uses)],
            say("privacy", max((each.floor for each in views), default=0), when=views),
        ]

    @property
    def _further(self) -> Content:
        resampled = [spec for spec in self._specs if spec.resamples and not spec.strata and spec.detail == "full"]
        return [
            say("further", any(spec.boschloo for spec in self._specs)),
            say("all_groups", when=any(analysis.all_groups for analysis in self._tables)),
            *(say("bootstrap", *each) for each in sorted({(spec.bootstrap, spec.resamples) for spec in resampled})),
            say("other_shortfalls"),
        ]
