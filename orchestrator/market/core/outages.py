"""Time in which no server was running does not count against a worker.

Every `market serve` process marks one shared row as it runs. An assignment is abandoned only by a mark
later than its deadline, so a command that opens the store during an outage takes nothing away. A store
that was never served, such as a rehearsal's with its jumping clock, has no mark and so no outages.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from sqlalchemy import select

from orchestrator.market.core.background import repeating
from orchestrator.market.core.base.schema import Assignment, AssignmentStatus, Heartbeat
from orchestrator.market.core.base.transaction import Transaction
from orchestrator.market.core.market import Market

BEAT_SECONDS = 3
SILENCE_SECONDS = 10
"""A longer gap between marks is an outage, even if no process ended: the machine may have slept."""
GRACE_SECONDS = 120
"""The least that is left after an outage. A browser retries only once a minute in a hidden tab."""

_IN_PROGRESS = select(Assignment).where(Assignment.due_at > 0, Assignment.status == AssignmentStatus.ACCEPTED)

Correction = Callable[[Transaction], None]
"""What to do when the clock turns out to have been set back."""


def beat(market: Market, correct: Correction | None = None, *, resuming: bool = False) -> None:
    """Mark the market as up and, after an outage, give the lost time back to all work in progress."""
    if not resuming:
        with market.write(shared=True) as tx:  # the usual mark holds up no other writer
            tx.lock(Heartbeat, 1)
            last = tx.find(Heartbeat, id=1)
            if last and abs(tx.now - last.at) <= SILENCE_SECONDS:
                last.at = tx.now
                return
    with market.write() as tx:
        last = tx.session.scalar(select(Heartbeat)) or Heartbeat(id=1, at=tx.now)
        if correct and tx.now < last.at - SILENCE_SECONDS:
            correct(tx)
        lost = max(tx.now - last.at, 0)
        if resuming or lost > SILENCE_SECONDS:
            for held in tx.session.scalars(_IN_PROGRESS):
                own_loss = min(lost, max(tx.now - held.accepted_at, 0))
                held.deadline = held.due_at = max(held.deadline + own_loss, tx.now + GRACE_SECONDS)
        last.at = tx.now
        tx.session.add(last)


@contextmanager
def beating(market: Market, correct: Correction) -> Iterator[None]:
    """Keep marking the market as up until the block ends."""
    beat(market, correct, resuming=True)
    failed = False

    def mark() -> None:
        nonlocal failed
        resuming, failed = failed, True  # a store that could not be written is an outage too
        beat(market, correct, resuming=resuming)
        failed = False

    with repeating(mark, BEAT_SECONDS):
        yield
