"""The vote of a photo's nearest voters."""

from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from phototagger.algorithms.nearest import largest
from phototagger.algorithms.voting import paper_vote, weights_by_tag
from phototagger.core.arrays import Ints, Mask, Matrix, Vector
from phototagger.snapshot.decisions import row
from phototagger.snapshot.voters import Voters


class Vote(NamedTuple):
    """Arrays over tags are indexed by id. The photo's own tags are not counted."""

    photo: int
    """0 for a photo from outside the library."""
    vector: Vector
    nearest: Ints
    weights: Vector
    """Each voter's weight for a tag that none of them has decided."""
    backed: Ints
    """The tags that some voter has, in order."""
    says: Matrix
    """Voters × those tags: the weight of each yes."""
    shares: Vector
    examples: Ints
    """How many other photos have each tag."""

    def backers(self, tag: int) -> Ints:
        """Return the voters that have a tag, weightiest first."""
        says = self.says[:, self.backed == tag].sum(axis=1)
        backing = np.flatnonzero(says)
        return self.nearest[backing[largest(says[backing], len(backing))]]


def weighted_vote(voters: Voters, photo: int, vector: Vector, nearest: Ints) -> Vote:
    """Take the vote as a kernel ridge fit. What weight it leaves goes to each tag's rate."""
    decisions, examples = voters.catalog.decisions, voters.examples.copy()
    examples[row(decisions.yes, photo)] -= 1
    rates = examples / max(len(voters.space.ids), 1)
    yes, no = decisions.yes[nearest], decisions.no[nearest]
    backed = np.unique(yes.indices)
    columns = np.append(0, backed)  # There is no tag 0, so it stands for all that no voter has.
    votes, vectors = _dense(yes, columns), voters.space.vectors(nearest)
    weights = weights_by_tag(vector, vectors, voters.ridges[nearest], votes, _dense(no, columns))
    says = (weights * votes)[:, 1:]
    shares = (1 - weights[:, 0].sum()) * rates
    shares[backed] = says.sum(axis=0) + (1 - weights[:, 1:].sum(axis=0)) * rates[backed]
    return Vote(photo, vector, nearest, weights[:, 0], backed, says, shares, examples)


def vote_as_paper(voters: Voters, photo: int, vector: Vector, nearest: Ints) -> Vote:
    """Take the paper's vote, as a share of the most that it can give."""
    yes, cosines = voters.catalog.decisions.yes[nearest], voters.space.products(vector, nearest)
    backed = np.unique(yes.indices)
    votes, weights = _dense(yes, backed), 2 + cosines
    shares = np.zeros(voters.catalog.vocabulary.size)
    shares[backed] = paper_vote(cosines, votes) / max(len(nearest), 1)
    says = votes * weights[:, None]
    return Vote(photo, vector, nearest, weights, backed, says, shares, voters.examples)


def _dense(rows: csr_array, columns: Ints) -> Mask:
    """Return these columns, which are in order. SciPy's own indexing takes ten times as long."""
    owners = np.repeat(np.arange(rows.shape[0]), np.diff(rows.indptr))
    wanted = np.isin(rows.indices, columns)
    dense = np.zeros((rows.shape[0], len(columns)), bool)
    dense[owners[wanted], np.searchsorted(columns, rows.indices[wanted])] = True
    return dense
