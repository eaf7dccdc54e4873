"""Rating photos, and giving them captions."""

from collections.abc import Iterable

from phototagger.core.errors import PhototaggerError
from phototagger.core.tags import PhotoRef
from phototagger.core.wording import counted
from phototagger.media.fields.words import clean_text, is_boilerplate
from phototagger.snapshot.index import Index
from phototagger.store.tables.details import load_values

_LONGEST_CAPTION = 10_000


def rate(index: Index, stars: int, photos: Iterable[PhotoRef]) -> int:
    if stars not in range(6):
        raise PhototaggerError("A rating is 1 to 5 stars, or 0 for none.")
    caption = f"Rate {{}} {counted(int(stars), 'star')}" if stars else "Clear the rating of {}"
    return _give(index, photos, "rating", str(int(stars) or ""), "rate", caption)


def set_caption(index: Index, text: str, photos: Iterable[PhotoRef]) -> int:
    if len(text := clean_text(text)) > _LONGEST_CAPTION:
        raise PhototaggerError(f"A caption may have at most {_LONGEST_CAPTION:,} characters.")
    if is_boilerplate(text):
        raise PhototaggerError("Cameras and programs write that text, so it is read as no caption.")
    caption = "Caption {}" if text else "Clear the caption of {}"
    return _give(index, photos, "caption", text, "caption", caption)


def _give(
    index: Index, refs: Iterable[PhotoRef], name: str, value: str, action: str, caption: str
) -> int:
    """Set a detail as one step to undo. Return how many photos changed."""
    photos = set(map(index.catalog().require, refs))
    with index.store.editing(action, caption.format(counted(len(photos), "photo"))) as edit:
        shown = load_values(edit.db, photos, [name])
        differing = [photo for photo, (its,) in shown.items() if (its or "") != value]
        edit.set_details(name, dict.fromkeys(differing, value))
    return len(differing)
