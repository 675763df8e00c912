"""One request to an OpenAI-compatible chat endpoint, with its failures sorted by what to do next."""

import json
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from email.utils import parsedate_to_datetime
from typing import Any

import httpx
from pydantic import BaseModel, Field, OnErrorOmit, ValidationError

from orchestrator.assist.llm.endpoint import Endpoint
from orchestrator.assist.llm.prompt import Message
from orchestrator.assist.llm.replies import Token
from orchestrator.errors import CrowdtallyError

Options = Mapping[str, object]
"""What a request holds beside the model and the messages."""

_REPLY_BYTES = 50_000_000
_CONNECT_SECONDS = 10
_MOST_ALTERNATIVES, _FEW_ALTERNATIVES = 20, 5


class Hopeless(CrowdtallyError):
    """No other request would fare better."""


class Refused(CrowdtallyError):
    """This request got no reply, and another item's might."""


class Unavailable(CrowdtallyError):
    """Worth trying again, after at least `wait_seconds`."""

    def __init__(self, message: str, wait_seconds: float = 0) -> None:
        super().__init__(message)
        self.wait_seconds = wait_seconds


class Throttled(Unavailable):
    """The server asks for fewer requests, so all of them should wait."""


class Unsupported(CrowdtallyError):
    """The server does not take one of the options, and might take these."""

    def __init__(self, options: Options) -> None:
        self.options = options


@dataclass(frozen=True)
class Reply:
    text: str
    tokens: Sequence[Token]
    cut_off: bool


class _Text(BaseModel):
    text: str


class _Message(BaseModel):
    content: str | list[OnErrorOmit[_Text]] | None = None


class _Logprobs(BaseModel):
    content: list[Token]


class _Choice(BaseModel):
    message: _Message
    logprobs: Any = None
    finish_reason: str | None = None


class _Completion(BaseModel):
    choices: list[_Choice] = Field(min_length=1)


def first_options(max_tokens: int) -> Options:
    return {"temperature": 0, "max_tokens": max_tokens, "logprobs": True, "top_logprobs": _MOST_ALTERNATIVES}


class Client:
    """It follows no redirect, so the key and the items go only where the user agreed to send them."""

    def __init__(self, endpoint: Endpoint, timeout_seconds: float) -> None:
        self._endpoint, self._timeout_seconds = endpoint, timeout_seconds
        self._reached = self._served = False
        self._http = httpx.Client(
            headers={"Authorization": f"Bearer {endpoint.key}"} if endpoint.key else {},
            timeout=httpx.Timeout(timeout_seconds, connect=_CONNECT_SECONDS),
            limits=httpx.Limits(max_connections=None),
            follow_redirects=False,
            trust_env=not endpoint.is_local,  # what is meant for this machine goes through no proxy
        )

    def close(self) -> None:
        self._http.close()

    def ask(self, messages: Sequence[Message], options: Options) -> Reply:
        request = {"model": self._endpoint.model, "messages": messages, "stream": False, **options}
        try:
            with self._http.stream("POST", self._endpoint.url, json=request) as response:
                self._reached = True
                body = self._read(response)
        except httpx.HTTPError as error:
            message = f"no reply from {self._endpoint}: {self._printable(str(error) or type(error).__name__)}"
            mistyped = isinstance(error, httpx.ConnectError | httpx.ConnectTimeout) and not self._reached
            raise (Hopeless if mistyped else Unavailable)(message) from None
        if not response.is_success:
            raise self._failure(response, self._complaint(body) or response.reason_phrase, options)
        try:
            choice = _Completion.model_validate_json(body).choices[0]
        except ValidationError:
            raise Refused(f"the reply is no chat completion: {self._complaint(body)}") from None
        self._served = True
        content = choice.message.content or ""
        text = content if isinstance(content, str) else "".join(piece.text for piece in content)
        tokens: list[Token] = []
        with suppress(ValidationError):
            tokens = _Logprobs.model_validate(choice.logprobs).content
        return Reply(text, tokens, choice.finish_reason == "length")

    def _read(self, response: httpx.Response) -> bytes:
        body, deadline = bytearray(), time.monotonic() + self._timeout_seconds
        for chunk in response.iter_bytes():
            body += chunk
            if len(body) > _REPLY_BYTES:
                raise Refused(f"the reply is longer than {_REPLY_BYTES:,} bytes")
            if time.monotonic() > deadline:
                raise httpx.ReadTimeout("timed out")
        return bytes(body)

    def _failure(self, response: httpx.Response, complaint: str, options: Options) -> CrowdtallyError:
        status, endpoint = response.status_code, self._endpoint
        message = f"{endpoint} answered {status}: {complaint}"
        if 300 <= status < 400:
            target = self._printable(response.headers.get("location", "").partition("?")[0])
            return Hopeless(f"{endpoint} redirects to {target}. If you trust that address, give it as --url")
        if status in (400, 403, 422, 500, 501) and (plainer := _without(complaint.lower(), options)):
            return Unsupported(plainer)
        if status == 401 or (status == 403 and not self._served):
            advice = "Check the key in {}" if endpoint.key else "Set {}, or name a variable with --key-env"
            return Hopeless(f"{message} ({advice.format(endpoint.key_variable)})")
        if status in (404, 405):
            return Hopeless(f"{message} (Check --model, and --url, which usually ends in /v1)")
        if status == 402 or "insufficient_quota" in complaint:
            return Hopeless(message)
        if status in (408, 409, 429) or status >= 500:
            wait_seconds = _seconds(response.headers.get("retry-after", ""))
            return (Throttled if status == 429 or wait_seconds else Unavailable)(message, wait_seconds)
        return Refused(message)

    def _complaint(self, body: bytes) -> str:
        try:
            found = json.loads(body)
        except (ValueError, RecursionError):
            found = body.decode(errors="replace")
        for key in ("error", "detail"):
            found = found.get(key, found) if isinstance(found, dict) else found
        if isinstance(found, dict) and "message" in found:
            names = [f"[{found[key]}]" for key in ("param", "code") if isinstance(found.get(key), str)]
            found = " ".join([*names, str(found["message"])])
        return self._printable(str(found))

    def _printable(self, text: str) -> str:
        short = self._endpoint.redacted(text)[:300]
        return " ".join("".join(each if each.isprintable() else " " for each in short).split())


def _without(complaint: str, options: Options) -> Options | None:
    """The options without the one that the server complains of. Reasoning models take few of them."""

    def leaving(*names: str) -> dict[str, object]:
        return {name: value for name, value in options.items() if name not in names}

    if "logprob" in complaint and "logprobs" in options:
        if options["top_logprobs"] == _MOST_ALTERNATIVES:
            return {**options, "top_logprobs": _FEW_ALTERNATIVES}
        return leaving("logprobs", "top_logprobs")
    if "max_completion_tokens" in complaint and "max_tokens" in options:
        return leaving("max_tokens") | {"max_completion_tokens": options["max_tokens"]}
    return leaving("temperature") if "temperature" in complaint and "temperature" in options else None


def _seconds(retry_after: str) -> float:
    """The header holds either seconds or a date."""
    with suppress(ValueError):
        return max(0, float(retry_after))
    with suppress(ValueError):
        return max(0, parsedate_to_datetime(retry_after).timestamp() - time.time())
    return 0
