"""What the user's standing edits did, so that an import does not bring back what they took away."""

from collections import defaultdict
from itertools import groupby
from typing import NamedTuple

import numpy as np
from sqlalchemy import func, select

from phototagger.core.tags import Pair, TagPath, tag_key
from phototagger.store.database import Transaction
from phototagger.store.journal import Status
from phototagger.store.schema import changes, details, edits
from phototagger.store.tables.tags import TagRow, load_tags, tag_paths


class TreeHistory(NamedTuple):
    paths: dict[TagPath, set[int]]
    """By `tag_key`, the tags that had a path until they were renamed, moved, merged or deleted."""
    rows: dict[int, list[TagRow]]
    """What each tag was before an edit changed it."""


def edited_pairs(db: Transaction) -> set[Pair]:
    """Return the pairs that were confirmed, rejected or removed. They cross as one string."""
    packed = func.group_concat(changes.c.photo_id * 2**32 + changes.c.tag_id)
    query = select(packed).join_from(changes, edits).where(edits.c.status == Status.DONE)
    photos, tags = np.divmod(np.fromstring(db.scalar(query) or "", np.int64, sep=","), 2**32)
    return set(zip(photos.tolist(), tags.tolist(), strict=True))


def edited_details(db: Transaction, name: str, but_by: str) -> set[int]:
    """Return the photos whose rating or caption was set here, other than by one action."""
    query = (
        select(changes.c.photo_id)
        .join(edits)
        .where(
            changes.c.detail == name,
            changes.c.photo_id.in_(select(details.c.photo_id).where(details.c.name == name)),
            edits.c.status.in_([Status.DONE, Status.FINAL]),
            edits.c.action.not_in([but_by, "undo", "redo"]),
        )
    )
    return set(db.scalars(query))


def tree_history(db: Transaction) -> TreeHistory:
    """Wind the tree back through the journal."""
    tree, found = load_tags(db), TreeHistory(defaultdict(set), defaultdict(list))
    query = (
        select(*changes.c["edit_id", "tag_id", "before"], edits.c.status)
        .join(edits)
        .where(changes.c.photo_id.is_(None), changes.c.tag_id.is_not(None))
        .order_by(changes.c.id.desc())
    )
    for (_, status), steps in groupby(db.execute(query), lambda row: (row.edit_id, row.status)):
        moved = set()
        for step in steps:
            later = tree.pop(step.tag_id, None)
            if step.before:
                tree[step.tag_id] = row = TagRow.of(step.before)
                if status == Status.DONE:
                    found.rows[step.tag_id].append(row)
                    if not later or (later.parent_id, later.name) != (row.parent_id, row.name):
                        moved.add(step.tag_id)
        if moved:
            paths = tag_paths(tree)
            heads = {paths[tag] for tag in moved & paths.keys()}
            for tag, path in paths.items():
                if any(path[: depth + 1] in heads for depth in range(len(path))):
                    found.paths[tag_key(path)].add(tag)
    return found
