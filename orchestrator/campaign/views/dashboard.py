"""The campaign's page, live: read-only, and only for someone on this machine who has its link."""

import hashlib
import os
import secrets
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from starlette.applications import Starlette
from starlette.middleware.trustedhost import TrustedHostMiddleware
from starlette.requests import Request
from starlette.responses import HTMLResponse, PlainTextResponse, Response
from starlette.routing import Mount, Route
from starlette.types import ASGIApp, Receive, Scope, Send

from orchestrator.campaign.buying.records import Records
from orchestrator.campaign.setup.settings import Settings
from orchestrator.campaign.views.page import overview
from orchestrator.campaign.views.read_only import open_records
from orchestrator.media.clean import UnusableMedia, clean
from orchestrator.reports.campaign import campaign_page
from orchestrator.serving import serve_in_thread

_REST = 4
"""A page is reused for this many times as long as it took to make: the daemon shares this process."""

_UNTRACED = {"Cache-Control": "no-store", "Referrer-Policy": "no-referrer"}
"""Every address holds the key, and an item's picture may come from someone else's server."""
_PAGE_HEADERS = _UNTRACED | {"Content-Security-Policy": "frame-ancestors 'none'"}
_MEDIA_HEADERS = _UNTRACED | {  # an SVG file can hold a script
    "Content-Security-Policy": "sandbox",
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


@contextmanager
def serve_dashboard(settings: Settings, port: int = 0) -> Iterator[str]:
    """Serve a campaign that has begun until the block ends, and yield its link.

    The link's key is new each time and stored nowhere. It is not swapped for a cookie, since a browser
    would send that to every other port of 127.0.0.1, where another user may be listening.
    """
    key = secrets.token_urlsafe(24)
    with open_records(settings) as records:
        dashboard = _Dashboard(records)
        routes = [Route("/", dashboard.page), Route("/media/{name}", dashboard.media)]
        app = _behind_key(key, Starlette(routes=[Mount(f"/{key}", routes=routes)]))
        # A web site could otherwise point its own name at 127.0.0.1, and reach this.
        with serve_in_thread(TrustedHostMiddleware(app, ["127.0.0.1", "localhost"]), port) as url:
            yield f"{url}/{key}/"


def _behind_key(key: str, app: ASGIApp) -> ASGIApp:
    """The router alone would compare the key in a time that tells how much of a guess was right."""
    refusal = PlainTextResponse(
        "This dashboard needs the whole link that crowdtally printed. Each run prints a new one.", 403
    )

    async def guarded(scope: Scope, receive: Receive, send: Send) -> None:
        given = scope.get("path", "").removeprefix("/").partition("/")[0]
        admitted = scope["type"] == "lifespan" or secrets.compare_digest(given.encode(), key.encode())
        await (app if admitted else refusal)(scope, receive, send)

    return guarded


class _Dashboard:
    def __init__(self, records: Records) -> None:
        self._records = records
        self._turn = threading.Lock()  # `records` serves one thread at a time
        self._html, self._fresh_until = "", 0.0
        self._files: dict[str, Path] = {}

    def page(self, _request: Request) -> Response:
        with self._turn:
            if (start := time.monotonic()) >= self._fresh_until:
                self._html = campaign_page(overview(self._records.read(), self._link), live=True)
                self._fresh_until = time.monotonic() + _REST * (time.monotonic() - start)
            return HTMLResponse(self._html, headers=_PAGE_HEADERS)

    def media(self, request: Request) -> Response:
        """Only a file that the page has shown can be asked for."""
        found = self._files.get(request.path_params["name"])
        if found is None:
            return Response(status_code=404)
        try:
            media = clean(found)
        except UnusableMedia:
            return Response(status_code=404)
        return Response(media.content, media_type=media.type, headers=_MEDIA_HEADERS)

    def _link(self, path: Path) -> str:
        name = hashlib.sha256(os.fsencode(path)).hexdigest()
        self._files[name] = path
        return f"media/{name}"
