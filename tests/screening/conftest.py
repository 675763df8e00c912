from contextlib import closing

import pytest

from orchestrator.clock import ManualClock
from orchestrator.market.core.accounts import add_requester
from orchestrator.market.core.base.settings import MarketSettings, ScreeningSettings
from orchestrator.market.core.market import Market
from tests.market.support import in_process
from tests.screening.support import LABELS, TASKS
from tests.site.support import serving


@pytest.fixture
def screening():
    """By default the market starts from the example's labelled tasks."""
    return ScreeningSettings(tasks=TASKS, expert=LABELS)


@pytest.fixture
def store():
    return None


@pytest.fixture
def market(tmp_path, screening, store):
    settings = MarketSettings(screening=screening)
    with closing(
        Market(tmp_path / "market", database_url=store, clock=ManualClock(), settings=settings)
    ) as market:
        yield market


@pytest.fixture
def site(market):
    with serving(market) as site:
        yield site


@pytest.fixture
def keys(market):
    return add_requester(market, "Bird lab", 10_000)


@pytest.fixture
def requester(site, keys):
    return in_process(site.market, keys)
