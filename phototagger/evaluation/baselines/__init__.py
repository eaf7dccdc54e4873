"""The metric learners that Wu et al. 2009 compare pRCA with. Their seventh is the plain metric."""

from collections.abc import Callable

import numpy as np

from phototagger.core.arrays import Ints, Matrix
from phototagger.core.progress import Progress, quiet
from phototagger.evaluation.baselines.clusters import side_information
from phototagger.evaluation.baselines.itml import itml
from phototagger.evaluation.baselines.neighbourhoods import lmnn, nca
from phototagger.evaluation.baselines.scatter import dca, rca, rdml

__all__ = ["BASELINES", "side_information"]

MetricLearner = Callable[[Matrix, Ints, Progress], Matrix]


def _on_clustered(learner: MetricLearner) -> MetricLearner:
    """Leave out photos labelled −1. With fewer than two clusters there is nothing to learn."""

    def learn(vectors: Matrix, labels: Ints, progress: Progress = quiet) -> Matrix:
        clustered = (labels >= 0) & (np.bincount(labels + 1)[labels + 1] > 1)
        clusters, dense = np.unique(labels[clustered], return_inverse=True)
        points = vectors[clustered].astype(np.float64)
        if len(clusters) < 2 or not np.ptp(points, axis=0).any():
            return np.eye(vectors.shape[1], dtype=np.float32)
        return learner(points, dense, progress).astype(np.float32)

    return learn


BASELINES: dict[str, MetricLearner] = {
    learner.__name__.upper(): _on_clustered(learner)
    for learner in (rca, dca, itml, lmnn, nca, rdml)
}
"""Each takes unit vectors and cluster labels, and returns a map to apply as `vectors @ map`."""
