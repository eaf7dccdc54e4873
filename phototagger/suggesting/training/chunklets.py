"""LCE's chunklets, as groups of photos to show."""

from typing import TYPE_CHECKING

import numpy as np

from phototagger.algorithms.nearest import largest
from phototagger.core.arrays import Ints
from phototagger.core.records import Chunklet
from phototagger.snapshot.catalog import Catalog
from phototagger.snapshot.index import Index

if TYPE_CHECKING:  # scikit-learn is slow to import.
    from phototagger.algorithms.metric import LearnedMetric

_MOST_PHOTOS = 500


def describe_chunklets(metric: "LearnedMetric", photos: Ints, catalog: Catalog) -> list[Chunklet]:
    sizes = metric.memberships.sum(axis=0)
    kept = largest(sizes, max(int((sizes >= 1).sum()), 1))
    relations = metric.relations[np.ix_(kept, kept)] / sizes[kept]
    np.fill_diagonal(relations, -1)
    # LCE may give a chunklet one tag alone. Its photos' other tags tell it from its like.
    carried = (catalog.decisions.given[photos].T @ metric.memberships**2).T
    chunklets = []
    for position, chunklet in enumerate(kept):
        shares, members = carried[chunklet], metric.memberships[:, chunklet]
        tags = [tag for tag in largest(shares, 5).tolist() if shares[tag] > shares.max() / 5]
        typical = largest(members, min(12, int((members > members.max() / 3).sum())))
        related = largest(relations[position], min(3, len(kept) - 1)).tolist()
        texts = [*map(catalog.vocabulary.text, tags)]
        chunklets.append(Chunklet(float(sizes[chunklet]), texts, photos[typical].tolist(), related))
    return chunklets


def chunklet_photos(index: Index, chunklet: Chunklet) -> list[int]:
    """Return its typical photos, then those nearest to them, tagged or not.

    They are as many as it would have if the whole library had been tagged.
    """
    space, photos, model = index.space(), index.catalog().photos, index.model()
    typical = [photo for photo in chunklet.photos if photo in space and photo in photos]
    if not (typical and model):
        return typical
    learned_from = sum(each.size for each in model.report.chunklets)
    count = min(round(chunklet.size * len(space.ids) / learned_from), _MOST_PHOTOS)
    centre = space.vectors(np.array(typical)).mean(axis=0)
    nearest, _ = space.nearest(centre, count, space.among(photos.exists))
    return [*dict.fromkeys(typical + nearest.tolist())]
