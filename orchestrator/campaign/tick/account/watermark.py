"""Keeping the marketplace's `Mark` level with the store.

A mark that the store did not write shows that the store is a copy which another has overtaken. A mark that
trails the store shows that a tick was cut short, or that the marketplace was restored from a backup.
"""

from contextlib import suppress
from dataclasses import replace

from sqlalchemy import func
from sqlmodel import Session, col, select

from orchestrator.campaign.store.database import has_posted
from orchestrator.campaign.store.schema import Assignment, Entry, Intent, Outcome, Turn
from orchestrator.campaign.tick.base.context import Context
from orchestrator.campaign.tick.base.mark import Mark
from orchestrator.campaign.tick.hits.exclusion import NO_JUDGEMENT
from orchestrator.errors import InputError
from orchestrator.mturk.protocol import Refused, Unavailable


class Overtaken(InputError):
    """Another copy of the store has bought, so this one's budget only looks unspent."""

    def __init__(self, context: Context, evidence: str = "Another copy of it has bought since") -> None:
        super().__init__(
            f"{context.settings.path}: state: this is an old copy. {evidence}, so it would pay for answers"
            " again. Use the copy that bought last. If that is lost, `stop` and `export` this one, and start"
            " a new campaign from its answers with `crowdtally run --start-over`."
        )


def read_mark(context: Context, qualification: str) -> Mark:
    return Mark.parse(context.marketplace.qualification_description(qualification))


def write_mark(context: Context, qualification: str, mark: Mark) -> None:
    context.marketplace.describe_qualification(qualification, f"{NO_JUDGEMENT} {mark}")
    context.mark = mark


def own_mark(context: Context, found: Mark) -> Mark:
    """The mark that the store now calls for, in place of `found`, whose turn counts as won."""
    with context.database.read() as session:
        mark = Mark(
            entry=session.exec(select(func.coalesce(func.max(Entry.id), 0))).one(),
            assignment=session.exec(select(func.coalesce(func.max(Assignment.id), 0))).one(),
            purchases=_count(session, Outcome.DONE),
        )
        taken = select(Turn).where(col(Turn.won) | (col(Turn.id) == found.turn))
        turn = session.exec(taken.order_by(col(Turn.id).desc()).limit(1)).first()
        if mark.purchases or (turn and has_posted(session)):
            mark = replace(mark, job=context.fingerprint.job, items=context.fingerprint.sample)
    return replace(mark, turn=turn.id, claim=turn.claim) if turn else mark


def refuse_old_copy(context: Context, found: Mark) -> None:
    with context.database.read() as session:
        known, turn = _count(session, Outcome.DONE, Outcome.UNKNOWN), session.get(Turn, found.turn)
    if found.purchases > known:
        raise Overtaken(
            context, f"The campaign has made {found.purchases:,} purchases, and this copy knows of {known:,}"
        )
    if found.claim != (turn.claim if turn else ""):
        raise Overtaken(context)


def leave_mark(context: Context) -> None:
    """Record what this tick did. A mark that changed meanwhile is left for the next tick to judge."""
    found, qualification = context.mark, context.campaign().exclusion_id
    if found and qualification and (mark := own_mark(context, found)) != found:
        with suppress(Unavailable, Refused):  # the next tick tries again
            if read_mark(context, qualification) == found:
                write_mark(context, qualification, mark)


def _count(session: Session, *outcomes: Outcome) -> int:
    return session.exec(select(func.count()).where(col(Intent.outcome).in_(outcomes))).one()
