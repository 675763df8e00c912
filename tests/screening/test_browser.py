"""Screening as the worker and the operator meet it, in Chromium."""

import pytest
from playwright.sync_api import expect

from orchestrator.market.site.invitations import invite, invite_operator
from tests.market.support import balance, post, state
from tests.screening.support import ORDINARY, PHISHING, hit
from tests.site.support import open_link


@pytest.fixture
def tabs(browser, site):
    """A worker's tab and the operator's, in separate profiles."""
    with browser.new_context() as first, browser.new_context() as second:
        worker = open_link(first.new_page(), site.url + invite(site.market, "Ann"))
        operator = open_link(second.new_page(), site.url + invite_operator(site.market))
        operator.on("dialog", lambda dialog: dialog.accept())
        yield worker, operator


@pytest.mark.slow
def test_a_password_task_is_held_and_removed_while_an_ordinary_one_passes(requester, tabs):
    worker, operator = tabs
    phishing, ordinary = post(requester, **PHISHING), post(requester, **ORDINARY)
    worker.reload()
    expect(worker.locator(".offer h2")).to_have_text([ORDINARY["Title"]])

    operator.get_by_role("link", name="Screening").click()
    expect(operator.locator("article h2")).to_contain_text([PHISHING["Title"]])
    expect(operator.locator(".reasons").first).to_contain_text("password")
    operator.get_by_role("button", name="Remove").click()
    expect(operator.get_by_text("No task is waiting")).to_be_visible()

    assert (state(requester, phishing)[0], state(requester, ordinary)[0]) == ("Disposed", "Assignable")
    assert balance(requester) == "99.82"


@pytest.mark.slow
def test_a_worker_reports_a_task_and_the_operator_reads_it_as_text(requester, tabs):
    worker, operator = tabs
    markup = "<img src=x onerror=alert(1)>"
    post(requester, **hit(f"Choose the animal in each photo {markup}", markup.replace("<", "&lt;")))
    worker.reload()
    worker.get_by_role("link", name="Preview").click()
    worker.get_by_role("link", name="Report").click()
    worker.get_by_label("stealth marketing").check()
    worker.get_by_role("button", name="Send report").click()
    expect(worker.get_by_role("status")).to_contain_text("The operator will see your report")

    operator.get_by_role("link", name="Screening").click()
    expect(operator.locator("article")).to_contain_text("stealth marketing: 1")
    expect(operator.locator(".quoted")).to_have_text(markup)
    expect(operator.locator("article img")).to_have_count(0)
