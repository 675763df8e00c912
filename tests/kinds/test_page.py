"""Ratings and ticks on the task page, in Chromium."""

from urllib.parse import parse_qsl

import pytest
from playwright.sync_api import expect

from tests.pages.support import ENDPOINT, HOSTILE, built_in, own, slots

TEXTS = slots({"text": "One"}, {"text": "Two"})
QUESTIONS = [
    {
        "name": "stars",
        "text": "How good?",
        "kind": "rating",
        "labels": [1, 2, 3, 4, 5],
        "ends": ["bad", HOSTILE],
    },
    {"name": "share", "text": "How much?", "kind": "rating", "range": [-100, 100]},
    {"name": "seen", "text": "Which?", "kind": "ticks", "labels": ["cat", "dog", HOSTILE]},
]
PAGE = built_in(["text"], questions=QUESTIONS, cant_tell=True)


def sent(tab, act, page=PAGE, items=2):
    """The answers as the campaign would read them."""
    with tab.expect_request(f"{ENDPOINT}/mturk/externalSubmit") as request:
        act()
    fields = {}
    for name, value in parse_qsl(request.value.post_data, keep_blank_values=True):
        fields[name] = f"{fields[name]}|{value}" if name in fields else value
    return [
        [
            None if code < 0 else question.kind.text(code)
            for question, code in zip(page.questions, row, strict=True)
        ]
        for row in page.read([slot.key for slot in TEXTS[:items]], fields)
    ]


def test_keys_answer_every_kind_and_survive_a_reload(show):
    tab = show(PAGE.render(TEXTS))
    tab.keyboard.type("4\n250\n")  # neither an empty box nor a number off the range moves on
    expect(tab.get_by_role("status")).to_have_text("1 of 6 answered")
    tab.keyboard.press("Backspace")
    tab.keyboard.type(".5\n\n1232\n2")
    tab.reload()
    tab.keyboard.type("?10")
    assert sent(tab, lambda: tab.keyboard.press("Enter")) == [
        ["4", "25.5", f"cat|{HOSTILE}"],
        ["2", None, "none"],
    ]
    assert tab.title() != "ran"


@pytest.mark.parametrize("phone", [False, True])
def test_a_mouse_or_a_finger_answers_every_kind(show, phone):
    options = (
        {"viewport": {"width": 360, "height": 700}, "has_touch": True, "is_mobile": True} if phone else {}
    )
    tab = show(PAGE.render(TEXTS[:1]), **options)
    press = (lambda target: target.tap()) if phone else (lambda target: target.click())
    press(tab.locator("label", has_text="5"))
    press(tab.locator("[type=range]"))
    press(tab.get_by_role("button", name="Submit"))  # nothing is ticked, so nothing is sent
    expect(tab.get_by_role("status")).to_have_text("2 of 3 answered")
    for wording in ("cat", "None of these", "dog"):
        press(tab.locator("label", has_text=wording))
    assert tab.evaluate("document.documentElement.scrollWidth <= innerWidth")
    assert sent(tab, lambda: press(tab.get_by_role("button", name="Submit")), items=1) == [["5", "0", "dog"]]


def test_a_users_own_form_can_ask_for_either_kind(tmp_path):
    boxes = "".join(f"<input type=checkbox name=seen value={value}>" for value in ("cat", "dog", "none"))
    questions = [QUESTIONS[1], {**QUESTIONS[2], "labels": ["cat", "dog"]}]
    page = own(tmp_path, "${text}<input type=range name=share>" + boxes, questions=questions)
    (codes,) = page.read(["k"], {"share": "-3", "seen": "dog|cat"})
    assert [q.kind.text(code) for q, code in zip(page.questions, codes, strict=True)] == ["-3", "cat|dog"]
