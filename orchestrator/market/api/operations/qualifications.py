"""Operations on a requester's own qualification types, and on who holds them."""

from sqlalchemy import func, or_, select

from orchestrator.market.api.operations import views
from orchestrator.market.api.operations.call import Call, page
from orchestrator.market.core.base.errors import RequestError
from orchestrator.market.core.base.ids import next_id
from orchestrator.market.core.base.schema import Json, Qualification, QualificationType
from orchestrator.market.core.rules import events

NAME_RESERVED_SECONDS = 48 * 3600

_LEFT_OUT = ("Test", "AnswerKey", "AutoGranted")
"""TestDurationInSeconds means nothing without a test, and some clients always send it."""
_DESCRIPTION_LENGTH = 2000


def create_qualification_type(call: Call) -> Json:
    call.refuse(*_LEFT_OUT)
    name = call.text("Name", 255, required=True)
    _require_free_name(call, name)
    created = QualificationType(
        id=next_id(call.tx.session, QualificationType.id),
        requester_id=call.requester.id,
        name=name,
        description=call.text("Description", _DESCRIPTION_LENGTH, required=True),
        keywords=call.text("Keywords", 1000),
        status=call["QualificationTypeStatus"],
        retry_delay_seconds=call.get("RetryDelayInSeconds"),
        created_at=call.tx.now,
    )
    call.tx.session.add(created)
    return {"QualificationType": views.qualification_type(created)}


def get_qualification_type(call: Call) -> Json:
    return {"QualificationType": views.qualification_type(call.qualification_type())}


def update_qualification_type(call: Call) -> Json:
    call.refuse(*_LEFT_OUT)
    found = call.qualification_type()
    found.description = call.text("Description", _DESCRIPTION_LENGTH) or found.description
    found.status = call.get("QualificationTypeStatus", found.status)
    found.retry_delay_seconds = call.get("RetryDelayInSeconds", found.retry_delay_seconds)
    return {"QualificationType": views.qualification_type(found)}


def delete_qualification_type(call: Call) -> None:
    """Its holders keep it, because open HITs may still ask about it."""
    call.qualification_type().deleted_at = call.tx.now


def list_qualification_types(call: Call) -> Json:
    """Only the caller's own, whatever MustBeOwnedByCaller says."""
    query = select(QualificationType).where(
        QualificationType.requester_id == call.requester.id, QualificationType.deleted_at.is_(None)
    )
    if words := call.text("Query", _DESCRIPTION_LENGTH):
        searched = (QualificationType.name, QualificationType.description, QualificationType.keywords)
        query = query.where(or_(*(column.icontains(words, autoescape=True) for column in searched)))
    return page(call, "QualificationTypes", query, QualificationType.id, views.qualification_type)


def associate_qualification_with_worker(call: Call) -> None:
    kind, worker = call.qualification_type(), call.worker()
    key = {"type_id": kind.id, "worker_id": worker.id}
    held = call.tx.find(Qualification, **key) or Qualification(**key)
    held.value, held.granted, held.granted_at = call.get("IntegerValue", 1), True, call.tx.now
    call.tx.session.add(held)
    if call.get("SendNotification", True):
        subject = f"You were given the qualification {kind.name}"
        events.leave_notice(call.tx, call.requester, worker.id, subject, kind.description)


def disassociate_qualification_from_worker(call: Call) -> None:
    kind = call.qualification_type()
    _granted(call, kind).granted = False
    if reason := call.text("Reason", _DESCRIPTION_LENGTH):
        subject = f"Your qualification {kind.name} was revoked"
        events.leave_notice(call.tx, call.requester, call["WorkerId"], subject, reason)


def get_qualification_score(call: Call) -> Json:
    return {"Qualification": views.qualification(_granted(call, call.qualification_type()))}


def list_workers_with_qualification_type(call: Call) -> Json:
    query = select(Qualification).where(
        Qualification.type_id == call.qualification_type().id,
        Qualification.granted == (call.get("Status", "Granted") == "Granted"),
    )
    return page(call, "Qualifications", query, Qualification.worker_id, views.qualification)


def _granted(call: Call, kind: QualificationType) -> Qualification:
    held = call.tx.find(Qualification, type_id=kind.id, worker_id=call["WorkerId"])
    if held is None:
        raise RequestError("QualificationDoesNotExist", "You requested a Qualification that does not exist.")
    if not held.granted:
        raise RequestError(
            "InvalidQualificationState", "This operation can be called with a status of: Granted"
        )
    return held


def _require_free_name(call: Call, name: str) -> None:
    taken = select(QualificationType.id).where(
        QualificationType.requester_id == call.requester.id,
        QualificationType.name == name,
        func.coalesce(QualificationType.deleted_at, call.tx.now) > call.tx.now - NAME_RESERVED_SECONDS,
    )
    if call.tx.session.scalar(taken):
        raise RequestError(
            "QualificationTypeAlreadyExists",
            "You have already created a QualificationType with this name. "
            "The name of a deleted one stays reserved for 48 hours.",
        )
