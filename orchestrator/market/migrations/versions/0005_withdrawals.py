"""Work that a participant withdraws, and guests whose time runs out."""

import sqlalchemy as sa
from alembic import op

revision = "0005"
down_revision = "0004"


def upgrade() -> None:
    whole = sa.BigInteger().with_variant(sa.Integer(), "sqlite")
    op.add_column("hit", sa.Column("withdrawn", whole, nullable=False, server_default="0"))
    op.add_column("assignment", sa.Column("read_at", sa.Double()))
    op.add_column("entrant", sa.Column("started_at", sa.Double()))
    # Nothing says which of the stored answers were read, so any may have been.
    op.execute("UPDATE assignment SET read_at = submitted_at")
    op.execute("UPDATE entrant SET started_at = consented_at")
