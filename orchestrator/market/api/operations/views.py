"""Stored rows in the API's shapes. What has no value is left out."""

from orchestrator.market.core.base.schema import (
    Assignment,
    Block,
    Entry,
    Hit,
    Json,
    Qualification,
    QualificationType,
)
from orchestrator.money import format_cents


def hit(row: Hit, now: float) -> Json:
    kind = row.type
    return _present(
        HITId=row.id,
        HITTypeId=kind.id,
        HITGroupId=kind.job_id,
        CreationTime=row.created_at,
        Title=kind.title,
        Description=kind.description,
        Question=row.question.xml,
        Keywords=kind.keywords or None,
        HITStatus=row.status,
        MaxAssignments=row.max_assignments,
        Reward=format_cents(kind.reward_cents),
        AutoApprovalDelayInSeconds=kind.auto_approval_seconds,
        Expiration=row.expiry(now),
        AssignmentDurationInSeconds=kind.duration_seconds,
        RequesterAnnotation=row.annotation,
        QualificationRequirements=kind.requirements,
        HITReviewStatus="NotReviewed",
        NumberOfAssignmentsPending=row.accepted,
        NumberOfAssignmentsAvailable=row.available,
        NumberOfAssignmentsCompleted=row.reviewed,
    )


def assignment(row: Assignment) -> Json:
    return _present(
        AssignmentId=row.id,
        WorkerId=row.worker_id,
        HITId=row.hit_id,
        AssignmentStatus=row.status,
        AutoApprovalTime=row.auto_approval_at,
        AcceptTime=row.accepted_at,
        SubmitTime=row.submitted_at,
        ApprovalTime=row.approved_at,
        RejectionTime=row.rejected_at,
        Deadline=row.deadline,
        Answer=row.answer,
        RequesterFeedback=row.feedback,
    )


def bonus(row: Entry) -> Json:
    return _present(
        WorkerId=row.worker_id,
        BonusAmount=format_cents(row.cents),
        AssignmentId=row.assignment_id,
        Reason=row.reason,
        GrantTime=row.at,
    )


def qualification_type(row: QualificationType) -> Json:
    return _present(
        QualificationTypeId=row.id,
        CreationTime=row.created_at,
        Name=row.name,
        Description=row.description,
        Keywords=row.keywords or None,
        QualificationTypeStatus=row.status,
        RetryDelayInSeconds=row.retry_delay_seconds,
        IsRequestable=True,
        AutoGranted=False,
    )


def qualification(row: Qualification) -> Json:
    return _present(
        QualificationTypeId=row.type_id,
        WorkerId=row.worker_id,
        GrantTime=row.granted_at,
        IntegerValue=row.value,
        Status="Granted" if row.granted else "Revoked",
    )


def block(row: Block) -> Json:
    return _present(WorkerId=row.worker_id, Reason=row.reason)


def _present(**fields: object) -> Json:
    return {name: value for name, value in fields.items() if value is not None}
