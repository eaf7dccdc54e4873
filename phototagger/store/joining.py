"""Passing what was decided of one photo to another that holds the same picture."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from typing import NamedTuple

from sqlalchemy import bindparam, delete, select, update

from phototagger.core.tags import Decision, Origin, Pair
from phototagger.store.database import Transaction, among
from phototagger.store.journal import Edit
from phototagger.store.schema import changes, files, photos
from phototagger.store.tables.details import FACES, load_edited, load_rows
from phototagger.store.tables.keywords import load_unwritten, mark_unwritten
from phototagger.store.tables.tags import load_decisions


class _Latest(NamedTuple):
    change: int
    """0 for a keyword that has only ever been read from a file, which may be an old copy."""
    decision: Decision | None


def hand_over(
    edit: Edit,
    heirs: Collection[tuple[int, int]],
    *,
    keywords: bool = True,
    without: Collection[Pair] = (),
) -> None:
    """Give the second photo of each pair what the first has. Where they differ, the later stands.

    Without `keywords`, those that were only read from the first one's files are left out.
    """
    involved = {photo for pair in heirs for photo in pair}
    latest, wanted = _latest(edit.db, involved), {}
    for source, target in heirs:
        for tag, theirs in latest[source].items():
            ours = latest[target].get(tag)
            counts = (theirs.change or keywords) and (source, tag) not in without
            if counts and (not ours or theirs.change > ours.change):
                latest[target][tag], wanted[target, tag] = theirs, theirs.decision
    edit.set_decisions(wanted)

    for name in {FACES}.union(*load_edited(edit.db, involved).values()):
        rows, later = load_rows(edit.db, involved, name), {}
        for source, target in heirs:
            if source in rows and (target not in rows or rows[source].at > rows[target].at):
                rows[target], later[target] = rows[source], rows[source].value
        edit.set_details(name, later)


def join_photos(
    edit: Edit, pairs: Collection[tuple[int, int]], without: Collection[Pair] = ()
) -> None:
    """Make the first photo of each pair part of the second. No first is also a second.

    It goes `without` these of its tags.
    """
    if not (pairs := [(source, target) for source, target in pairs if source != target]):
        return
    hand_over(edit, pairs, without=without)
    waiting = load_unwritten(edit.db, [source for source, _ in pairs])
    mark_unwritten(edit.db, [target for source, target in pairs if source in waiting])
    edit.db.execute(
        update(files).where(files.c.photo_id == bindparam("source")),
        [{"source": source, "photo_id": target} for source, target in pairs],
    )
    edit.db.execute(delete(photos).where(among(photos.c.id, [source for source, _ in pairs])))
    edit.touch({photo for pair in pairs for photo in pair})


def _latest(db: Transaction, photo_ids: Iterable[int]) -> dict[int, dict[int, _Latest]]:
    """Return how each photo stands with each tag that it has or had, and since when."""
    found: dict[int, dict[int, _Latest]] = defaultdict(dict)
    if not (ids := set(photo_ids)):
        return found
    decided = among(changes.c.photo_id, ids), changes.c.tag_id.is_not(None)
    rows = db.execute(select(changes).where(*decided).order_by(changes.c.id))
    since: dict[Pair, int] = {}
    for row in rows:
        pair = row.photo_id, row.tag_id
        only_read = pair not in since and row.after and row.after[1] == Origin.FILE
        since[pair] = 0 if only_read else row.id
    present = load_decisions(db, ids)
    for photo, tag in since.keys() | present.keys():
        found[photo][tag] = _Latest(since.get((photo, tag), 0), present.get((photo, tag)))
    return found
