"""Merging a photo's tokens, as in ToMe (Bolya et al. 2023), but sparing those that matter.

ToMe joins the most similar pairs. Weighting each token by the attention that it receives, and
joining by Ward's criterion, changes SigLIP's vectors about half as much at the same saving.
"""

import numpy as np

from phototagger.core.arrays import Matrix, Vector, unit_rows
from phototagger.descriptors.siglip.graphs import HEAD_WIDTH

_SAMPLED = slice(None, None, 4)
"""The queries that are asked how much each token matters."""
_LEAST_WEIGHT = 0.3
"""A patch that this layer ignores may matter to a later one."""


def attention_received(query: Matrix, key: Matrix, sizes: Vector) -> Vector:
    """Return the attention that each token's patches get, where the average patch gets 1."""
    asking = query[_SAMPLED].reshape(-1, query.shape[1] // HEAD_WIDTH, HEAD_WIDTH)
    scores = asking.swapaxes(0, 1) @ key.reshape(-1, *asking.shape[1:]).transpose(1, 2, 0)
    shares = np.exp((scores - scores.max(axis=2, keepdims=True)) * HEAD_WIDTH**-0.5)
    shares /= (shares @ sizes)[..., None]
    received: Vector = (sizes[_SAMPLED] @ shares).sum(axis=0)
    return received / np.average(received, weights=sizes)


def merge(stream: Matrix, sizes: Vector, attention: Vector, count: int) -> tuple[Matrix, Vector]:
    """Return `count` fewer tokens, and how many patches each stands for."""
    products, weights = stream @ stream.T, sizes * (attention + _LEAST_WEIGHT)
    lengths = np.sqrt(products.diagonal())
    costs = (1 - products / np.outer(lengths, lengths)) / np.add.outer(1 / weights, 1 / weights)
    np.fill_diagonal(costs, np.inf)
    groups = np.arange(len(stream))
    for _ in range(count):
        kept, lost = divmod(int(costs.argmin()), len(costs))
        # Lance and Williams's update, for Ward's criterion.
        joined = (weights[kept] + weights) * costs[kept] + (weights[lost] + weights) * costs[lost]
        weights[kept] += weights[lost]
        joined = (joined - weights * costs[kept, lost]) / (weights[kept] + weights)
        costs[kept] = costs[:, kept] = joined
        costs[lost] = costs[:, lost] = np.inf
        groups[groups == lost] = kept

    left, counts = np.unique(groups, return_counts=True)
    members, grown = (left[:, None] == groups) * sizes, counts > 1
    merged, sizes, parts = stream[left], members.sum(axis=1), members[grown]
    # A plain mean would be shorter than its parts, and later layers would move it too far.
    merged[grown] = unit_rows(parts @ stream) * (parts @ lengths / sizes[grown])[:, None]
    return merged, sizes
