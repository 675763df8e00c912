from contextlib import closing

import pytest

from orchestrator.clock import ManualClock
from orchestrator.market.core.accounts import add_requester
from orchestrator.market.core.market import Market
from tests.market.support import in_process
from tests.recruiting.support import Lab, market_settings


@pytest.fixture(autouse=True)
def no_real_token(monkeypatch):
    monkeypatch.delenv("PROLIFIC_API_TOKEN", raising=False)


@pytest.fixture
def store():
    """SQLite. A module that runs on both databases overrides this with `database_url`."""


@pytest.fixture
def market(tmp_path, store):
    options = {"database_url": store, "clock": ManualClock(), "settings": market_settings()}
    with closing(Market(tmp_path / "market", **options)) as market:
        yield market


@pytest.fixture
def client(market):
    return in_process(market, add_requester(market, "lab", 100_00))


@pytest.fixture
def lab(market, client):
    """Pages of two, so that every listing is paged."""
    return Lab(market, client, largest_page=2)
