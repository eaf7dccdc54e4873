"""Undo and redo, by replaying the journal."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import groupby
from typing import Any, NamedTuple

from sqlalchemy import select, update

from phototagger.core.errors import PhototaggerError
from phototagger.core.records import UndoStep
from phototagger.core.tags import Decision, Origin, Pair, State
from phototagger.store.database import Transaction
from phototagger.store.journal import Edit, Status
from phototagger.store.schema import changes, edits
from phototagger.store.tables.details import load_rows
from phototagger.store.tables.files import existing_photos
from phototagger.store.tables.places import PLACES, Places, rearrange
from phototagger.store.tables.tags import TagRow, find_child, in_use, load_tags


class _Replayed(NamedTuple):
    photo: int | None
    tag: int
    old: Any
    new: Any


def next_step(db: Transaction, *, undo: bool) -> UndoStep | None:
    """Return the edit that an undo, or a redo, would replay."""
    status, order = (Status.DONE, edits.c.id.desc()) if undo else (Status.UNDONE, edits.c.id.asc())
    row = db.execute(select(edits).where(edits.c.status == status).order_by(order).limit(1)).first()
    return UndoStep(row.id, row.action.split()[0], row.label) if row else None


def replay(db: Transaction, *, undo: bool) -> str | None:
    """Undo or redo one edit. Return its caption, or None if there was none."""
    if not (target := next_step(db, undo=undo)):
        return None
    theirs = (
        changes.c.edit_id == target.id,
        changes.c.tag_id.is_not(None) | changes.c.detail.is_not(None),
    )
    order = changes.c.id.desc() if undo else changes.c.id
    steps: dict[str | None, list[_Replayed]] = defaultdict(list)
    for row in db.execute(select(changes).where(*theirs).order_by(order)):
        old, new = (row.after, row.before) if undo else (row.before, row.after)
        steps[row.detail].append(_Replayed(row.photo_id, row.tag_id, old, new))

    edit = Edit(db, "undo" if undo else "redo")
    successors: dict[int, int] = {}
    for of_tags, run in groupby(steps.pop(None, ()), key=lambda step: step.photo is None):
        (_replay_tags if of_tags else _replay_decisions)(edit, run, successors)
    for step in steps.pop(PLACES, ()):
        rearrange(edit, Places(*step.old), Places(*step.new))
    for name, its in steps.items():
        _replay_details(edit, str(name), its)
    edit.touch([None])
    status = Status.UNDONE if undo else Status.DONE
    db.execute(update(edits).where(edits.c.id == target.id).values(status=status))
    return target.caption


def _replay_tags(edit: Edit, steps: Iterable[_Replayed], successors: dict[int, int]) -> None:
    """`successors` maps a deleted tag to the one that a rescan has since made under its name."""
    for step in steps:
        exists = bool(load_tags(edit.db, [step.tag]))
        if step.new is None:
            if exists and not in_use(edit.db, step.tag):
                edit.delete_tag(step.tag)
            continue
        row = TagRow.of(step.new)
        if row.parent_id:
            row = row._replace(parent_id=successors.get(row.parent_id, row.parent_id))
        namesake = find_child(edit.db, row.parent_id, row.name)
        orphan = row.parent_id and not load_tags(edit.db, [row.parent_id])
        if orphan or (exists and namesake not in (None, step.tag)):
            raise PhototaggerError(f"“{row.name}” cannot be put back: other tags have changed.")
        successors[step.tag] = namesake if namesake and not exists else edit.set_tag(step.tag, row)


def _replay_decisions(edit: Edit, steps: Iterable[_Replayed], successors: dict[int, int]) -> None:
    """Replay the decisions whose photo and tag remain, and that no rescan has changed since."""
    old: dict[Pair, Decision | None] = {}
    new: dict[Pair, Decision | None] = {}
    for step in steps:
        assert step.photo
        pair = step.photo, successors.get(step.tag, step.tag)
        old[pair], new[pair] = old.get(pair, _decision(step.old)), _decision(step.new)
    present = edit.present(new)
    known_photos = existing_photos(edit.db, {photo for photo, _ in new})
    known_tags = load_tags(edit.db, {tag for _, tag in new})
    edit.set_decisions(
        {
            pair: decision
            for pair, decision in new.items()
            if pair[0] in known_photos and pair[1] in known_tags and present.get(pair) == old[pair]
        }
    )


def _replay_details(edit: Edit, name: str, steps: Sequence[_Replayed]) -> None:
    """Replay the ratings or captions whose photo remains, and that no rescan has changed since."""
    photos = existing_photos(edit.db, [step.photo for step in steps if step.photo])
    present, wanted = load_rows(edit.db, photos, name), {}
    for photo, _, old, new in steps:
        if photo in photos:
            value, _, original = present.get(photo, (None, None, None))
            if value == (original if old is None else old):
                wanted[photo] = new
    edit.set_details(name, wanted)


def _decision(stored: Any) -> Decision | None:
    return Decision(State(stored[0]), Origin(stored[1]), stored[2]) if stored else None
