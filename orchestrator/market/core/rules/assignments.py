"""The life of an assignment. Callers have checked that the step is allowed."""

from orchestrator.market.core.base.ids import slot_id
from orchestrator.market.core.base.schema import Assignment, AssignmentStatus, EntryKind, Hit
from orchestrator.market.core.base.transaction import Transaction
from orchestrator.market.core.rules import funds, hits
from orchestrator.market.core.rules.events import announce
from orchestrator.mturk.xml import answer_xml

ERASED = answer_xml([])
"""In place of a withdrawn answer. No worker can submit an empty form."""


def occupy(tx: Transaction, hit: Hit, worker_id: str, vacant: Assignment | None) -> Assignment:
    """Give the worker a slot: one that somebody left if there is one, or else the next."""
    hit.accepted += 1
    assignment = vacant or Assignment(
        id=slot_id(hit.id, hit.accepted + hit.submitted + hit.reviewed), hit_id=hit.id
    )
    assignment.worker_id = worker_id
    assignment.status = AssignmentStatus.ACCEPTED
    assignment.accepted_at = tx.now
    assignment.deadline = assignment.due_at = tx.now + hit.type.duration_seconds
    tx.session.add(assignment)
    _changed(tx, hit, assignment, "AssignmentAccepted")
    return assignment


def vacate(tx: Transaction, assignment: Assignment, event_type: str) -> None:
    hit = assignment.hit
    hit.accepted -= 1
    assignment.status, assignment.worker_id, assignment.due_at = AssignmentStatus.VACANT, None, None
    _changed(tx, hit, assignment, event_type)


def submit(tx: Transaction, assignment: Assignment, answer: str) -> None:
    hit = assignment.hit
    hit.accepted -= 1
    hit.submitted += 1
    assignment.status = AssignmentStatus.SUBMITTED
    assignment.answer = answer
    assignment.turn = hit.submitted + hit.reviewed + hit.withdrawn
    assignment.submitted_at = tx.now
    assignment.auto_approval_at = assignment.due_at = tx.now + hit.type.auto_approval_seconds
    _changed(tx, hit, assignment, "AssignmentSubmitted")


def withdraw(tx: Transaction, assignment: Assignment) -> None:
    """Erase a submitted answer. If it was neither read nor reviewed, its slot goes back on offer."""
    if assignment.read_at is not None or assignment.status != AssignmentStatus.SUBMITTED:
        assignment.answer = ERASED
        return
    hit = assignment.hit
    hit.submitted -= 1
    hit.accepted += 1
    hit.withdrawn += 1
    assignment.answer = assignment.turn = assignment.submitted_at = assignment.auto_approval_at = None
    vacate(tx, assignment, "AssignmentReturned")


def approve(tx: Transaction, assignment: Assignment, feedback: str | None = None) -> None:
    """Pay for submitted work, or for work that was rejected before."""
    hit, worker = assignment.hit, assignment.worker
    funds.charge(tx, assignment, EntryKind.REWARD, cents=hit.type.reward_cents, cost_cents=hit.cost_cents)
    if assignment.status == AssignmentStatus.REJECTED:
        worker.rejected -= 1
    else:
        _count_reviewed(hit)
    worker.approved += 1
    assignment.status, assignment.feedback = AssignmentStatus.APPROVED, feedback
    assignment.approved_at, assignment.rejected_at, assignment.due_at = tx.now, None, None
    _changed(tx, hit, assignment, "AssignmentApproved")


def reject(tx: Transaction, assignment: Assignment, feedback: str) -> None:
    """Free the hold. The slot is not offered again."""
    hit, worker = assignment.hit, assignment.worker
    _count_reviewed(hit)
    worker.rejected += 1
    assignment.status, assignment.feedback = AssignmentStatus.REJECTED, feedback
    assignment.rejected_at, assignment.due_at = tx.now, None
    _changed(tx, hit, assignment, "AssignmentRejected")


def pay_bonus(tx: Transaction, assignment: Assignment, cents: int, reason: str, spendable_cents: int) -> None:
    requester = assignment.hit.type.requester
    cost_cents = funds.fees_of(tx, requester).bonus_cents(cents)
    funds.require(tx, requester, cost_cents, spendable_cents)
    funds.charge(tx, assignment, EntryKind.BONUS, cents=cents, cost_cents=cost_cents, reason=reason)


def _count_reviewed(hit: Hit) -> None:
    hit.submitted -= 1
    hit.reviewed += 1


def _changed(tx: Transaction, hit: Hit, assignment: Assignment, event_type: str) -> None:
    announce(tx, event_type, hit, assignment.id)
    hits.refresh(tx, hit)
