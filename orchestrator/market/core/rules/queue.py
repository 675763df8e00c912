"""Which open HITs a worker can get.

A search goes through the open jobs, and within a job through the types with open HITs, oldest HIT first.
A job that is closed to the worker as a whole costs one look, however large it is. So the cost follows what
is passed over (jobs, single types closed to the worker, and open HITs that the worker has done), and not
the size of the store.
"""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import TypeVar

from sqlalchemy import ColumnElement, Select, bindparam, exists, func, select
from sqlalchemy.orm import InstrumentedAttribute, joinedload

from orchestrator.market.core.base.schema import Assignment, Block, Hit, HitType, Job, Worker
from orchestrator.market.core.base.transaction import Transaction
from orchestrator.market.core.rules.requirements import Access, Standing

_FIRST_BATCH, _LARGEST_BATCH = 8, 512

Guarded = TypeVar("Guarded", Job, HitType)

_WORKER_ID: ColumnElement[str] = bindparam("worker_id")
_BLOCK = select(Block.worker_id).where(
    Block.requester_id == bindparam("requester_id"), Block.worker_id == _WORKER_ID
)


def _queue(table: type[Guarded], place: InstrumentedAttribute[str | None]) -> Select[Guarded, str | None]:
    """A batch of open jobs or types, each with its place, whose requesters have not blocked the worker."""
    return (
        select(table, place)
        .options(joinedload(table.requester, innerjoin=True))
        .where(
            place > bindparam("after"),
            ~exists().where(Block.requester_id == table.requester_id, Block.worker_id == _WORKER_ID),
        )
        .order_by(place)
        .limit(bindparam("batch"))
    )


_OPEN_JOBS = _queue(Job, Job.opened_by)
_OPEN_JOB = _OPEN_JOBS.where(Job.id == bindparam("job_id"))
_OPEN_TYPES = _queue(HitType, HitType.oldest_open)
_OPEN_TYPES_OF_JOB = _OPEN_TYPES.where(HitType.job_id == bindparam("job_id"))
_FIRST_UNTAKEN = (
    select(Hit.id)
    .where(
        Hit.type_id == bindparam("type_id"),
        Hit.on_offer,
        Hit.id.not_in(bindparam("skip", expanding=True)),
        ~exists().where(Assignment.hit_id == Hit.id, Assignment.worker_id == _WORKER_ID),
    )
    .order_by(Hit.id)
    .limit(1)
)
_UNBARRED = select(Worker).where(
    Worker.id.in_(bindparam("ids", expanding=True)),
    Worker.active,
    ~exists().where(Block.requester_id == bindparam("requester_id"), Block.worker_id == Worker.id),
    ~exists().where(Assignment.hit_id == bindparam("hit_id"), Assignment.worker_id == Worker.id),
)
_TAKEN_BY_TYPE = (
    select(Hit.type_id, func.count())
    .join(Assignment)
    .where(Assignment.worker_id == _WORKER_ID, Hit.on_offer)
    .group_by(Hit.type_id)
)


@dataclass(frozen=True)
class Offer:
    """One job: all of a requester's HITs that look the same to a worker."""

    job_id: str
    requester: str
    title: str
    description: str
    reward_cents: int
    duration_seconds: int
    hits: int
    """How many this worker can accept now. 0 means that they lack a qualification."""


def first_hit(tx: Transaction, worker: Worker, job_id: str | None, skip: Collection[str]) -> str | None:
    for job in _acceptable(tx, worker, _OPEN_JOB if job_id else _OPEN_JOBS, job_id):
        for hit_type in _acceptable(tx, worker, _OPEN_TYPES_OF_JOB, job.id):
            wanted = {"type_id": hit_type.id, "worker_id": worker.id, "skip": list(skip)}
            if hit_id := tx.session.connection().scalar(_FIRST_UNTAKEN, wanted):
                return str(hit_id)
    return None


def offers(tx: Transaction, worker: Worker) -> list[Offer]:
    taken = dict(tx.session.connection().execute(_TAKEN_BY_TYPE, {"worker_id": worker.id}).all())
    jobs: dict[str, Offer] = {}
    for hit_type, access in _judged(tx, worker, _OPEN_TYPES, None):
        untaken = hit_type.open_hits - taken.get(hit_type.id, 0)
        if untaken > 0 and access >= Access.DISCOVER:
            offer = jobs.get(hit_type.job_id) or _empty_offer(hit_type)
            jobs[offer.job_id] = replace(offer, hits=offer.hits + untaken * (access == Access.ACCEPT))
    return sorted(jobs.values(), key=lambda offer: not offer.hits)


def open_hits(tx: Transaction) -> list[str]:
    """The id of every HIT on offer, oldest first."""
    types = select(HitType.id).where(HitType.oldest_open > "")
    return sorted(tx.session.scalars(select(Hit.id).where(Hit.type_id.in_(types), Hit.on_offer)))


def access_to(tx: Transaction, worker: Worker, hit_type: HitType) -> Access:
    pair = {"requester_id": hit_type.requester_id, "worker_id": worker.id}
    if (
        not worker.active
        or not worker.serves(hit_type.requester)
        or tx.session.connection().scalar(_BLOCK, pair)
    ):
        return Access.NONE
    return Standing(tx, [worker], hit_type.requirements).access(worker, hit_type.requirements)


def takers(tx: Transaction, hit: Hit, worker_ids: Sequence[str]) -> Iterator[str]:
    """Those of `worker_ids` who could accept the HIT, in the order given, judged a batch at a time."""
    start = 0
    for size in _batch_sizes():
        batch = worker_ids[start : start + size]
        if not batch:
            return
        wanted = {"ids": batch, "requester_id": hit.requester_id, "hit_id": hit.id}
        unbarred = tx.session.scalars(_UNBARRED, wanted).all()
        workers = {each.id: each for each in unbarred if each.serves(hit.type.requester)}
        standing = Standing(tx, workers.values(), hit.type.requirements)
        for worker in filter(None, map(workers.get, batch)):
            if standing.access(worker, hit.type.requirements) == Access.ACCEPT:
                yield worker.id
        start += size


def _acceptable(
    tx: Transaction, worker: Worker, queue: Select[Guarded, str | None], job_id: str | None
) -> Iterator[Guarded]:
    return (row for row, access in _judged(tx, worker, queue, job_id) if access == Access.ACCEPT)


def _judged(
    tx: Transaction, worker: Worker, queue: Select[Guarded, str | None], job_id: str | None
) -> Iterator[tuple[Guarded, Access]]:
    if not worker.active:
        return
    after: str | None = ""
    for size in _batch_sizes():
        wanted = {"worker_id": worker.id, "job_id": job_id, "after": after, "batch": size}
        batch = tx.session.execute(queue, wanted).all()
        standing = Standing(tx, [worker], (each for row, _ in batch for each in row.requirements))
        for row, _ in batch:
            if worker.serves(row.requester):
                yield row, standing.access(worker, row.requirements)
        if len(batch) < size:
            return
        _, after = batch[-1]


def _batch_sizes() -> Iterator[int]:
    """Small at first, since the first candidate usually serves."""
    size = _FIRST_BATCH
    while True:
        yield size
        size = min(size * 4, _LARGEST_BATCH)


def _empty_offer(hit_type: HitType) -> Offer:
    return Offer(
        job_id=hit_type.job_id,
        requester=hit_type.requester.name,
        title=hit_type.title,
        description=hit_type.description,
        reward_cents=hit_type.reward_cents,
        duration_seconds=hit_type.duration_seconds,
        hits=0,
    )
