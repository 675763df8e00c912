"""A qualification for each worker, which any HIT can use to keep them out."""

import sqlalchemy as sa
from alembic import op

revision = "0005"
down_revision = "0004"


def upgrade() -> None:
    op.add_column("worker", sa.Column("qualification_id", sa.String(), nullable=True))
