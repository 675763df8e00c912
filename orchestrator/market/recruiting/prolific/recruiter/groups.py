"""The study's two block lists, which keep Prolific from sending someone who would find no work.

*Blocked* holds those whom the requester has excluded, and those who completed a place with no work.
*Resting* holds, until more work comes, those who have done so much of what is open that others could take
the rest before they arrive.
"""

from fnmatch import fnmatchcase

from sqlalchemy import delete, select

from orchestrator.market.core.base.schema import Block, Qualification, QualificationType
from orchestrator.market.core.base.transaction import Transaction
from orchestrator.market.recruiting.prolific.books import submissions
from orchestrator.market.recruiting.prolific.books.openings import Openings
from orchestrator.market.recruiting.prolific.recruiter.planning import Plan
from orchestrator.market.recruiting.prolific.recruiter.turn import Turn
from orchestrator.market.recruiting.schema import Member, Participant

_AT_ONCE = 200


def sync(turn: Turn, plan: Plan) -> None:
    """The pilot rests everyone who has been, so that it times different people."""
    study = turn.study
    with turn.market.read() as tx:
        people = tx.session.scalars(
            select(Participant).where(Participant.requester_id == study.requester_id)
        ).all()
        excluded = _excluded(tx, study.requester_id, turn.settings.block_qualification)
        blocked = {
            each.prolific_id for each in people if each.worker_id in excluded or not each.worker.active
        }
        wanted = {study.blocked_group_id: blocked | submissions.empty_handed(tx, study)}
        if plan.piloting:
            wanted[study.resting_group_id] = {each.prolific_id for each in people}
        elif plan.room:
            short = set(Openings(tx, study).short_of_work([each.worker for each in people], plan.arrivals))
            wanted[study.resting_group_id] = {each.prolific_id for each in people if each.worker_id in short}
    for group_id, members in wanted.items():
        assert group_id is not None
        _set_members(turn, group_id, members)


def _excluded(tx: Transaction, requester_id: str, named: str) -> set[str]:
    """Those whom the requester blocked, and the holders of its newest qualification that fits the name."""
    types = select(QualificationType.id, QualificationType.name).where(
        QualificationType.requester_id == requester_id, QualificationType.deleted_at.is_(None)
    )
    newest_first = tx.session.execute(types.order_by(QualificationType.id.desc())).all()
    type_id = next(
        (key for key, name in newest_first if named in (key, name) or fnmatchcase(name, named)), None
    )
    holders = select(Qualification.worker_id).where(Qualification.type_id == type_id, Qualification.granted)
    return set(
        tx.session.scalars(holders.union(select(Block.worker_id).where(Block.requester_id == requester_id)))
    )


def _set_members(turn: Turn, group_id: str, wanted: set[str]) -> None:
    with turn.market.read() as tx:
        known = tx.session.scalars(select(Member).where(Member.group_id == group_id)).all()
    joining = sorted(wanted - {each.prolific_id for each in known if each.sure})
    leaving = sorted({each.prolific_id for each in known} - wanted)
    for people, add in ((joining, True), (leaving, False)):
        for start in range(0, len(people), _AT_ONCE):
            batch = people[start : start + _AT_ONCE]
            _store(turn, group_id, batch, member=None)
            turn.prolific.change_group(group_id, batch, add=add)
            _store(turn, group_id, batch, member=add)


def _store(turn: Turn, group_id: str, people: list[str], *, member: bool | None) -> None:
    with turn.write() as (tx, _):
        tx.session.execute(delete(Member).where(Member.group_id == group_id, Member.prolific_id.in_(people)))
        if member is not False:
            tx.session.add_all(
                Member(group_id=group_id, prolific_id=each, sure=bool(member)) for each in people
            )
