"""Which photos a query matches."""

import os
import re
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

import numpy as np

from phototagger.core.arrays import Ints, Mask
from phototagger.core.errors import PhototaggerError
from phototagger.core.tags import loose_key
from phototagger.finding.query import All, Any, Not, Query, Term, Words, parse_query
from phototagger.snapshot.catalog import Catalog
from phototagger.snapshot.decisions import has_any, with_any
from phototagger.store.files import folder_prefix

_DATE = re.compile(r"(\d{4}(-\d\d){0,2})?", re.ASCII)
_LONGEST_NAME_IN_WORDS = 12


def find_photos(catalog: Catalog, text: str, sort: str = "date") -> Ints:
    """Return the ids of the photos that match, by date or by name."""
    if sort not in ("date", "name"):
        raise PhototaggerError("Photos can be sorted by date or by name.")
    # A tag such as "rock and roll" needs no quotes when it is the whole query.
    query = Term("tag", text) if catalog.vocabulary.matching(text) else parse_query(text)
    ordered = catalog.photos.by_date if sort == "date" else catalog.photos.by_name
    return ordered[_matches(catalog, query)[ordered]]


def photos_inside(catalog: Catalog, folder: Path) -> list[int]:
    prefix, photos = folder_prefix(folder), catalog.photos
    inside: list[int] = photos.inside(
        {each for each in photos.folders if (each + os.sep).startswith(prefix)}
    ).tolist()
    return inside


def _matches(catalog: Catalog, query: Query) -> Mask:
    found = np.full(catalog.photos.size, not isinstance(query, Any))
    match query:
        case Term():
            found = _term(catalog, query)
        case Words(words):
            found = _matches(catalog, All(tuple(_phrases(catalog, words))))
        case Not(operand):
            found = ~_matches(catalog, operand)
        case All(operands):
            for operand in operands:
                found &= _matches(catalog, operand)
        case Any(operands):
            for operand in operands:
                found |= _matches(catalog, operand)
    return found


def _phrases(catalog: Catalog, words: tuple[str, ...]) -> Iterable[Term]:
    """Split words into terms, keeping together the longest runs that name a tag."""
    while words:
        lengths = range(min(len(words), _LONGEST_NAME_IN_WORDS), 1, -1)
        length = next((n for n in lengths if catalog.vocabulary.matching(" ".join(words[:n]))), 1)
        yield Term(None, " ".join(words[:length]))
        words = words[length:]


def _term(catalog: Catalog, term: Term) -> Mask:
    photos, decisions = catalog.photos, catalog.decisions
    tags, key = catalog.vocabulary.matching(term.text), loose_key(term.text)
    match term.field or ("tag" if tags else "name"):
        case "tag":
            return with_any(decisions.carried, tags)
        case "rejected":
            return with_any(decisions.rejected, tags)
        case "name":
            return _mask(catalog, photos.named(term.text))
        case "folder":
            return _in_folder(catalog, term.text)
        case "date":
            return _taken(catalog, term.text)
        case _:
            return _state(catalog, key)


def _in_folder(catalog: Catalog, text: str) -> Mask:
    """An absolute path means that folder; other text, any folder whose path holds it."""
    if Path(text).is_absolute():
        return _mask(catalog, photos_inside(catalog, Path(text)))
    key, photos = loose_key(text), catalog.photos
    return _mask(
        catalog, photos.inside({each for each in photos.folders if key in loose_key(each)})
    )


def _taken(catalog: Catalog, text: str) -> Mask:
    first, is_range, last = text.partition("..")
    last = last if is_range else first
    with suppress(ValueError):  # A thirteenth month.
        if _DATE.fullmatch(first) and _DATE.fullmatch(last):
            start, end = np.datetime64(first or "0001"), np.datetime64(last or "9999")
            return _mask(
                catalog,
                catalog.photos.taken_between(start, end + 1),
            )
    raise PhototaggerError("Write a date as 2024, 2024-07, 2024-07-31 or 2019..2024.")


def _state(catalog: Catalog, state: str) -> Mask:
    match state:
        case "tagged":
            return catalog.decisions.tagged
        case "untagged":
            return ~catalog.decisions.tagged
        case "unchecked":
            return has_any(catalog.decisions.unchecked)
        case "missing":
            return _mask(catalog, catalog.photos.missing)
    raise PhototaggerError("“is:” takes tagged, untagged, unchecked or missing.")


def _mask(catalog: Catalog, photos: Ints | list[int]) -> Mask:
    mask = np.zeros(catalog.photos.size, bool)
    mask[photos] = True
    return mask
