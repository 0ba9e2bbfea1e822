"""What a draft amounts to, worked out afresh for each request.

Each layer adds to the one above it: the files, the purpose, the columns, the details, the sorting of outcomes, and
the answers to questions about the data. An answer that no layer asks for has no effect, until one does again.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property, partial
from pathlib import Path
from typing import Any, Concatenate, ParamSpec, TypeVar

from fairstats.api.guide import outcomes
from fairstats.api.guide.columns import GuessedColumns, guess_columns, sections_of, spelt_as_in
from fairstats.api.guide.files import DataFile, Layout, Survey, joined_survey
from fairstats.api.guide.saved import SavedAudit
from fairstats.api.guide.setup import Answer, Preview, Question, Setup, layout_used, with_answers
from fairstats.app import links, work
from fairstats.app.answers import Form, form_of, name_for
from fairstats.app.desk import CancelledError, Draft, desk
from fairstats.app.details import Details
from fairstats.app.fields import entries_for, names_columns, settings_from
from fairstats.app.purposes import OF_THE_SUBJECT, PURPOSES, Purpose, purpose_of
from fairstats.app.sorting import Sorting, sortings_of
from fairstats.app.tasks import Task, Workspace
from fairstats.app.uploads import in_use
from fairstats.app.wording import Problem, RefusedError

_Arguments = ParamSpec("_Arguments")
_Value = TypeVar("_Value")


@dataclass(frozen=True, slots=True)
class Layer:
    """One step's fields, and the settings so far."""

    form: Form
    settings: dict[str, Any]
    problems: list[Problem]
    guessed: tuple[str, ...] = ()
    """The fields that hold a guess which the user has not yet accepted."""


@dataclass(frozen=True, slots=True)
class Questioning:
    questions: dict[str, Question]
    """By field, answered or not."""
    unsettled: list[str]
    settings: dict[str, Any]
    preview: Preview | None
    """Once nothing is left to ask."""


class Audit:
    """With `waits`, it starts any reading of the files that it needs. Otherwise it goes by what has been read."""

    def __init__(self, draft: Draft, *, waits: bool = False) -> None:
        self.draft, self.id, self.waits = draft, draft.id, waits
        self.opened = draft.opened
        self.files: dict[str, DataFile] = self.opened.files if self.opened else {}
        self.obstacle: RefusedError | CancelledError | None = None
        """Why some work that it needs was not done."""
        self.unfinished: Task | None = None
        """Work that it needs, and that is running, was cancelled or failed."""
        self.done: dict[str, bool] = {}
        """By step, as far as that has been worked out."""

    def result_of(
        self,
        function: Callable[Concatenate[Workspace, _Arguments], _Value],
        *arguments: _Arguments.args,
        **keywords: _Arguments.kwargs,
    ) -> _Value | None:
        if not self.waits:
            task = desk().find(self.id, function, *arguments)
            if task and task.state != "done":
                self.unfinished = task
            return task.ending.value if task and task.ending else None
        try:
            return desk().value(self.id, function, *arguments, **keywords)
        except (RefusedError, CancelledError) as error:
            self.obstacle = error
            return None

    def _given(self, name: str) -> list[str] | None:
        return self.draft.answers.given.get(self.purpose.key_of(name))

    # The files

    @cached_property
    def links(self) -> Form:
        assert self.opened
        return links.entries_of(self.files, self.opened.proposed, self.draft.answers)

    @cached_property
    def linked(self) -> tuple[Layout, list[Problem]]:
        assert self.opened
        if len(self.files) == 1:
            return Layout(tuple(self.files)), []
        return links.layout_from(self.links, self.files, self.opened.proposed)

    @property
    def layout(self) -> Layout:
        return self.linked[0]

    @property
    def tables(self) -> Setup:
        return Setup.of(self.files, self.layout)

    @cached_property
    def survey(self) -> tuple[Survey, dict[str, str]]:
        return joined_survey(self.files, self.layout)

    def own_name(self, column: str) -> str | None:
        """As the files spell it, if they have it."""
        return spelt_as_in(self.survey[0], column)

    # The purpose, and what comes from last time

    @cached_property
    def chosen(self) -> Purpose | None:
        saved = self.opened and self.opened.saved
        given = next(iter(self.draft.answers.given.get("report", ())), "")
        return PURPOSES.get(given) or (purpose_of(saved.settings) if saved else None)

    @property
    def purpose(self) -> Purpose:
        assert self.chosen
        return self.chosen

    @cached_property
    def saved(self) -> SavedAudit | None:
        """The audit that this one repeats."""
        saved = self.opened.saved if self.opened else None
        return saved if saved and purpose_of(saved.settings) is self.chosen else None

    @cached_property
    def _saved_reasons(self) -> str | None:
        """Saved settings may leave out some reasons, and list no others."""
        settings = self.opened.saved.settings if self.opened and self.opened.saved else {}
        if not outcomes.is_sortable(settings):
            return None
        dropped = (name for name in settings.get("drop", ()) if (self.own_name(name) or "") == self.guesses.reasons)
        return outcomes.reasons_in(settings) or next(dropped, None)

    @cached_property
    def _carried(self) -> dict[str, Any]:
        """All that came with the files, but for the sorting of outcomes."""
        assert self.opened
        uploads = self.draft.uploads.values()
        own = {n: value for path, each in self.draft.with_file.items() if path in uploads for n, value in each.items()}
        if not (saved := self.opened.saved):
            return own | self.purpose.settings
        settings = outcomes.without_sorting(saved.settings, self._saved_reasons)
        if not self.saved:
            old, new = purpose_of(settings), self.purpose
            left = {*old.settings, *old.fields} - set(new.fields) | {*OF_THE_SUBJECT}
            taken = {name for section in sections_of(new.settings) for name in section.model_fields} - left
            settings = outcomes.with_filled_in_for_yes(settings, False)
            settings = {name: value for name, value in settings.items() if name in taken}
        return own | settings | self.purpose.settings

    # The columns

    @cached_property
    def guesses(self) -> GuessedColumns:
        return guess_columns(self.files, self.layout, self.purpose.settings, self.draft.audited)

    @cached_property
    def columns(self) -> Layer:
        carried, fields = self._carried, self.purpose.fields
        entries = dict(entries_for(carried, fields).lists())
        guesses = {} if self.saved else dict(entries_for(self.guesses.settings, fields).lists())
        if self.purpose.is_of_decision:
            entries["reasons"] = [self._saved_reasons] if self.saved and self._saved_reasons else []
            entries["filled"] = ["on"] if outcomes.is_filled_in_for_yes(carried) else []
            guesses["reasons"] = [self.guesses.reasons] if self.guesses.reasons and not self.saved else []
        guessed = []
        for name, entry in entries.items():
            accepted = [] if self.saved else self.draft.answers.accepted.get(self.purpose.key_of(name), [])
            if (given := self._given(name)) is not None:
                entries[name] = given
            elif not entry and guesses.get(name) and not (accepted and all(map(self.own_name, accepted))):
                entries[name] = guesses[name]
                guessed.append(name)
            else:
                entries[name] = entry or accepted
        form = form_of(entries)
        if form.get("decision") != carried.get("decision") or not form.get("filled"):
            carried = outcomes.with_filled_in_for_yes(carried, False)
        return Layer(form, *settings_from(form, fields, carried), tuple(guessed))

    @property
    def reasons(self) -> str | None:
        return self.columns.form.get("reasons")

    def respelt(self, form: Form) -> Form:
        """With each column spelt as the files spell it."""
        return form_of(
            {
                name: [self.own_name(each) or each for each in values] if names_columns(name) else values
                for name, values in form.lists()
            }
        )

    # The details

    def _with_given(self, fields: tuple[str, ...]) -> Layer:
        before = self.columns.settings
        given = {name: values for name in fields if (values := self._given(name)) is not None}
        form = form_of(dict(entries_for(before, fields).lists()) | given)
        return Layer(form, *settings_from(form, given, before))

    @cached_property
    def offered(self) -> Details:
        details = partial(Details.of, self.purpose, self._carried, has_links=bool(self.layout.links))
        usual = details(asks_for_values=False)
        # A renaming that is typed here never takes the place of the step Outcomes.
        settings = self._with_given(usual.fields).settings | {"map": self.columns.settings.get("map", {})}
        if self.columns.form.get("filled") or outcomes.is_sortable(settings):
            return usual
        return details(asks_for_values=True)

    @cached_property
    def details(self) -> Layer:
        layer = self._with_given(self.offered.fields)
        settings, problems = layer.settings, layer.problems
        if self.columns.form.get("filled"):
            return replace(layer, settings=outcomes.with_filled_in_for_yes(settings, True))
        if "selected" not in self.offered.fields and self.purpose.is_of_decision:
            for name, column in outcomes.sorted_elsewhere(settings, self.reasons):
                problems.append(Problem(f"The values of “{column}” are sorted in the step “Outcomes”.", name))
                settings = {each: value for each, value in settings.items() if each != name}
        return replace(layer, settings=settings)

    @property
    def supplied(self) -> dict[str, Path]:
        """Even those that the user has ticked not to use."""
        earlier = self.opened and self.opened.earlier
        return ({"baseline": earlier} if earlier else {}) | self.draft.supplied

    # The outcomes

    @property
    def is_sortable(self) -> bool:
        return outcomes.is_sortable(self.details.settings)

    @cached_property
    def _sorted_as_saved(self) -> dict[str, Any]:
        """A column's sorting follows it to a new name, and not to another column that takes its place."""
        settings = self.details.settings
        if not (self.saved and outcomes.is_sortable(self.saved.settings)):
            return settings
        pairs = (self.saved.settings["decision"], settings["decision"]), (self._saved_reasons, self.reasons)
        for old, new in pairs:
            if old and new and self.own_name(old) in (None, self.own_name(new)):
                settings = outcomes.with_sorting_of(settings, new, self.saved.settings, old)
        return settings

    @cached_property
    def sortings(self) -> list[Sorting] | None:
        """None until the values have been counted."""
        settings = self._sorted_as_saved
        decision, main = settings["decision"], [self.files[name] for name in self.layout.main]
        counted = None if self.reasons else outcomes.surveyed_values(main, decision)
        counted = counted or self.result_of(work.count_values, self.tables, decision, self.reasons)
        if counted is None:
            return None
        return sortings_of(counted, settings, self.purpose.subject, self.draft.answers, is_saved=bool(self.saved))

    # The questions about the data

    @cached_property
    def questioning(self) -> Questioning:
        """An answer holds while its question is still raised. It may raise others, which are then asked as well."""
        settings = self._sorted_as_saved if self.is_sortable else self.details.settings
        for sorting in (self.sortings or ()) if self.is_sortable else ():
            settings = sorting.applied_to(settings)
        questions: dict[str, Question] = {}
        tried = []
        while preview := self.result_of(work.preview, self._setup(settings).without_cover()):
            if not preview.questions:
                return Questioning(questions, [], settings, preview)
            raised = {
                name_for("ask", each.code, each.column, *sorted(each.values or ())): each for each in preview.questions
            }
            chosen = {name: self.answer_to(name, each) for name, each in raised.items()}
            questions = questions | raised
            if (unanswered := [name for name in chosen if not chosen[name]]) or settings in tried:
                return Questioning(questions, unanswered or list(raised), settings, None)
            tried.append(settings)
            settings = with_answers(settings, filter(None, chosen.values()))
        return Questioning(questions, [], settings, None)

    def answer_to(self, name: str, question: Question) -> Answer | None:
        given = self.draft.answers.given.get(name)
        return next((each for each in question.answers if given == [name_for("answer", each.text)]), None)

    # The whole

    def _setup(self, settings: dict[str, Any]) -> Setup:
        layout = layout_used(self.files, self.layout, settings) if self.layout.links else self.layout
        return Setup.of(self.files, layout).with_settings(dict(sorted(settings.items())))

    @cached_property
    def setup(self) -> Setup:
        """Ready to run, with the tally that was read for its check."""
        assert self.questioning.preview
        setup = self._setup(self.questioning.settings | in_use(self.supplied, self.draft.answers))
        return replace(setup, read=self.questioning.preview.kept)

    @property
    def files_used(self) -> list[str]:
        if not self.done.get("questions"):
            return list(self.draft.uploads)
        return [
            path.name for path in (*self.setup.data, *(each["data"] for each in self.setup.settings.get("join", ())))
        ]

    @property
    def own_title(self) -> str | None:
        saved = self.opened and self.opened.saved
        return next(iter(self.draft.answers.given.get("title", [saved and saved.settings.get("title")])), None)

    @property
    def title(self) -> str:
        in_review = self.draft.review and desk().reviews[self.draft.review].names.get(self.id)
        return in_review or self.own_title or (self.chosen.title if self.chosen else "New audit")
