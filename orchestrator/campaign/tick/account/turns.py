"""The right to buy. Copies of a store share no lock, so they settle it on the marketplace.

A qualification's name is unique in its account, and so only one copy can create the one named for the next
turn. The winner records the turn in the campaign's mark before it buys, and the other copy never buys again.
"""

import secrets
from contextlib import suppress

from sqlmodel import col, select

from orchestrator.campaign.store.schema import Intent, Outcome, Turn
from orchestrator.campaign.tick.account.watermark import (
    Overtaken,
    leave_mark,
    own_mark,
    read_mark,
    write_mark,
)
from orchestrator.campaign.tick.base.context import Context
from orchestrator.campaign.tick.base.mark import Mark
from orchestrator.campaign.tick.hits.exclusion import NO_JUDGEMENT, exclusion_id, qualification_name
from orchestrator.errors import InputError
from orchestrator.mturk.protocol import Refused, Unavailable


class RunBefore(InputError):
    """The marketplace knows this campaign, and the store does not know what it bought."""


def take_turn(context: Context) -> bool:
    """False if the mark has changed since this tick checked it, in which case the next tick judges it."""
    qualification, expected = exclusion_id(context), context.mark or Mark()
    with context.database.read() as session:
        last = session.exec(select(Turn).order_by(col(Turn.id).desc()).limit(1)).first()
    if last and not last.won:
        # It must not be another copy's. Nothing is bought in it, since a copy made meanwhile has its claim.
        _settle(context, last, _claim(context, last))
    turn = Turn(id=last.id + 1 if last else 1, claim=secrets.token_hex(8))
    with context.database.write() as session:
        session.add(turn)
    lock = _claim(context, turn)
    if read_mark(context, qualification) != expected:
        return False
    write_mark(context, qualification, own_mark(context, Mark(turn=turn.id)))
    _settle(context, turn, lock)
    try:
        refuse_second_start(context)  # the other may have started at the same time as this one
    except RunBefore:
        with context.books() as books:
            books.call_off()
        leave_mark(context)
        raise
    return True


def refuse_second_start(context: Context) -> None:
    """Before its first purchase, a store asks whether the account has run this campaign from another."""
    with context.database.read() as session:
        sent = select(Intent.id).where(col(Intent.outcome).in_([Outcome.DONE, Outcome.UNKNOWN]))
        if context.start_over or session.exec(sent.limit(1)).first():
            return
        claims = set(session.exec(select(Turn.claim)))
    for description in context.marketplace.search_qualifications(context.fingerprint.job):
        mark = Mark.parse(description)
        if context.fingerprint.matches(mark) and mark.claim not in claims:
            settings = context.settings
            place = "its database" if settings.database else settings.state_folder
            raise RunBefore(
                f"{settings.path}: this account has already run a campaign with this name, these questions"
                f" and these items, and {place} has no record of it. If the campaign was moved, bring its"
                " state folder (NAME.crowdtally) along, in place of this one. To pay for every answer again,"
                f" use `crowdtally run {settings.path} --start-over`."
            )


def _claim(context: Context, turn: Turn) -> str:
    description = f"{NO_JUDGEMENT} {turn.claim}"
    lock = context.marketplace.ensure_qualification(
        qualification_name(context, f"turn {turn.id}"), description
    )
    if lock.description != description:
        raise Overtaken(context)
    return lock.id


def _settle(context: Context, turn: Turn, lock: str) -> None:
    with context.database.write() as session:
        session.get_one(Turn, turn.id).won = True
    with suppress(Refused, Unavailable):  # one that stays behind does no harm
        context.marketplace.delete_qualification(lock)
