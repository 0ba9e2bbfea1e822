"""The fields that say what each file is for, and the layout that they give."""

from collections.abc import Mapping

from fairstats.api.guide.files import DataFile, Layout, Link, alike
from fairstats.app.answers import Answers, Form, form_of, name_for
from fairstats.app.wording import Problem


def entries_of(files: Mapping[str, DataFile], proposed: Layout, answers: Answers) -> Form:
    """What the user has said of a file holds, whatever is proposed once others are added."""
    said = answers.accepted | answers.given
    chosen = [name for name in files if said.get(name_for("role", name)) == ["main"]]
    addable = alike(files[chosen[0]], list(files.values())) if chosen else proposed.main
    links = {link.file: link for link in proposed.links}
    entries: dict[str, list[str]] = {}
    for name in files:
        link, is_main = links.get(name, Link(name, {})), name in proposed.main and name in addable
        role = "linked" if link.on else "main" if is_main else "unused" if name in proposed.unused else ""
        parts = {"role": [role], "ours": [*link.on], "theirs": [*link.on.values()], "found": [link.found or ""]}
        entries |= {name_for(part, name): list(filter(None, values)) for part, values in parts.items()}
    return form_of({name: said.get(name, values) for name, values in entries.items()})


def layout_from(form: Form, files: Mapping[str, DataFile], proposed: Layout) -> tuple[Layout, list[Problem]]:
    earlier = {link.file: link for link in proposed.links}
    roles = {name: form.get(name_for("role", name)) for name in files}
    main, linked, unused = (tuple(n for n in roles if roles[n] == role) for role in ("main", "linked", "unused"))
    problems = [
        Problem(f"Say what {name} is for.", name_for("role", name))
        for name in files
        if name not in (*main, *linked, *unused)
    ]
    links = []
    for name in linked:
        ours, theirs = (form.getlist(name_for(part, name)) for part in ("ours", "theirs"))
        if ours and len(ours) == len(theirs):
            kept = earlier[name].columns if name in earlier else None
            links.append(Link(name, dict(zip(ours, theirs, strict=True)), form.get(name_for("found", name)), kept))
        else:
            text = f"Choose the columns that match, in {name} and in the other file."
            problems.append(Problem(text, name_for("ours", name)))
    if not main:
        return Layout(()), [
            *problems,
            Problem("One file must hold the rows to audit.", name_for("role", next(iter(files)))),
        ]
    # A key may come from another linked file, which must then be joined first.
    links.sort(key=lambda link: [*earlier, link.file].index(link.file))
    if [link.file for link in links] != list(earlier):
        links.sort(key=lambda link: len(files[main[0]].has(link.on)) < len(link.on))
    return Layout(main, tuple(links), unused), problems
