"""Following other programs' changes to a rating or caption that was edited here.

One that was never edited here needs no following: it is whatever the files say.
"""

from collections.abc import Iterator, Mapping

from phototagger.core.files import GONE, SourceKind
from phototagger.importing.keywords.saves import Save
from phototagger.importing.keywords.stale import Stale
from phototagger.store.journal import Edit, WaitingEdits
from phototagger.store.tables.details import load_edited
from phototagger.store.tables.keywords import mark_unwritten


def follow_details(
    edit: Edit, saves: Mapping[int, list[Save]], stale: Mapping[Save, Stale], waiting: WaitingEdits
) -> set[int]:
    """Take in what changed, unless an edit waits to be written. Return the photos that changed."""
    edited = load_edited(edit.db, saves)
    for photo, ours in edited.items():
        for name, value in ours.items():
            for save, before, after in _changes(name, saves[photo]):
                # If the source held our value, the edit that waits has come back to it.
                is_written = (photo, name) not in waiting.details or before == value
                if is_written and (name, after) not in stale[save].details:
                    edit.set_details(name, {photo: after})
                    break
    mark_unwritten(edit.db, edited)  # Their other sources may now disagree.
    return {
        photo
        for photo in saves
        for save in saves[photo]
        if save.is_rewritten and save.last.details != save.reading.details
    }


def _changes(name: str, saves: list[Save]) -> Iterator[tuple[Save, str, str]]:
    """Yield each source that changed it, with the value before and after. Sidecars come first."""
    inside = {save.file: save.last for save in saves if save.kind == SourceKind.EMBEDDED}
    for save in sorted(saves, key=lambda save: save.kind):
        was, now = save.last.details, save.reading.details
        # A sidecar that only copies what is inside the photo changes nothing.
        before = was.get(name, inside.get(save.file, GONE).details.get(name, ""))
        # Nor does Takeout's JSON, which tells of an earlier time.
        is_news = save.is_rewritten and save.kind != SourceKind.TAKEOUT
        if is_news and before != (after := now.get(name, "")) and (name in was or name in now):
            yield save, before, after
