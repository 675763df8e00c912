from contextlib import ExitStack, closing

import pytest

from orchestrator.clock import ManualClock
from orchestrator.market.core.accounts import add_requester
from orchestrator.market.core.market import Market
from orchestrator.market.site.invitations import invite
from tests.market.support import in_process
from tests.site.support import open_link, serving


@pytest.fixture
def market(tmp_path):
    with closing(Market(tmp_path / "market", clock=ManualClock())) as market:
        yield market


@pytest.fixture
def requester(market):
    return in_process(market, add_requester(market, "Bird lab", 10_000))


@pytest.fixture
def site(market):
    with serving(market) as site:
        yield site


@pytest.fixture
def url(site):
    return site.url


@pytest.fixture
def new_tab(browser):
    """Each call opens a browser profile of its own. An uncaught error in any script fails the test."""
    errors = []
    with ExitStack() as contexts:

        def open_tab(**options):
            tab = contexts.enter_context(browser.new_context(**options)).new_page()
            tab.set_default_timeout(20_000)
            tab.on("pageerror", lambda error: errors.append(error))
            return tab

        yield open_tab
    assert not errors


@pytest.fixture
def tab(market, url, new_tab):
    """A browser in which Ann is signed in."""
    return open_link(new_tab(), url + invite(market, "Ann"))
