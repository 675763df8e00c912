"""The loops that run beside a serving market."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from threading import Event, Thread


@contextmanager
def in_background(loop: Callable[[Event], None]) -> Iterator[None]:
    """Run `loop` in a thread. At the end of the block, set its event and wait for it to return."""
    stop = Event()
    thread = Thread(target=loop, args=(stop,), daemon=True)
    thread.start()
    try:
        yield
    finally:
        stop.set()
        thread.join()
