"""Paying rewards: a submission is approved when its assignment is, and on no other ground."""

from collections.abc import Iterator

from sqlalchemy import select
from sqlalchemy.orm import joinedload

from orchestrator.market.core.base.schema import AssignmentStatus
from orchestrator.market.core.base.transaction import Transaction
from orchestrator.market.recruiting.prolific.books import alerts, submissions
from orchestrator.market.recruiting.prolific.recruiter.turn import Turn
from orchestrator.market.recruiting.prolific.remote.client import Refused
from orchestrator.market.recruiting.schema import Status, Study, Submission


def approve(turn: Turn, *, retry_refused: bool) -> None:
    """Prolific ignores a repeated approval, so one whose outcome is unknown is simply sent again."""
    with turn.write() as (tx, study):
        due = [each for each in _triage(tx, study) if retry_refused or not each.refusal]
    for submission in turn.while_there_is_time(sorted(due, key=lambda each: bool(each.refusal))):
        with turn.trying(f"approve submission {submission.id}"):
            _approve(turn, submission.id)


def _triage(tx: Transaction, study: Study) -> Iterator[Submission]:
    """Of those that await review, yield the ones to approve and tell the operator of the doubtful ones."""
    waiting = (
        select(Submission)
        .options(joinedload(Submission.assignment))
        .filter_by(study_id=study.id, status=Status.AWAITING_REVIEW)
    )
    for submission in tx.session.scalars(waiting).all():
        subject = f"review {submission.id}"
        if doubt := _doubt(submission):
            advice = "Review it on Prolific, which pays it by itself after 21 days."
            alerts.tell(tx, study, subject, f"Submission {submission.id} {doubt}. {advice}")
        else:
            alerts.clear(tx, study, subject)
            if submission.assignment and submission.assignment.status == AssignmentStatus.APPROVED:
                yield submission


def _doubt(submission: Submission) -> str | None:
    if submission.paid_by_hand_at is not None:
        return "was completed after you had paid it by hand"
    if submission.assignment is None or submission.assignment.turn is None:
        return "was completed on Prolific with no work handed in here"
    if submission.assignment.status == AssignmentStatus.REJECTED:
        return "has work that the requester rejected"
    return None


def _approve(turn: Turn, submission_id: str) -> None:
    refusal = None
    try:
        turn.prolific.approve(submission_id)
    except Refused as error:
        refusal = str(error)
    remote = turn.prolific.submission(submission_id)
    with turn.write() as (tx, study):
        submissions.record(tx, study, [remote])
        if remote.status == Status.AWAITING_REVIEW:
            tx.session.get_one(Submission, submission_id).refusal = refusal
