"""The threads of a serving market: those that answer requests, and the loops that run beside them."""

import asyncio
import logging
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from threading import Event, Thread
from typing import TypeVar

_THREADS = ThreadPoolExecutor(40)

Result = TypeVar("Result")

log = logging.getLogger(__name__)


@contextmanager
def repeating(step: Callable[[], object], seconds: float, wake: Event | None = None) -> Iterator[None]:
    """Call `step` in a thread until the block ends: every so many seconds, and whenever `wake` is set.

    A step that returns something true has more to do, and is called again at once. No failure ends the loop.
    """
    stop, wake = Event(), wake or Event()

    def loop() -> None:
        busy, failing = False, False
        while not stop.is_set():
            wake.wait(0 if busy else seconds)
            wake.clear()
            try:
                busy, failing = not stop.is_set() and bool(step()), False
            except Exception:
                if not failing:
                    log.exception("a background step failed, and is tried again until it works")
                busy, failing = False, True

    thread = Thread(target=loop, daemon=True)
    thread.start()
    try:
        yield
    finally:
        stop.set()
        wake.set()
        thread.join()


async def in_thread(function: Callable[[], Result]) -> Result:
    """For a request's work on the store. This costs half of what Starlette's own way does."""
    return await asyncio.get_running_loop().run_in_executor(_THREADS, function)
