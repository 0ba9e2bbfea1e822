"""Questions about the data are answered in the app, and the answers stay."""

import json

from tests.app.test_guided_path import APPLICANTS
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


def answer(user, place):
    (radio,) = user.page.xpath("(//input[@type='radio'])[$place]", place=place)
    return user.press(**{radio.name: radio.get("value")})


def settings_of(user):
    return json.loads(user.press("Run the audit").download("analysis.json"))["settings"]


def test_an_answer_becomes_a_setting_and_outlives_the_other_steps(user):
    to_questions(user)
    answer(user, 1).visit("details").press(alpha="0.04").press("Run the audit")
    result = json.loads(user.download("analysis.json"))

    assert result["settings"]["strata"] == ["Vacancy"]
    assert not [each for each in result["conclusions"] if each["strength"] == "strong"]


def test_an_answer_can_be_changed(user):
    to_questions(user)
    settings = settings_of(answer(answer(user, 1).follow("Back"), 2))

    assert (settings["confirm"], settings["strata"]) == (["Vacancy"], [])


def test_an_answer_holds_only_while_its_question_is_raised(user):
    to_questions(user)
    answer(user, 1).follow("Columns").press(split="Vacancy").press().press()
    assert settings_of(user)["strata"] == []

    assert settings_of(user.follow("Columns").press(split=[]).press().press())["strata"] == ["Vacancy"]


def test_what_was_read_for_the_check_is_not_read_again(user, monkeypatch):
    to_questions(user)
    answer(user, 1)
    monkeypatch.setattr("fairstats.ingest.read._read_data", None)

    assert settings_of(user.follow("Details").press(title="Offers"))["title"] == "Offers"
    assert user.follow("Review").press("Run the review").heading == "Your review is ready"


def test_outcomes_that_the_first_look_counted_are_not_read_again(user, monkeypatch):
    monkeypatch.setattr("fairstats.ingest.read._read_data", None)
    files = ("a.csv", APPLICANTS + "B1,Male, hired \nB2,Male,\n"), ("b.csv", APPLICANTS.replace("\nA", "\nC"))
    user.drop(*files).press().press(report="selection").press().press()

    assert user.texts("//*[@class='count']") == ["61 rows", "60 rows", "6 rows", "1 row"]
