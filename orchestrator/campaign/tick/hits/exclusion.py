"""Keeping workers away from HITs by qualification. Nobody is blocked, and nobody's record suffers."""

from contextlib import suppress

from sqlmodel import col, select

from orchestrator import log
from orchestrator.campaign.buying.situation import Situation
from orchestrator.campaign.setup.item_pages import slot_key
from orchestrator.campaign.store.schema import Hit, Worker
from orchestrator.campaign.tick.base.context import Context
from orchestrator.mturk.protocol import Duplicate, NotReached, Refused

NO_JUDGEMENT = "Routes HITs of one labelling job. It affects no other work."


def exclusion_id(context: Context) -> str:
    """The qualification that spammers hold. Every HIT requires its absence from the start."""
    if stored := context.store.campaign().exclusion_id:
        return stored
    created = context.marketplace.ensure_qualification(qualification_name(context, "done"), NO_JUDGEMENT).id
    with context.store.books() as books:
        books.campaign.exclusion_id = created
    return created


def sync_exclusions(situation: Situation, context: Context, *, owners_only: bool = False) -> None:
    """Grant the qualification to new spammers, and take it from those whom later answers have cleared.

    With `owners_only`, only the owner's own rulings are carried out.
    """
    excluded, ruled = situation.records.evidence.excluded, situation.records.rulings.workers
    workers = [worker for worker in situation.workers if not owners_only or worker.name in ruled]

    def flip(worker: Worker) -> None:
        if worker.excluded:
            with suppress(Refused):  # already revoked
                context.marketplace.revoke(exclusion_id(context), worker.name)
        elif not _grant(context, exclusion_id(context), worker):
            return
        context.store.change(worker, excluded=not worker.excluded)
        log.event("worker_readmitted" if worker.excluded else "worker_excluded", worker=worker.name)

    changed = (w for w in workers if w.excluded != excluded[w.id] and not w.unreachable)
    context.each("exclude or readmit a worker", changed, flip)


def fence(context: Context, hit: Hit) -> str | None:
    """Give the HIT a qualification that is held by everyone who has answered one of its items."""
    if hit.fenced or not hit.barred:
        return hit.qualification_id
    qualification = (
        hit.qualification_id
        or context.marketplace.ensure_qualification(
            qualification_name(context, f"seen {hit.id}"), NO_JUDGEMENT
        ).id
    )
    context.store.change(hit, qualification_id=qualification)
    for worker in context.store.all(
        select(Worker).where(col(Worker.id).in_(hit.barred), ~col(Worker.unreachable))
    ):
        _grant(context, qualification, worker)
    context.store.change(hit, fenced=True)
    return qualification


def qualification_name(context: Context, purpose: str) -> str:
    """Workers may see this name, so it must not hold the uid, which keeps item ids secret."""
    return f"crowdtally {slot_key(context.records.uid, '')} {purpose}"


def _grant(context: Context, qualification: str, worker: Worker) -> bool:
    """False if it is refused. A worker known only from imported answers is then not tried again."""
    try:
        with suppress(Duplicate):
            context.marketplace.grant(qualification, worker.name)
    except Refused as refusal:
        if "Qualification" in refusal.code:  # a new type may take a moment to be known
            raise NotReached(str(refusal)) from refusal
        if worker.last_seen_at is None:
            context.store.change(worker, unreachable=True)
        return False
    return True
