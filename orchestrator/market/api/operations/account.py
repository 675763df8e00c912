"""Operations on the account as a whole: its balance, its blocks and its notices to workers."""

from sqlalchemy import exists, select

from orchestrator.market.api.operations import views
from orchestrator.market.api.operations.call import Call, page
from orchestrator.market.core.base.errors import invalid
from orchestrator.market.core.base.schema import Assignment, Block, Hit, Json, Worker
from orchestrator.market.core.rules import events
from orchestrator.money import format_cents

MAX_NOTIFIED = 100


def get_account_balance(call: Call) -> Json:
    """Net of what open HITs and unreviewed work hold."""
    return {"AvailableBalance": format_cents(max(call.requester.available_cents, 0))}


def create_worker_block(call: Call) -> None:
    reason = call.text("Reason", 1024, required=True)
    call.tx.session.merge(Block(requester_id=call.requester.id, worker_id=call.worker().id, reason=reason))


def delete_worker_block(call: Call) -> None:
    if block := call.tx.session.get(Block, (call.requester.id, call["WorkerId"])):
        call.tx.session.delete(block)


def list_worker_blocks(call: Call) -> Json:
    query = select(Block).where(Block.requester_id == call.requester.id)
    return page(call, "WorkerBlocks", query, Block.worker_id, views.block)


def notify_workers(call: Call) -> Json:
    """Only workers who have submitted work to this requester can be written to."""
    subject, text = call.text("Subject", 200, required=True), call.text("MessageText", 4096, required=True)
    if not 1 <= len(call["WorkerIds"]) <= MAX_NOTIFIED:
        raise invalid(f"WorkerIds must list 1 to {MAX_NOTIFIED} workers.")
    has_worked = exists().where(
        Assignment.worker_id == Worker.id,
        Assignment.turn.is_not(None),
        Hit.id == Assignment.hit_id,
        Hit.requester_id == call.requester.id,
    )
    known = set(
        call.tx.session.scalars(select(Worker.id).where(Worker.id.in_(call["WorkerIds"]), has_worked))
    )
    for worker_id in sorted(known):
        events.leave_notice(call.tx, call.requester, worker_id, subject, text)
    failure = {
        "NotifyWorkersFailureCode": "HardFailure",
        "NotifyWorkersFailureMessage": "This worker has not worked for you.",
    }
    strangers = [each for each in call["WorkerIds"] if each not in known]
    return {"NotifyWorkersFailureStatuses": [{**failure, "WorkerId": each} for each in strangers]}
