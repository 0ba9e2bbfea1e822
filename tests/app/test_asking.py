"""Questions about the data are answered in the app, and the answers stay."""

import json

from tests.questions.exports import two_vacancies


def to_questions(user):
    user.drop(("a.csv", two_vacancies().to_csv(index=False))).press().press(report="selection")
    while user.heading != "Questions about the data":
        before = user.url
        assert user.press().url != before, user.text
    (field,) = set(user.page.xpath("//input[@type='radio']/@name"))
    return field


def test_no_answer_is_chosen_for_the_user(user):
    field = to_questions(user)

    assert user.press().errors == {field: "Answer the question about “Vacancy”."}


def test_an_answer_becomes_a_setting_and_outlives_the_other_steps(user):
    user.press(**{to_questions(user): "0"}).visit("details").press().press("Run the audit")
    result = json.loads(user.download("analysis.json"))

    assert result["settings"]["strata"] == ["Vacancy"]
    assert not [each for each in result["conclusions"] if each["strength"] == "strong"]


def test_the_data_may_be_right_as_read(user):
    user.press(**{to_questions(user): "1"}).visit("details").press().press("Run the audit")

    assert json.loads(user.download("analysis.json"))["settings"]["confirm"] == ["Vacancy"]
