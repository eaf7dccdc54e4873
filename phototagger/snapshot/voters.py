"""The photos that vote, and what they say about a photo."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from phototagger.algorithms.confidence import evidence, name_fit, name_trust
from phototagger.algorithms.voting import RIDGE, paper_vote, weights_by_tag
from phototagger.core.arrays import Ints, Mask, Matrix, Vector
from phototagger.snapshot.catalog import Catalog
from phototagger.snapshot.decisions import Decisions, has_any, row
from phototagger.snapshot.names import NameDirections, NameScale
from phototagger.snapshot.space import Space, stable_sample

# Most tags are absent from most photos. Without a sample of the rest as a weak no, a tag that
# every tagged photo carries would be offered to all.
_BACKGROUND = 300
_BACKGROUND_RIDGE = 3.0
_PASSING_RIDGE = 20.0  # For the other tags of a photo that was only seen in a review.
_IMAGINED_UNTAGGED = 30


class Vote(NamedTuple):
    """What the jury made of one photo. Arrays over tags are indexed by id."""

    voters: Ints
    backed: Ints
    """The tags that some voter has, in order."""
    says: Matrix
    """Voters × those tags: the weight of each yes."""
    vote: Vector
    terms: Matrix
    """Tags × terms, for `algorithms.confidence`."""
    examples: Ints
    """How many other photos have each tag."""
    supported: Mask
    """The tags that a voter or the name speaks for."""


@dataclass(frozen=True, eq=False)
class Voters:
    space: Space
    catalog: Catalog
    scale: NameScale

    @cached_property
    def tagged(self) -> Ints:
        return self.space.among(has_any(self._ballots.yes))

    @cached_property
    def decided(self) -> Ints:
        return self.space.among(has_any(self._ballots.yes) | has_any(self._ballots.no))

    @cached_property
    def background(self) -> Ints:
        others = self.space.among(self.catalog.photos.exists & ~self._ballots.complete)
        return stable_sample(others, _BACKGROUND)

    @cached_property
    def eligible(self) -> Ints:
        voting = np.zeros(self.catalog.photos.size, bool)
        voting[self.decided] = voting[self.background] = True
        return np.flatnonzero(voting)

    @cached_property
    def examples(self) -> Ints:
        return np.diff(self._by_tag.indptr)

    @cached_property
    def whole_examples(self) -> Ints:
        """How many of each tag's examples were tagged as a whole."""
        return np.bincount(
            self._ballots.yes[self._whole].indices, minlength=self.catalog.vocabulary.size
        )

    def carriers(self, tag: int) -> Ints:
        return self.tagged[row(self._by_tag, tag)]

    def hear(self, query: Vector, photo: int, voters: Ints) -> Vote:
        """Take the weighted vote of these voters. Nothing that `photo` itself has counts."""
        vectors, (probes, offsets) = self.space.vectors(voters), self._directions
        own = np.zeros(self.catalog.vocabulary.size, int)
        own[row(self._ballots.yes, photo)] = 1
        examples = self.examples - own
        library_rate = examples / max(len(self.space.ids), 1)

        yes, no = self._ballots.yes[voters], self._ballots.no[voters]
        backed = np.unique(yes.indices)
        # Column 0 stands for every tag that no voter has: there is no tag 0.
        columns = np.append(0, backed)
        votes = _dense(yes, columns)
        weights = weights_by_tag(query, vectors, self._ridges[voters], votes, _dense(no, columns))
        says = (weights * votes)[:, 1:]
        vote = (1 - weights[:, 0].sum()) * library_rate
        vote[backed] = says.sum(axis=0) + (1 - weights[:, 1:].sum(axis=0)) * library_rate[backed]

        name = probes @ query - offsets
        voters_name = probes @ (weights[:, 0] @ vectors) - weights[:, 0].sum() * offsets
        fit = name_fit(self._name_totals - own * name, examples) * self._named
        whole = self.whole_examples - own * self._ballots.complete[photo]
        rate = np.maximum(library_rate, (whole + 0.5) / (len(self._whole) + _IMAGINED_UNTAGGED))
        supported = name_trust(fit) * name > 1
        supported[backed] = True
        terms = evidence(vote, rate, name, voters_name, fit)
        return Vote(voters, backed, says, vote, terms, examples, supported)

    def hear_as_paper(self, query: Vector, voters: Ints) -> Vote:
        """Take the paper's vote, as a share of the most that it can give."""
        yes, cosines = self._ballots.yes[voters], self.space.products(query, voters)
        backed = np.unique(yes.indices)
        votes = _dense(yes, backed)
        vote = np.zeros(self.catalog.vocabulary.size)
        vote[backed] = paper_vote(cosines, votes) / max(len(voters), 1)
        says = votes * (2 + cosines[:, None])
        return Vote(voters, backed, says, vote, np.empty((0, 0)), self.examples, vote > 0)

    @property
    def _ballots(self) -> Decisions:
        return self.catalog.decisions

    @cached_property
    def _whole(self) -> Ints:
        return self.space.among(self._ballots.complete)

    @cached_property
    def _by_tag(self) -> csr_array:
        return csr_array(self._ballots.yes[self.tagged].T)

    @cached_property
    def _ridges(self) -> Vector:
        ridges = np.where(self._ballots.complete, RIDGE, _PASSING_RIDGE)
        ridges[self.background] = _BACKGROUND_RIDGE
        return ridges

    @cached_property
    def _directions(self) -> NameDirections:
        return self.scale.directions(self.catalog.vocabulary.spoken)

    @cached_property
    def _named(self) -> Mask:
        return np.asarray(self._directions.probes.any(axis=1))

    @cached_property
    def _name_totals(self) -> Vector:
        means = np.zeros(self.catalog.vocabulary.size)
        for tag in np.flatnonzero(self._named).tolist():
            means[tag] = self.scale.mean_score(
                self.space, self.catalog.vocabulary.spoken[tag], self.carriers(tag)
            )
        totals: Vector = means * self.examples
        return totals


def _dense(rows: csr_array, columns: Ints) -> Mask:
    """Return these columns, which are in order. SciPy's own indexing takes ten times as long."""
    owners = np.repeat(np.arange(rows.shape[0]), np.diff(rows.indptr))
    wanted = np.isin(rows.indices, columns)
    dense = np.zeros((rows.shape[0], len(columns)), bool)
    dense[owners[wanted], np.searchsorted(columns, rows.indices[wanted])] = True
    return dense
