import re
from pathlib import Path

import pytest

from fairstats import InputError
from fairstats.report.environment import copy_templates
from fairstats.report.html import render_html
from fairstats.report.markdown import render_markdown
from fairstats.report.terminal import render_terminal
from tests.report.samples import report_text, sample, with_settings

EXTENDS = '{% extends "builtin/standard.html" %}\n'


@pytest.fixture
def using(tmp_path):
    def using(files):
        for name, text in files.items():
            (tmp_path / name).parent.mkdir(exist_ok=True)
            (tmp_path / name).write_text(text, "utf-8")
        return with_settings(sample("two_groups"), templates=str(tmp_path))

    return using


def test_copied_templates_give_the_same_report_and_are_never_overwritten(tmp_path, using):
    copy_templates(tmp_path)
    assert report_text(using({})) == report_text(sample("two_groups"))
    with pytest.raises(InputError, match="already exists"):
        copy_templates(tmp_path)


def test_one_block_can_be_replaced_in_every_format(using):
    block = "{% block analysis %}<p>Ours: {{ section.analysis.groups[0].rate|percent }}</p>{{ super() }}{% endblock %}"
    results = using({"standard.html": EXTENDS + block})
    for text in (report_text(results), render_markdown(results)):
        assert "Ours: " in text
        assert "Rates, impact ratios and findings" in text


def test_the_css_can_be_added_to(using):
    assert "h1 { color: teal }" in render_html(using({"custom.css": "h1 { color: teal }"}))


def test_counsel_can_replace_the_legal_wording(tmp_path, using):
    copy_templates(tmp_path)
    legal = (tmp_path / "wording/legal.html").read_text("utf-8")
    edited = legal.replace("2026-12-25", "1 May 2030").replace("statistical indicators", "mere figures")
    results = using({"wording/legal.html": edited})

    assert "as of 1 May 2030" in report_text(results)
    assert "mere figures" in render_terminal(results, width=200, colour=False)


def test_an_edit_takes_effect_in_the_same_process(using):
    assert "/* one */" in render_html(using({"custom.css": "/* one */"}))
    assert "/* two */" in render_html(using({"custom.css": "/* two */"}))


@pytest.mark.parametrize(
    ("mistake", "words"),
    [
        ("{% if %}", "Expected an expression"),
        ("{{ results.nonsense }}", "nonsense"),
        ("{{ 1|nonsense }}", "nonsense"),
        ("{{ 1 / 0 }}", "division by zero"),
        ("{{ say.rates(none, none) }}", "has no attribute"),
        ('{% include "gone.html" %}', "no template named 'gone.html'"),
        ('{% include "../outside.html" %}', "no template named"),
        ("{{ results.__class__.__mro__ }}", "unsafe"),
        ("{{ results.parse_file('results.json') }}", "unsafe"),
        ("{{ results.versions.clear() }}", "unsafe"),
    ],
)
def test_a_broken_template_is_named_with_its_line(using, mistake, words):
    results = using({"standard.html": EXTENDS + "{% block notes %}\n" + mistake + "\n{% endblock %}"})
    with pytest.raises(InputError, match=rf"standard\.html, line 3: .*{words}"):
        render_html(results)


def test_a_template_that_extends_itself_is_told_how_to_reach_the_original(using):
    with pytest.raises(InputError, match="builtin/"):
        render_html(using({"standard.html": '{% extends "standard.html" %}'}))


def test_a_missing_folder_is_refused(tmp_path):
    with pytest.raises(InputError, match="is not a folder"):
        render_html(with_settings(sample("two_groups"), templates=str(tmp_path / "gone")))


def test_the_examples_in_the_manual_work(using):
    manual = (Path(__file__).parents[2] / "docs" / "templates.md").read_text("utf-8")
    page, table = re.findall(r"```jinja\n(.*?)```", manual, re.DOTALL)
    text = report_text(using({"standard.html": page + "{% block analysis %}" + table + "{% endblock %}"}))
    assert "We examined 120 people." in text
    assert "Black | 30.0%" in text
