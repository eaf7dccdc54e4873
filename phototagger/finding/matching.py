"""Which photos a query matches."""

import re
from collections.abc import Iterable
from contextlib import suppress
from functools import reduce
from pathlib import Path

import numpy as np

from phototagger.core.arrays import Ints, Mask
from phototagger.core.errors import PhototaggerError, choose
from phototagger.core.searches import Found
from phototagger.core.tags import loose_key
from phototagger.finding.query import AllOf, AnyOf, Not, Query, Term, Words, parse_query
from phototagger.media.fields import FIELDS
from phototagger.snapshot.catalog import Catalog
from phototagger.snapshot.decisions import with_any
from phototagger.snapshot.index import Index
from phototagger.store.files import field_values
from phototagger.store.folder import Store

_DATE = re.compile(r"(\d{4}(-\d\d){0,2})?", re.ASCII)
_LONGEST_NAME_IN_WORDS = 12


def find_photos(store: Store, catalog: Catalog, text: str, sort: str = "date") -> Ints:
    """Return the ids of the photos that match, by date or by name."""

    def matches(query: Query) -> Mask:
        match query:
            case Term():
                return _mask(catalog, _term(store, catalog, query))
            case Words(words):
                return matches(AllOf(tuple(_phrases(catalog, words))))
            case Not(operand):
                return ~matches(operand)
            case AllOf(operands):
                return reduce(np.logical_and, map(matches, operands), catalog.photos.exists)
            case AnyOf(operands):
                return reduce(np.logical_or, map(matches, operands))

    by_date = choose("order", sort, {"date": True, "name": False})
    # A tag such as "rock and roll" needs no quotes when it is the whole query.
    query = Term("tag", text) if catalog.vocabulary.matching(text) else parse_query(text)
    ordered = catalog.photos.by_date if by_date else catalog.photos.by_name
    return ordered[matches(query)[ordered]]


def _phrases(catalog: Catalog, words: tuple[str, ...]) -> Iterable[Term]:
    """Split words into terms, keeping together the longest runs that name a tag."""
    while words:
        lengths = range(min(len(words), _LONGEST_NAME_IN_WORDS), 1, -1)
        length = next((n for n in lengths if catalog.vocabulary.matching(" ".join(words[:n]))), 1)
        yield Term(None, " ".join(words[:length]))
        words = words[length:]


def _term(store: Store, catalog: Catalog, term: Term) -> Ints | Mask:
    photos, decisions = catalog.photos, catalog.decisions
    tags, key = catalog.vocabulary.matching(term.text), loose_key(term.text)
    match field := term.field or ("tag" if tags else "name"):
        case "tag":
            return with_any(decisions.carried, tags)
        case "rejected":
            return with_any(decisions.rejected, tags)
        case "name":
            return photos.named(term.text)
        case "folder" if Path(term.text).is_absolute():
            return photos.under(Path(term.text))
        case "folder":
            return photos.inside(lambda folder: key in loose_key(folder))
        case "date":  # Photos are sorted by this field, so it is in memory.
            return photos.taken_between(*_period(term.text))
        case "is":
            states: dict[str, Ints | Mask] = {"tagged": decisions.tagged, "missing": photos.missing}
            states |= {"untagged": ~decisions.tagged, "unchecked": decisions.with_unchecked}
            return choose("word after “is:”", key, states)
    # Some programs write tags such as "camera:nikon", and those come first.
    if tags := catalog.vocabulary.matching(f"{field}:{term.text}"):
        return with_any(decisions.carried, tags)
    with store.reading() as db:
        values = field_values(db, field).items()
    found = (theirs for value, theirs in values if FIELDS[field].matches(value, term.text))
    return photos.remaining(np.concatenate([np.empty(0, int), *found]))


def _period(text: str) -> tuple[np.datetime64, np.datetime64]:
    first, is_range, last = text.partition("..")
    last = last if is_range else first
    with suppress(ValueError):  # A thirteenth month.
        if _DATE.fullmatch(first) and _DATE.fullmatch(last):
            return np.datetime64(first or "0001"), np.datetime64(last or "9999") + 1
    raise PhototaggerError("Write a date as 2024, 2024-07, 2024-07-31 or 2019..2024.")


def _mask(catalog: Catalog, photos: Ints | Mask) -> Mask:
    mask = np.zeros(catalog.photos.size, bool)
    mask[photos] = True
    return mask


def find(index: Index, catalog: Catalog, text: str, sort: str) -> Found:
    ids = find_photos(index.store, catalog, text, "name" if sort == "name" else "date")
    return Found(ids[::-1] if sort == "newest" else ids)
