"""Telling another program's edits from what it merely had not heard of.

Photo managers save all the tags in their own catalogue, read from the file at some earlier time.
So a change that undoes a write of ours counts only if the program shows that it read that write.
"""

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from phototagger.core.files import SourceKind
from phototagger.core.tags import TagPath
from phototagger.importing.keywords.saves import Save, keys_of
from phototagger.store.tables.exchange import OwnWrite, Since


class Stale(NamedTuple):
    """The changes in a save that are no edits."""

    returned: set[TagPath]
    dropped: set[TagPath]
    """Both are keys."""
    details: set[tuple[str, str]]
    """The ratings and captions, by name, that the program may still have from before our writes."""


def stale_in(save: Save, beside: Sequence[Save], exists: Callable[[TagPath], object]) -> Stale:
    """`beside` has the photo's other sources, and `exists` tells whether the library has a tag."""
    was, now = keys_of(save.was.keywords), keys_of(save.now.keywords)
    gained, lost = now - was, was - now
    if save.kind == SourceKind.TAKEOUT:  # It never learns of a write.
        return Stale(gained & _removed(w for s in beside for w in s.exchange.writes), set(), set())
    answered = [write for write in save.exchange.writes if write.since == Since.RETAGGED]
    # A write that mended the last stale save explains the same program's next one.
    if missed := _rolled_back(answered, gained - _removed(save.open), lost, now):
        missed = [*missed, *save.open]
        return Stale(gained & _removed(missed), lost, _replaced(missed))

    stale = _undone(save, save.open, exists)
    # Until it edits here, a program may know the photo from another of its sources.
    for other in () if save.exchange.is_retagged else beside:
        theirs = _undone(save, other.open, exists)
        stale.returned.update(theirs.returned - _removed(save.open))
        stale.details.update(() if save.exchange.writes else theirs.details)
    return stale


def _undone(save: Save, writes: Sequence[OwnWrite], exists: Callable[[TagPath], object]) -> Stale:
    was, now = keys_of(save.was.keywords), keys_of(save.now.keywords)
    gained, lost = now - was, was - now
    read = _count_read(writes, now)
    unread = [write for write in writes[read:] if write.since == Since.NOTHING]
    returned, dropped = gained & _removed(unread), lost & _added(unread)

    # A program may pass keywords on without reading them, or add what it reads to what it had.
    # Its old tags then come out with its next edit. A change that stands alone is that edit.
    passed_on = _added(writes[read:]) - _added(unread)
    if gained or not lost <= passed_on:
        dropped |= lost & passed_on
    saved = _removed(write for write in writes if write.since == Since.SAVED)
    is_restated = any(save.was.details.get(n, "") != v for n, v in save.now.details.items())
    is_alone = len(gained | lost) == 1
    returned |= {
        key
        for key in gained & _removed(writes)
        if not (is_alone and (key in saved or (exists(key) and not is_restated)))
    }
    return Stale(returned, dropped, _replaced(writes[read:] if returned or dropped else unread))


def _count_read(writes: Sequence[OwnWrite], held: set[TagPath]) -> int:
    """Return how many of the writes a program has read, going by the tags that they brought."""
    known: set[TagPath] = set()
    count = 0
    for number, write in enumerate(writes, 1):
        if held & keys_of(write.novel) - known:
            count = number
        known |= keys_of(write.removed)
    return count


def _rolled_back(
    writes: Sequence[OwnWrite], gained: set[TagPath], lost: set[TagPath], held: set[TagPath]
) -> Sequence[OwnWrite]:
    """Return the writes that one program has answered, if this save is from before all of them.

    That is a second program's, which brings back what they removed and lacks all that they added.
    """
    unread = writes[_count_read(writes, held) :]
    return unread if gained & _removed(unread) and lost & _added(unread) else ()


def _added(writes: Iterable[OwnWrite]) -> set[TagPath]:
    return keys_of(tag for write in writes for tag in write.added)


def _removed(writes: Iterable[OwnWrite]) -> set[TagPath]:
    return keys_of(tag for write in writes for tag in write.removed)


def _replaced(writes: Iterable[OwnWrite]) -> set[tuple[str, str]]:
    return {each for write in writes for each in write.replaced.items()}
