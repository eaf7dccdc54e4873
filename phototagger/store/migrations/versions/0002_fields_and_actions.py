"""Files keep their metadata fields, edits an action, and tags the evidence chosen for them."""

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
    db = op.get_bind()
    steps = db.exec_driver_sql("SELECT id, label FROM edits WHERE status != 'final'").all()
    for edit, label in steps:
        verb = label.split()[0]
        action = _BY_VERB.get(verb, verb.lower())
        for start, new in _ABOUT_A_PATH.items():
            action = new + label.removeprefix(start) if label.startswith(start) else action
        db.exec_driver_sql("UPDATE edits SET action = ? WHERE id = ?", (action, edit))
