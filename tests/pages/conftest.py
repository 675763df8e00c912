import pytest

from orchestrator.mturk.xml import html_question, parse_question
from tests.pages.support import ENDPOINT


@pytest.fixture
def show(browser):
    """Open a page as a worker. The browser itself answers every request, so nothing listens."""
    contexts, errors = [], []

    def open_page(html, assignment_id="A1", **options):
        contexts.append(browser.new_context(**options))
        tab, body = contexts[-1].new_page(), parse_question(html_question(html)).html
        tab.on("pageerror", lambda error: errors.append(error))
        tab.route("**/*", lambda route: route.fulfill(body=body, content_type="text/html"))
        tab.goto(f"{ENDPOINT}/hit?assignmentId={assignment_id}&turkSubmitTo={ENDPOINT}/")
        return tab

    yield open_page
    for context in contexts:
        context.close()
    assert not errors
