"""A collapsed Gibbs sampler for photos whose topics are shared by several vocabularies.

A token of term w in photo d takes topic k with a probability proportional to

    (n_dk + α) · q_k,    where q_k = (n_wk + β) / (n_k + Vβ).

Those are the sampling equations of Wu et al., section 4.2, with one n_dk for tags and words alike.
Tokens are visited term by term, so q is one small array in which a move changes two entries. The
part with n_dk runs over the photo's few topics, and is summed once for all the repeats of a term.
The part with α is seldom drawn. A token that keeps its topic, as most do, changes nothing.

Indices are unsigned, so that numba leaves out its check for negative ones.
"""

from typing import NamedTuple

import numpy as np
from numba import njit

from phototagger.core.arrays import Ints, Matrix, Vector

_STRIDE = 16  # q is also summed in runs of this length, which shortens a search through it.
_ONE = np.uint64(1)


class Tokens(NamedTuple):
    """Run r holds tokens of `terms[r]`, by photo, from `starts[r]` to `starts[r + 1]`."""

    terms: Ints
    starts: Ints
    photos: Ints
    slots: Ints
    """Where each token's topic is kept in `Mixtures`."""


class Mixtures(NamedTuple):
    """The n_dk, in no order. Those of photo d lie from `starts[d]` to `ends[d]`; others are 0."""

    starts: Ints
    ends: Ints
    topics: Ints
    counts: Ints


class Terms(NamedTuple):
    """The terms of all vocabularies, a row each."""

    counts: Ints  # n_wk
    vocabularies: Ints
    betas: Vector
    smoothing: Vector  # Vβ


@njit(nogil=True, cache=True)
def assign(tokens: Tokens, topics: Ints, mixtures: Mixtures, terms: Terms) -> None:
    """Give the tokens their first topics."""
    for run, term in enumerate(tokens.terms):
        for token in range(tokens.starts[run], tokens.starts[run + 1]):
            slot = tokens.slots[token] = _slot_for(mixtures, tokens.photos[token], topics[token])
            mixtures.counts[slot] += 1
            terms.counts[term, topics[token]] += 1


@njit(nogil=True, cache=True)
def sample(
    tokens: Tokens,
    runs: tuple[int, int],
    mixtures: Mixtures,
    terms: Terms,
    totals: Ints,
    alpha: float,
    seed: np.uint64,
) -> None:
    """Draw a new topic for each token of a range of runs. `totals` is n_k for each vocabulary."""
    sums = np.empty(-(-totals.shape[1] // _STRIDE))
    _sample(tokens, runs, mixtures, terms, totals, alpha, seed, np.zeros(len(sums) * _STRIDE), sums)


# Without numba's runtime it counts no references to the arrays, for which the cores would contend.
@njit(error_model="numpy", fastmath={"contract"}, _nrt=False)  # type: ignore[call-overload, untyped-decorator]
def _sample(
    tokens: Tokens,
    runs: tuple[int, int],
    mixtures: Mixtures,
    terms: Terms,
    totals: Ints,
    alpha: float,
    seed: np.uint64,
    q: Vector,
    sums: Vector,
) -> None:
    _, run_starts, photos, slots = tokens
    starts, ends, topics, counts = mixtures
    by_term, n_topics = terms.counts, totals.shape[1]

    for run in range(*runs):
        term = tokens.terms[run]
        words, beta, smoothing = terms.vocabularies[term], terms.betas[term], terms.smoothing[term]
        for k in range(n_topics):
            q[k] = (by_term[term, k] + beta) / (totals[words, k] + smoothing)
        q_sum, mass = _sum_in_strides(q, sums), 0.0

        for token in range(run_starts[run], run_starts[run + 1]):
            photo, old_slot = photos[token], slots[token]
            if token == run_starts[run] or photo != photos[token - _ONE]:
                mass = _mass(counts, topics, q, starts[photo], ends[photo])

            # The total weight, without this token, is its own topic's, the photo's others' and α's.
            old, count = topics[old_slot], counts[old_slot]
            q_old = (by_term[term, old] - 1 + beta) / (totals[words, old] - 1 + smoothing)
            own, others, change = (count - 1) * q_old, mass - count * q[old], q_old - q[old]
            draw = uniform(seed + token) * (own + others + alpha * (q_sum + change)) - own
            if draw < 0:
                continue

            by_term[term, old] -= 1
            totals[words, old] -= 1
            sums[old // _STRIDE] += change
            q[old], q_sum = q_old, q_sum + change
            if draw < others:
                counts[old_slot], slot = 0, old_slot  # Should rounding find no other, it stays.
                for other in range(starts[photo], ends[photo]):
                    if (draw := draw - counts[other] * q[topics[other]]) < 0:
                        slot = other
                        break
                counts[old_slot] = count - 1
            else:
                counts[old_slot] = count - 1
                slot = _slot_for(mixtures, photo, find(q, sums, n_topics, (draw - others) / alpha))

            new, slots[token] = topics[slot], slot
            by_term[term, new] += 1
            totals[words, new] += 1
            q_new = (by_term[term, new] + beta) / (totals[words, new] + smoothing)
            change = q_new - q[new]
            mass = own + others + counts[slot] * change + q_new
            counts[slot] += 1
            sums[new // _STRIDE] += change
            q[new], q_sum = q_new, q_sum + change


@njit(nogil=True, cache=True)
def compact(mixtures: Mixtures, photos: tuple[int, int], slots: Ints) -> None:
    """Drop the empty slots of a range of photos. `slots` are those of all their tokens."""
    starts, ends, topics, counts = mixtures
    first = starts[photos[0]]
    moved = np.empty(starts[photos[1]] - first, np.uint32)
    for photo in range(*photos):
        end = starts[photo]
        for slot in range(starts[photo], ends[photo]):
            moved[slot - first], topics[end], counts[end] = end, topics[slot], counts[slot]
            end += np.uint64(counts[end] > 0)
        ends[photo] = end
    for token in range(len(slots)):
        slots[token] = moved[slots[token] - first]


@njit(nogil=True, cache=True)
def tally(mixtures: Mixtures, photos: tuple[int, int], sums: Matrix) -> None:
    """Add the n_dk of a range of photos to photos × topics."""
    starts, ends, topics, counts = mixtures
    for photo in range(*photos):
        for slot in range(starts[photo], ends[photo]):
            sums[photo, topics[slot]] += counts[slot]


@njit(inline="always")
def uniform(counter: np.uint64) -> float:
    """Return SplitMix64's number at this place, in [0, 1). Threads need share no generator."""
    bits = counter * np.uint64(0x9E3779B97F4A7C15)
    bits = (bits ^ bits >> np.uint64(30)) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ bits >> np.uint64(27)) * np.uint64(0x94D049BB133111EB)
    return float(np.int64(bits >> np.uint64(11))) * 2.0**-53


@njit(inline="always")
def find(q: Vector, sums: Vector, n_topics: int, draw: float) -> np.uint64:
    """Return the topic at which the running sum of q passes `draw`, or else the last."""
    stride = np.uint64(0)
    while stride < len(sums) - 1 and draw >= sums[stride]:
        draw, stride = draw - sums[stride], stride + _ONE
    topic = stride * np.uint64(_STRIDE)
    while topic < n_topics - 1 and draw >= q[topic]:
        draw, topic = draw - q[topic], topic + _ONE
    return topic


@njit(fastmath={"reassoc"})
def _sum_in_strides(q: Vector, sums: Vector) -> float:
    total = 0.0
    for stride in range(len(sums)):
        part = 0.0
        for k in range(_STRIDE):
            part += q[np.uint64(stride * _STRIDE + k)]
        sums[stride] = part
        total += part
    return total


@njit(inline="always")
def _mass(counts: Ints, topics: Ints, q: Vector, start: np.uint64, end: np.uint64) -> float:
    """Return Σ n_dk · q_k, in two sums so that neither waits for the other."""
    even, odd, slot = 0.0, 0.0, start
    while slot + _ONE < end:
        even += counts[slot] * q[topics[slot]]
        odd += counts[slot + _ONE] * q[topics[slot + _ONE]]
        slot += np.uint64(2)
    return float(even + odd + (slot < end) * counts[end - _ONE] * q[topics[end - _ONE]])


@njit(inline="always")
def _slot_for(mixtures: Mixtures, photo: int, topic: np.uint64) -> np.uint32:
    """Return where a photo keeps a topic. A new one takes an empty slot, or else the next."""
    starts, ends, topics, counts = mixtures
    free = end = ends[photo]
    for slot in range(starts[photo], end):
        if topics[slot] == topic:
            return np.uint32(slot)
        free = free if counts[slot] else slot
    topics[free], counts[free], ends[photo] = topic, 0, end + np.uint64(free == end)
    return np.uint32(free)
