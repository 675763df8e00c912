"""Operations on HITs."""

import re
from datetime import UTC, datetime

from sqlalchemy import ColumnElement, Select, Text, cast, select
from sqlalchemy.orm import joinedload

from orchestrator.market.api.operations import views
from orchestrator.market.api.operations.call import Call, page
from orchestrator.market.api.operations.hit_types import (
    LONGEST_SECONDS,
    SHORTEST_SECONDS,
    check_qualification_types,
    described_type,
)
from orchestrator.market.core.base.errors import ApiError, RequestError, invalid
from orchestrator.market.core.base.schema import NOT_DISPOSED, Hit, HitStatus, HitType, Json
from orchestrator.market.core.rules import hits
from orchestrator.market.core.rules.requirements import SYSTEM_QUALIFICATIONS
from orchestrator.market.moderation.cases import refile_reports, screen
from orchestrator.mturk.xml import QUESTION_BYTES, parse_question

MAX_ASSIGNMENTS = 1_000_000_000

_FOUR_BYTES = re.compile("[\U00010000-\U0010ffff]")
_LISTED: Select[Hit] = select(Hit).options(joinedload(Hit.question, innerjoin=True)).where(NOT_DISPOSED)


def create_hit(call: Call) -> Json:
    """CreateHIT, and CreateHITWithHITType. A repeat is reported as one even if it would now be refused."""
    token = call.use_token("CreateHIT", call.get("UniqueRequestToken"))
    call.refuse("HITLayoutId", "HITLayoutParameters", "AssignmentReviewPolicy", "HITReviewPolicy")
    with call.tx.session.no_autoflush:
        hit = hits.create(
            call.tx,
            _usable_type(call) if "HITTypeId" in call.params else described_type(call),
            _question(call),
            assignments=call.number("MaxAssignments", 1, MAX_ASSIGNMENTS, default=1),
            lifetime_seconds=call.number("LifetimeInSeconds", SHORTEST_SECONDS, LONGEST_SECONDS),
            annotation=call.text("RequesterAnnotation", 255) or None,
        )
        screen(call.tx, hit)
    if token:
        token.hit_id = hit.id
    return {"HIT": views.hit(hit, call.tx.now)}


create_hit_with_hit_type = create_hit


def get_hit(call: Call) -> Json:
    return {"HIT": views.hit(call.hit(), call.tx.now)}


def list_hits(call: Call) -> Json:
    return _hit_page(call)


def list_reviewable_hits(call: Call) -> Json:
    of_type = [Hit.type_id == call.hit_type().id] if "HITTypeId" in call.params else []
    return _hit_page(call, Hit.status == call.get("Status", HitStatus.REVIEWABLE), *of_type)


def list_hits_for_qualification_type(call: Call) -> Json:
    type_id = call["QualificationTypeId"]
    if type_id not in SYSTEM_QUALIFICATIONS:
        call.qualification_type()
    return _hit_page(call, Hit.type.has(cast(HitType.requirements, Text).contains(f'"{type_id}"')))


def create_additional_assignments_for_hit(call: Call) -> None:
    hit = call.hit()
    call.use_token(call.operation, call.get("UniqueRequestToken"))
    count = call.number("NumberOfAdditionalAssignments", 1, MAX_ASSIGNMENTS - hit.max_assignments)
    hits.add_assignments(call.tx, hit, count)


def update_expiration_for_hit(call: Call) -> None:
    """MTurk makes a token of the HIT and the time, and refuses a repeat. Here, only one that changes nothing.

    A time in the past is never a repeat: clients send the same one whenever they mean "now".
    """
    hit = call.hit()
    if call["ExpireAt"] > call.tx.now + LONGEST_SECONDS:
        raise invalid("ExpireAt may be at most 365 days from now.")
    if call["ExpireAt"] > call.tx.now:
        date = datetime.fromtimestamp(call["ExpireAt"], UTC)
        try:
            call.use_token(call.operation, f"{hit.id}{date:%a %b %d %H:%M:%S UTC %Y}")
        except RequestError:
            if hit.expiry(call.tx.now) == call["ExpireAt"]:
                raise
    hits.set_expiry(call.tx, hit, call["ExpireAt"])


def update_hit_review_status(call: Call) -> None:
    hits.set_reviewing(call.hit(), not call.get("Revert"))


def update_hit_type_of_hit(call: Call) -> None:
    hit = call.hit()
    hits.change_type(call.tx, hit, _usable_type(call))
    refile_reports(call.tx, hit)
    screen(call.tx, hit)


def delete_hit(call: Call) -> None:
    hits.dispose(call.tx, call.hit())


def _usable_type(call: Call) -> HitType:
    hit_type = call.hit_type()
    check_qualification_types(call, hit_type.requirements)
    return hit_type


def _question(call: Call) -> str:
    question: str = call.get("Question", "")
    if not question:
        raise invalid("Question is required.")
    size = len(question.encode())
    if size > QUESTION_BYTES:
        raise invalid(f"Question has {size:,} bytes, and the limit is {QUESTION_BYTES:,}.")
    if not question.isascii() and (found := _FOUR_BYTES.search(question)):
        raise ApiError(
            "ParameterValidationError",
            "The value  is not valid for the parameter QuestionXML. "
            f"Write characters above U+FFFF as references, such as &#{ord(found[0])};.",
        )
    try:
        parse_question(question)
    except ValueError as error:
        raise RequestError("XMLParseError", f"There was an error parsing the Question: {error}.") from error
    return question


def _hit_page(call: Call, *conditions: ColumnElement[bool]) -> Json:
    query = _LISTED.where(Hit.requester_id == call.requester.id, *conditions)
    return page(call, "HITs", query, Hit.id, lambda hit: views.hit(hit, call.tx.now), newest_first=True)
