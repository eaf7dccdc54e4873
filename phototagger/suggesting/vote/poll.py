"""Finding a photo's nearest voters, and taking their vote branch by branch."""

from collections.abc import Iterable
from functools import partial

import numpy as np

from phototagger.algorithms.held_out import NEAR_DUPLICATE
from phototagger.algorithms.nearest import largest
from phototagger.algorithms.rerank import POOL_SIZE
from phototagger.algorithms.voting import (
    RIDGE,
    WEIGHTED_VOTERS,
    kernel,
    weights_by_tag,
)
from phototagger.core.arrays import Ints, Mask, Matrix, Vector
from phototagger.finding.neighbours import Reorder
from phototagger.snapshot.contexts import Context
from phototagger.snapshot.decisions import column_counts, dense_columns
from phototagger.snapshot.voters import Voters
from phototagger.suggesting.vote import BranchVote, Question, Vote
from phototagger.suggesting.vote.nearness import Basis, Nearness

_NEAR = 30  # Voters by each of time, place and folder.
_SHORTLIST = 1000  # In each way. A branch usually finds its voters among these.
_MOST_BRANCHES = 8  # Those of the nearest tagged photos. Each costs a fit.


class Poll:
    """One photo's nearness to all who may vote. Each basis takes its own vote from that."""

    def __init__(
        self,
        voters: Voters,
        question: Question,
        ways: Iterable[Nearness],
        k: int | None = None,
        reorder: Reorder | None = None,
        held_out: bool = False,
    ) -> None:
        """If the photo is `held_out`, its near-duplicates do not vote either."""
        self._voters, self._question, self._k = voters, question, k or WEIGHTED_VOTERS
        space, yes, eligible = voters.space, voters.catalog.decisions.yes, voters.eligible
        self._examples = voters.examples - column_counts(yes, question.hidden)
        cosines = space.products(question.vector, eligible)
        barred = np.flatnonzero(np.isin(eligible, question.hidden))
        if held_out:
            barred = np.append(barred, np.flatnonzero(cosines >= NEAR_DUPLICATE))
        self._apart: dict[Nearness | None, Vector] = {}
        for way in ways:
            if way.knows(question.context).all():
                apart = way.distances(question.context, voters.contexts)[0]
                if not np.isnan(apart).all():
                    self._apart[way] = apart
        self._apart[None] = looks = -cosines
        for apart in self._apart.values():
            apart[barred] = np.nan
        if reorder:
            pool = _least(looks, POOL_SIZE - 1)
            order, _ = reorder(np.vstack([question.vector, space.vectors(eligible[pool])]))
            looks[pool[order - 1]] = np.arange(-len(pool), 0) - 1
        self._shortlists = {way: _least(apart, _SHORTLIST) for way, apart in self._apart.items()}
        closest = [places[: _NEAR if way else None] for way, places in self._shortlists.items()]
        heads = voters.catalog.vocabulary.branch[yes[eligible[np.concatenate(closest)]].indices]
        self._heads = [*dict.fromkeys(heads.tolist())][:_MOST_BRANCHES] or [0]
        self._chosen: dict[tuple[int, Nearness | None], Ints] = {}

    def vote(self, basis: Basis, wanted: Mask) -> Vote:
        """Vote as a kernel ridge fit, in the branches of the wanted tags.

        What weight the voters leave goes to each tag's rate.
        """
        voters, question, decisions = self._voters, self._question, self._voters.catalog.decisions
        near = [way for way in basis.near if way in self._apart]
        if (bound := basis.bound) in near and bound and self._is_near(bound):
            near = [bound]  # A town is the same years later, so time only stands in for place.
        mix: dict[Nearness | None, float] = {way: (1 - basis.looks) / len(near) for way in near}
        mix |= {None: basis.looks if near else 1} if basis.looks else {}
        rates = self._examples / max(len(voters.space.ids), 1)
        shares, branches = rates.copy(), []
        gaps = np.full(len(rates), np.inf if basis.bound in near else np.nan)
        for head in self._heads if mix else ():
            if not (wanted & (branch := voters.branch(head)).tags).any():
                continue
            chosen = np.concatenate([self._nearest(head, way) for way in mix])
            chosen = chosen[np.sort(np.unique(chosen, return_index=True)[1])]
            places = branch.members[chosen]
            nearest = voters.eligible[places]
            yes = decisions.yes[nearest]
            backed = np.unique(yes.indices[branch.tags[yes.indices]])
            if basis.bound in near and not wanted[backed].any():
                continue
            columns = np.append(0, backed)  # There is no tag 0: it stands for all that none has.
            votes = dense_columns(yes, columns)
            parts = {
                way: share * self._kernel(way, nearest, branch.undecided[chosen])
                for way, share in mix.items()
            }
            similar = np.sum([*parts.values()], axis=0)
            ridges = branch.ridges[chosen]
            if basis.bound and head:
                ridges = np.minimum(ridges, RIDGE)
            no = np.zeros_like(votes)
            if (decisions.no.indptr[nearest + 1] > decisions.no.indptr[nearest]).any():
                no = dense_columns(decisions.no[nearest], columns)
            weights = weights_by_tag(similar[0, 1:], similar[1:, 1:], ridges, votes, no)
            says = (weights * votes)[:, 1:]
            shares[branch.tags] *= 1 - weights[:, 0].sum()
            shares[backed] = says.sum(axis=0) + (1 - weights[:, 1:].sum(axis=0)) * rates[backed]
            if basis.bound in near:
                apart = np.where(votes[:, 1:], self._apart[basis.bound][places, None], np.inf)
                gaps[backed] = np.fmin.reduce(apart, axis=0, initial=np.inf)
            ways = {way: part[0, 1:] for way, part in parts.items()}
            located, system = nearest * ~branch.undecided[chosen], similar[1:, 1:] + np.diag(ridges)
            elsewhere = partial(_vote_elsewhere, voters, mix, nearest, located, system)
            whole = ridges <= RIDGE
            branches.append(
                BranchVote(
                    branch.tags, nearest, weights[:, 0], backed, says, ways, whole, elsewhere
                )
            )
        return Vote(question, wanted, branches, shares, self._examples, gaps)

    def _is_near(self, way: Nearness) -> bool:
        return bool((self._apart[way][self._shortlists[way][:1]] <= way.least_reach).any())

    def _nearest(self, head: int, way: Nearness | None) -> Ints:
        """Return the places among a branch's members of those that are nearest in one way."""
        if (head, way) not in self._chosen:
            branch, count = self._voters.branch(head), _NEAR if way else self._k
            shortlist = self._shortlists[way]
            found: Ints = branch.places[shortlist]
            found = found[found >= 0]
            found = found[~(branch.undecided[found] & bool(way))]
            if len(found) < count and len(shortlist) == _SHORTLIST:
                apart = self._apart[way][branch.members]
                apart[branch.undecided & bool(way)] = np.nan
                found = _least(apart, count)
            self._chosen[head, way] = found[:count]
        return self._chosen[head, way]

    def _kernel(self, way: Nearness | None, photos: Ints, undecided: Mask) -> Matrix:
        """Return the similarities between the photo, which comes first, and these voters."""
        if way is None:
            vectors = np.vstack([self._question.vector, self._voters.space.vectors(photos)])
            return kernel(vectors @ vectors.T)
        # That a photo of the same hour is untagged says nothing. Photo 0 has no context.
        theirs = self._voters.catalog.photos.contexts.all.take(photos * ~undecided)
        contexts = Context(*map(np.concatenate, zip(self._question.context, theirs, strict=True)))
        return way.kernel(way.distances(contexts, contexts))


def _vote_elsewhere(
    voters: Voters,
    mix: dict[Nearness | None, float],
    nearest: Ints,
    located: Ints,
    system: Matrix,
    photos: Ints,
    vectors: Matrix,
    tags: Ints,
) -> Matrix:
    """Return photos × tags. `located` is `nearest`, with 0 for those whose context says nothing."""
    contexts, yes = voters.catalog.photos.contexts.all, voters.catalog.decisions.yes
    similar = np.zeros((len(photos), len(nearest)), np.float32)
    for way, share in mix.items():
        similar += share * (
            way.kernel(way.distances(contexts.take(photos), contexts.take(located)))
            if way
            else kernel(vectors @ voters.space.vectors(nearest).T)
        )
    shares: Matrix = similar @ np.linalg.solve(system, dense_columns(yes[nearest], tags))
    return shares


def _least(values: Vector, count: int) -> Ints:
    """Return the places of the least values that are finite, least first."""
    # The least of every tenth value set a bound, which spares sorting the rest.
    sample = values[::10]
    bound = np.partition(sample, count)[count] if len(sample) > count else np.inf
    known = np.flatnonzero(values <= bound if bound < np.inf else values < np.inf)
    return known[largest(-values[known], count)]
