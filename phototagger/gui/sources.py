"""What the grid can be filled with. `listing` runs on the query thread."""

from collections.abc import Mapping
from pathlib import Path
from typing import Literal, NamedTuple

import numpy as np

from phototagger.core.arrays import Ints
from phototagger.core.errors import PhototaggerError
from phototagger.core.tags import State
from phototagger.finding.description import search
from phototagger.finding.matching import find_photos
from phototagger.finding.neighbours import neighbours
from phototagger.snapshot.index import Index
from phototagger.store.tags import recent_decisions
from phototagger.suggesting.survey import last_survey

_MOST_RANKED = 200
_MOST_RECENT = 1000


class Source(NamedTuple):
    kind: Literal["query", "typed", "described", "similar", "recent", "doubtful"]
    title: str
    text: str = ""
    """A query, a description, or the path of the photo that others resemble."""
    when_empty: str = "There are no photos here."


class Listing(NamedTuple):
    source: Source
    """What it turned out to be: typed text becomes a query or a description."""
    ids: Ints
    captions: Mapping[int, str] = {}


ALL = Source("query", "All photos", "", "No photos were found. Add a folder that has some.")
UNTAGGED = Source("query", "Untagged", "is:untagged", "Every photo has a tag.")
UNCHECKED = Source("query", "Unchecked", "is:unchecked", "No tag accepted in bulk awaits a look.")
MISSING = Source("query", "Missing", "is:missing", "No photo is missing.")
RECENT = Source("recent", "Recent", "", "Decisions will be listed here, where you can change them.")
DOUBTFUL = Source("doubtful", "Doubtful tags", "", "The model doubts none of your tags.")


def listing(index: Index, source: Source, sort: str) -> Listing:
    match source.kind:
        case "typed":
            return _typed(index, source, sort)
        case "query":
            ids = find_photos(index.catalog(), source.text, "name" if sort == "name" else "date")
            return Listing(
                source, last_survey(index).surest_first(ids) if sort == "confidence" else ids
            )
        case "described":
            matches = search(index, source.text, _MOST_RANKED)
            return Listing(source, np.array([match.id for match in matches], int))
        case "similar":
            found = neighbours(index, Path(source.text), True, _MOST_RANKED, None, None).neighbours
            itself = filter(None, [index.catalog().find(source.text)])
            return Listing(source, np.array([*itself, *(each.id for each in found)], int))
        case "recent":
            captions = _recent(index)
        case "doubtful":
            captions = {}
            for guess in last_survey(index).doubtful():
                captions.setdefault(guess.photo, f"{guess.tag}?")
    return Listing(source, np.array(list(captions), int), captions)


def _typed(index: Index, source: Source, sort: str) -> Listing:
    """Take text as a query, and as a description if that finds nothing."""
    catalog = index.catalog()
    words = source.text.lower().split()
    can_describe = catalog.settings.descriptor == "siglip" and not any(
        ":" in word for word in words
    )
    unknown = [
        word
        for word in words
        if word not in ("and", "or", "not") and not catalog.vocabulary.matching(word.strip('()"'))
    ]
    hint = "No tag or file name matches." + (
        ""
        if catalog.settings.descriptor == "siglip"
        else " Searching by description needs the siglip model (Settings)."
    )
    try:
        found = listing(index, source._replace(kind="query", when_empty=hint), sort)
        if len(found.ids) or not (can_describe and unknown):
            return found
    except PhototaggerError:
        if not (can_describe and unknown):
            raise
    return listing(index, described(source.text), sort)


def described(text: str) -> Source:
    return Source("described", f"Looks like “{text}”", text, "No photo has been described yet.")


def _recent(index: Index) -> dict[int, str]:
    with index.store.database.reading() as db:
        decisions = recent_decisions(db, _MOST_RECENT)
    catalog = index.catalog()
    marks: dict[int, list[str]] = {}
    for (photo, tag), decision in decisions:
        if photo in catalog.photos and tag in catalog.vocabulary.rows:
            name = catalog.vocabulary.rows[tag].name
            marks.setdefault(photo, []).append(
                name if decision.state == State.CONFIRMED else f"not {name}"
            )
    return {photo: ", ".join(theirs) for photo, theirs in marks.items()}
