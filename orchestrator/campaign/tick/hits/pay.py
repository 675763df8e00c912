"""Paying for submitted work. All of it is approved, whoever did it and whatever it says."""

from sqlmodel import col, select

from orchestrator import log
from orchestrator.campaign.store.schema import Assignment, Hit
from orchestrator.campaign.tick.base.context import Context
from orchestrator.campaign.tick.base.store import Store
from orchestrator.mturk.protocol import Marketplace, Missing, Refused

_BATCH = 100


def pay(context: Context) -> None:
    """Approvals are booked in batches. One that a crash leaves unbooked is found again by its status."""
    with context.database.read() as session:
        query = select(Assignment.id, Assignment.remote_id).where(Assignment.status == "Submitted")
        unpaid = session.exec(query.order_by(col(Assignment.id))).all()
    statuses: dict[int, str] = {}

    def approve(assignment: tuple[int, str]) -> None:
        statuses[assignment[0]] = _approve(context.marketplace, assignment[1])

    for start in range(0, len(unpaid), _BATCH):
        try:
            context.each("pay a worker", unpaid[start : start + _BATCH], approve)
        finally:
            if statuses:
                _book(context.store, statuses)
                statuses.clear()


def _approve(marketplace: Marketplace, assignment_id: str) -> str:
    """A refusal often means that the timer, a lost reply or the user got there first."""
    try:
        marketplace.approve(assignment_id)
    except Refused:
        try:
            status = marketplace.get_submission(assignment_id).status
        except Missing:
            return "Approved"  # disposed of with its HIT, which happens only after the timer has paid it
        if status == "Submitted":
            raise
        return status
    return "Approved"


def _book(store: Store, statuses: dict[int, str]) -> None:
    with store.books() as books:
        query = select(Assignment, Hit).join(Hit).where(col(Assignment.id).in_(statuses))
        for assignment, hit in books.session.exec(query.where(Assignment.status == "Submitted")).all():
            assignment.status = statuses[assignment.id]
            hit.settled += 1
            if assignment.status == "Approved":
                books.spend(hit, 1, assignment_id=assignment.id)
            else:
                books.release(hit, 1, assignment_id=assignment.id, note="rejected by the user")
    log.event("paid", assignments=len(statuses), spent_cents=books.campaign.spent_cents)
