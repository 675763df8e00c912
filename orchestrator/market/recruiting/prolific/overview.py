"""What the operator sees of the studies."""

from dataclasses import dataclass

from sqlalchemy import func, select

from orchestrator.market.core.base.transaction import Transaction
from orchestrator.market.core.market import Market
from orchestrator.market.recruiting.prolific import studies
from orchestrator.market.recruiting.prolific.books import debts, exposure, pilot, unworked
from orchestrator.market.recruiting.prolific.recruiter.turn import LEASE_SECONDS
from orchestrator.market.recruiting.schema import ENDED, LIVE, Alert, Status, Study, Submission, Wish

_UNATTENDED = "No market is tending this study. Run `crowdtally market serve` with PROLIFIC_API_TOKEN set."


@dataclass(frozen=True)
class Warned:
    id: int
    at: float
    text: str


@dataclass(frozen=True)
class StudyStatus:
    requester: str
    title: str
    state: str
    doing: str
    halted: bool
    """It waits for the operator."""
    prolific_id: str | None
    on_prolific: str
    currency: str
    reward_cents: int
    places: int
    at_work: int
    finished: int
    approved: int
    hourly_cents: int | None
    least_hourly_cents: int
    bound_cents: int
    """The account's charges, and what its open and taken places will add."""
    unworked_cents: int
    """The part of that which is for this study's places with no approved work."""
    cap_cents: int
    alerts: list[Warned]
    owed: list[debts.Debt]
    versions: dict[str, str]
    """For each wish, what its form sends back."""


def statuses(market: Market) -> list[StudyStatus]:
    """Newest first."""
    with market.read() as tx:
        return [
            _status(tx, study)
            for study in tx.session.scalars(select(Study).order_by(Study.created_at.desc())).all()
        ]


def _status(tx: Transaction, study: Study) -> StudyStatus:
    by_status = (
        select(Submission.status, func.count())
        .where(Submission.study_id == study.id)
        .group_by(Submission.status)
    )
    counts = dict(tx.session.connection().execute(by_status).all())
    alerts = select(Alert).where(Alert.study_id == study.id, ~Alert.dismissed).order_by(Alert.id.desc())
    pay, requester = pilot.measure(tx, study), study.requester
    return StudyStatus(
        requester=requester.name,
        title=study.settings["title"],
        state=study.wish,
        doing=_UNATTENDED if tx.now > study.due_at + LEASE_SECONDS else study.doing,
        halted=tx.find(Alert, study_id=study.id, subject="halted") is not None,
        prolific_id=study.remote_id,
        on_prolific=_on_prolific(tx, study),
        currency=study.currency,
        reward_cents=study.reward_cents,
        places=study.places,
        at_work=sum(counts.get(status, 0) for status in LIVE),
        finished=pay.finished,
        approved=counts.get(Status.APPROVED, 0),
        hourly_cents=pay.hourly_cents,
        least_hourly_cents=study.least_hourly_cents,
        bound_cents=requester.funded_cents - exposure.unbound_cents(tx, requester),
        unworked_cents=unworked.count(tx, study) * study.place_cents,
        cap_cents=requester.funded_cents,
        alerts=[Warned(each.id, each.at, each.text) for each in tx.session.scalars(alerts)],
        owed=debts.owed(tx, study),
        versions={wish: studies.version(tx, study, wish) for wish in Wish},
    )


def _on_prolific(tx: Transaction, study: Study) -> str:
    """Prolific calls a full study completed, though the next raise of its places reopens it."""
    if study.remote_status in ENDED and study.wish != Wish.STOPPED and not exposure.count_free(tx, study):
        return "full"
    return (study.remote_status or "not yet made").lower()
