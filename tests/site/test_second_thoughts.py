"""In Chromium: changing an answer that is waiting for the market, and returning a HIT."""

import pytest
from playwright.sync_api import expect

from tests.market.support import post
from tests.site.support import answers, ready_for_keys, start_in, task_page


def submit_yes(tab):
    start_in(tab)
    frame = ready_for_keys(tab)
    tab.keyboard.type("1\n")
    expect(tab.get_by_role("status")).to_contain_text("Your answer is safe")
    return frame


def submit_no(tab, frame):
    frame.get_by_role("radio", name="no", exact=True).click()
    expect(tab.get_by_role("status")).to_contain_text("without your later changes")
    frame.get_by_role("button", name="Submit").click()
    expect(tab.get_by_role("status")).to_contain_text("Your answer is safe")


@pytest.mark.slow
@pytest.mark.parametrize("sender", ["this tab", "another tab"])
def test_an_answer_changed_during_an_outage_is_the_one_that_arrives(requester, tab, url, sender):
    hit_id = post(requester, Question=task_page("a crow"))
    tab.route("**/submit", lambda route: route.abort())
    frame, sending = submit_yes(tab), tab
    if sender == "another tab":
        sending = tab.context.new_page()
        sending.route("**/submit", lambda route: route.abort())
        sending.goto(f"{url}/earnings")
        expect(sending.get_by_role("status")).to_contain_text("Your answer is safe")
    submit_no(tab, frame)
    sending.unroute("**/submit")
    expect(sending.get_by_role("status")).to_contain_text("submitted", ignore_case=True)
    assert answers(requester, hit_id) == [{"k0.label": "no"}]


@pytest.mark.slow
def test_a_change_that_comes_after_the_market_has_the_answer_is_not_called_safe(requester, tab):
    def lose_the_reply(route):
        route.fetch()
        route.abort()

    hit_id = post(requester, Question=task_page("a crow"))
    tab.route("**/submit", lose_the_reply)
    submit_no(tab, submit_yes(tab))
    tab.unroute_all(behavior="wait")
    expect(tab.get_by_role("status")).to_contain_text("cannot be changed")
    assert answers(requester, hit_id) == [{"k0.label": "yes"}]


@pytest.mark.slow
def test_return_asks_first_once_something_is_answered(requester, tab):
    post(requester, Question=task_page("a crow", "a cat"))
    asked, replies = [], ["accept", "dismiss", "dismiss"]
    tab.on("dialog", lambda dialog: (asked.append(dialog.message), getattr(dialog, replies.pop())()))
    give_back = tab.get_by_role("button", name="Return")
    start_in(tab)
    ready_for_keys(tab)
    give_back.click()
    tab.wait_for_url("**/work?note=returned")
    assert not asked

    frame = start_in(tab)
    frame.get_by_label("yes").first.click()
    tab.wait_for_function("() => Object.values(localStorage).some((draft) => draft.includes('k0.label'))")
    give_back.click()
    tab.reload()
    expect(frame.get_by_role("status")).to_have_text("1 of 2 answered")
    give_back.click()
    give_back.click()
    tab.wait_for_url("**/work?note=returned")
    assert len(asked) == 3


def test_a_click_that_brings_the_keyboard_back_to_the_frame_also_moves_on(requester, tab):
    hit_id = post(requester, Question=task_page("a crow", "a cat"))
    start_in(tab)
    frame = ready_for_keys(tab)
    tab.get_by_label("Go on to the next").uncheck()
    frame.get_by_text("yes").first.click()
    tab.keyboard.type("2\n")
    expect(tab.get_by_role("status")).to_have_text("Submitted. Thank you.")
    assert answers(requester, hit_id) == [{"k0.label": "yes", "k1.label": "no"}]
