"""Money that participants have earned and Prolific has not paid. Only the operator can settle it."""

from dataclasses import dataclass

from sqlalchemy import select

from orchestrator.errors import InputError
from orchestrator.market.core.base.schema import Assignment, AssignmentStatus
from orchestrator.market.core.base.transaction import Transaction
from orchestrator.market.core.market import Market
from orchestrator.market.recruiting.schema import DROPPED, Bonus, BonusState, Status, Study, Submission

SETTLING_SECONDS = 1800
"""Prolific pays within minutes. A bonus that does not show after this long goes to the operator."""

UNCONFIRMED = (BonusState.SENDING, BonusState.SENT)

_UNKNOWN = "It was sent once, and Prolific does not show it as paid. Check there before you pay it again."


@dataclass(frozen=True)
class Debt:
    id: str
    """A reward's is its submission's id."""
    kind: str
    participant: str
    submission: str
    cents: int
    reason: str


def owed(tx: Transaction, study: Study) -> list[Debt]:
    unpaid = (
        select(Submission)
        .join(Assignment)
        .where(
            Submission.study_id == study.id,
            Submission.status.in_(DROPPED) | Submission.refusal.is_not(None),
            Submission.status != Status.RETURNED,
            Submission.paid_by_hand_at.is_(None),
            Assignment.status == AssignmentStatus.APPROVED,
        )
    )
    overdue = Bonus.state.in_(UNCONFIRMED) & (Bonus.at <= tx.now - SETTLING_SECONDS)
    stuck = (
        select(Bonus)
        .join(Submission)
        .where(Submission.study_id == study.id, (Bonus.state == BonusState.REFUSED) | overdue)
    )
    return [
        *(_reward(each, study) for each in tx.session.scalars(unpaid.order_by(Submission.id))),
        *map(_bonus, tx.session.scalars(stuck.order_by(Bonus.entry_id))),
    ]


def mark_paid(market: Market, debt_id: str) -> None:
    """Record that the operator has paid, so that nothing more is sent for it."""
    with market.write() as tx:
        studies = tx.session.scalars(select(Study)).all()
        debt = next((each for study in studies for each in owed(tx, study) if each.id == debt_id), None)
        if debt is None:
            raise InputError(f"nothing is owed under {debt_id!r}. It may have been paid meanwhile")
        if debt.kind == "reward":
            tx.session.get_one(Submission, debt.submission).paid_by_hand_at = tx.now
        else:
            tx.session.get_one(Bonus, int(debt.id.removeprefix("bonus"))).state = BonusState.PAID_BY_HAND


def _reward(submission: Submission, study: Study) -> Debt:
    cause = submission.refusal or f"The work was handed in, but on Prolific it is {submission.status.lower()}"
    reason = f"{cause}. Approve it on Prolific's site."
    return Debt(submission.id, "reward", submission.prolific_id, submission.id, study.reward_cents, reason)


def _bonus(bonus: Bonus) -> Debt:
    reason = f"It was not paid: {bonus.refusal}." if bonus.refusal else _UNKNOWN
    submission = bonus.submission
    return Debt(
        f"bonus{bonus.entry_id}", "bonus", submission.prolific_id, submission.id, bonus.entry.cents, reason
    )
