"""The training, database and test photos of an evaluation."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from phototagger.algorithms.held_out import HeldOut
from phototagger.core.arrays import Ints, Vector
from phototagger.core.errors import PhototaggerError
from phototagger.core.progress import quiet
from phototagger.core.tags import Origin, TagPath, tag_key
from phototagger.importing import tables
from phototagger.snapshot.catalog import Catalog
from phototagger.snapshot.decisions import Decisions, has_any, row
from phototagger.snapshot.index import Index
from phototagger.snapshot.vocabulary import Vocabulary
from phototagger.store.tables.tags import CODES, TagRow

Tagging = dict[int, set[int]]
"""Each photo's tags."""

_FEWEST, _FEWEST_DAYS = 25, 5
_SHARE, _MOST = 0.2, 800


@dataclass(frozen=True)
class Sets:
    blank: Catalog
    """The library's photos, with each tag directly under its top level: a parent is too easy."""
    training: Tagging
    database: Tagging
    test: Tagging
    days: int = 0
    """How many whole days were held out to make the test, if that is how it was made."""
    is_own: bool = False
    """Whether the tags are the library's, and not those of tables."""

    def settles(self, true: set[int], tag: int) -> bool:
        """Tell whether a photo with these tags was tagged in a tag's branch, and so can test it."""
        branch = self.blank.vocabulary.branch
        return any(branch[each] == branch[tag] for each in true)

    def knowing(self, tagging: Tagging) -> Catalog:
        code = CODES[Origin.TABLE]
        return self.deciding((photo, tag, code) for photo in tagging for tag in tagging[photo])

    def deciding(self, decisions: Iterable[tuple[int, int, int]]) -> Catalog:
        """Return the catalog with only these decisions, each a photo, a tag and a code."""
        photos, tags, codes = np.array(sorted(decisions), np.int64).reshape(-1, 3).T
        made = Decisions((photos, tags, codes), self.blank.photos.exists, self.blank.vocabulary)
        return replace(self.blank, decisions=made)


def choose_sets(
    index: Index,
    training: Path | None,
    database: Path | None,
    test: Path | None,
    encoding: str | None,
) -> Sets:
    """Take each set from its table. Without one, the library's own tags stand in."""
    space, catalog = index.space(learned=False), index.catalog()
    learned_from, voting, asked = (
        _read(index, table, encoding) if table else None for table in (training, database, test)
    )
    voting = voting or learned_from or _own(index)
    days = 0
    if not asked:
        if len(voting) < _FEWEST:
            raise PhototaggerError(f"An evaluation needs at least {_FEWEST} tagged photos.")
        photos = np.array(sorted(voting))
        rows, days = _whole_days(catalog.photos.contexts.days[photos])
        if not days:
            rows = HeldOut.choose(space.vectors(photos), np.random.default_rng(0), quiet).rows
        asked = {photo: voting[photo] for photo in photos[rows].tolist()}
    for table, listed in (training, learned_from), (database, voting):
        if test and table and listed and (shared := listed.keys() & asked.keys()):
            raise PhototaggerError(f"{catalog.photos.path(min(shared))} is in {test} and {table}.")

    parts = [
        {p: tags for p, tags in part.items() if p not in asked}
        for part in (learned_from or voting, voting)
    ]
    if not (asked and all(parts)):
        raise PhototaggerError("An evaluation needs tagged photos both to learn from and to test.")
    paths = {
        tag_key(path): path for part in (*parts, asked) for tags in part.values() for path in tags
    }
    ids = {key: tag for tag, key in enumerate(sorted(paths), 1)}
    tops = sorted({key[0] for key in paths if key[1:]})
    heads = {top: head for head, top in enumerate(tops, len(ids) + 1)}
    tree = {head: TagRow(None, top, heading=True) for top, head in heads.items()}
    tree |= {ids[k]: TagRow(heads[k[0]] if k[1:] else None, paths[k][-1]) for k in paths}
    vocabulary = Vocabulary(tree)
    learning, voters, questions = (
        {photo: {ids[tag_key(path)] for path in tags} for photo, tags in part.items()}
        for part in (*parts, asked)
    )
    is_own = not (training or database or test)
    return Sets(replace(catalog, vocabulary=vocabulary), learning, voters, questions, days, is_own)


def _whole_days(days: Vector) -> tuple[Ints, int]:
    """Return the places of about a fifth of the photos, or 800, and how many days they make up.

    Single photos would flatter time and place, since the rest of their burst would vote.
    """
    each, sizes = np.unique(days[~np.isnan(days)], return_counts=True)
    if len(each) < _FEWEST_DAYS or sizes.sum() < len(days) / 2:
        return np.empty(0, int), 0
    chosen, room = [], min(_SHARE * len(days), _MOST)
    for at in np.random.default_rng(0).permutation(len(each)):
        if sizes[at] <= room:
            chosen.append(each[at])
            room -= sizes[at]
    return np.flatnonzero(np.isin(days, chosen)), len(chosen)


def _own(index: Index) -> Mapping[int, list[TagPath]]:
    """Prefer photos that were tagged as a whole: on others, a right tag may count as wrong."""
    space, catalog = index.space(learned=False), index.catalog()
    given, whole = catalog.decisions.given, space.among(has_any(catalog.decisions.whole))
    photos = whole if len(whole) >= 2 * _FEWEST else space.among(has_any(given))
    return {p: [catalog.vocabulary.paths[tag] for tag in row(given, p)] for p in photos.tolist()}


def _read(index: Index, table: Path, encoding: str | None) -> Mapping[int, list[TagPath]]:
    space, photos = index.space(learned=False), index.catalog().photos
    tagging: dict[int, list[TagPath]] = {}
    lines = tables.read(table, encoding)
    for line, meant in zip(lines, tables.photos_of(photos, lines), strict=True):
        if len(meant) > 1:
            raise PhototaggerError(f"{table}: {tables.mismatch(line, meant)}")
        if not meant or (photo := meant[0]) not in space:
            raise PhototaggerError(f"{table}, line {line.line}: import {line.photo} first.")
        if line.tags:
            tagging.setdefault(photo, []).extend(line.tags)
    if not tagging:
        raise PhototaggerError(f"{table} lists no tagged photo.")
    return tagging
