"""The pages speak of their own fields, and never of flags, Python or the fields of a stored result."""

import re

import pytest

from fairstats.app.wording import WORDS, rephrased, voice
from fairstats.messages import Message, catalogue
from tests.app.test_guided_path import APPLICANTS, to_details, to_result
from tests.app.test_small_pages import typed
from tests.app.visitor import upload

JARGON = re.compile(r"--\w|`|pandas|\bframe\b|\bflags?\b|\b[a-z]+_[a-z]+\b|\w\(\)")
# Only the command line or Python raises these, or they are for whoever installs the software.
NOT_ON_A_PAGE = re.compile(
    r"""answer_in_review|loose_word|not_data|not_whole_frame|indexes_differ|conditions_not_apart|no_such_document
    |not_in_public_document|templates_not_folder|not_equilibrium|no_groups_to_simulate
    |(pango|detect|flip)_\w+""",
    re.VERBOSE,
)


def texts(entry):
    if isinstance(entry, str):
        yield entry
    elif isinstance(entry, dict):
        yield from (text for key, each in entry.items() if key not in ("about", "rests_on") for text in texts(each))


def on_a_page(text):
    """With X for whatever is filled in."""
    filled = re.sub(r"(?<!\{)\{[^{}]*\}", "X", text)
    return rephrased(Message._read("", filled, {}).worded(voice))


@pytest.mark.parametrize("name", ["caveats", "errors", "reasons"])
def test_no_message_in_a_catalogue_has_jargon_on_a_page(name):
    entries = catalogue(name) | (WORDS["errors"] if name == "errors" else {})
    shown = [(code, on_a_page(text)) for code, entry in entries.items() for text in texts(entry)]

    assert len(shown) > 50
    assert [(code, text) for code, text in shown if JARGON.search(text) and not NOT_ON_A_PAGE.fullmatch(code)] == []


def test_only_what_the_app_can_reword_names_a_setting():
    """A caveat's text, a question and a reason are stored as they are worded."""
    caveats = [
        {key: each for key, each in entry.items() if key != "advice" or not isinstance(each, str)}
        for entry in catalogue("caveats").values()
    ]

    assert [text for entry in (*caveats, catalogue("reasons")) for text in texts(entry) if "--" in text] == []


def test_no_field_is_described_in_jargon(user):
    assert not JARGON.search(to_details(user).text)


def test_typed_counts_are_not_called_a_frame(user):
    assert not JARGON.search(typed(user, ("A", "48", "80"), ("B", "12", "9" * 12)).text)
    assert "table of counts" in user.text


def test_verify_names_each_figure_in_words(user):
    report = upload(("theirs.html", to_result(user).download("analysis.html")))
    user.follow("Verify").press("Verify", report=report, data=[upload(("a.csv", APPLICANTS + "B1,Female,Hired\n"))])
    places = user.texts("//tbody//th")

    assert any(place.endswith("exact p-value") for place in places)
    assert [place for place in places if JARGON.search(place)] == []
