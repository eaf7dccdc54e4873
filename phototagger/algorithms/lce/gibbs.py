"""An exact collapsed Gibbs sampler for photos whose topics are shared by several vocabularies.

A token of term w in photo d takes topic k with a probability proportional to

    (n_dk + α) · q_k,    where q_k = (n_wk + β) / (n_k + Vβ).

Those are the sampling equations of Wu et al., section 4.2, with one n_dk for tags and words alike.
Tokens are visited term by term, so q is one small array in which a move changes two entries. The
part with n_dk runs over the photo's few topics, and the part with α is seldom drawn. A token thus
costs a step for each topic in its photo, however many topics there are.
"""

from typing import NamedTuple

import numpy as np
from numba import njit
from scipy.sparse import csr_array

from phototagger.algorithms.lce.prefetch import prefetch
from phototagger.core.arrays import Ints, Matrix, Vector

_AHEAD, _LINE = 4, 16


class Tokens(NamedTuple):
    """One vocabulary's tokens. Those of term w lie from `starts[w]` to `starts[w + 1]`."""

    starts: Ints
    photos: Ints
    topics: Ints
    totals: Ints  # n_k
    beta: float


class Mixtures(NamedTuple):
    """The non-zero n_dk, in no order. Those of photo d lie from `starts[d]` to `ends[d]`."""

    starts: Ints
    ends: Ints
    topics: Ints
    counts: Ints


def scatter_tokens(
    counts: csr_array, n_topics: int, beta: float, rng: np.random.Generator
) -> Tokens:
    """Give each token of a photos × terms table a topic at random."""
    by_term = counts.tocsc()
    starts = np.append(0, by_term.data.cumsum())[by_term.indptr]
    # With unsigned indices, numba leaves out its check for negative ones.
    photos = np.repeat(by_term.indices.astype(np.uint32), by_term.data)
    topics = rng.integers(n_topics, size=len(photos), dtype=np.uint32)
    return Tokens(starts, photos, topics, np.bincount(topics, minlength=n_topics), float(beta))


def count_mixtures(vocabularies: list[Tokens], n_photos: int, n_topics: int) -> Mixtures:
    """Count the topics of each photo's tokens, leaving room for as many as it can ever have."""
    lengths = np.sum([np.bincount(v.photos, minlength=n_photos) for v in vocabularies], axis=0)
    starts = np.append(0, np.minimum(lengths, n_topics).cumsum()).astype(np.uint64)
    topics, counts = np.zeros((2, starts[-1]), np.uint32)
    mixtures = Mixtures(starts[:-1], starts[:-1].copy(), topics, counts)
    for tokens in vocabularies:
        _add_all(mixtures, tokens)
    return mixtures


@njit(nogil=True, cache=True, error_model="numpy")
def sweep(tokens: Tokens, mixtures: Mixtures, alpha: float, chances: Vector) -> None:
    """Draw a new topic for each token. `chances` holds a uniform random number for each."""
    term_starts, photos, assigned, totals, beta = tokens
    starts, ends, topics, counts = mixtures
    n_terms, n_topics = len(term_starts) - 1, len(totals)
    smoothing = n_terms * beta
    smoothed = np.empty(n_topics)  # n_wk + β
    q = np.empty(n_topics)
    running = np.empty(n_topics)

    for term in range(n_terms):
        first, last = term_starts[term], term_starts[term + 1]
        smoothed[:] = beta
        for token in range(first, last):
            smoothed[assigned[token]] += 1
        for k in range(n_topics):
            q[k] = smoothed[k] / (totals[k] + smoothing)
        q_sum = q.sum()

        for token in range(first, last):
            # Photos come in no order, so fetch the topics of a later one into the cache now.
            coming = np.int64(starts[photos[min(token + _AHEAD, len(photos) - 1)]])
            for line in 0, _LINE:
                prefetch(topics, coming + line)
                prefetch(counts, coming + line)

            photo, old = photos[token], assigned[token]
            start, end = starts[photo], ends[photo]
            totals[old] -= 1
            smoothed[old] -= 1
            q_sum -= q[old]
            q[old] = smoothed[old] / (totals[old] + smoothing)
            q_sum += q[old]

            mass, old_slot = 0.0, start
            for slot in range(start, end):
                own = topics[slot] == old
                old_slot = slot if own else old_slot
                mass += (counts[slot] - own) * q[topics[slot]]
                running[slot - start] = mass

            draw = chances[token] * (mass + alpha * q_sum)
            if draw < mass:
                passed = 0
                for place in range(end - start):
                    passed += running[place] <= draw
                new_slot = np.int64(start) + passed
                new = topics[new_slot]
            else:
                new = _draw_from(q, (draw - mass) / alpha)
                new_slot = _slot_of(new, topics, start, end)

            if new != old:
                assigned[token] = new
                counts[old_slot] -= 1
                if new_slot < end:
                    counts[new_slot] += 1
                if not counts[old_slot]:
                    last_slot = ends[photo] = ends[photo] - np.uint64(1)
                    topics[old_slot], counts[old_slot] = topics[last_slot], counts[last_slot]
                if new_slot == end:
                    topics[ends[photo]], counts[ends[photo]] = new, 1
                    ends[photo] += np.uint64(1)

            totals[new] += 1
            smoothed[new] += 1
            q_sum -= q[new]
            q[new] = smoothed[new] / (totals[new] + smoothing)
            q_sum += q[new]


@njit(nogil=True, cache=True)
def tally(tokens: Tokens, by_photo: Matrix, by_term: Matrix) -> None:
    """Add the present assignment to photos × topics and terms × topics sums."""
    starts, photos, topics, _, _ = tokens
    for term in range(len(starts) - 1):
        for token in range(starts[term], starts[term + 1]):
            by_photo[photos[token], topics[token]] += 1
            by_term[term, topics[token]] += 1


@njit(nogil=True, cache=True)
def _add_all(mixtures: Mixtures, tokens: Tokens) -> None:
    starts, ends, topics, counts = mixtures
    for token, photo in enumerate(tokens.photos):
        slot = _slot_of(tokens.topics[token], topics, starts[photo], ends[photo])
        if slot == ends[photo]:
            topics[slot] = tokens.topics[token]
            ends[photo] += np.uint64(1)
        counts[slot] += 1


@njit(inline="always")
def _slot_of(topic: np.uint32, topics: Ints, start: int, end: int) -> np.int64:
    """Return where a photo keeps this topic, or `end` if it has none of it."""
    for slot in range(start, end):
        if topics[slot] == topic:
            return np.int64(slot)
    return np.int64(end)


@njit(inline="always")
def _draw_from(weights: Vector, draw: float) -> np.uint32:
    """Return the index at which the running sum of the weights passes `draw`."""
    for index in range(len(weights) - 1):
        draw -= weights[index]
        if draw < 0:
            return np.uint32(index)
    return np.uint32(len(weights) - 1)
