"""The tables. Any change here needs a migration, and a new `database.SCHEMA_VERSION`."""

from typing import Any

import sqlalchemy as sa
from sqlalchemy import JSON, Boolean, Column, Float, Integer, Table, Text


class FileName(sa.TypeDecorator[str]):
    """A path, kept as bytes because it need not be valid UTF-8."""

    impl = sa.LargeBinary
    cache_ok = True

    def process_bind_param(self, value: str | None, dialect: sa.Dialect) -> bytes | None:
        return None if value is None else value.encode("utf-8", "surrogatepass")

    def process_result_value(self, value: bytes | None, dialect: sa.Dialect) -> str | None:
        return None if value is None else value.decode("utf-8", "surrogatepass")


metadata = sa.MetaData(
    # Constraints need names for a later migration to find them.
    naming_convention={
        "ix": "ix_%(column_0_label)s",
        "fk": "fk_%(table_name)s_%(column_0_name)s",
        "pk": "pk_%(table_name)s",
    }
)


def _numbered(name: str, *columns: Column[Any]) -> Table:
    """A table whose ids are never reused: the journal and the vector files outlive its rows."""
    key = Column("id", Integer, primary_key=True)
    return Table(name, metadata, key, *columns, sqlite_autoincrement=True)


def _owner(name: str, table: str, **options: Any) -> Column[Any]:
    return Column(name, sa.ForeignKey(f"{table}.id", ondelete="CASCADE"), nullable=False, **options)


roots = _numbered("roots", Column("path", FileName, nullable=False))

# Folders inside a root that the user removed, and that a rescan must not bring back.
exclusions = Table(
    "exclusions",
    metadata,
    _owner("root_id", "roots", primary_key=True),
    Column("path", FileName, primary_key=True),
)

photos = _numbered("photos", Column("added_at", Float, nullable=False))

# A path is not unique: a missing file may have been overwritten by another photo.
files = _numbered(
    "files",
    _owner("photo_id", "photos", index=True),
    _owner("root_id", "roots"),
    Column("path", FileName, nullable=False),
    Column("raw", Boolean, nullable=False),
    Column("missing", Boolean, nullable=False, default=False),
    # The rest is what the last reading found, and null before the first.
    Column("size", Integer),
    Column("mtime_ns", Integer),
    Column("problem", Text),
    Column("fingerprint", Text, index=True),
    Column("thumbnail", Text),
    Column("width", Integer),
    Column("height", Integer),
    Column("taken_at", sa.DateTime),
    Column("fields", JSON),  # By name, each of `media.fields.FIELDS` that was looked for.
    Column("video", Boolean, nullable=False, server_default="0"),
    Column("orientation", Integer),  # As a sidecar states it, in place of the file's own.
    Column("shot", Text),  # What the camera wrote of it: see `core.shots`.
    # Whether it was looked at beside the other files, since its picture was read.
    Column("settled", Boolean, nullable=False, server_default="0"),
)
sa.Index("ix_files_place", files.c.root_id, files.c.path)

# The sidecars that a photo had when its file went, which the next file of that name must not get.
left_sidecars = Table(
    "left_sidecars",
    metadata,
    Column("name", FileName, primary_key=True),
    Column("fingerprint", Text, primary_key=True),
    Column("size", Integer, nullable=False),
    Column("mtime_ns", Integer),
    Column("keywords", JSON, nullable=False),
)

# The last reading of each place that holds a file's keywords.
keyword_sources = Table(
    "keyword_sources",
    metadata,
    _owner("file_id", "files", primary_key=True),
    Column("kind", Text, primary_key=True),
    Column("keywords", JSON, nullable=False),
    Column("withdrawn", JSON, nullable=False),
    Column("size", Integer),
    Column("mtime_ns", Integer),
    Column("problem", Text),
    Column("details", JSON),  # By name, each of `media.fields.EDITABLE` that the source states.
    Column("exchange", JSON),  # Our writes to it, and others' forms of our tags: see `Exchange`.
    Column("retagged", Boolean, nullable=False, server_default="0"),  # By another program.
)

tags = _numbered(
    "tags",
    Column("parent_id", sa.ForeignKey("tags.id"), index=True),
    Column("name", Text, nullable=False),
    Column("key", Text, nullable=False),
    Column("synonyms", JSON, nullable=False),
    Column("heading", Boolean, nullable=False),
    Column("never_suggest", Boolean, nullable=False),
    Column("judged_by", Text),
)
sa.Index("ix_tags_sibling_key", sa.func.coalesce(tags.c.parent_id, 0), tags.c.key, unique=True)

# What other programs were seen to leave of a tag's name, such as its part before a comma.
cut_names = Table(
    "cut_names",
    metadata,
    Column("key", Text, primary_key=True),
    _owner("tag_id", "tags", primary_key=True, index=True),
)

decisions = Table(
    "decisions",
    metadata,
    _owner("photo_id", "photos", primary_key=True),
    Column("tag_id", sa.ForeignKey("tags.id"), primary_key=True, index=True),
    Column("state", Text, nullable=False),
    Column("origin", Text, nullable=False),
    Column("at", Float, nullable=False),
    sqlite_with_rowid=False,
)

# The ratings and captions that were edited here. They stand in for what the files say.
details = Table(
    "details",
    metadata,
    _owner("photo_id", "photos", primary_key=True),
    Column("name", Text, primary_key=True),
    Column("value", Text, nullable=False),
    Column("at", Float, nullable=False),
    Column("original", Text),  # What the files said before it was first written, for an undo.
    sqlite_with_rowid=False,
)

# The journal: an edit is one act, and its changes are what it did. Its label is only shown.
edits = _numbered(
    "edits",
    Column("label", FileName, nullable=False),
    Column("at", Float, nullable=False),
    Column("status", Text, nullable=False, index=True),
    Column("action", FileName),
)

# With both ids, a decision changed; with one, that photo or tag; with none, a setting or model.
# With a photo and the name of a detail, that detail changed.
changes = _numbered(
    "changes",
    _owner("edit_id", "edits", index=True),
    Column("photo_id", Integer),
    Column("tag_id", Integer),
    Column("before", JSON(none_as_null=True)),
    Column("after", JSON(none_as_null=True)),
    Column("detail", Text),
)
is_removal = changes.c.after.is_(None) & changes.c.before.is_not(None)
sa.Index("ix_changes_removals", changes.c.photo_id, sqlite_where=is_removal)

# Photos edited since their files were written: from which change on, and why writing failed.
unwritten = Table(
    "unwritten",
    metadata,
    _owner("photo_id", "photos", primary_key=True),
    Column("since", Integer, nullable=False),
    Column("problem", Text),
)

settings = Table(
    "settings",
    metadata,
    Column("name", Text, primary_key=True),
    Column("value", JSON, nullable=False),
)
