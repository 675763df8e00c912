"""What every route of the site starts from: the market, the posted form, and the guard on posts."""

import inspect
import re
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import Annotated, Any, get_args

from starlette.convertors import IntegerConvertor, StringConvertor, register_url_convertor
from starlette.datastructures import ImmutableMultiDict
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response
from starlette.routing import Route
from starlette.types import Message

from orchestrator.market.core.background import in_thread
from orchestrator.market.core.market import Market

BODY_BYTES = 4 << 20
FORM_FIELDS = 10_000

_UNSTORABLE = re.compile("[\x00\ud800-\udfff]")

Provider = Callable[[Request], Any]
Page = Callable[..., Response]


class _Id(StringConvertor):
    regex = "[0-9A-Za-z]{1,64}"


class _Number(IntegerConvertor):
    regex = "[0-9]{1,18}"  # what both databases can hold


register_url_convertor("id", _Id())
register_url_convertor("int", _Number())


class Router:
    """Routes whose functions ask for what they need: `request`, a part of the path, or an annotated type.

    Such a type, as `Form` is, names the function of the request that provides it. `checks` are more such
    functions. The asynchronous ones run first. The rest may use the store, and run in the route's thread.
    FastAPI offers the same, but for much more CPU time in each request.
    """

    def __init__(self, prefix: str = "", checks: Sequence[Provider] = ()) -> None:
        self._prefix, self._checks = prefix, checks
        self.routes: list[Route] = []

    def get(self, path: str) -> Callable[[Page], Page]:
        return partial(self._add, "GET", path)

    def post(self, path: str) -> Callable[[Page], Page]:
        return partial(self._add, "POST", path)

    def _add(self, method: str, path: str, page: Page) -> Page:
        parameters = inspect.signature(page).parameters
        wanted = [("", check) for check in self._checks]
        wanted += [(name, how) for name, each in parameters.items() for how in get_args(each.annotation)[1:]]
        awaited = [(name, provide) for name, provide in wanted if inspect.iscoroutinefunction(provide)]
        blocking = [pair for pair in wanted if pair not in awaited]

        def answer(request: Request, known: dict[str, Any]) -> Response:
            known |= {name: provide(request) for name, provide in blocking}
            return page(**{name: known[name] for name in parameters})

        async def endpoint(request: Request) -> Response:
            known = {name: await provide(request) for name, provide in awaited}
            return await in_thread(
                partial(answer, request, {**known, **request.path_params, "request": request})
            )

        route = Route(self._prefix + path, endpoint)
        route.methods = {method}  # and no HEAD, since opening some pages takes a HIT
        self.routes.append(route)
        return page


def router(prefix: str = "", *checks: Provider) -> Router:
    """A router that refuses posts from other sites, so its forms need no token of their own."""
    return Router(prefix, [_require_same_origin, _require_plain_address, *checks])


def origin(request: Request) -> str:
    """The address at which the browser sees the market. A proxy may have ended its HTTPS."""
    public = request.app.state.market.settings.public_origin
    if public and public.partition("://")[2] == request.url.netloc:
        return str(public)
    return f"{request.url.scheme}://{request.url.netloc}"


def public_link(request: Request, path: str) -> str:
    """A link to hand to someone else, who may not reach the market as this browser does."""
    return f"{request.app.state.market.settings.public_origin or origin(request)}{path}"


def is_from_script(request: Request) -> bool:
    return request.headers.get("accept") == "application/json"


async def _require_same_origin(request: Request) -> None:
    """Browsers say where a post comes from, and no page can forge it. Over plain HTTP only Origin does."""
    if request.method in ("GET", "HEAD"):
        return
    site = request.headers.get("sec-fetch-site")
    if not (site == "same-origin" if site else request.headers.get("origin") == origin(request)):
        raise HTTPException(403, "This form was not sent from the market's own pages, so nothing was done.")


async def _require_plain_address(request: Request) -> None:
    _require_text([("address", request.scope["path"]), *request.query_params.multi_items()])


def _require_text(fields: Iterable[tuple[str, str]]) -> None:
    for name, value in fields:
        if _UNSTORABLE.search(name + value):
            raise HTTPException(400, f"{name[:40]!r} holds a NUL or a broken character, so nothing was done.")


def market_of(request: Request) -> Market:
    market: Market = request.app.state.market
    return market


async def _form(request: Request) -> ImmutableMultiDict[str, str]:
    fields = await _fields(request)
    _require_text(fields)
    return ImmutableMultiDict(fields)


async def _answer(request: Request) -> ImmutableMultiDict[str, str]:
    """A worker's answer is not refused over one character: that becomes U+FFFD."""
    mend = partial(_UNSTORABLE.sub, "\ufffd")
    return ImmutableMultiDict([(mend(name), mend(value)) for name, value in await _fields(request)])


async def _fields(request: Request) -> list[tuple[str, str]]:
    received = 0

    async def receive() -> Message:
        nonlocal received
        message = await request.receive()
        received += len(message.get("body", b""))
        if received > BODY_BYTES:
            raise HTTPException(413, f"This form is too large: the limit is {BODY_BYTES >> 20} MiB.")
        return message

    limits = {"max_files": 0, "max_fields": FORM_FIELDS, "max_part_size": BODY_BYTES}
    try:
        form = await Request(request.scope, receive).form(**limits)
    except ClientDisconnect:
        raise HTTPException(400, "Only part of this form arrived, so nothing was done.") from None
    return [(name, str(value)) for name, value in form.multi_items()]


TheMarket = Annotated[Market, market_of]
Form = Annotated[ImmutableMultiDict[str, str], _form]
Answer = Annotated[ImmutableMultiDict[str, str], _answer]
