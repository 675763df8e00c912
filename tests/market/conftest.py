from contextlib import closing

import pytest

from orchestrator.clock import ManualClock
from orchestrator.market.app import create_app
from orchestrator.market.core.accounts import add_requester, add_worker
from orchestrator.market.core.market import Market
from orchestrator.serving import serve_in_thread
from tests.market.support import in_process


@pytest.fixture
def clock():
    return ManualClock(1_800_000_000)


@pytest.fixture
def store():
    """SQLite. A module that runs on both databases overrides this with `database_url`."""


@pytest.fixture
def settings():
    """The defaults. A module or test overrides this for others."""


@pytest.fixture
def market(tmp_path, clock, store, settings):
    with closing(Market(tmp_path / "data", database_url=store, clock=clock, settings=settings)) as market:
        yield market


@pytest.fixture
def keys(market):
    return add_requester(market, "lab", 100_00)


@pytest.fixture
def client(market, keys):
    return in_process(market, keys)


@pytest.fixture
def workers(market):
    return [add_worker(market, name) for name in ("ann", "bob", "cho", "dev")]


@pytest.fixture
def url(market):
    with serve_in_thread(create_app(market)) as url:
        yield url
