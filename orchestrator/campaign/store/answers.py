"""Storing answers: each raw submission once, and each worker's first answer to an item once."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any

from sqlalchemy import func, insert
from sqlmodel import Session, col, select

from orchestrator.campaign.setup.given_labels import Known
from orchestrator.campaign.setup.settings import EarlierAnswers, Settings
from orchestrator.campaign.store.database import standing_of
from orchestrator.campaign.store.ledger import Ledger
from orchestrator.campaign.store.schema import Answer, Assignment, FormerAnswer, Hit, Item, Worker
from orchestrator.errors import InputError
from orchestrator.files.answers import read_answers
from orchestrator.files.reading.table import Table
from orchestrator.mturk.protocol import Submission


def store_submission(
    books: Ledger,
    hit: Hit,
    submission: Submission,
    labels: Sequence[list[int]],
    known: Known,
    outdated: Mapping[int, int],
) -> None:
    """`labels` has, for each of the HIT's slots, one code for each question.

    `outdated` has the items that were asked again after the HIT was posted, each with that action's id.
    """
    session = books.session
    worker = _worker(session, submission.worker)
    worker.last_seen_at = books.campaign.active_at = books.now
    worker.unreachable = False
    earlier = select(Answer.item_id).where(Answer.worker_id == worker.id, col(Answer.item_id).in_(hit.slots))
    answered = set(session.exec(earlier)) - outdated.keys()
    repeated = [item for item in answered if not known.is_taught[item]]
    for item in repeated:
        standing_of(session, item).repeats += 1
    assignment = Assignment(
        remote_id=submission.id,
        hit_id=hit.id,
        worker_id=worker.id,
        raw=storable(submission.answer),
        accepted_at=submission.accepted_at,
        submitted_at=submission.submitted_at,
        repeats=len(repeated),
    )
    session.add(assignment)
    hit.received += 1
    session.flush()
    rows: list[dict[str, Any]] = [
        {"item_id": item, "worker_id": worker.id, "assignment_id": assignment.id, "labels": chosen}
        for item, chosen in zip(hit.slots, labels, strict=True)
        if item not in answered
    ]
    if current := [row for row in rows if row["item_id"] not in outdated]:
        session.execute(insert(Answer), current)
    session.add_all(
        FormerAnswer(action_id=outdated[row["item_id"]], **row) for row in rows if row["item_id"] in outdated
    )


def storable(text: str) -> str:
    """PostgreSQL's text cannot hold a NUL."""
    return text.replace("\0", "\ufffd")


def import_answers(
    session: Session, settings: Settings, source: EarlierAnswers, rows_of_items: Table
) -> None:
    """Add answers that were bought elsewhere. Those that are stored already are left as they are."""
    items = dict(session.exec(select(Item.name, Item.id)).all())
    asked = settings.task.asked
    found: dict[tuple[int, str], list[int]] = defaultdict(lambda: [-1] * len(asked))
    for position, question in enumerate(asked):
        with source.advice("worker", "wide"):
            table = read_answers(
                source.file,
                **source.options,
                question=question.name if len(asked) > 1 else source.question,
                wide=source.wide,
                keep_rejected=source.keep_rejected,
                kind=question.kind,
                items=rows_of_items,
            )
        if unknown := [name for name in table.items if name not in items]:
            raise InputError(
                f"{source.file}: item {unknown[0]!r} is not in {settings.items.file}."
                " If the ids are in another column, name it in answers.columns.item."
            )
        for item, worker, label in zip(
            table.answers.item, table.answers.worker, table.answers.label, strict=True
        ):
            found[items[table.items[item]], table.workers[worker]][position] = int(label)
    workers = {name: _worker(session, name).id for name in dict.fromkeys(name for _, name in found)}
    stored = {
        tuple(pair)
        for table in (Answer, FormerAnswer)
        for pair in session.exec(select(table.item_id, table.worker_id))
    }
    rows = [
        {"item_id": item, "worker_id": workers[name], "labels": labels}
        for (item, name), labels in found.items()
        if (item, workers[name]) not in stored
    ]
    if rows:
        session.execute(insert(Answer), rows)


def _worker(session: Session, name: str) -> Worker:
    worker = session.exec(select(Worker).where(Worker.name == name)).first()
    if worker is None:
        last = session.exec(select(func.coalesce(func.max(Worker.id), -1))).one()
        worker = Worker(id=last + 1, name=name)
        session.add(worker)
        session.flush()
    return worker
