"""Which photos a query matches, and how each of its parts was read."""

from collections.abc import Sequence
from contextlib import suppress
from functools import reduce

import numpy as np

from phototagger.core.arrays import Mask
from phototagger.core.errors import PhototaggerError
from phototagger.core.records import Completion, Found, QueryPart
from phototagger.finding import texts
from phototagger.finding.description import fitting, reads_words
from phototagger.finding.query import AllOf, AnyOf, Not, Query, Term, Words, parse_query
from phototagger.finding.reading.terms import MOST_OTHERS, WORDED, Meaning, read_term
from phototagger.finding.reading.words import read_phrase, read_words
from phototagger.finding.sorting import in_order
from phototagger.snapshot.catalog import Catalog
from phototagger.snapshot.index import Index

_NEVER_A_TAG = ("tag", "rejected", "name", "folder", "date", "is")
_FEW = 100


def find(index: Index, catalog: Catalog, text: str, sort: str) -> Found:
    meanings = _read(index, catalog, parse_query(text, catalog.vocabulary.matching), True)
    filters = (each.photos for each in meanings if not each.looks)
    photos = reduce(np.logical_and, filters, catalog.photos.exists)
    described, scores = [each for each in meanings if each.looks], np.zeros(len(photos))
    for each in described:
        ids, cosines = fitting(index, catalog, each.looks, photos)
        scores[ids] += cosines
        scores += each.photos  # What the user wrote on a photo outranks what a model sees.
        (fits := each.photos.copy())[ids] = True
        photos = photos & fits
    ids = in_order(catalog, photos, sort)
    if described:
        ids = ids[np.argsort(-scores[ids], kind="stable")]
    return Found(ids, (*(_part(meanings, at) for at in range(len(meanings))),), bool(described))


def prepare(index: Index, text: str) -> None:
    catalog = index.catalog()
    if text:
        with suppress(PhototaggerError):  # It may be half typed.
            for each in _read(index, catalog, parse_query(text, catalog.vocabulary.matching), True):
                if each.looks:
                    fitting(index, catalog, each.looks, catalog.photos.exists[:_FEW])
        return
    for field in WORDED:
        texts.of_field(catalog, field)
    texts.of_tags(catalog), texts.of_folders(catalog), catalog.photos.with_in_name("")
    _ = catalog.photos.by_date, catalog.photos.contexts, catalog.vocabulary.matching("")
    if reads_words(catalog):
        fitting(index, catalog, "something", catalog.photos.exists[:_FEW])


def _read(index: Index, catalog: Catalog, query: Query, is_top: bool) -> list[Meaning]:
    """Return meanings that must all hold.

    Only at the top may words become a description, so that `not misspelt` excludes nothing.
    """

    def whole(operand: Query) -> Meaning:
        meanings = _read(index, catalog, operand, False)
        return meanings[0] if len(meanings) == 1 else _combined(meanings, "and")

    match query:
        case Words(words):
            return read_words(catalog, words, is_top)
        case AllOf(operands):
            return [one for each in operands for one in _read(index, catalog, each, is_top)]
        case AnyOf(operands):
            return [_combined([*map(whole, operands)], "or")]
        case Not(operand):
            inner = whole(operand)
            choice, *others = (
                Completion(f"not ({each.query})", f"Not: {each.label}")
                for each in (inner.choice, *inner.others)
            )
            return [Meaning(*choice, ~inner.photos, others=(*others, inner.choice))]
        case Term(None, text):
            return [read_phrase(catalog, text)._replace(query=str(query))]
    # Some programs write tags such as "camera:nikon", and those come first.
    field, written = str(query.field), f"{query.field}:{query.text}"
    if field not in _NEVER_A_TAG:
        other = "tag" if catalog.vocabulary.matching(written) else "name"
        if (found := read_term(catalog, other, written)).photos.any():
            return [found]
    meaning = read_term(catalog, field, query.text)
    if meaning.looks and not is_top:
        meaning.photos[fitting(index, catalog, meaning.looks, catalog.photos.exists)[0]] = True
    return [meaning]


def _combined(meanings: Sequence[Meaning], operator: str) -> Meaning:
    def joined(choices: Sequence[Completion]) -> Completion:
        queries, labels = (f" {operator} ".join(each) for each in zip(*choices, strict=True))
        return Completion(f"({queries})", labels)

    own = [each.choice for each in meanings]
    others = [
        joined([*own[:at], other, *own[at + 1 :]])
        for at, each in enumerate(meanings[:MOST_OTHERS])
        for other in each.others
    ]
    merge = np.logical_or if operator == "or" else np.logical_and
    photos: Mask = reduce(merge, (each.photos for each in meanings))
    return Meaning(*joined(own), photos, others=(*others[:MOST_OTHERS],))


def _part(meanings: list[Meaning], at: int) -> QueryPart:
    def rewritten(*new: str) -> str:
        queries = [each.query for each in meanings]
        return " ".join([*queries[:at], *new, *queries[at + 1 :]])

    others = (Completion(rewritten(query), label) for query, label in meanings[at].others)
    return QueryPart(meanings[at].label, rewritten(), (*others,), meanings[at].note)
