"""Writes docs/settings.md from the declared settings."""

from pathlib import Path

from fairstats.cli.options import repeats
from fairstats.messages.voices import flag
from fairstats.spec.sections import SECTIONS

PAGE = Path(__file__).parents[1] / "docs" / "settings.md"

INTRODUCTION = """\
# Settings

<!-- Written by scripts/settings_page.py. -->

Each setting has one name: `--min-per-group` as a flag, and `min_per_group` in a spec or in Python.
**`fairstats audit --help` gives each one's meaning, values and default.** A setting marked * repeats as a flag, and is
a list or a mapping elsewhere. A switch has a `--no-` form, to override a spec. A setting that could have no effect is
refused.

## A saved spec

```toml
data = "applicants.csv"
output = ["report.pdf", "tables.xlsx"]
decision = "Outcome"
selected = ["Offer"]
by = ["Race", "Sex"]
drop = { Outcome = ["Withdrew"] }
reference = { Race = "White" }
map = { Sex = { F = "Female", M = "Male" } }
```

Paths are relative to the spec. A flag replaces the spec's whole setting of that name. An unknown key is an error.

A spec may hold `spec_version`, which is 1, and `data`, a file or a list of files to read as one. It may also hold
these, which only the command reads: `output`\\* (the flag `-o`), `fail_on`\\*, `full_analysis`\\*, `listing`\\*,
`workers_copy`\\*, `authority_copy`\\*, `raises`\\*, `per_split`, `per_split_format`\\*, `per_split_document`,
`exhibits` and `backup`.
"""


def page() -> str:
    lines = [INTRODUCTION]
    for section in SECTIONS:
        flags = (f"`{flag(name)}`" + r"\*" * repeats(field) for name, field in section.model_fields.items())
        lines += [f"## {section.__doc__}", "", ",\n".join(flags), ""]
    return "\n".join(lines)


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")
