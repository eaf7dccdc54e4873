"""Which photos come first, when there are hours of work to do."""

from collections.abc import Iterable

import numpy as np

from phototagger.core.shots import BURST_SECONDS
from phototagger.snapshot.catalog import Catalog


def by_use(catalog: Catalog, photo_ids: Iterable[int]) -> list[int]:
    """Put the tagged photos first, since they vote, and in each group one photo of every burst.

    Otherwise they are shuffled. What is done is then a fair sample of the collection, both for
    suggestions and for the time that the rest will take.
    """
    ids = catalog.photos.remaining(np.fromiter(photo_ids, np.int64))
    contexts, untagged = catalog.photos.contexts.all, ~catalog.decisions.tagged[ids]
    times, folders = contexts.time[ids], np.nan_to_num(contexts.folder[ids])
    in_time, in_burst = np.lexsort([untagged, times, folders]), np.zeros(len(ids), bool)
    is_soon = np.diff(times[in_time]) <= BURST_SECONDS
    in_burst[in_time[1:]] = is_soon & (np.diff(folders[in_time]) == 0)
    shuffled = np.random.default_rng(0).permutation(len(ids))
    ordered: list[int] = ids[np.lexsort([shuffled, in_burst, untagged])].tolist()
    return ordered
