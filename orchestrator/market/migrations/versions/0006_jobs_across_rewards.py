"""Jobs that differ only in their reward become one."""

import base64
import hashlib
import json
from collections import defaultdict

import sqlalchemy as sa
from alembic import op

revision = "0006"
down_revision = "0005"

_TERMS = ("requester_id", "title", "description", "keywords", "duration_seconds", "auto_approval_seconds")
_TYPES = sa.table("hit_type", *map(sa.column, ("job_id", *_TERMS)))
_JOBS = sa.table(
    "job",
    *map(sa.column, ("id", "requester_id", "open_types", "opened_by")),
    sa.column("requirements", sa.JSON),
)


def upgrade() -> None:
    store = op.get_bind()
    merged = defaultdict(list)
    for old_id, *terms in store.execute(sa.select(_TYPES).distinct()).all():
        digest = hashlib.sha256(json.dumps(dict(zip(_TERMS, terms, strict=True)), sort_keys=True).encode())
        merged[f"3{base64.b32encode(digest.digest()).decode()}"[:30]].append(old_id)
    for job_id, old_ids in merged.items():
        jobs = store.execute(sa.select(_JOBS).where(_JOBS.c.id.in_(old_ids))).all()
        job = {
            "id": job_id,
            "requester_id": jobs[0].requester_id,
            "open_types": sum(each.open_types for each in jobs),
            "opened_by": min((each.opened_by for each in jobs if each.opened_by), default=None),
            "requirements": [],  # only a short cut for the search, worked out again when the job next opens
        }
        store.execute(sa.insert(_JOBS).values(job))
        store.execute(sa.update(_TYPES).where(_TYPES.c.job_id.in_(old_ids)).values(job_id=job_id))
        store.execute(sa.delete(_JOBS).where(_JOBS.c.id.in_(old_ids)))
