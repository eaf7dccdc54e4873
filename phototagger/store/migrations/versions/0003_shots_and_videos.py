"""Files know their shot and orientation and may be videos.

Left sidecars are remembered, and so is what passed between the library and other programs.
"""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    op.add_column("files", sa.Column("video", sa.Boolean, nullable=False, server_default="0"))
    op.add_column("files", sa.Column("orientation", sa.Integer))
    op.add_column("files", sa.Column("shot", sa.Text))
    op.add_column("files", sa.Column("settled", sa.Boolean, nullable=False, server_default="0"))
    op.create_table(
        "left_sidecars",
        sa.Column("name", sa.LargeBinary, nullable=False),
        sa.Column("fingerprint", sa.Text, nullable=False),
        sa.Column("size", sa.Integer, nullable=False),
        sa.Column("mtime_ns", sa.Integer),
        sa.Column("keywords", sa.JSON, nullable=False),
        sa.PrimaryKeyConstraint("name", "fingerprint", name="pk_left_sidecars"),
    )
    op.add_column("keyword_sources", sa.Column("exchange", sa.JSON))
    retagged = sa.Column("retagged", sa.Boolean, nullable=False, server_default="0")
    op.add_column("keyword_sources", retagged)
    op.execute("UPDATE keyword_sources SET exchange = json_object('is_partial', json('true'))")
    is_removal = sa.text('"after" IS NULL AND "before" IS NOT NULL')
    op.create_index("ix_changes_removals", "changes", ["photo_id"], sqlite_where=is_removal)
    tag = sa.ForeignKey("tags.id", name="fk_cut_names_tag_id", ondelete="CASCADE")
    op.create_table(
        "cut_names",
        sa.Column("key", sa.Text, nullable=False),
        sa.Column("tag_id", sa.Integer, tag, nullable=False, index=True),
        sa.PrimaryKeyConstraint("key", "tag_id", name="pk_cut_names"),
    )
