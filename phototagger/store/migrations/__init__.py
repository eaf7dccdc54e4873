"""Bringing a library's database to the current schema."""

import logging
from pathlib import Path

from alembic import command
from alembic.config import Config
from alembic.script import ScriptDirectory
from sqlalchemy import Engine

from phototagger.core.errors import PhototaggerError
from phototagger.store.backups import back_up


def upgrade(path: Path, engine: Engine, version: str, library: Path) -> None:
    """Migrate the database at `path` in one transaction, after a backup."""
    config = Config()
    config.set_main_option("script_location", str(Path(__file__).parent).replace("%", "%%"))
    scripts = ScriptDirectory.from_config(config).walk_revisions()
    if version not in {script.revision for script in scripts}:
        raise PhototaggerError(
            f"The library at {library} was made by a newer phototagger; update to open it."
        )
    logging.getLogger(__name__).info("Upgrading %s from format %s", library, version)
    back_up(path, f"before-upgrade-from-{version}")
    try:
        with engine.execution_options(writer=True).begin() as db:
            config.attributes["connection"] = db
            command.upgrade(config, "head")
            if db.exec_driver_sql("PRAGMA foreign_key_check").first():
                raise PhototaggerError(f"The library at {library} could not be upgraded.")
    finally:
        engine.dispose()
