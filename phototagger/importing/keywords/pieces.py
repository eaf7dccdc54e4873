"""Recognising a tag in the pieces that another program made of its name.

darktable cuts a name at a comma, and digiKam takes a slash for a level. Others keep only the last
level, add the parents, or cut at a length. With each name split at all these marks, every such
keyword is a run of the tag's parts.
"""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable
from enum import Enum, auto
from functools import lru_cache

from phototagger.core.tags import TagPath, tag_key

_MARK = re.compile(r"\s*([|/,;])[\s|/,;]*")
_SHORTEST_CUT, _ANY_CUT = 30, 60
"""In bytes. A name shorter than the second was cut only if it ends within a word."""


class Piece(Enum):
    WHOLE = auto()
    """All of the tag with other marks between its parts, or as much as a field had room for."""
    HEAD = auto()
    """What comes before a comma."""
    LEAF = auto()
    """Its end, such as the last level."""
    FRAGMENT = auto()
    """A parent, or what follows a comma. Without more, the tag is not there."""


def piece_of(keyword: TagPath, tag: TagPath) -> Piece | None:
    """Say what a keyword is of another tag. Both are given by their keys."""
    (run, _), (parts, marks) = _split(keyword), _split(tag)
    for start in range(len(parts) - len(run) + 1):
        end = start + len(run)
        if parts[start : end - 1] != run[:-1]:
            continue
        if parts[end - 1] != run[-1]:
            if _is_cut(keyword, run[-1], parts[end - 1]):
                return Piece.WHOLE
            continue
        # A leaf or a head starts with a level, and only a leaf may start after a slash.
        before = marks[start - 1] if start else "|"
        if end == len(parts) and before in "|/":
            return Piece.LEAF if start else Piece.WHOLE
        is_first = not {*marks[: end - 1]} & {*",;"}
        if end < len(parts) and marks[end - 1] in ",;" and is_first and before == "|":
            return Piece.HEAD
        return Piece.FRAGMENT
    return None


def explain(
    held: Collection[TagPath], new: Collection[TagPath], tags: Iterable[TagPath]
) -> dict[TagPath, list[TagPath]]:
    """Return the `tags` that keywords of a source stand for, and [] for a fragment of one.

    `held` has the keys of its keywords, and `new` those of them that may be pieces.
    """
    by_start = defaultdict(list)
    for keyword in held:
        by_start[_start(_split(keyword)[0][0])].append(keyword)
    found: dict[TagPath, list[TagPath]] = defaultdict(list)
    for tag in tags:
        key = tag_key(tag)
        alike = {each for part in _split(key)[0] for each in by_start.get(_start(part), ())}
        pieces = {each: piece for each in alike - {key} if (piece := piece_of(each, key))}
        fresh = {each: piece for each, piece in pieces.items() if each in new}
        if key in held:
            fresh = _copies(key, fresh, held)
        elif not {*fresh.values()} - {Piece.FRAGMENT}:
            # A name that is cut at its comma may land on a keyword that was there already.
            fresh = {each: piece for each, piece in pieces.items() if piece == Piece.HEAD}
            found |= {each: [*found[each], each] for each in fresh if each not in found}
            if fresh:
                fresh |= {each: piece for each, piece in pieces.items() if each in new}
        for each, piece in fresh.items():
            found[each] += [tag] * (piece != Piece.FRAGMENT)
    return dict(found)


def head_of(tag: TagPath) -> TagPath:
    """Return what darktable leaves of a path with a comma, if that is still a path. Else ()."""
    head, comma, _ = "|".join(tag).partition(",")
    return _levels(head) if comma and "|" in head else ()


def _copies(
    tag: TagPath, pieces: dict[TagPath, Piece], held: Collection[TagPath]
) -> dict[TagPath, Piece]:
    """Beside a tag itself, a stray name is a tag of its own: a program would add all its pieces."""
    parents = [tag[:depth] for depth in range(1, len(tag))]
    split = [_levels(text) for text in "|".join(tag).split(",")]
    copies = {each for each, piece in pieces.items() if piece == Piece.WHOLE}
    for group in parents, split, [head_of(tag)]:
        if all(each in held for each in group):
            copies.update(group)
    return {each: piece for each, piece in pieces.items() if each in copies}


@lru_cache(maxsize=4096)
def _split(key: TagPath) -> tuple[list[str], list[str]]:
    """Return the parts of a path, and the mark after each but the last."""
    text = "|".join(key)
    both = _MARK.split(text.strip("|/,; ") or text)
    return both[::2], both[1::2]


def _levels(text: str) -> TagPath:
    return tuple(name for level in text.split("|") if (name := level.strip()))


def _start(part: str) -> bytes:
    return part.encode()[:_SHORTEST_CUT]


def _is_cut(keyword: TagPath, stump: str, part: str) -> bool:
    stump = stump.rstrip("\ufffd?")  # What is left of a letter that was cut in half.
    size = len("|".join(keyword).encode())
    if size < _SHORTEST_CUT or not part.startswith(stump):
        return False
    return size >= _ANY_CUT or part[len(stump) - 1 : len(stump) + 1].isalnum()
