"""Which of the library's tags the keywords of other programs stand for."""

from collections.abc import Collection, Iterable, Mapping
from functools import cached_property

from phototagger.core.tags import TagPath, tag_key
from phototagger.importing.keywords.pieces import Piece, explain, head_of, piece_of
from phototagger.importing.keywords.saves import Save
from phototagger.media.keywords import slash_key
from phototagger.snapshot.people.names import is_people_heading
from phototagger.store.database import Transaction
from phototagger.store.tables.exchange import note_cut_names, tags_cut_to
from phototagger.store.tables.tags import (
    find_tag,
    load_tags,
    paths_of,
    tag_paths,
    tags_containing,
    tags_named,
)

_TOO_LITTLE = None, Piece.FRAGMENT


def find_aliases(
    db: Transaction, saves: Mapping[int, list[Save]], tags: Mapping[int, set[TagPath]]
) -> None:
    """Complete the aliases of each photo's sources. `tags` has the keys of what it carries."""
    changed = [(save, photo) for photo in saves for save in saves[photo] if save.is_retagged]
    cut = set()
    for save, photo in changed:
        # Another program can only have met what was in the photo's files.
        met = [tag for each in saves[photo] for tag in each.met(beside=each is not save)]
        # darktable leaves the whole name in digiKam's field, beside its own.
        met += [tag for key, tag in save.keywords.items() if head_of(key) in save.keywords]
        cut |= _take(save, met, tags[photo], saves[photo])
    noted = ((key, find_tag(db, tag)) for key, tag in cut)
    note_cut_names(db, [(key, tag) for key, tag in noted if tag])

    # A program that has a tag under another name gives it to more photos by that name.
    unexplained = {save: _unexplained(save, saves[photo]) for save, photo in changed}
    originals = _Originals(db, [save for save, _ in changed])
    whole = originals.of_cut({key for keys in unexplained.values() for key in keys})
    for save, photo in changed:
        new = unexplained[save].keys()
        if theirs := [_as_given(key, whole[key], new) for key in new & whole.keys()]:
            _take(save, theirs, tags[photo], saves[photo])
        for key, keyword in _unexplained(save, saves[photo]).items():
            is_person = key in save.people
            if tag := originals.of_person(keyword) if is_person else originals.of_slashed(keyword):
                save.add_aliases({key: [tag]})


def _unexplained(save: Save, beside: list[Save]) -> dict[TagPath, TagPath]:
    """Return a source's new keywords by key, but for those that a recent write of ours removed."""
    known = save.exchange.aliases.keys() | {tag_key(tag) for tag in save.last.keywords}
    known |= {tag_key(tag) for each in beside for write in each.open for tag in write.removed}
    return {key: tag for key, tag in save.keywords.items() if key not in known}


def _take(
    save: Save, originals: Iterable[TagPath], carried: set[TagPath], beside: list[Save]
) -> set[tuple[TagPath, TagPath]]:
    """Find the pieces of some tags in a source. Return the new ones, each with its tag."""
    held = save.keywords.keys() - save.people
    standing = {tag_key(tag) for key in held for tag in save.exchange.aliases.get(key, ())}
    new = _unexplained(save, beside).keys()
    found = explain(held, new, {tag for tag in originals if tag_key(tag) not in standing})
    cut = {(key, tag) for key, tags in found.items() if key not in carried for tag in tags}
    for key in found.keys() & carried:  # It is a tag of the photo in its own right too.
        found[key] = [save.keywords[key], *(tag for tag in found[key] if tag != key)]
    save.add_aliases(found)
    return cut


class _Originals:
    """Finds the library's tag for a keyword that is none itself, if only one fits."""

    def __init__(self, db: Transaction, saves: Collection[Save]) -> None:
        self._db, self._saves = db, saves

    def of_cut(self, keys: set[TagPath]) -> dict[TagPath, TagPath]:
        """Only a cut that was seen counts: `Paris` need not be what is left of `Paris, Texas`."""
        seen = tags_cut_to(self._db, keys)
        seen = {key: tag for key, tag in seen.items() if not find_tag(self._db, key)}
        paths = paths_of(self._db, seen.values())
        every = [*map(tag_key, tag_paths(load_tags(self._db)).values())] if seen else []
        return {
            key: paths[tag]
            for key, tag in seen.items()
            if len({_topmost(key, each) for each in every} - {()}) == 1
        }

    def of_slashed(self, keyword: TagPath) -> TagPath | None:
        for depth in range(len(keyword), 1, -1):
            fitting = self._slashed.get(slash_key(keyword[:depth]), [])
            if len(fitting) == 1 and not find_tag(self._db, keyword[:depth]):
                return fitting[0] + keyword[depth:]
        return None

    def of_person(self, keyword: TagPath) -> TagPath | None:
        fitting = self._namesakes.get(tag_key(keyword)[-1], {})
        if len(fitting) != 1 or tag_key(keyword) in fitting:
            return None
        (tag,) = fitting.values()
        return tag if len(tag) == 1 or any(map(is_people_heading, tag[:-1])) else None

    @cached_property
    def _slashed(self) -> dict[TagPath, list[TagPath]]:
        found: dict[TagPath, list[TagPath]] = {}
        for tag in tags_containing(self._db, "/"):
            found.setdefault(slash_key(tag), []).append(tag)
        return found

    @cached_property
    def _namesakes(self) -> dict[str, dict[TagPath, TagPath]]:
        """The tags that arrive together with the people count too."""
        names = {key[-1] for save in self._saves for key in save.people}
        arriving = (
            tag for save in self._saves for k, tag in save.keywords.items() if k not in save.people
        )
        found: dict[str, dict[TagPath, TagPath]] = {}
        for tag in *tags_named(self._db, names), *arriving:
            found.setdefault((key := tag_key(tag))[-1], {}).setdefault(key, tag)
        return found


def _topmost(keyword: TagPath, tag: TagPath) -> TagPath:
    """Return the first of a tag's parents and itself that a keyword can stand for, if any."""
    levels = (tag[:depth] for depth in range(1, len(tag) + 1))
    fitting = (each for each in levels if piece_of(keyword, tag_key(each)) not in _TOO_LITTLE)
    return next(fitting, ())


def _as_given(keyword: TagPath, tag: TagPath, given: Iterable[TagPath]) -> TagPath:
    """`Paris` was cut from `Paris, France|Louvre`, but without `Louvre` it means the city."""
    parent = _topmost(keyword, tag) or tag
    rest = (k for k in given if piece_of(k, tag_key(tag)) and not piece_of(k, tag_key(parent)))
    return tag if any(rest) else parent
