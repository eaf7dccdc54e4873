"""The visual words of the photos that training looks at, computed once and cached."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from phototagger.core.arrays import Ints, Matrix, small_matrices
from phototagger.core.progress import Progress
from phototagger.core.workers import work_in_batches
from phototagger.descriptors.visual_words import VERSION, fit_codebook, quantise, sift_thumbnails
from phototagger.store.derived import load_arrays, save_arrays
from phototagger.store.folder import Store

_PHOTOS_FOR_CODEBOOK = 1000
_GROWTH = 3  # A codebook is fitted again once there are this many times as many photos.
_A_JOB = 50  # One thumbnail takes hardly longer than its trip to a worker.


class _Cache(NamedTuple):
    codebook: Matrix
    shaped_by: int
    words: dict[str, Ints]
    """By thumbnail."""


@small_matrices()  # The workers have the other cores.
def word_counts(store: Store, thumbnails: list[str], progress: Progress) -> csr_array:
    """Return a row of counts for each thumbnail."""
    distinct = sorted(set(thumbnails))
    sample = distinct[:_PHOTOS_FOR_CODEBOOK]  # Digests are in random order.
    cache = _load(store)
    if cache is None or cache.shaped_by * _GROWTH <= len(sample):
        features: dict[str, Ints] = {}
        _extract(store, sample, features.__setitem__, "Sampling details", progress)
        codebook = fit_codebook([features[each] for each in sorted(features)], progress=progress)
        words = {thumbnail: quantise(found, codebook) for thumbnail, found in features.items()}
        cache = _Cache(codebook, len(sample), words)

    def keep(thumbnail: str, found: Ints) -> None:
        cache.words[thumbnail] = quantise(found, cache.codebook)

    try:
        lacking = [thumbnail for thumbnail in distinct if thumbnail not in cache.words]
        _extract(store, lacking, keep, "Reading details", progress)
    finally:
        _save(store, cache, distinct)
    rows = [cache.words.get(thumbnail, np.empty(0, np.int16)) for thumbnail in thumbnails]
    entries = np.repeat(np.arange(len(rows)), list(map(len, rows))), np.concatenate(rows)
    shape = len(rows), max(len(cache.codebook), 1)
    return csr_array((np.ones(len(entries[0]), np.int32), entries), shape)


def _extract(
    store: Store,
    thumbnails: list[str],
    keep: Callable[[str, Ints], None],
    stage: str,
    progress: Progress,
) -> None:
    def save(results: list[tuple[dict[str, bytes | None], dict[str, Ints] | Exception]]) -> None:
        for _, found in results:
            if isinstance(found, dict):  # Without words, a photo still counts by its tags.
                for thumbnail, features in found.items():
                    keep(thumbnail, features)

    jobs = (
        {each: store.thumbnails.read(each) for each in thumbnails[start : start + _A_JOB]}
        for start in range(0, len(thumbnails), _A_JOB)
    )
    work_in_batches(sift_thumbnails, jobs, save, stage, len(thumbnails), progress, len)


def _load(store: Store) -> _Cache | None:
    if (stored := load_arrays(store.cache("visual-words"))).get("version") != VERSION:
        return None
    rows = np.split(stored["words"], stored["ends"])[:-1]
    words = dict(zip(stored["thumbnails"].tolist(), rows, strict=True))
    return _Cache(stored["codebook"], int(stored["shaped_by"]), words)


def _save(store: Store, cache: _Cache, thumbnails: list[str]) -> None:
    kept = {
        thumbnail: cache.words[thumbnail] for thumbnail in thumbnails if thumbnail in cache.words
    }
    arrays = {
        "version": VERSION,
        "codebook": cache.codebook,
        "shaped_by": cache.shaped_by,
        "thumbnails": np.array(list(kept), str),
        "words": np.concatenate([np.empty(0, np.int16), *kept.values()]),
        "ends": np.cumsum(list(map(len, kept.values())), dtype=np.int64),
    }
    save_arrays(store.cache("visual-words"), arrays)
