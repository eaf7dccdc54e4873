"""RL-Sim*: photos whose nearest neighbours agree move closer (Okada and Pedronette).

Each iteration of a `Job` runs the three kernels of the paper's section 3.2.2, which
`compiled.rlsim` shows plainly: initialise, update distances by the intersection (1) or Jaccard (2)
measure, and sort the lists.
"""

import numpy as np

from phototagger.algorithms.rerank.job import Job
from phototagger.algorithms.rerank.plan import Launcher, Plan
from phototagger.core.arrays import Ints

PAPER_K, PAPER_ITERATIONS = 15, 3


def first_scores(tops: Ints) -> Plan:
    """Plan to score every photo against the first by the intersection measure, given all top k."""
    return Plan(Job.method, _score_first, tops)


def _score_first(device: Launcher, tops: Ints) -> Ints:
    n, k = tops.shape
    own, scores = device.empty(device.groups, n), device.empty(n)
    device.launch("update", "intersect_first", n, device.put(tops), k, own, scores)
    return device.get(scores, np.empty(n, np.int32))
