"""The tables of moderation."""

from enum import StrEnum

from sqlalchemy import ForeignKey
from sqlalchemy.orm import Mapped, mapped_column, relationship

from orchestrator.market.core.base.schema import Base, Hit, Json, Requester


class State(StrEnum):
    PASSED = "passed"
    HELD = "held"
    REPORTED = "reported"  # still on offer, or any worker could stop any job
    RELEASED = "released"
    REMOVED = "removed"


WAITING = (State.HELD, State.REPORTED)


class Case(Base):
    """All HITs with one requester, title and description: one entry in the operator's queue."""

    __tablename__ = "screening_case"

    id: Mapped[str] = mapped_column(primary_key=True)
    requester_id: Mapped[str] = mapped_column(ForeignKey("requester.id"))
    title: Mapped[str]
    description: Mapped[str]
    state: Mapped[str] = mapped_column(index=True)
    changed_at: Mapped[float]
    improper: Mapped[bool | None]
    """The operator's label."""
    hit_id: Mapped[str]
    """The HIT that stands for the case: the first, or the one that was flagged or reported."""
    task: Mapped[Json]
    """That HIT's features at the time, so that no later record of its requester can give the label away."""
    score: Mapped[float | None]
    reasons: Mapped[Json | None]

    requester: Mapped[Requester] = relationship()


class Report(Base):
    """A worker's answers to the four questions. A second report of a HIT replaces their first."""

    __tablename__ = "screening_report"

    hit_id: Mapped[str] = mapped_column(ForeignKey("hit.id"), primary_key=True)
    worker_id: Mapped[str] = mapped_column(ForeignKey("worker.id"), primary_key=True)
    case_id: Mapped[str] = mapped_column(ForeignKey("screening_case.id"), index=True)
    at: Mapped[float]
    answers: Mapped[Json]
    waiting: Mapped[bool]
    """The operator has not decided the case since."""

    hit: Mapped[Hit] = relationship()
