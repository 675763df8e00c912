"""One HTTP request to the Requester API in, one reply out. Free of any web framework."""

import hashlib
import json
import logging
import uuid
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cache

from botocore import xform_name
from sqlalchemy.exc import OperationalError

from orchestrator.market.api import validation
from orchestrator.market.api.operations import account, assignments, hit_types, hits, qualifications
from orchestrator.market.api.operations.call import Call
from orchestrator.market.api.signature import read_signature
from orchestrator.market.core.base.errors import ApiError, RequestError, unsupported
from orchestrator.market.core.base.schema import Json, Requester
from orchestrator.market.core.base.transaction import Transaction
from orchestrator.market.core.market import Market
from orchestrator.mturk.service_model import service

BODY_BYTES = 1 << 20
"""Room for the largest question with every character escaped."""

_TARGET_PREFIX = "MTurkRequesterServiceV20170117."
_READING_ANSWERS = ("GetAssignment", "ListAssignmentsForHIT")
"""These note what was read, so they need a transaction that can write."""

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Reply:
    status: int
    headers: dict[str, str]
    body: bytes


def handle(market: Market, method: str, path: str, headers: Mapping[str, str], body: bytes) -> Reply:
    """Answer a call. `headers` must include Host, which botocore signs but leaves to its HTTP client."""
    try:
        return _reply(200, _call(market, method, path, {k.lower(): v for k, v in headers.items()}, body))
    except RequestError as error:
        message = f"{error} ({int(market.clock() * 1000)})"
        return _reply(error.status, {"__type": error.kind, "Message": message, "TurkErrorCode": error.code})
    except ApiError as error:
        return _reply(error.status, {"__type": error.kind, "Message": str(error)})
    except OperationalError as error:
        log.error("the store failed: %s", error.orig)
        return _reply(503, {"__type": "ServiceFault", "Message": "The market's store is unavailable."})


def _call(market: Market, method: str, path: str, headers: Mapping[str, str], body: bytes) -> Json:
    if len(body) > BODY_BYTES:
        raise ApiError("RequestEntityTooLargeException", f"A request may have {BODY_BYTES:,} bytes.", 413)
    signature = read_signature("mturk-requester", method, path, headers, hashlib.sha256(body).hexdigest())
    name = headers.get("x-amz-target", "").removeprefix(_TARGET_PREFIX)
    if method != "POST" or name not in service()["operations"]:
        raise ApiError("UnknownOperationException", "X-Amz-Target names no operation of the Requester API.")
    if name.startswith(("Get", "List")):
        with market.read() as tx:
            requester = signature.requester(tx)
            if not (name in _READING_ANSWERS and requester.workers_can_withdraw):
                return _run(tx, requester, name, body)
    with market.write() as tx:
        return _run(tx, signature.requester(tx), name, body)


@cache
def operation(name: str) -> Callable[[Call], Json | None] | None:
    """The function that serves an operation has boto3's name for it. None for one that is left out."""
    modules = (account, assignments, hit_types, hits, qualifications)
    return next(filter(None, (getattr(module, xform_name(name), None) for module in modules)), None)


def _run(tx: Transaction, requester: Requester, name: str, body: bytes) -> Json:
    if not (serve := operation(name)):
        raise unsupported(name)
    return serve(Call(tx, requester, name, _parameters(name, body))) or {}


def _parameters(operation: str, body: bytes) -> Json:
    try:
        params: Json = json.loads(body or b"{}")
        problem = next(validation.problems(operation, "input", params), None)
    except (ValueError, RecursionError):
        raise ApiError("SerializationException", "The request's body is not readable JSON.") from None
    if problem:
        raise ApiError("ValidationException", f"1 validation error detected: {problem}")
    return params


def _reply(status: int, content: Json) -> Reply:
    headers = {"Content-Type": "application/x-amz-json-1.1", "x-amzn-RequestId": str(uuid.uuid4())}
    return Reply(status, headers, json.dumps(content, separators=(",", ":")).encode())
