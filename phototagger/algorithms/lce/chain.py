"""One Markov chain on several cores, partitioned as by Yan, Xu and Qi (2009).

Photos and terms are each split into G groups, which makes a grid of G × G cells of tokens. The
cells of a diagonal share no photo and no term, so they are sampled at once, and G such rounds make
a sweep. Only n_k is shared: each cell changes a copy, and the changes are added up after the round.

G follows from the number of tokens, and never from the cores, so those do not change the result.
With G = 1, the sampler is exact.
"""

from concurrent.futures import Executor
from functools import partial
from itertools import pairwise

import numpy as np
from scipy.sparse import csr_array, hstack

from phototagger.algorithms.lce import gibbs
from phototagger.core.arrays import Ints, Matrix
from phototagger.core.workers.threads import share_out

_MOST_GROUPS = 16
_TOKENS_A_CELL = 5000  # With fewer, handing a cell to a thread costs a good part of its work.


def group_count(tokens: int) -> int:
    """Return G: a power of two, which most numbers of cores divide."""
    return min(1 << max((tokens // _TOKENS_A_CELL).bit_length() - 1, 0) // 2, _MOST_GROUPS)


class Chain:
    """Starts from random topics, given a table of photos × terms and a β for each vocabulary."""

    def __init__(
        self,
        tables: list[csr_array],
        betas: list[float],
        n_topics: int,
        alpha: float,
        rng: np.random.Generator,
    ) -> None:
        table, sizes = csr_array(hstack(tables)), np.array([each.shape[1] for each in tables])
        lengths = table.sum(axis=1)
        n_tokens = int(lengths.sum())
        self._alpha, self._rng, self._groups = float(alpha), rng, group_count(n_tokens)
        # A group's photos lie together, and their counts fit in a core's cache.
        groups = (lengths.cumsum() - lengths) * self._groups // (n_tokens + 1)
        self._photos = [*pairwise(groups.searchsorted(range(self._groups + 1)).tolist())]
        self.tokens, self._cells = _in_cells(table, groups, self._groups)

        starts = np.append(0, np.minimum(lengths, n_topics).cumsum()).astype(np.uint64)
        topics, counts = np.zeros(starts[-1], np.uint32), np.zeros(starts[-1], np.int32)
        self.mixtures = gibbs.Mixtures(starts, starts[:-1].copy(), topics, counts)
        vocabularies, priors = np.repeat(np.arange(len(tables)), sizes), np.array(betas, float)
        self.terms = gibbs.Terms(
            np.zeros((table.shape[1], n_topics), np.int32),
            vocabularies.astype(np.uint32),
            priors[vocabularies],
            (sizes * priors)[vocabularies],
        )
        first = rng.integers(n_topics, size=n_tokens, dtype=np.uint32)
        gibbs.assign(self.tokens, first, self.mixtures, self.terms)
        by_vocabulary = np.split(self.terms.counts, sizes.cumsum()[:-1])
        self.totals = np.array([each.sum(axis=0) for each in by_vocabulary], np.int32)

    def sweep(self, threads: Executor, by_photo: Matrix | None = None) -> None:
        """Draw a new topic for each token, and then add the n_dk to `by_photo`."""
        seed, groups = self._rng.integers(2**64, dtype=np.uint64), self._groups
        copies = np.empty((groups, *self.totals.shape), np.int32)

        def sample(diagonal: int, group: int) -> None:
            cells, place = self._cells[group * groups :], (group + diagonal) % groups
            runs, state = (cells[place], cells[place + 1]), (self.mixtures, self.terms)
            gibbs.sample(self.tokens, runs, *state, copies[group], self._alpha, seed)
            if diagonal == groups - 1:
                first, last = self.tokens.starts[cells[0]], self.tokens.starts[cells[groups]]
                gibbs.compact(self.mixtures, self._photos[group], self.tokens.slots[first:last])
                if by_photo is not None:
                    gibbs.tally(self.mixtures, self._photos[group], by_photo)

        for diagonal in range(groups):
            copies[:] = self.totals
            share_out(threads, partial(sample, diagonal), groups)
            self.totals += (copies - self.totals).sum(axis=0, dtype=np.int32)


def _in_cells(table: csr_array, groups: Ints, n_groups: int) -> tuple[gibbs.Tokens, list[int]]:
    """Return the tokens by cell, term and photo, and where each cell's runs start.

    Terms are dealt out in turn, so that each group has common and rare ones of every vocabulary.
    """
    entries, width = table.tocoo(), table.shape[1] // n_groups + 1
    photos, (places, dealt) = entries.coords[0], np.divmod(entries.coords[1], n_groups)
    keys = (groups[photos] * n_groups + dealt) * width + places
    ordered = csr_array((entries.data, (keys, photos)), (n_groups**2 * width, table.shape[0]))
    runs = np.flatnonzero(np.diff(ordered.indptr))
    cells, places = np.divmod(runs, width)
    starts = np.append(0, ordered.data.cumsum())[ordered.indptr[np.append(runs, -1)]]
    photos = np.repeat(ordered.indices.astype(np.uint32), ordered.data)
    terms = (places * n_groups + cells % n_groups).astype(np.uint32)
    tokens = gibbs.Tokens(terms, starts.astype(np.uint64), photos, np.zeros_like(photos))
    return tokens, cells.searchsorted(range(n_groups**2 + 1)).tolist()
