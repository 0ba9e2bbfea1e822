"""Writes docs/settings.md from the declared settings."""

from pathlib import Path

from fairstats.cli.options import metavar, repeats
from fairstats.messages.voices import flag
from fairstats.spec.sections import SECTIONS

PAGE = Path(__file__).parents[1] / "docs" / "settings.md"

INTRODUCTION = """\
# Settings

<!-- Written by scripts/settings_page.py. -->

Each setting has one name: `--min-per-group` as a flag, and `min_per_group` in a spec or in Python. A setting marked *
repeats as a flag, and is a list or a mapping elsewhere. A switch has a `--no-` form, to override a spec. A setting that
could have no effect is refused.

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

Paths are relative to the spec. A flag replaces the spec's whole setting of that name. An unknown key is an error. A
spec may also hold these, of which Python reads only the first two:

| Key | Flag | Meaning |
|---|---|---|
| `spec_version` | | The format of the spec: 1 |
| `data` | | A file, or a list of files to read as one |
| `output` * | `-o FILE` | A file to write; its extension picks the format |
| `fail_on` * | `--fail-on CONDITION` | A result that gives [exit status 1](results.md#exit-statuses) |
| `full_analysis` * | `--full-analysis FILE` | The full analysis behind a Local Law 144 summary or a pay-gap report |
| `workers_copy` * | `--workers-copy FILE` | An EU pay-gap report with its categories of workers |
| `listing` * | `--listing FILE` | The OWBPA listing of a layoff |
| `authority_copy` * | `--authority-copy FILE` | The same with nothing withheld, for the monitoring body |
| `raises` * | `--raises FILE` | A confidential [worksheet of raises](what-to-do.md#raises), as .xlsx or .csv |
| `per_split` | `--per-split DIR` | A folder for one report for each split, and an index |
| `per_split_format` * | `--per-split-format pdf` | The format of those reports |
| `per_split_document` | `--per-split-document listing` | Only the `listing`, `summary` or `analysis` of each |
| `exhibits` | `--exhibits DIR` | A folder for [each table and chart as a file](results.md#formats) |
| `backup` | `--backup DIR` | A folder for [the rows and a check in R](verify.md#a-backup-for-another-expert) |
"""


def page() -> str:
    lines = [INTRODUCTION]
    for section in SECTIONS:
        lines += [f"## {section.__doc__}", "", "| Flag | Meaning |", "|---|---|"]
        for name, field in section.model_fields.items():
            usage = f"{flag(name)} {metavar(field)}".strip().replace("|", r"\|")
            default = field.default if type(field.default) in (str, float, int, tuple) else ""
            shown = ",".join(map(str, default)) if isinstance(default, tuple) else default
            meaning = f"{field.description} Default: `{shown}`." if shown != "" else field.description
            lines.append(f"| `{usage}`{' *' * repeats(field)} | {meaning} |")
        lines.append("")
    return "\n".join(lines)


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")
