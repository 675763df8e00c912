"""An intent's changes of outcome. Each is one transaction, together with the money that it moves."""

import secrets
from typing import TypeVar

from sqlmodel import Session, col, select

from orchestrator import log
from orchestrator.campaign.store.schema import Bonus, Hit, Intent, Outcome, Stage
from orchestrator.campaign.tick.base.store import Store
from orchestrator.mturk.protocol import HitView

Call = TypeVar("Call", Intent, Bonus)

UNFINISHED = col(Intent.outcome).in_([Outcome.READY, Outcome.UNKNOWN])


def new_token() -> str:
    return secrets.token_hex(16)


def annotation(uid: str, intent: Intent) -> str:
    return f"crowdtally:{uid}:{intent.id}"


def buying(store: Store) -> set[int]:
    """The HITs that have a purchase under way."""
    return set(store.all(select(Intent.hit_id).where(UNFINISHED)))


def mark_sent(store: Store, intent: Call) -> bool:
    """Commit that the call may happen, before it does. False if another daemon has moved the intent on."""
    with store.books() as books:
        stored = books.session.get_one(type(intent), intent.id)
        if stored.model_dump() != intent.model_dump():
            return False
        if stored.outcome == Outcome.READY:
            stored.first_sent_at = books.now
        stored.outcome, stored.last_sent_at = Outcome.UNKNOWN, books.now
    return True


def mark_unsent(store: Store, intent: Call, *, proven: bool = False) -> Call:
    """The last call did nothing, so the intent is as it was. With `proven`, no earlier call did either.

    A token that certainly bought nothing is replaced, since a failed call may have used it up.
    """
    with store.books() as books:
        stored = books.session.get_one(type(intent), intent.id)
        if stored.outcome == Outcome.UNKNOWN:
            stored.last_sent_at = intent.last_sent_at
            if proven or intent.outcome == Outcome.READY:
                stored.outcome, stored.token = Outcome.READY, new_token()
    return stored


def confirm(store: Store, intent: Intent, remote_id: str) -> None:
    with store.books() as books:
        books.session.get_one(Intent, intent.id).outcome = Outcome.DONE
        hit = books.session.get_one(Hit, intent.hit_id)
        extended = hit.remote_id is not None
        if not extended:
            hit.remote_id, hit.stage = remote_id, Stage.POSTED
        hit.offered_at = books.now
    log.event(
        "extended" if extended else "posted", hit=remote_id, items=len(hit.slots), places=intent.assignments
    )


def places_bought(session: Session, hit: Hit, view: HitView) -> int:
    """How many of the HIT's ordered places exist. An extension that the view shows is done."""
    intent = session.exec(select(Intent).where(Intent.hit_id == hit.id, UNFINISHED)).first()
    if intent and view.assignments < hit.ordered:
        return hit.ordered - intent.assignments
    if intent:
        intent.outcome = Outcome.DONE
    return hit.ordered
