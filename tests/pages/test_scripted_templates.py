"""MTurk templates whose own scripts make, fill or check the answer."""

from pathlib import Path

import pytest
from playwright.sync_api import expect

from orchestrator.campaign.setup.preview import preview_page
from orchestrator.campaign.setup.settings import load_settings
from orchestrator.errors import InputError
from tests.pages.support import HOSTILE, built_in, own, radio_groups, slots, soup, submitted, task
from tests.pages.test_own_templates import NUMBERED, radios

FILLED = """<q>${text}</q><input type=hidden id=out name=call>
    <span onclick="out.value = 'yes'">Bird</span> <span onclick="out.value = 'no'">Other</span>"""
MADE = """<ol></ol><script>
    for (const [at, text] of ["${text_1}", "${text_2}", "${text_3}"].entries()) if (text) {
      const row = document.querySelector("ol").appendChild(document.createElement("li"));
      row.innerHTML = `<select name="pick_${at + 1}"><option><option>yes<option>no</select>`;
      row.prepend(text);
    }</script>"""
CHECKED = """<crowd-form>${text}<crowd-radio-group>
    <crowd-radio-button name=yes value=on>Bird</crowd-radio-button>
    <crowd-radio-button name=no value=on>Other</crowd-radio-button></crowd-radio-group>
    <crowd-checkbox name=sure>I am sure</crowd-checkbox><crowd-button id=go>Go</crowd-button></crowd-form>
    <script>document.addEventListener("all-crowd-elements-ready", () => {
      const form = document.querySelector("crowd-form");
      const buttons = [...document.querySelector("crowd-radio-group").children];
      window.tries = 0;
      const sure = document.querySelector("crowd-checkbox");
      form.onsubmit = () => (tries++, buttons.some((button) => button.checked) && sure.checked);
      go.onclick = () => form.submit();
    });</script>"""


def send(tab, button="Submit"):
    tab.get_by_role("button", name=button).focus()
    return submitted(tab)


def test_a_hidden_field_answers_once_it_is_named_and_cannot_be_left_empty(show, tmp_path):
    with pytest.raises(InputError, match='field = "call"'):
        own(tmp_path, FILLED)
    page = own(tmp_path, FILLED, field="call")
    tab = show(page.render(slots({"text": "a"})))
    tab.get_by_role("button", name="Submit").click()
    expect(tab.get_by_role("status")).to_have_text("Answer every question first.")
    tab.get_by_text("Other").click()
    assert page.read(["k0"], send(tab)) == [[1]]


@pytest.mark.parametrize("field", ["pick_{n}", ["pick_1", "pick_2", "pick_3"]])
def test_fields_that_a_script_makes_answer_once_they_are_named(show, tmp_path, field):
    with pytest.raises(InputError, match=r"If a script makes the field, set task\.field.*\{n\}"):
        own(tmp_path, MADE)
    page = own(tmp_path, MADE, field=field)
    tab = show(page.render(slots({"text": "a"}, {"text": "b"})))
    for select, label in zip(tab.locator("select").all(), ["no", "yes"], strict=True):
        select.select_option(label)
    assert page.read(["k0", "k1"], send(tab)) == [[1], [0]]


def test_a_script_still_finds_the_crowd_elements(show, tmp_path):
    page = own(tmp_path, CHECKED)
    tab = show(page.render(slots({"text": "a"})))
    tab.get_by_text("Other").click()
    tab.get_by_role("button", name="Go").click()
    assert tab.evaluate("tries") == 1
    tab.get_by_text("I am sure").click()
    assert page.read(["k0"], send(tab, "Go")) == [[1]]


@pytest.mark.parametrize(
    ("cell", "value"),
    [
        ('["a\'b", {"c": "</script>"}]', ["a'b", {"c": "</script>"}]),
        ("-2.5", -2.5),
        (HOSTILE, HOSTILE),
        ("", ""),
    ],
)
def test_a_placeholder_outside_quotes_is_a_value_and_never_code(show, tmp_path, cell, value):
    source = "<script>// it's data\nvar seen = [${text}, 'x = ${text};'];</script>"
    tab = show(own(tmp_path, source).render(slots({"text": cell})))
    assert tab.evaluate("seen") == [value, f"x = {cell};"]


def test_a_value_stays_text_in_markup_that_a_script_copies(show, tmp_path):
    source = """<template id=row><tr onclick="window.seen = '${text}'"><td>${text}</td></tr></template>
        <table id=rows></table><script>rows.append(row.content)</script>"""
    tab = show(own(tmp_path, source).render(slots({"text": HOSTILE})))
    tab.locator("td").click()
    assert (tab.locator("td").text_content(), tab.evaluate("seen")) == (HOSTILE, HOSTILE)


def test_fields_numbered_otherwise_than_the_placeholders_are_listed(tmp_path):
    source = "".join(f"<p>${{text{n + 1}}}{radios(f'q{n}')}</p>" for n in range(3))
    with pytest.raises(InputError, match="not numbered like the placeholders"):
        own(tmp_path, source)
    page = own(tmp_path, source, field=["q0", "q1", "q2"])
    assert list(radio_groups(page.render(slots({"text": "a"}, {"text": "b"})))) == ["q0", "q1"]


def test_a_classifiers_further_category_counts_for_no_label(tmp_path):
    page = own(tmp_path, """<crowd-classifier name=c categories="['Yes', 'No', 'N/A']">${text}""")
    assert radio_groups(page.render(slots({"text": "a"}))) == {"c": ["yes", "no", "N/A"]}
    assert page.read(["k0"], {"c": "N/A"}) == [[-1]]


def test_a_slider_answers_once_it_is_named(tmp_path):
    page = own(tmp_path, "${text}<crowd-slider name=stars min=1 max=3>", labels=[1, 2, 3], field="stars")
    assert soup(page.render(slots({"text": "a"}))).select_one("[type=range]")["name"] == "stars"
    assert page.read(["k0"], {"stars": "3"}) == [[2]]


@pytest.mark.parametrize(
    ("source", "field", "message"),
    [
        (FILLED, "cal1x", "no field or script.*'cal1x'; its fields are call"),
        (MADE, "pick", r'holds 3 items.*"pick\{n\}"'),
        (MADE, "choice{n}", "has the name 'choice1'"),
        (MADE, ["pick_1"], "lists 1 names"),
        (FILLED, "call{n}", "no numbered placeholders"),
        ("${text}<input type=radio name=q value=1>", "q", "q offers 1, not yes, no"),
        ('<input type=radio name=q value="${text}">', None, "A value cannot be a placeholder"),
        ("{{ text }}", "q", r"only a template with \$\{column\}"),
        ("${text}<script>a.innerHTML = '<crowd-checkbox>'</script>", None, "a script makes <crowd-checkbox>"),
        ("${text}<script>$('crowd-form')[0].shadowRoot</script>", None, "shadowRoot of <crowd-form>"),
        ("<script>show('${txet}')</script>", None, r"no column for \$\{txet\}"),
        ("${text}" + "<div>" * 300, None, "nested too deeply"),
    ],
    ids=range(12),
)
def test_a_refusal_names_its_cause(tmp_path, source, field, message):
    with pytest.raises(InputError, match=message):
        own(tmp_path, source, field=field)


def test_a_built_in_page_has_no_field_to_name():
    with pytest.raises(InputError, match=r"task\.field"):
        built_in(["text"], field="q")


def test_naming_a_field_does_not_change_the_terms_of_a_campaign_under_way():
    assert "field" not in str(task(questions=[{"name": "a", "text": "A?", "labels": [1, 2]}]).model_dump())


def campaign(folder, source, more):
    (folder / "page.html").write_text(source)
    (folder / "rows.csv").write_text("item,text,adj,topic\na,wren,red,cars\nb,kettle,old,hats\n")
    Path(folder, "c.toml").write_text(
        'name = "c"\nitems = "rows.csv"\nbudget = "1"\nmarketplace.endpoint = "http://127.0.0.1:9"\n'
        f'[task]\ntitle = "Bird?"\nlabels = ["yes", "no"]\nreward = "0.05"\ntemplate = "page.html"\n{more}'
    )
    return load_settings(folder / "c.toml")


def test_a_shared_placeholder_is_named_as_the_reason_for_one_item(tmp_path):
    with pytest.raises(InputError, match=r"holds 1, because \$\{topic\}.*\$\{topic1\} to \$\{topic10\}"):
        preview_page(campaign(tmp_path, "${topic}" + NUMBERED, "items_per_hit = 2"))


def test_the_preview_tells_what_a_named_field_holds(show, tmp_path):
    tab, said = show(preview_page(campaign(tmp_path, FILLED, 'field = "call"'))), []
    tab.on("dialog", lambda dialog: (said.append(dialog.message), dialog.dismiss()))
    tab.get_by_text("Bird", exact=True).click()
    tab.get_by_role("button", name="Submit").click()
    assert said[0].endswith("call: yes")
