"""A notice of each kind, in place of one text."""

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"


def upgrade() -> None:
    op.add_column("campaign", sa.Column("notices", sa.JSON(), nullable=False, server_default="{}"))
    campaign = sa.table("campaign", sa.column("notice"), sa.column("notices", sa.JSON()))
    if text := op.get_bind().scalar(sa.select(campaign.c.notice)):
        op.execute(campaign.update().values(notices={"other": text}))
    op.drop_column("campaign", "notice")
