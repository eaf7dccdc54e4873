"""Every change to tags, decisions and details passes through here, and leaves its before and after.

The journal only grows: an undo is a new edit. So whoever remembers the last change that they saw,
in this process or another, can ask what happened since.
"""

import json
import logging
import time
from collections.abc import Collection, Iterable, Mapping, Sequence
from enum import StrEnum
from functools import cached_property
from typing import Any, NamedTuple

from sqlalchemy import bindparam, delete, func, select, update
from sqlalchemy.dialects.sqlite import insert

from phototagger.core.tags import Decision, Origin, Pair, State, TagPath, name_key
from phototagger.store.database import Transaction, among
from phototagger.store.schema import changes, decisions, details, edits, is_removal, tags, unwritten
from phototagger.store.tables.details import load_rows
from phototagger.store.tables.keywords import mark_unwritten
from phototagger.store.tables.tags import (
    TagRow,
    branch,
    find_child,
    load_decisions,
    load_tags,
    run_plain,
)


class Status(StrEnum):
    DONE = "done"
    UNDONE = "undone"
    ABANDONED = "abandoned"  # undone, and then another edit was made
    FINAL = "final"  # not the user's to undo: a rescan, a new model, an undo itself


_MADE_HERE = (edits.c.status != Status.FINAL) | edits.c.action.in_(["undo", "redo"])

_A_BATCH = 10_000  # On its way to SQLite, a decision takes more than a kilobyte.

_NEW_TAG = """INSERT INTO tags (parent_id, name, key, synonyms, heading, never_suggest)
              VALUES (?, ?, ?, '[]', 0, 0)"""
_LOG_NEW_TAG = 'INSERT INTO changes (edit_id, tag_id, "after") VALUES (?, ?, ?)'


class Edit:
    """One act, inside a writing transaction. It enters the journal with its first change.

    `action` is an id, followed by a path where the same act on that path must be recognised. With
    a `caption` to show for it, the edit is a step that the user can undo.
    """

    def __init__(
        self, db: Transaction, action: str, caption: str = "", *, from_files: bool = False
    ) -> None:
        self.db = db
        self.at = time.time()
        self._action, self._caption, self._from_files = action, caption, from_files
        self._ensured: dict[TagPath, int] = {}

    def decide(self, pairs: Iterable[Pair], state: State | None, origin: Origin) -> int:
        """Give pairs a state, or return them to unknown. Return how many changed."""
        decision = Decision(state, origin, self.at) if state else None
        wanted = dict.fromkeys(pairs, decision)
        present = self.present(wanted)
        for pair, old in present.items():
            # Repeating a decision changes nothing, unless it confirms one that was made in bulk.
            if old.state == state and (old.origin != Origin.BULK or origin == Origin.BULK):
                del wanted[pair]
        return self._replace(present, wanted)

    def set_decisions(self, wanted: Mapping[Pair, Decision | None]) -> int:
        """Store decisions exactly as given. Return how many changed."""
        return self._replace(self.present(wanted), wanted)

    def present(self, pairs: Collection[Pair]) -> dict[Pair, Decision]:
        """Return the decisions that these pairs have now."""
        found = load_decisions(self.db, {photo for photo, _ in pairs}, {tag for _, tag in pairs})
        return {pair: decision for pair, decision in found.items() if pair in pairs}

    def set_details(self, name: str, wanted: Mapping[int, str | None]) -> None:
        """Give photos a rating or a caption. None goes back to what their files said."""
        present, gone, stored, logged = load_rows(self.db, wanted, name), [], [], []
        for photo, value in wanted.items():
            old, _, original = present.get(photo, (None, None, None))
            if (new := original if value is None else value) == old:
                continue
            logged.append((photo, None, old, new))
            if new is None:
                gone.append(photo)
            else:
                stored.append({"photo_id": photo, "value": new, "original": original})
        if gone:
            chosen = details.c.name == name, among(details.c.photo_id, gone)
            self.db.execute(delete(details).where(*chosen))
        if stored:
            replace = insert(details).prefix_with("OR REPLACE")
            self.db.execute(replace.values(name=name, at=self.at), stored)
        mark_unwritten(self.db, [photo for photo, *_ in logged])
        self.log(logged, name)

    def ensure_tag(self, path: TagPath) -> int:
        """Return a tag's id, creating it and its parents as needed."""
        if path not in self._ensured:
            parent = self.ensure_tag(path[:-1]) if path[:-1] else None
            existing = find_child(self.db, parent, path[-1])
            self._ensured[path] = existing or self._create_tag(parent, path[-1])
        return self._ensured[path]

    def set_tag(self, tag: int | None, row: TagRow) -> int:
        """Create or change a tag. Return its id."""
        before = load_tags(self.db, [tag]).get(tag) if tag else None
        values = row._asdict() | {"key": name_key(row.name)}
        upsert = insert(tags).values(id=tag, **values).on_conflict_do_update(["id"], set_=values)
        stored: int = self.db.execute(upsert.returning(tags.c.id)).scalar_one()
        if before and (before.parent_id, before.name) != (row.parent_id, row.name):
            carriers = load_decisions(self.db, tag_ids=branch(self.db, stored))
            mark_unwritten(self.db, {photo for photo, _ in carriers})
        if before != row:
            self.log([(None, stored, before, row)])
        return stored

    def delete_tag(self, tag: int) -> None:
        """Delete a tag that nothing refers to."""
        self.log([(None, tag, load_tags(self.db, [tag])[tag], None)])
        self.db.execute(delete(tags).where(tags.c.id == tag))
        self._ensured.clear()

    def touch(self, photo_ids: Iterable[int | None]) -> None:
        """Announce that these photos' files or vectors changed; None stands for the library."""
        self.log([(photo, None, None, None) for photo in photo_ids])

    def _create_tag(self, parent: int | None, name: str) -> int:
        tag = run_plain(self.db, _NEW_TAG, parent, name, name_key(name)).lastrowid
        assert tag
        run_plain(self.db, _LOG_NEW_TAG, self._id, tag, json.dumps(TagRow(parent, name)))
        return tag

    def _replace(
        self, present: Mapping[Pair, Decision], wanted: Mapping[Pair, Decision | None]
    ) -> int:
        differing = [pair for pair, new in wanted.items() if new != present.get(pair)]
        for start in range(0, len(differing), _A_BATCH):
            self._store(
                present, {pair: wanted[pair] for pair in differing[start : start + _A_BATCH]}
            )
        return len(differing)

    def _store(
        self, present: Mapping[Pair, Decision], differing: Mapping[Pair, Decision | None]
    ) -> None:
        keys = {pair: {"photo_id": pair[0], "tag_id": pair[1]} for pair in differing}
        if gone := [keys[pair] for pair, new in differing.items() if not new]:
            same = (column == bindparam(column.name) for column in decisions.primary_key)
            self.db.execute(delete(decisions).where(*same), gone)
        if stored := [keys[pair] | new._asdict() for pair, new in differing.items() if new]:
            self.db.execute(insert(decisions).prefix_with("OR REPLACE"), stored)
        if not self._from_files:
            mark_unwritten(self.db, {photo for photo, _ in differing})
        self.log([(*pair, present.get(pair), new) for pair, new in differing.items()])

    def log(
        self, rows: Sequence[tuple[int | None, int | None, Any, Any]], detail: str | None = None
    ) -> None:
        """Enter changes in the journal, each as a photo, a tag, and its before and after."""
        if not rows:
            return
        names = ("edit_id", "photo_id", "tag_id", "before", "after")
        entries = [dict(zip(names, (self._id, *row), strict=True)) for row in rows]
        self.db.execute(insert(changes).values(detail=detail), entries)

    @cached_property
    def _id(self) -> int:
        """The edit enters the journal when this is first asked for."""
        logging.getLogger(__name__).debug("Edit: %s %s", self._action, self._caption)
        if self._caption:
            undone = update(edits).where(edits.c.status == Status.UNDONE)
            self.db.execute(undone.values(status=Status.ABANDONED))
        status = Status.DONE if self._caption else Status.FINAL
        entry = {"action": self._action, "label": self._caption, "at": self.at, "status": status}
        edit: int = self.db.execute(insert(edits).returning(edits.c.id), entry).scalar_one()
        return edit


class News(NamedTuple):
    photos: set[int]
    """Photos that came or went, or whose files or vectors changed."""
    decided: set[int]
    """Photos whose decisions changed."""
    detailed: set[int]
    """Photos whose rating or caption was edited."""
    tags: bool


def news_since(db: Transaction, change: int) -> News:
    """The ids cross as strings: after a large import, rows would take seconds."""
    photo, tag, detail = changes.c.photo_id, changes.c.tag_id, changes.c.detail
    *listed, tags = db.execute(
        select(
            func.group_concat(photo.distinct()).filter(tag.is_(None), detail.is_(None)),
            func.group_concat(photo.distinct()).filter(tag.is_not(None)),
            func.group_concat(photo.distinct()).filter(detail.is_not(None)),
            func.count(tag).filter(photo.is_(None)),
        ).where(changes.c.id > change)
    ).one()
    photos, decided, detailed = (set(json.loads(f"[{ids or ''}]")) for ids in listed)
    return News(photos, decided, detailed, tags > 0)


def made_at(db: Transaction, change: int) -> float | None:
    at: float | None = db.scalar(select(edits.c.at).join(changes).where(changes.c.id == change))
    return at


def decided_by(db: Transaction, action: str) -> set[tuple[Pair, State]]:
    """Return what the standing edits of this action decided."""
    standing = edits.c.action == action, edits.c.status == Status.DONE
    made = changes.c.photo_id.is_not(None), changes.c.after.is_not(None)
    rows = db.execute(select(changes).join(edits).where(*standing, *made))
    return {((row.photo_id, row.tag_id), State(row.after[0])) for row in rows}


class WaitingEdits(NamedTuple):
    """What was edited here since some photos' files were last written."""

    decided: set[Pair]
    removed: set[Pair]
    details: set[tuple[int, str]]
    """A photo, and "rating" or "caption"."""


def waiting_edits(db: Transaction, photo_ids: Iterable[int]) -> WaitingEdits:
    waiting, found = among(unwritten.c.photo_id, photo_ids), WaitingEdits(set(), set(), set())
    if (since := db.scalar(select(func.min(unwritten.c.since)).where(waiting))) is None:
        return found
    query = (
        select(changes.c.photo_id, changes.c.tag_id, changes.c.detail, is_removal)
        .join(edits)
        .join(unwritten, unwritten.c.photo_id == changes.c.photo_id)
        .where(waiting, changes.c.id > since, changes.c.id > unwritten.c.since, _MADE_HERE)
    )
    for photo, tag, detail, is_removed in db.execute(query):
        if tag:
            (found.removed if is_removed else found.decided).add((photo, tag))
        elif detail:
            found.details.add((photo, detail))
    return found


def ever_removed(db: Transaction, photo_ids: Iterable[int]) -> set[Pair]:
    """Return the tags that were taken off these photos here, at any time."""
    theirs = among(changes.c.photo_id, photo_ids), changes.c.tag_id.is_not(None)
    query = select(*changes.c["photo_id", "tag_id"]).join(edits)
    return {(photo, tag) for photo, tag in db.execute(query.where(*theirs, is_removal, _MADE_HERE))}
