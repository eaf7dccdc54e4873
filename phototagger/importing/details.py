"""Following other programs' changes to a rating or caption that was edited here.

One that was never edited here needs no following: it is whatever the files say.
"""

from collections.abc import Iterator, Mapping

from phototagger.core.files import GONE, KeywordSource, SourceKind
from phototagger.store.journal import Edit
from phototagger.store.tables.details import load_edited
from phototagger.store.tables.keywords import load_unwritten, mark_unwritten

Sources = dict[tuple[int, SourceKind], KeywordSource]
"""Those of one photo, by file id and kind."""


def follow_details(edit: Edit, old: Mapping[int, Sources], new: Mapping[int, Sources]) -> set[int]:
    """Take in what changed, unless an edit waits to be written. Return the photos that changed."""
    edited = load_edited(edit.db, [photo for photo in old if old[photo] != new[photo]])
    waiting = load_unwritten(edit.db, edited)
    for photo, ours in edited.items():
        for name, value in ours.items():
            for before, after in _changes(name, old[photo], new[photo]):
                # If the source held our value, it is something else that waits.
                if photo not in waiting or before == value:
                    edit.set_details(name, {photo: after})
                    break
    mark_unwritten(edit.db, edited)  # Their other sources may now disagree.
    return {
        photo
        for photo in new
        for place, now in new[photo].items()
        if (was := old[photo].get(place, GONE)).details != now.details
        and was.mtime_ns != now.mtime_ns  # Else an older release did not read them.
    }


def _changes(name: str, old: Sources, new: Sources) -> Iterator[tuple[str, str]]:
    """Yield the value before and after, for each source that changed it. Sidecars come first."""
    for file, kind in sorted(new, key=lambda place: place[1]):
        was, now = old.get((file, kind), GONE).details, new[file, kind].details
        # A sidecar that only copies what is inside the photo changes nothing.
        inside = old.get((file, SourceKind.EMBEDDED), GONE).details
        before, after = was.get(name, inside.get(name, "")), now.get(name, "")
        if before != after and (name in was or name in now):
            yield before, after
