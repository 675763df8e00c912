"""When requests may go out: the cap, backing off, and giving up. Several threads share one `Pacer`."""

import random
import threading
import time
from collections.abc import Sequence

from orchestrator.assist.llm.client import (
    Client,
    Hopeless,
    Options,
    Reply,
    Throttled,
    Unavailable,
    Unsupported,
)
from orchestrator.assist.llm.prompt import Message

FIRST_WAIT_SECONDS = 1.0
ATTEMPTS = 8  # the waits between them outlast a limit that is counted by the minute

_LONGEST_WAIT_SECONDS = 600


class Stopped(Exception):
    """The request was not sent, because the run is ending or has reached its cap."""


class Pacer:
    def __init__(self, client: Client, options: Options, max_requests: int) -> None:
        self._client, self._options, self._max_requests = client, options, max_requests
        self._lock, self._quiet_until = threading.Lock(), 0.0
        self.stopping = threading.Event()
        self.sent = 0
        self.trouble = ""
        """Why a request is being tried again, until one succeeds."""

    def ask(self, messages: Sequence[Message]) -> Reply:
        options, failures, not_before = self._options, 0, 0.0
        while True:
            self._take_turn(not_before)
            try:
                reply = self._client.ask(messages, options)
            except Unsupported as error:
                options = error.options
            except Unavailable as error:
                if (failures := failures + 1) == ATTEMPTS:
                    raise
                not_before = self._back_off(error, failures)
            else:
                # Only a success shows that the options were at fault, and not this item.
                self._options, self.trouble = options, ""
                return reply

    def _back_off(self, error: Unavailable, failures: int) -> float:
        if error.wait_seconds > _LONGEST_WAIT_SECONDS:
            raise Hopeless(f"{error} (It asks for a wait of {error.wait_seconds / 60:,.0f} minutes)")
        own_seconds = FIRST_WAIT_SECONDS * 2 ** (failures - 1) * random.uniform(0.5, 1)
        until = time.monotonic() + max(error.wait_seconds, own_seconds)
        with self._lock:
            self.trouble = str(error)
            if isinstance(error, Throttled):
                self._quiet_until = max(self._quiet_until, until)
        return until

    def _take_turn(self, not_before: float) -> None:
        while True:
            with self._lock:
                if self.stopping.is_set() or self.sent >= self._max_requests:
                    raise Stopped
                if (wait_seconds := max(not_before, self._quiet_until) - time.monotonic()) <= 0:
                    self.sent += 1
                    return
            self.stopping.wait(wait_seconds)
