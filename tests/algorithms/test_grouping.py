import numpy as np
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.spatial.distance import pdist

from phototagger.algorithms.faces import grouping


def crowd(people, each, noise):
    rng = np.random.default_rng(0)
    who = rng.permutation(np.repeat(np.arange(people), each))
    centres = rng.normal(0, 0.047, (people, 128))
    return (centres[who] + rng.normal(0, noise, (len(who), 128))).astype(np.float32), who


def together(labels):
    return labels[:, None] == labels


def test_one_block_is_scipys_average_linkage():
    vectors, who = crowd(20, 10, 0.029)
    tree = linkage(pdist(vectors, "sqeuclidean"), "average")
    expected = fcluster(tree, grouping._REACH, "distance")
    assert len({*who}) < len({*expected}) < len(who) / 2
    assert (together(grouping.group(vectors)) == together(expected)).all()


def test_people_that_blocks_cut_apart_come_together(monkeypatch):
    monkeypatch.setattr(grouping, "_A_BLOCK", 60)
    vectors, who = crowd(30, 20, 0.025)
    assert (together(grouping.group(vectors)) == together(who)).all()


def test_no_faces_and_identical_faces(monkeypatch):
    monkeypatch.setattr(grouping, "_A_BLOCK", 10)
    assert len(grouping.group(np.empty((0, 128), np.float32))) == 0
    assert {*grouping.group(np.ones((50, 128), np.float32))} == {0}
