"""The setting `top` is printed in every report, and is about the number chosen in each split."""

from fairstats.errors import InputError
from fairstats.results.audit import Results


def refuse_stated_totals(results: Results) -> None:
    if results.settings.top and any(each.hidden and each.hidden.total for each in results.analyses):
        raise InputError.of("top_with_hidden_total")
