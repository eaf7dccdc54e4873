"""LCE's chunklets, as groups of photos to show."""

import numpy as np

from phototagger.algorithms.metric import LearnedMetric
from phototagger.algorithms.nearest import largest
from phototagger.core.arrays import Ints
from phototagger.core.records import Chunklet
from phototagger.snapshot.vocabulary import Vocabulary


def describe_chunklets(
    metric: LearnedMetric, photos: Ints, vocabulary: Vocabulary
) -> list[Chunklet]:
    sizes = metric.memberships.sum(axis=0)
    kept = largest(sizes, max(int((sizes >= 1).sum()), 1))
    relations = metric.relations[np.ix_(kept, kept)] / sizes[kept]
    np.fill_diagonal(relations, -1)
    chunklets = []
    for position, chunklet in enumerate(kept):
        shares, members = metric.tag_distributions[chunklet], metric.memberships[:, chunklet]
        tags = [tag for tag in largest(shares, 5).tolist() if shares[tag] > shares.max() / 25]
        typical = largest(members, min(12, int((members > members.max() / 3).sum())))
        related = largest(relations[position], min(3, len(kept) - 1)).tolist()
        texts = [*map(vocabulary.text, tags)]
        chunklets.append(Chunklet(float(sizes[chunklet]), texts, photos[typical].tolist(), related))
    return chunklets
