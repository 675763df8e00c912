"""Places that were completed with no work, or with rejected work. Prolific pays them unless told not to.

No assignment is approved for them, so no campaign's budget sees their cost.
"""

from sqlalchemy import Select, func, select

from orchestrator.market.core.base.schema import Assignment, AssignmentStatus
from orchestrator.market.core.base.transaction import Transaction
from orchestrator.market.recruiting.prolific.books.submissions import UNDER_WAY
from orchestrator.market.recruiting.schema import DROPPED, Status, Study, Submission

TOLERATED = 3
"""Recruiting halts at this many, and at as many more after each `resume`."""

_NOTHING_HANDED_IN = Assignment.turn.is_(None)
_COMPLETED = Submission.status.not_in(DROPPED) & ~UNDER_WAY


def count(tx: Transaction, study: Study) -> int:
    lacking = _NOTHING_HANDED_IN | (Assignment.status == AssignmentStatus.REJECTED)
    places = _places(study).where(_COMPLETED, lacking)
    return tx.session.scalars(select(func.count()).select_from(places.subquery())).one()


def empty_handed(tx: Transaction, study: Study) -> set[str]:
    """The Prolific ids of those who completed a place with no work at all, rejected since or not."""
    ended = _COMPLETED | (Submission.status == Status.REJECTED)
    return set(tx.session.scalars(_places(study).where(ended, _NOTHING_HANDED_IN)))


def _places(study: Study) -> Select[str]:
    return select(Submission.prolific_id).outerjoin(Assignment).where(Submission.study_id == study.id)
