"""Our own words take either spelling. A user's are never touched."""

import re

import pytest

import fairstats
from fairstats.errors import InputError
from fairstats.messages import catalogue
from fairstats.report.formats import subject_of
from fairstats.report.html import render_html
from tests.report.filings.documents import FILINGS, bias_audit, page
from tests.report.samples import SAMPLES, sample, text_of

# Wider than the product's own list, so that a new word is noticed.
WRONG = {
    "us": r"\w{3,}(?<!exerc)(?<!otherw)(?<!likew)(?<!prec)(?<!prom)(?<!surpr)(?<!pairw)(?<!rev)(?<!adv)(?<!compr)"
    r"is(?:e|es|ed|ing|ations?)|analys(?:e|ed|ing)|\w*(?:favou|colou|behaviou|labou|neighbou)r\w*|\w+(?:ll|tr)ed(?<=elled)"
    r"(?<!spelled)|defence|licence|programmes?|centres?|grey\w*|\w*spelt|judgement|per cent|whilst",
    "uk": r"\w{3,}iz(?:e|es|ed|ing|ations?)|analyz\w+|\w*(?:favo|behavio|neighbo)r\w*|labor|\w*(?:lab|mod)el(?:ed|ing)|"
    r"defense|centers?|gray\w*|\w*spelled",
}
COUNTS = {"A": (48, 80), "B": (12, 40)}


def wrong_words(text, spelling):
    return set(re.findall(rf"\b(?:{WRONG[spelling]})\b", text, re.IGNORECASE))


@pytest.mark.parametrize("spelling", WRONG)
@pytest.mark.parametrize("name", [*SAMPLES, *FILINGS])
def test_no_document_has_the_other_spelling(name, spelling):
    results, document = FILINGS[name]() if name in FILINGS else (sample(name), "analysis")
    results = results._results if name in FILINGS else results
    for detail in ("brief", "full"):
        settings = results.settings.model_copy(update={"spelling": spelling, "detail": detail})
        text = text_of(render_html(subject_of(results.model_copy(update={"settings": settings}), document)))

        # The record of settings names this one as the results do.
        assert wrong_words(re.sub(r"organisation(?= ?[|=:])", "", text), spelling) == set()


@pytest.mark.parametrize("spelling", WRONG)
def test_stored_sentences_suit_both_spellings(spelling):
    shown = [entry.get(part) for entry in catalogue("caveats").values() for part in ("text", "without_counts")]
    text = re.sub(r"\{[\w.]+[^{}']*\}", "", str([shown, list(catalogue("reasons").values())]))

    assert wrong_words(text, spelling) == set()


@pytest.mark.parametrize(
    ("settings", "expected"),
    [({}, ("March 31, 2026", "Favorable", "en-US")), ({"spelling": "uk"}, ("31 March 2026", "Favourable", "en-GB"))],
)
def test_dates_and_words_follow_the_setting_and_a_users_do_not(settings, expected):
    own = {"title": "Labour organisation", "notes": "We analyzed the program"}
    counts = {"Grey centre": (48, 80), "Gray center": (12, 40)}
    html = page(fairstats.compare(counts, adverse=True, date="2026-03-31", **own | settings), "analysis")
    shown = html.partition("<script")[0]

    assert [text for text in (*expected[::2], *own.values(), *counts) if text not in shown] == []
    assert expected[1].lower() in shown.lower()


def test_only_the_unedited_passages_of_a_copied_template_are_respelt(tmp_path, run):
    run("templates", tmp_path / "own")
    legal = tmp_path / "own/wording/legal.html"
    legal.write_text(legal.read_text("utf-8").replace("The law.", "Our defense."), "utf-8")
    result = fairstats.compare({"40+": (1, 9), "Younger": (5, 9)}, templates=tmp_path / "own", spelling="uk")

    assert all(text in page(result, "analysis") for text in ("Our defense.", "with a defence of"))


def test_a_summary_keeps_its_spelling():
    assert "3 March 2025" in page(bias_audit(spelling="uk"), "summary")


def test_organization_is_a_flag_a_key_and_a_keyword(tmp_path, run):
    (tmp_path / "d.csv").write_text("sex,hired\nMale,yes\nFemale,no\n")
    spec = tmp_path / "a.toml"
    spec.write_text('data = "d.csv"\nby = "sex"\ndecision = "hired"\norganization = "Key"\n')

    assert fairstats.audit(spec).to_dict()["settings"]["organisation"] == "Key"
    assert fairstats.audit(spec, organization="Word").to_dict()["settings"]["organisation"] == "Word"
    assert fairstats.compare(COUNTS, organization="Word").to_dict()["settings"]["organisation"] == "Word"
    assert '"organisation": "Flag"' in run("audit", spec, "--organization", "Flag", "--json").out
    with pytest.raises(InputError, match="one setting"):
        fairstats.audit(spec, organization="One", organisation="Another")
