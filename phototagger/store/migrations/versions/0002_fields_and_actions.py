"""Files keep their fields, photos their edited details, edits an action, and tags their basis."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"

_ABOUT_A_PATH = {b"Import ": b"import ", b"Tag by the folders of ": b"tag-by-folder "}
_BY_VERB = {b"Change": b"synonyms", b"Never": b"never-suggest", b"Suggest": b"never-suggest"}


def upgrade() -> None:
    op.add_column("files", sa.Column("fields", sa.JSON))
    op.add_column("edits", sa.Column("action", sa.LargeBinary))
    op.add_column("tags", sa.Column("judged_by", sa.Text))
    op.add_column("keyword_sources", sa.Column("details", sa.JSON))
    op.add_column("changes", sa.Column("detail", sa.Text))
    photo = sa.ForeignKey("photos.id", name="fk_details_photo_id", ondelete="CASCADE")
    op.create_table(
        "details",
        sa.Column("photo_id", sa.Integer, photo, nullable=False),
        sa.Column("name", sa.Text, nullable=False),
        sa.Column("value", sa.Text, nullable=False),
        sa.Column("at", sa.Float, nullable=False),
        sa.Column("original", sa.Text),
        sa.PrimaryKeyConstraint("photo_id", "name", name="pk_details"),
        sqlite_with_rowid=False,
    )
    db = op.get_bind()
    steps = db.exec_driver_sql("SELECT id, label FROM edits WHERE status != 'final'").all()
    for edit, label in steps:
        verb = label.split()[0]
        action = _BY_VERB.get(verb, verb.lower())
        for start, new in _ABOUT_A_PATH.items():
            action = new + label.removeprefix(start) if label.startswith(start) else action
        db.exec_driver_sql("UPDATE edits SET action = ? WHERE id = ?", (action, edit))
