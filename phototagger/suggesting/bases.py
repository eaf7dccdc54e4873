"""Learning what each tag is judged by, from its own examples and from its siblings."""

from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np

from phototagger.algorithms import explaining
from phototagger.algorithms.voting import kernel
from phototagger.core.arrays import Ints, Matrix, Vector
from phototagger.snapshot.decisions import row, with_any
from phototagger.snapshot.people import People
from phototagger.snapshot.people.names import BY_FACES
from phototagger.snapshot.space import stable_sample
from phototagger.snapshot.voters import Voters
from phototagger.store.derived import load_arrays, save_arrays
from phototagger.suggesting.evidence import BASES, WAYS

_EXAMPLES = 12
_KNOWN, _REJECTED, _BESIDE = 200, 50, 6  # How many photos of each kind they are compared with.
_UNKNOWN_WEIGHT = 0.03
_WORTH_SAVING = 100  # Tags, at 2 ms each.
_DRIFT = 0.03  # When this share of the library has changed, all tags are looked at again.


@dataclass
class _Trials:
    """What each tag's examples showed. It is kept through decisions, and renewed tag by tag."""

    sizes: Vector
    signatures: Vector
    examples: Ints
    gains: Matrix
    reaches: Matrix


class TagBases(NamedTuple):
    """Arrays are tags × `BASES`."""

    shares: Matrix
    """How likely it is that each explains the tag."""
    reaches: Matrix
    """How far from its examples the tag may be offered."""
    priors: Matrix
    examples: Ints
    gains: Matrix

    def without(self, hidden: Ints) -> Matrix:
        """Return the shares that there would be if these photos had no tags."""
        gone = np.isin(self.examples, hidden, kind="table")
        tags, shares = np.flatnonzero(gone.any(axis=1)), self.shares.copy()
        pairs = gone[tags, None, :, None] | gone[tags, None, None, :]
        likelihoods = _likelihoods(np.where(pairs, np.nan, self.gains[tags]))
        shares[tags] = explaining.without_least(
            explaining.posteriors(self.priors[tags], likelihoods)
        )
        return shares


def tag_bases(voters: Voters) -> TagBases:
    """Call this through `Voters.derived`."""
    vocabulary, contexts = voters.catalog.vocabulary, voters.catalog.photos.contexts.all
    known = {way: way.knows(contexts) for way in WAYS}
    usable = [way for way in WAYS if known[way][voters.tagged].any()]
    guess = np.array([each.guess * each.suits(usable) for each in BASES.values()])
    trials = _trials(voters, [known[way].sum() for way in WAYS], bool(usable))
    likelihoods = _likelihoods(trials.gains)
    # A heading's own photos are no example of what its tags are like.
    siblings = likelihoods * voters.catalog.decisions.offered[:, None]
    priors = explaining.sibling_priors(guess / guess.sum(), siblings, vocabulary.in_branch)
    for tag, chosen in enumerate(vocabulary.judged_by):
        if chosen in BASES:
            priors[tag] = [name == chosen for name in BASES]
    reaches = trials.reaches.copy()
    for at, each in enumerate(BASES.values()):
        if each.bound:
            bounded = voters.catalog.decisions.by_tag("yes") @ known[each.bound]
            reaches[:, at] = np.where(
                bounded, np.fmax(reaches[:, at], each.bound.least_reach), np.inf
            )
    shares = explaining.without_least(explaining.posteriors(priors, likelihoods))
    return TagBases(shares, reaches, priors, trials.examples, trials.gains)


def judged_by(voters: Voters, people: People | None, tag: int) -> dict[str, float]:
    """Return the share of each basis in a tag, or in the tags under a heading, greatest first."""
    decisions, shares = voters.catalog.decisions, voters.derived(tag_bases).shares
    below = with_any(voters.catalog.vocabulary.lineage, [tag]) & decisions.offered
    tags = np.flatnonzero(below) if decisions.headings[tag] and below.any() else np.array([tag])
    by_faces: Vector = np.zeros(len(tags))
    if people:
        by_faces = (people.is_person * (1 - people.faceless)).take(tags, mode="clip")
    mean = np.column_stack([shares[tags] * (1 - by_faces[:, None]), by_faces]).mean(axis=0)
    found = sorted(zip([*BASES, BY_FACES], mean.tolist(), strict=True), key=lambda pair: -pair[1])
    return {name: share for name, share in found if share}


def _likelihoods(gains: Matrix) -> Matrix:
    credits, handicaps = np.array([(each.credit, each.handicap) for each in BASES.values()]).T
    return explaining.log_likelihoods(gains, credits, handicaps)


def _trials(voters: Voters, known: list[int], has_context: bool) -> _Trials:
    decisions, size = voters.catalog.decisions, voters.catalog.vocabulary.size
    sizes = np.array([len(voters.decided), decisions.given.nnz, *known])
    examples = _EXAMPLES * has_context
    trials = _Trials(
        sizes,
        np.zeros(size),
        np.zeros((size, examples), int),
        np.full((size, len(BASES), examples, examples), np.nan, np.float32),
        np.full((size, len(BASES)), np.nan),
    )
    if not has_context:
        return trials
    marks = np.sqrt(np.arange(decisions.shape[0]) + np.pi)  # No two sets of these have one sum.
    trials.signatures = decisions.yes.T @ marks - np.e * (decisions.no.T @ marks)
    stale = voters.examples > 1
    last = voters.memory.get(_Trials) or _load(voters.cache, trials)
    if last and np.allclose(sizes, last.sizes, _DRIFT):
        shared = min(size, len(last.signatures))
        same = np.flatnonzero(trials.signatures[:shared] == last.signatures[:shared])
        trials.sizes, stale[same] = last.sizes, False
        for name in "examples", "gains", "reaches":
            getattr(trials, name)[same] = getattr(last, name)[same]
    branch = voters.catalog.vocabulary.branch
    for head in np.unique(branch[stale]).tolist():
        _try_branch(voters, head, np.flatnonzero(stale & (branch == head)), trials)
    voters.memory[_Trials] = trials
    if voters.cache and stale.sum() > _WORTH_SAVING:
        with suppress(OSError):  # A read-only library can still be asked.
            save_arrays(voters.cache, vars(trials))
    return trials


def _load(path: Path | None, like: _Trials) -> _Trials | None:
    """Return the saved trials, unless they are of other bases."""
    stored = load_arrays(path) if path else {}
    fits = stored.keys() == vars(like).keys() and stored["gains"].shape[1:] == like.gains.shape[1:]
    return _Trials(**stored) if fits else None


def _try_branch(voters: Voters, head: int, tags: Ints, trials: _Trials) -> None:
    """Compare some examples of each tag with photos that lack it, or probably do."""
    space, decisions = voters.space, voters.catalog.decisions
    contexts = voters.catalog.photos.contexts.all
    times = contexts.time
    is_known, background = with_any(decisions.covered, [head]), voters.branch(head).background
    known = space.among(is_known)
    every = voters.catalog.photos.contexts.by_time
    by_time = np.append(space.remaining(every[is_known[every]]), 0)
    in_order, sample = times[by_time], stable_sample(known, _KNOWN)
    unknown = stable_sample(background[~is_known[background]], _KNOWN)
    each_known = len(known) / max(len(sample), 1)
    each_unknown = _UNKNOWN_WEIGHT * (len(space.ids) - len(known)) / max(len(unknown), 1)
    rejections = decisions.by_tag("no")
    for tag in tags.tolist():
        carriers = voters.carriers(tag)
        examples = stable_sample(carriers, _EXAMPLES)
        # A sample of a large library would miss the other photos of the same hour.
        places = np.searchsorted(in_order, times[examples])[:, None]
        beside = by_time.take(places + np.arange(-_BESIDE, _BESIDE + 1), mode="clip").ravel()
        rejected = stable_sample(row(rejections, tag), _REJECTED).tolist()
        exact = np.array([*beside, *filter(space.__contains__, rejected)])
        # Untagged photos of the tag's own days or places may well deserve it.
        pair = contexts.take(examples), contexts.take(unknown)
        near = np.any([way.distances(*pair) < way.least_reach for way in WAYS], axis=(0, 1))
        groups = exact, sample, unknown[~near]
        others, firsts = np.unique(np.concatenate(groups), return_index=True)
        counts = np.repeat([1, each_known, each_unknown], [*map(len, groups)])[firsts]
        lacking = ~np.isin(others, carriers) & (others > 0)
        each_example = np.full(len(examples), (len(carriers) - 1) / (len(examples) - 1))
        photos, counts = (
            np.append(examples, others[lacking]),
            np.append(each_example, counts[lacking]),
        )
        size = len(examples)
        trials.examples[tag, :size] = examples
        trials.gains[tag, :, :size, :size], trials.reaches[tag] = _try(voters, size, photos, counts)


def _try(voters: Voters, size: int, photos: Ints, counts: Vector) -> tuple[Matrix, Vector]:
    """Return each basis's gain over looks on the first `size` photos, and their spread under it."""
    contexts, vectors = voters.catalog.photos.contexts.all, voters.space.vectors(photos)
    looks = kernel(vectors[:size] @ vectors.T)
    distances = {
        way: way.distances(contexts.take(photos[:size]), contexts.take(photos)) for way in WAYS
    }
    kernels = {way: way.kernel(apart) for way, apart in distances.items()}
    odds, spreads = [], np.full(len(BASES), np.nan)
    for at, basis in enumerate(BASES.values()):
        if basis.bound:
            found = np.full((size, size), np.nan)
            for way in basis.near:  # Where there are no positions, a place goes by time.
                found = np.where(
                    np.isnan(found), explaining.pair_odds(distances[way], counts), found
                )
            between = distances[basis.bound][:, :size]
            if len(between := np.sort(between[~np.isnan(between)])):
                spreads[at] = between[len(between) * 3 // 4]
        else:
            near = [kernels[way] for way in basis.near if kernels[way].any()]
            mixed = basis.looks * looks + (1 - basis.looks) * np.mean(near or [looks], axis=0)
            found = explaining.pair_odds(-mixed, counts)
        odds.append(found)
    return np.array(odds) - odds[0], spreads
