"""Passing bonuses on to Prolific, where every repeat would pay again. So each is sent at most once."""

import math

from sqlalchemy import delete, exists, func, select

from orchestrator.market.core.base.schema import Entry, EntryKind
from orchestrator.market.recruiting.prolific.books import exposure
from orchestrator.market.recruiting.prolific.books.debts import SETTLING_SECONDS, UNCONFIRMED
from orchestrator.market.recruiting.prolific.recruiter.turn import Turn
from orchestrator.market.recruiting.prolific.remote.client import BonusOrder, Refused, Unavailable
from orchestrator.market.recruiting.schema import LIVE, Bonus, BonusState, Submission


def send(turn: Turn) -> None:
    unsent = (
        select(Entry, Submission.id)
        .join(Submission, Submission.assignment_id == Entry.assignment_id)
        .where(
            Entry.kind == EntryKind.BONUS,
            Submission.study_id == turn.study.id,
            Submission.status.not_in(LIVE),
            ~exists().where(Bonus.entry_id == Entry.id),
        )
    )
    with turn.market.read() as tx:
        due = tx.session.execute(unsent.order_by(Entry.id)).all()
    for entry, submission_id in turn.while_there_is_time(due):
        with turn.trying(f"send a bonus for submission {submission_id}"):
            _send(turn, entry, submission_id)


def confirm(turn: Turn, *, overdue_too: bool) -> None:
    """Look for each bonus among those that Prolific has paid. Equal ones for a submission count in order."""
    with turn.market.read() as tx:
        unconfirmed = (
            select(Bonus)
            .join(Submission)
            .where(Submission.study_id == turn.study.id, Bonus.state.in_(UNCONFIRMED))
        )
        recent = unconfirmed if overdue_too else unconfirmed.where(Bonus.at > tx.now - SETTLING_SECONDS)
        bonuses = tx.session.scalars(recent.order_by(Bonus.state != BonusState.SENT, Bonus.entry_id)).all()
    for bonus in turn.while_there_is_time(bonuses):
        with turn.trying(f"check a bonus for submission {bonus.submission_id}"):
            payments = turn.prolific.submission(bonus.submission_id).bonus_payments or []
            _match(turn, bonus, sum(round(cents) == bonus.entry.cents for cents in payments))


def _send(turn: Turn, entry: Entry, submission_id: str) -> None:
    try:
        order = turn.prolific.order_bonus(turn.remote_id, submission_id, entry.cents)
    except Refused as refusal:
        with turn.write() as (tx, _):
            tx.session.add(
                Bonus(
                    entry_id=entry.id,
                    submission_id=submission_id,
                    state=BonusState.REFUSED,
                    at=tx.now,
                    refusal=str(refusal),
                )
            )
        return
    if not _commit_to(turn, entry, submission_id, order):
        return
    try:
        turn.prolific.pay_bonus(order.id)
    except Unavailable:  # certainly not taken, so it has not been sent
        with turn.write() as (tx, _):
            tx.session.execute(
                delete(Bonus).where(Bonus.entry_id == entry.id, Bonus.state == BonusState.SENDING)
            )
        raise
    except Refused as refusal:
        _conclude(turn, entry, BonusState.REFUSED, str(refusal))
    else:
        _conclude(turn, entry, BonusState.SENT)


def _commit_to(turn: Turn, entry: Entry, submission_id: str, order: BonusOrder) -> bool:
    """Store the intent, unless Prolific read another amount or wants more than the account has."""
    extra_cents = max(math.ceil(order.total_amount) - entry.cents - entry.fee_cents, 0)
    with turn.write() as (tx, study):
        bonus = Bonus(entry_id=entry.id, submission_id=submission_id, state=BonusState.REFUSED, at=tx.now)
        if order.amount is None or round(order.amount) != entry.cents:
            bonus.refusal = f"Prolific read the amount as {order.amount} hundredths"
        elif extra_cents > max(exposure.spendable_cents(tx, study.requester), 0):
            bonus.refusal = "with Prolific's fee, it would pass the account's balance"
        else:
            bonus.state, bonus.extra_cents = BonusState.SENDING, extra_cents
        tx.session.add(bonus)
    return bonus.state == BonusState.SENDING


def _conclude(turn: Turn, entry: Entry, state: BonusState, refusal: str | None = None) -> None:
    with turn.write() as (tx, _):
        bonus = tx.session.get_one(Bonus, entry.id)
        bonus.state, bonus.refusal = state, refusal


def _match(turn: Turn, bonus: Bonus, equal_payments: int) -> None:
    accounted_for = (
        select(func.count(Bonus.entry_id))
        .join(Entry)
        .where(
            Bonus.submission_id == bonus.submission_id,
            Bonus.state.in_((BonusState.PAID, BonusState.PAID_BY_HAND)),
            Entry.cents == bonus.entry.cents,
        )
    )
    if equal_payments:
        with turn.write() as (tx, _):
            if equal_payments > tx.session.scalars(accounted_for).one():
                tx.session.get_one(Bonus, bonus.entry_id).state = BonusState.PAID
