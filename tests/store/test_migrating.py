"""What any future migration can rely on, shown with one that rebuilds a table."""

import shutil
from pathlib import Path

import pytest

from phototagger import Library
from phototagger.store import database, migrations

LATER = """
from alembic import op
import sqlalchemy as sa
revision, down_revision = "later", "{released}"
def upgrade():
    with op.batch_alter_table("photos", recreate="always") as photos:
        photos.add_column(sa.Column("extra", sa.Text))
    assert {succeeds}
"""


@pytest.mark.parametrize("succeeds", [True, False])
def test_a_migration_comes_after_a_backup_and_is_all_or_nothing(
    tagged, tmp_path, monkeypatch, succeeds
):
    before = tagged.photos()
    tagged.close()
    scripts = shutil.copytree(Path(migrations.__file__).parent, tmp_path / "scripts")
    later = LATER.format(released=database.SCHEMA_VERSION, succeeds=succeeds)
    (scripts / "versions/later.py").write_text(later, "utf-8")
    with monkeypatch.context() as patch:
        patch.setattr(migrations, "__file__", str(scripts / "__init__.py"))
        patch.setattr(database, "SCHEMA_VERSION", "later")
        if succeeds:
            with Library.open(tagged.folder) as library:
                assert library.photos() == before
        else:
            with pytest.raises(AssertionError):
                Library.open(tagged.folder)
    (backup,) = tagged.folder.glob("backups/*before-upgrade*")
    if succeeds:
        Library.restore(tagged.folder, backup)
    with Library.open(tagged.folder) as library:
        assert library.photos() == before
