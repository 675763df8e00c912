"""Adding the site to the market's app."""

import logging

from sqlalchemy.exc import OperationalError
from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.staticfiles import StaticFiles

from orchestrator.errors import InputError
from orchestrator.market.core.base.errors import Stale, WorkError
from orchestrator.market.site import frames, operator, sign_in, web, worker
from orchestrator.market.site.rendering import HEADERS, render

_HEADINGS = {401: "You are not signed in", 404: "Nothing here", 429: "Please wait", 503: "Please wait"}

log = logging.getLogger(__name__)


def add_site(app: Starlette) -> None:
    for part in (worker, frames, sign_in, operator):
        app.routes.extend(part.router.routes)
    app.mount("/static", StaticFiles(directory=frames.STATIC))
    for refusal in (HTTPException, InputError, WorkError):
        app.add_exception_handler(refusal, _explain)
    app.add_exception_handler(Stale, _out_of_date)
    app.add_exception_handler(OperationalError, _store_failed)


def _store_failed(request: Request, error: Exception) -> Response:
    log.error("the store failed: %s", error.__cause__)
    return _explain(request, HTTPException(503, "The market cannot reach its store. Try again in a minute."))


def _out_of_date(request: Request, error: Exception) -> Response:
    """Going back could send the form again, so this links to the page that the form is on."""
    current = "/".join(request.url.path.split("/")[:3])
    text = f"{str(error)[:1].upper()}{str(error)[1:]}."
    return render(
        request, "message.html", status=409, heading="Nothing was changed", text=text, current=current
    )


def _explain(request: Request, error: Exception) -> Response:
    """A refusal as a page for a person, or as JSON for the site's script."""
    if not isinstance(error, HTTPException):
        error = HTTPException(409 if isinstance(error, WorkError) else 400, str(error))
    status, text = error.status_code, error.detail[:1].upper() + error.detail[1:]
    response: Response
    if web.is_from_script(request):
        response = JSONResponse({"error": text}, status, HEADERS)
    else:
        framed = request.url.path.startswith(("/frame/", "/mturk/"))
        heading = _HEADINGS.get(status, "That did not work")
        page = {"heading": heading, "text": text, "bare": framed}
        response = render(request, "message.html", status=status, framed=framed, **page)
    response.headers.update(error.headers or {})
    return response
