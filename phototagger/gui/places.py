"""What the sidebar lists: the standing views, the folders and the tags."""

import os
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Literal, NamedTuple

import numpy as np

from phototagger.core.tags import quote
from phototagger.gui import sources
from phototagger.gui.sources import Source
from phototagger.gui.tag_entry import shown
from phototagger.snapshot.catalog import Catalog
from phototagger.snapshot.decisions import has_any
from phototagger.suggesting import starter


class Place(NamedTuple):
    kind: Literal["source", "page", "heading", "folder", "tag"]
    name: str
    """A source's or a page's title, a folder's path, or a tag in its written form."""


class SidebarLine(NamedTuple):
    place: Place
    parent: Place | None
    text: str
    glyph: str = ""
    photos: int | None = None


ALL, TO_REVIEW, MODEL = (
    Place("source", "All photos"),
    Place("page", "To review"),
    Place("page", "Model"),
)
FOLDERS, TAGS = Place("heading", "FOLDERS"), Place("heading", "TAGS")
_STANDING = {
    source.title: source
    for source in (
        sources.ALL,
        sources.UNTAGGED,
        sources.UNCHECKED,
        sources.MISSING,
        sources.RECENT,
        sources.DOUBTFUL,
    )
}


def source_of(place: Place) -> Source:
    match place.kind:
        case "folder":
            return Source(
                "query", Path(place.name).name or place.name, f"folder:{quote(place.name)}"
            )
        case "tag":
            return Source(
                "query",
                shown(place.name),
                f"tag:{quote(place.name)}",
                "No photo has this tag yet. Review it (Ctrl+R) to find some.",
            )
    return _STANDING[place.name]


def entries(catalog: Catalog, waiting: int | None) -> Iterator[SidebarLine]:
    """Yield every line, parents before their children."""

    def standing(source: Source, glyph: str, count: int | None = None) -> SidebarLine:
        return SidebarLine(Place("source", source.title), None, source.title, glyph, count)

    photos, decisions = catalog.photos, catalog.decisions
    yield standing(sources.ALL, "photos", len(photos))
    yield standing(sources.UNTAGGED, "untagged", len(photos) - int(decisions.tagged.sum()))
    yield SidebarLine(TO_REVIEW, None, TO_REVIEW.name, "review", waiting or None)
    if decisions.unchecked.nnz:
        yield standing(sources.UNCHECKED, "accept", int(has_any(decisions.unchecked).sum()))
    if len(photos.missing):
        yield standing(sources.MISSING, "warning", len(photos.missing))
    yield standing(sources.RECENT, "recent")
    yield standing(sources.DOUBTFUL, "doubtful")
    yield SidebarLine(MODEL, None, MODEL.name, "model")
    yield SidebarLine(FOLDERS, None, FOLDERS.name)
    yield from _folders(catalog)
    yield SidebarLine(TAGS, None, TAGS.name)
    yield from _tags(catalog)


def _folders(catalog: Catalog) -> Iterator[SidebarLine]:
    for root in catalog.roots:
        top = str(root.path).rstrip(os.sep)
        counts = Counter({top: 0})
        for folder, count in catalog.photos.folders.items():
            while folder == top or folder.startswith(top + os.sep):
                counts[folder] += count
                if folder == top:
                    break
                folder = folder.rpartition(os.sep)[0]
        yield SidebarLine(
            Place("folder", str(root.path)),
            None,
            root.path.name or str(root.path),
            "folder",
            counts.pop(top),
        )
        for folder in sorted(counts, key=str.casefold):
            above, _, name = folder.rpartition(os.sep)
            parent = Place("folder", str(root.path) if above == top else above)
            yield SidebarLine(Place("folder", folder), parent, name, "folder", counts[folder])


def _tags(catalog: Catalog) -> Iterator[SidebarLine]:
    vocabulary, counts = catalog.vocabulary, catalog.decisions.counts.tolist()
    # A starter subject that was only ever rejected is not one of the user's tags.
    clutter = set(np.unique(catalog.decisions.rejected.indices).tolist())
    clutter -= {row.parent_id for row in vocabulary.rows.values()}
    for tag in vocabulary.alphabetical:
        row = vocabulary.rows[tag]
        if counts[tag] or tag not in clutter or row.name not in starter.subjects():
            parent = Place("tag", vocabulary.text(row.parent_id)) if row.parent_id else None
            glyph = "tag" if vocabulary.learnable[tag] else "never"
            yield SidebarLine(
                Place("tag", vocabulary.text(tag)), parent, row.name, glyph, counts[tag]
            )
