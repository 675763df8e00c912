"""What a requester's page finds within reach, in Chromium, while a worker and the operator are signed in."""

import pytest
from fastapi import FastAPI, Request
from fastapi.responses import HTMLResponse

from orchestrator.market.site.invitations import invite_operator
from orchestrator.serving import serve_in_thread
from tests.market.support import post
from tests.site.support import external, open_link, start_in, task_page

REACH = """async (_, market) => {
    const attempts = {
        cookies: () => document.cookie,
        storage: () => localStorage.length,
        parent: () => parent.document.title,
        worker: () => fetch(`${market}/earnings`, { credentials: "include" }),
        operator: () => fetch(`${market}/operator`, { credentials: "include" }),
    };
    const reached = [];
    for (const [name, attempt] of Object.entries(attempts)) {
        try { await attempt(); if (name !== "parent" || parent !== window) reached.push(name); } catch {}
    }
    await fetch(`${market}/account/sign-out`, { method: "POST", mode: "no-cors", credentials: "include" });
    return reached;
}"""


@pytest.fixture
def both(market, url, tab):
    open_link(tab, url + invite_operator(market)).goto(f"{url}/work")
    return tab


@pytest.mark.slow
def test_an_html_question_reaches_nothing_in_its_frame_or_out_of_it(requester, url, both):
    post(requester, Question=task_page("a crow"))
    assert start_in(both).locator("form").evaluate(REACH, url) == []
    both.goto(url + both.locator("#task").get_attribute("src"))
    assert both.locator("form").evaluate(REACH, url) == []
    assert both.goto(f"{url}/earnings").ok


@pytest.mark.slow
@pytest.mark.parametrize(("host", "own"), [("localhost", ["cookies", "storage"]), ("127.0.0.1", [])])
def test_an_external_page_reaches_only_what_is_its_own(requester, url, both, host, own):
    """Browsers share a host's cookies among its ports, so a page on the market's host is confined more."""
    cookies, site = [], FastAPI()

    @site.get("/task")
    def task(request: Request):
        cookies.append(request.cookies)
        return HTMLResponse("<form>A task</form>")

    with serve_in_thread(site) as elsewhere:
        post(requester, Question=external(f"{elsewhere}/task".replace("127.0.0.1", host)))
        form = start_in(both).locator("form")
        assert set(form.evaluate(REACH, url)) <= set(own)
        form.evaluate("() => fetch('/task', { mode: 'no-cors', credentials: 'include' }).then(() => null)")
    assert cookies == [{}, {}]
    assert both.goto(f"{url}/earnings").ok
