"""The photos that may vote, and how many of them have each tag."""

from collections.abc import Callable
from functools import cached_property
from typing import Any, TypeVar, cast

import numpy as np
from scipy.sparse import csr_array

from phototagger.algorithms.voting import RIDGE
from phototagger.core.arrays import Ints
from phototagger.snapshot.catalog import Catalog
from phototagger.snapshot.decisions import has_any, row
from phototagger.snapshot.names import NameScores
from phototagger.snapshot.space import Space, stable_sample

# Most tags are absent from most photos. Without a sample of the rest as a weak no, a tag that
# every tagged photo carries would be offered to all.
_BACKGROUND = 300
_BACKGROUND_RIDGE = 3.0
_REVIEWED_RIDGE = 20.0  # For the other tags of a photo that was only seen in a review.

Derived = TypeVar("Derived")


class Voters:
    """The ids of the described photos, by what is known of them.

    `tagged` have a tag, and `decided` a tag or a rejection. `complete` were tagged as a whole.
    `background` is a sample of the others. `eligible`, the decided and the background, may vote.
    """

    def __init__(self, space: Space, catalog: Catalog, names: NameScores) -> None:
        self.space, self.catalog, self.names = space, catalog, names
        decisions = catalog.decisions
        self.tagged = space.among(has_any(decisions.yes))
        self.decided = space.among(has_any(decisions.yes) | has_any(decisions.no))
        self.complete = space.among(decisions.complete)
        self.background = stable_sample(
            space.among(catalog.photos.exists & ~decisions.complete), _BACKGROUND
        )
        eligible = np.zeros(catalog.photos.size, bool)
        eligible[self.decided] = eligible[self.background] = True
        self.eligible = np.flatnonzero(eligible)
        self.ridges = np.where(decisions.complete, RIDGE, _REVIEWED_RIDGE)
        self.ridges[self.background] = _BACKGROUND_RIDGE
        self._derived: dict[object, Any] = {}

    @cached_property
    def examples(self) -> Ints:
        """How many photos have each tag."""
        return np.diff(self._by_tag.indptr)

    @cached_property
    def complete_examples(self) -> Ints:
        """How many of those were tagged as a whole."""
        tags = self.catalog.decisions.yes[self.complete].indices
        return np.bincount(tags, minlength=self.catalog.vocabulary.size)

    def carriers(self, tag: int) -> Ints:
        return self.tagged[row(self._by_tag, tag)]

    def derived(self, function: Callable[["Voters"], Derived]) -> Derived:
        """Return what a function makes of this snapshot, calling it only once."""
        if function not in self._derived:
            self._derived[function] = function(self)
        return cast(Derived, self._derived[function])

    @cached_property
    def _by_tag(self) -> csr_array:
        return csr_array(self.catalog.decisions.yes[self.tagged].T)
