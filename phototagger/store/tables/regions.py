"""The face regions in files, and what the tags that they name were called when last written."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping

from sqlalchemy import func, select, update

from phototagger.core.files import BY_SOURCE, File
from phototagger.core.tags import State, name_key
from phototagger.store.database import Transaction, among
from phototagger.store.journal import Edit
from phototagger.store.schema import changes, edits, files, unwritten
from phototagger.store.tables.tags import TagRow

_EXCHANGING = "merge", "rename", "undo", "redo"
"""The actions in which a tag that comes takes the place of one that goes."""


def load_outlines(db: Transaction, file_ids: Iterable[int]) -> dict[int, str]:
    """Return the `BY_SOURCE` field of those of these files that have regions."""
    field = func.json_extract(files.c.fields, f'$."{BY_SOURCE}"')
    query = select(files.c.id, field).where(among(files.c.id, file_ids), field.is_not(None))
    return dict(db.execute(query).all())


def save_fields(edit: Edit, fields: Mapping[File, Mapping[str, str | None]]) -> None:
    """Change some of these files' fields, and keep the others."""
    for file, its in fields.items():
        pairs = (each for name, value in its.items() for each in (f'$."{name}"', value))
        new = func.json_set(files.c.fields, *pairs)
        edit.db.execute(update(files).where(files.c.id == file.id).values(fields=new))
    edit.touch({file.photo_id for file in fields})


def former_names(
    db: Transaction, carried: Mapping[int, Collection[int]], rows: Mapping[int, TagRow]
) -> dict[int, dict[str, int]]:
    """Given each photo's tags and the tree, return its tags by the keys of older names."""
    waiting = select(unwritten.c.photo_id, unwritten.c.since)
    since = dict(db.execute(waiting.where(among(unwritten.c.photo_id, carried))).all())
    if not since:
        return {}
    recent = select(changes, edits.c.action).join(edits).order_by(changes.c.id)
    recent = recent.where(changes.c.id > min(since.values()), changes.c.tag_id.is_not(None))
    altered = recent.where(changes.c.photo_id.is_(None), changes.c.before.is_not(None))
    older = [(row.id, row.tag_id, name_key(row.before[1])) for row in db.execute(altered)]
    keys = {tag: key for _, tag, key in older} | {t: name_key(r.name) for t, r in rows.items()}

    exchanges: dict[int, dict[int, tuple[set[int], set[int]]]] = defaultdict(dict)
    theirs = recent.where(among(changes.c.photo_id, since), edits.c.action.in_(_EXCHANGING))
    merges = set()
    for row in db.execute(theirs):
        was, now = (bool(its) and its[0] == State.CONFIRMED for its in (row.before, row.after))
        if was != now and row.id > since[row.photo_id]:
            exchanges[row.photo_id].setdefault(row.edit_id, (set(), set()))[now].add(row.tag_id)
            merges |= {row.edit_id} if row.action == "merge" else set()
    targets = {edit: _given_by(db, edit) for edit in merges}

    found: dict[int, dict[str, int]] = {}
    for photo, start in since.items():
        heirs = {tag: tag for tag in carried[photo]}
        for edit, (lost, gained) in reversed(exchanges[photo].items()):
            # A photo that had both tags of a merge gains none.
            for tag, heir in _paired(lost, gained or targets.get(edit, set()) & {*heirs}, keys):
                if heir in heirs:
                    heirs.setdefault(tag, heirs[heir])
        found[photo] = {keys[tag]: heir for tag, heir in heirs.items() if tag in keys}
        found[photo] |= {key: heirs[tag] for at, tag, key in older if at > start and tag in heirs}
    return found


def _given_by(db: Transaction, edit: int) -> set[int]:
    given = changes.c.edit_id == edit, changes.c.photo_id.is_not(None), changes.c.before.is_(None)
    return set(db.scalars(select(changes.c.tag_id).distinct().where(*given)))


def _paired(lost: set[int], gained: set[int], keys: Mapping[int, str]) -> Iterable[tuple[int, int]]:
    """The children of merged tags keep their names, which leaves one pair."""
    pairs = [(old, new) for old in lost for new in gained if keys.get(old) == keys.get(new)]
    lost, gained = lost - {old for old, _ in pairs}, gained - {new for _, new in pairs}
    return [*pairs, *zip(lost, gained, strict=True)] if len(lost) == len(gained) == 1 else pairs
