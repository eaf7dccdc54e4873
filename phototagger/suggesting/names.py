"""Reading the meaning of tag names, which only the siglip descriptor can use."""

from phototagger.core.progress import Progress
from phototagger.descriptors import siglip
from phototagger.snapshot.index import Index
from phototagger.suggesting import starter

MOST_NAMES = 2000


def read_names(index: Index, progress: Progress) -> None:
    """Read the commonest tags' names, and the starter vocabulary if it is in use."""
    index.names.read(_wanted(index), progress)
    if starter.is_suggested(index.catalog()):
        index.starter_names.read(starter.subjects(), progress)


def unread_names(index: Index) -> int:
    """Count what `read_names` would read."""
    if not siglip.is_installed():
        return 0
    subjects = starter.subjects() if starter.is_suggested(index.catalog()) else ()
    return len(index.names.lacking(_wanted(index)) + index.starter_names.lacking(subjects))


def _wanted(index: Index) -> list[str]:
    catalog = index.catalog()
    return catalog.commonest_names(MOST_NAMES) if index.names_for(catalog) else []
