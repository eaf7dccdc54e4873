"""Files know their shot and orientation and may be videos, and left sidecars are remembered."""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    op.add_column("files", sa.Column("video", sa.Boolean, nullable=False, server_default="0"))
    op.add_column("files", sa.Column("orientation", sa.Integer))
    op.add_column("files", sa.Column("shot", sa.Text))
    op.add_column("files", sa.Column("settled", sa.Boolean, nullable=False, server_default="0"))
    op.create_index("ix_files_shot", "files", ["shot"])
    op.create_table(
        "left_sidecars",
        sa.Column("name", sa.LargeBinary, nullable=False),
        sa.Column("fingerprint", sa.Text, nullable=False),
        sa.Column("size", sa.Integer, nullable=False),
        sa.Column("mtime_ns", sa.Integer),
        sa.Column("keywords", sa.JSON, nullable=False),
        sa.PrimaryKeyConstraint("name", "fingerprint", name="pk_left_sidecars"),
    )
