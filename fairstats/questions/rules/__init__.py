"""Each rule looks at an export and yields its doubts.

To add one, yield `Doubt.of(code, column, reading)`, list the rule in `RULES`, and word the code under "Doubts" in
`caveats.toml`. The words that it looks for go in `ingest/words.toml`.
"""

from collections.abc import Callable, Iterable

from fairstats.questions.doubt import Doubt
from fairstats.questions.export import Export
from fairstats.questions.rules import (
    codes,
    competition,
    direction,
    groups,
    leavers,
    lost_rows,
    part_year,
    pay,
    rows,
    values,
)

RULES: tuple[Callable[[Export], Iterable[Doubt]], ...] = (
    direction.of_decision,
    direction.of_rank,
    direction.of_amount,
    direction.of_actual_outcome,
    rows.several_audits,
    rows.repeated_people,
    values.unplaced,
    values.in_a_column_of_reasons,
    values.blanks,
    values.stand_ins_for_a_date,
    values.unused_score,
    rows.counts_of_people,
    rows.totals_of_counts,
    rows.totals_of_amounts,
    rows.totals_that_differ,
    groups.alike,
    groups.no_group,
    groups.codes_among_ages,
    groups.na_among_codes,
    groups.letters_for_sexes,
    groups.unbanded,
    groups.unused_ethnicity,
    groups.absent_benchmark,
    codes.codes_among_numbers,
    pay.currencies,
    pay.periods,
    pay.part_time,
    pay.scaled_needlessly,
    pay.unused_leave,
    pay.reversed_leave,
    pay.logarithm,
    pay.statutory_period,
    pay.percentage_as_bonus,
    part_year.joiners_and_leavers,
    part_year.annualized_by_dates,
    part_year.paid_for_part_of_a_year,
    part_year.raises_for_part_time,
    part_year.budget_for_less_than_a_year,
    leavers.raises_for_leavers,
    competition.unused_pool,
    competition.never_in_the_running,
    competition.follows_the_decision,
    lost_rows.undated,
    lost_rows.list_of_another_period,
    lost_rows.keys_in_another_case,
)
