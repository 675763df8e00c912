"""What every route of the site starts from: the market, the posted form, and the guard on posts."""

import re
from collections.abc import Iterable
from functools import partial
from typing import Annotated, Any

from fastapi import APIRouter, Depends, HTTPException, Request
from starlette.convertors import IntegerConvertor, StringConvertor, register_url_convertor
from starlette.datastructures import ImmutableMultiDict
from starlette.requests import ClientDisconnect
from starlette.types import Message

from orchestrator.market.core.market import Market

BODY_BYTES = 4 << 20
FORM_FIELDS = 10_000

_UNSTORABLE = re.compile("[\x00\ud800-\udfff]")


class _Id(StringConvertor):
    regex = "[0-9A-Za-z]{1,64}"


class _Number(IntegerConvertor):
    regex = "[0-9]{1,18}"  # what both databases can hold


register_url_convertor("id", _Id())
register_url_convertor("int", _Number())


def router(prefix: str = "", *, dependencies: tuple[Any, ...] = ()) -> APIRouter:
    """A router that refuses posts from other sites, so its forms need no token of their own."""
    guards = [Depends(_require_same_origin), Depends(_require_plain_address)]
    return APIRouter(prefix=prefix, dependencies=[*guards, *dependencies])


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


async def _market(request: Request) -> Market:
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


TheMarket = Annotated[Market, Depends(_market)]
Form = Annotated[ImmutableMultiDict[str, str], Depends(_form)]
Answer = Annotated[ImmutableMultiDict[str, str], Depends(_answer)]
