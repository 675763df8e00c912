"""The campaign's page, live. On its own it is read-only; the console adds pages that change things."""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from orchestrator.campaign.buying.records import Records
from orchestrator.campaign.setup.settings import Settings
from orchestrator.campaign.views.page import overview
from orchestrator.campaign.views.read_only import open_records
from orchestrator.console.site import Fields, Site
from orchestrator.reports.campaign import campaign_page

_REST = 4
"""A page is reused for this many times as long as it took to make: the daemon may share this process."""

_WATCHED_SECONDS = 5
"""A page that is in view fetches itself more often than this."""


@contextmanager
def serve_dashboard(settings: Settings, port: int = 0) -> Iterator[str]:
    """Serve a campaign that has begun until the block ends, and yield its link."""
    with open_records(settings) as records:
        site = Site(settings.name)
        dashboard = Dashboard(site, lambda: records)
        with site.serve(port) as link:
            yield link
            dashboard.show_the_end()


class Dashboard:
    """The first page of a site."""

    def __init__(self, site: Site, records: Callable[[], Records]) -> None:
        self._site, self._records = site, records
        self._html, self._fresh_until, self._busy_until = "", 0.0, 0.0
        self._ending, self._ended = threading.Event(), threading.Event()
        site.page("", self._page)

    def show_the_end(self) -> None:
        """If someone is watching, wait until their page has fetched how the run ended."""
        self._ending.set()
        if (left := self._busy_until - time.monotonic()) > 0:
            self._ended.wait(left)

    def _page(self, query: Fields) -> str:
        is_last, start, is_refresh = self._ending.is_set(), time.monotonic(), "refresh" in query
        if is_last or not is_refresh or start >= self._fresh_until:
            view = overview(self._records().read(), self._site.link)
            self._html = campaign_page(view, live=not is_last, menu=self._site.menu)
            self._fresh_until = time.monotonic() + _REST * (time.monotonic() - start)
        if is_refresh:
            self._busy_until = time.monotonic() + _WATCHED_SECONDS
        if is_last:
            self._ended.set()
        return self._html
