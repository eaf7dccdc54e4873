"""Reading the meaning of tag names ahead of their use, where the descriptor understands words."""

from collections.abc import Iterable, Iterator

from phototagger.core.progress import Progress
from phototagger.snapshot.index import Index
from phototagger.snapshot.names import Names
from phototagger.snapshot.vocabulary import starter_subjects
from phototagger.suggesting import starter

MOST_NAMES = 2000


def read_names(index: Index, progress: Progress) -> None:
    for names, wanted in _wanted(index):
        names.read(wanted, progress)


def unread_names(index: Index) -> int:
    """Count what `read_names` would read."""
    catalog = index.catalog()
    if index.memory.get(unread_names) == (state := (catalog.head, catalog.settings)):
        return 0  # Every click asks.
    if not (unread := sum(len(names.lacking(wanted)) for names, wanted in _wanted(index))):
        index.memory[unread_names] = state
    return unread if unread and catalog.descriptor.is_installed() else 0


def _wanted(index: Index) -> Iterator[tuple[Names, Iterable[str]]]:
    catalog = index.catalog()
    if names := index.names(catalog):
        yield names, catalog.commonest_names(MOST_NAMES)
    if names := starter.names_in_use(index, catalog):
        yield names, starter_subjects()
