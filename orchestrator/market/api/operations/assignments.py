"""Operations on submitted work: reading, approving, rejecting and bonuses."""

from functools import partial

from sqlalchemy import select

from orchestrator.market.api.operations import views
from orchestrator.market.api.operations.call import Call, page
from orchestrator.market.core.base.errors import RequestError, invalid
from orchestrator.market.core.base.schema import (
    Assignment,
    AssignmentStatus,
    Entry,
    EntryKind,
    HitStatus,
    Json,
)
from orchestrator.market.core.rules import assignments, funds
from orchestrator.market.recruiting.prolific.books.exposure import spendable_cents

OVERRIDE_SECONDS = 30 * 24 * 3600

_FEEDBACK_LENGTH = 1024
_REASON_LENGTH = 4096
_HANDED_IN = select(Assignment).where(Assignment.turn.is_not(None))


def get_assignment(call: Call) -> Json:
    assignment = _handed_in(call)
    return {"Assignment": _read(call, assignment), "HIT": views.hit(assignment.hit, call.tx.now)}


def list_assignments_for_hit(call: Call) -> Json:
    query = _HANDED_IN.where(Assignment.hit_id == call.hit().id)
    if statuses := call.get("AssignmentStatuses"):
        query = query.where(Assignment.status.in_(set(statuses)))
    return page(call, "Assignments", query, Assignment.turn, partial(_read, call))


def approve_assignment(call: Call) -> None:
    assignment = call.assignment()
    covering_cents = call.requester.available_cents
    if assignment.status == AssignmentStatus.REJECTED and call.get("OverrideRejection"):
        _require_reversible(call, assignment)
    else:
        _require_submitted(assignment)
        covering_cents += call.requester.held_cents
    funds.require(call.tx, call.requester, assignment.hit.cost_cents, covering_cents)
    assignments.approve(call.tx, assignment, call.text("RequesterFeedback", _FEEDBACK_LENGTH) or None)


def reject_assignment(call: Call) -> None:
    assignment = call.assignment()
    _require_submitted(assignment)
    assignments.reject(call.tx, assignment, call.text("RequesterFeedback", _FEEDBACK_LENGTH))


def send_bonus(call: Call) -> None:
    call.use_token(call.operation, call.get("UniqueRequestToken"))
    assignment = _handed_in(call)
    if assignment.worker_id != call["WorkerId"]:
        raise invalid(f"Assignment {assignment.id} was not submitted by worker {call['WorkerId']}.")
    cents = call.cents("BonusAmount")
    if not cents:
        raise invalid("BonusAmount must be at least 0.01.")
    _note_read(call, assignment)  # a slot that has earned a bonus must never pass to another worker
    reason = call.text("Reason", _REASON_LENGTH, required=True)
    assignments.pay_bonus(call.tx, assignment, cents, reason, spendable_cents(call.tx, call.requester))


def list_bonus_payments(call: Call) -> Json:
    if ("HITId" in call.params) == ("AssignmentId" in call.params):
        raise invalid("Give either HITId or AssignmentId.")
    if "HITId" in call.params:
        paid_for = Assignment.hit_id == call.hit().id
    else:
        paid_for = Assignment.id == call.assignment().id
    query = select(Entry).join(Assignment).where(paid_for, Entry.kind == EntryKind.BONUS)
    return page(call, "BonusPayments", query, Entry.id, views.bonus)


def _read(call: Call, assignment: Assignment) -> Json:
    _note_read(call, assignment)
    return views.assignment(assignment)


def _note_read(call: Call, assignment: Assignment) -> None:
    if call.requester.workers_can_withdraw and assignment.read_at is None:
        assignment.read_at = call.tx.now


def _handed_in(call: Call) -> Assignment:
    assignment = call.assignment()
    if assignment.turn is None:
        raise _wrong_state("This operation can be called with a status of: Reviewable,Approved,Rejected")
    return assignment


def _require_submitted(assignment: Assignment) -> None:
    if assignment.status != AssignmentStatus.SUBMITTED:
        raise _wrong_state("This operation can be called with a status of: Submitted")


def _require_reversible(call: Call, assignment: Assignment) -> None:
    too_late = call.tx.now > (assignment.submitted_at or 0) + OVERRIDE_SECONDS
    if too_late or assignment.hit.status == HitStatus.DISPOSED:
        raise _wrong_state(
            "A rejection can be overridden only within 30 days of submission, and before the HIT is deleted."
        )


def _wrong_state(message: str) -> RequestError:
    return RequestError("InvalidAssignmentState", message)
