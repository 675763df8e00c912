"""A requester's balance. It is bookkeeping: the market moves no money."""

from orchestrator.market.core.base.errors import RequestError
from orchestrator.market.core.base.schema import Assignment, Entry, EntryKind, Requester
from orchestrator.market.core.base.transaction import Transaction
from orchestrator.money import FeeSchedule


def fees_of(tx: Transaction, requester: Requester) -> FeeSchedule:
    return FeeSchedule.model_validate(requester.fees) if requester.fees else tx.settings.fees


def require(tx: Transaction, requester: Requester, needed_cents: int, available_cents: int) -> None:
    if needed_cents > available_cents:
        money = fees_of(tx, requester).money
        raise RequestError(
            "InsufficientFunds",
            "This Requester has insufficient funds in their account to complete this transaction. "
            f"It needs {money(needed_cents)} and {money(max(available_cents, 0))} is available. "
            "The market's operator can add funds.",
        )


def require_available(tx: Transaction, requester: Requester, needed_cents: int) -> None:
    tx.lock(Requester, requester.id)
    require(tx, requester, needed_cents, requester.available_cents)


def move(tx: Transaction, requester_id: str, *, held_cents: int = 0, charged_cents: int = 0) -> None:
    def change(requester: Requester) -> None:
        requester.held_cents += held_cents
        requester.charged_cents += charged_cents

    tx.add_up(Requester, requester_id, change)


def deposit(tx: Transaction, requester: Requester, cents: int) -> None:
    requester.funded_cents += cents
    tx.session.add(Entry(at=tx.now, kind=EntryKind.FUNDS, cents=cents, requester_id=requester.id))


def charge(
    tx: Transaction,
    assignment: Assignment,
    kind: EntryKind,
    *,
    cents: int,
    cost_cents: int,
    reason: str | None = None,
) -> None:
    """Owe the assignment's worker `cents`, at a cost to its requester that includes the fee."""
    requester_id = assignment.hit.requester_id
    move(tx, requester_id, charged_cents=cost_cents)
    tx.append(
        Entry,
        at=tx.now,
        kind=kind,
        cents=cents,
        fee_cents=cost_cents - cents,
        requester_id=requester_id,
        worker_id=assignment.worker_id,
        assignment_id=assignment.id,
        reason=reason,
    )
