"""Small exports, written as the number of rows of each kind."""

import pandas as pd
import pytest

import fairstats


def rows(columns, *kinds):
    """Each kind is its values, and then how many rows have them. They are shuffled, as an export's would be."""
    frame = pd.DataFrame([kind[:-1] for kind in kinds for _ in range(kind[-1])], columns=columns)
    return frame.sample(frac=1, random_state=0).reset_index(drop=True)


def asked(data, **settings):
    with pytest.raises(fairstats.QuestionError) as error:
        fairstats.audit(data, **settings, **({} if "amount" in settings else {"resamples": 0}))
    return error.value.questions


def counts(result):
    return {row.group: (row.selected, row.n) for row in result.analyses[0].groups}


def against(result):
    return {each.group for each in result.conclusions if each.strength == "strong"}


def dismissals():
    """Women are dismissed three times as often."""
    return rows(["Gender", "Dismissed"], ("Woman", "Y", 60), ("Woman", "N", 140), ("Man", "Y", 20), ("Man", "N", 180))


def two_vacancies():
    """Each vacancy hires both sexes at one rate, but most women apply to the harder one."""
    return rows(
        ["Vacancy", "Gender", "Offered"],
        *[("V-1", "Woman", "Y", 24), ("V-1", "Woman", "N", 16), ("V-1", "Man", "Y", 120), ("V-1", "Man", "N", 80)],
        *[("V-2", "Woman", "Y", 20), ("V-2", "Woman", "N", 180), ("V-2", "Man", "Y", 4), ("V-2", "Man", "N", 36)],
    )
