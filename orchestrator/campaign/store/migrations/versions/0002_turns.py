"""Turns at buying, and the wages that a restored marketplace has lost."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    op.add_column("campaign", sa.Column("owed_cents", sa.BigInteger(), nullable=False, server_default="0"))
    op.create_table(
        "turn",
        sa.Column("id", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("claim", sa.String(), nullable=False),
        sa.Column("won", sa.Boolean(), nullable=False),
        sa.Column("lock", sa.String(), nullable=False),
        sa.PrimaryKeyConstraint("id"),
    )
