"""The photos that may vote, and how many of them have each tag."""

from collections.abc import Callable
from copy import copy
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple, TypeVar, cast

import numpy as np

from phototagger.algorithms.voting import RIDGE
from phototagger.core.arrays import Ints, Mask, Vector
from phototagger.snapshot.catalog import Catalog
from phototagger.snapshot.contexts import Context
from phototagger.snapshot.decisions import column_counts, has_any, row
from phototagger.snapshot.names import NameScores
from phototagger.snapshot.space import Space, stable_sample

# Most tags are absent from most photos. Without a sample of the rest as a weak no, a tag that
# every tagged photo carries would be offered to all.
_BACKGROUND = 300
_BACKGROUND_RIDGE = 3.0
_REVIEWED_RIDGE = 20.0  # For the other tags of a photo that was only seen in a review.

Derived = TypeVar("Derived")


class Branch(NamedTuple):
    """Who votes on the tags of one branch. A photo that has only a place has no say on subjects."""

    tags: Mask
    background: Ints
    """A sample of the photos that were not tagged as a whole in it."""
    members: Ints
    """The places in `Voters.eligible` of its decided photos and its background."""
    places: Ints
    """The reverse: each eligible photo's place among those, or -1."""
    ridges: Vector
    """For each member."""
    undecided: Mask
    """Which members are mere background."""


class Voters:
    """The ids of the described photos, by what is known of them.

    `tagged` have a tag, and `decided` a tag or a rejection. `eligible` may vote in some branch.
    """

    def __init__(
        self,
        space: Space,
        catalog: Catalog,
        names: NameScores,
        memory: dict[object, Any] | None = None,
        cache: Path | None = None,
    ) -> None:
        """`memory` is for results that last through a few decisions, and `cache` keeps them."""
        self.space, self.catalog, self.names, self.cache = space, catalog, names, cache
        self.memory = {} if memory is None else memory
        decisions, exists = catalog.decisions, catalog.photos.exists
        tagged = has_any(decisions.yes)
        eligible = tagged | has_any(decisions.no)
        self.tagged, self.decided = space.among(tagged), space.among(eligible)
        tagged[self.tagged] = False
        self._undescribed = np.flatnonzero(tagged)
        self._sample = np.union1d(
            stable_sample(space.among(exists & ~has_any(decisions.whole)), _BACKGROUND),
            stable_sample(space.among(exists), 3 * _BACKGROUND),
        )
        eligible[self._sample] = True
        self.eligible = space.among(eligible)
        self._branches: dict[int, Branch] = {}
        self._derived: dict[object, Any] = {}

    def branch(self, head: int) -> Branch:
        if head not in self._branches:
            decisions, tags = self.catalog.decisions, self.catalog.vocabulary.branch == head
            whole = decisions.in_branch("whole", head)
            background = stable_sample(self._sample[~whole[self._sample]], _BACKGROUND)
            decided = decisions.in_branch("yes", head) | decisions.in_branch("no", head)
            voting = decided.copy()
            voting[background] = True
            members = np.flatnonzero(voting[self.eligible])
            ids, places = self.eligible[members], np.full(len(self.eligible), -1, np.int32)
            places[members] = np.arange(len(members))
            ridges = np.where(whole[ids], RIDGE, _REVIEWED_RIDGE)
            ridges[ids.searchsorted(background)] = _BACKGROUND_RIDGE
            self._branches[head] = Branch(tags, background, members, places, ridges, ~decided[ids])
        return self._branches[head]

    def count(self, matrix: str) -> Ints:
        """Count the `tagged` in each column of one of the decisions' matrices of evidence."""
        decisions = self.catalog.decisions
        others = column_counts(getattr(decisions, matrix), self._undescribed)
        return decisions.count(matrix) - others

    @cached_property
    def examples(self) -> Ints:
        """How many photos have each tag."""
        return self.count("yes")

    @cached_property
    def whole_examples(self) -> Ints:
        """How many of those were tagged as a whole."""
        return self.count("whole")

    @cached_property
    def reviewed(self) -> Vector:
        """The share of each tag's examples that were not."""
        shares: Vector = (self.examples - self.whole_examples) / np.maximum(self.examples, 1)
        return shares

    @cached_property
    def contexts(self) -> Context:
        """Of the eligible."""
        return self.catalog.photos.contexts.all.take(self.eligible)

    def suit(self, space: Space, catalog: Catalog) -> bool:
        same = self.catalog.decisions is catalog.decisions and self.catalog.photos is catalog.photos
        return same and self.space is space

    def under(self, catalog: Catalog) -> "Voters":
        """Return the same voters in another catalog that they `suit`."""
        (same := copy(self)).catalog = catalog
        return same

    def without(self, photos: Ints) -> "Voters":
        """Return the voters that there would be if nothing were decided for these photos."""
        catalog, nothing = self.catalog, np.empty(0, int)
        decisions = catalog.decisions.updated(
            set(photos.tolist()), (nothing,) * 3, catalog.photos.exists, catalog.vocabulary
        )
        return Voters(self.space, replace(catalog, decisions=decisions), self.names)

    def carriers(self, tag: int) -> Ints:
        photos = row(self.catalog.decisions.by_tag("yes"), tag).astype(int)
        return self.space.remaining(photos) if len(self._undescribed) else photos

    def derived(self, function: Callable[["Voters"], Derived]) -> Derived:
        """Return what a function makes of this snapshot, calling it only once."""
        if function not in self._derived:
            self._derived[function] = function(self)
        return cast(Derived, self._derived[function])
