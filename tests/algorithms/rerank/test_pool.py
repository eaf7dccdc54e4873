import numpy as np
import pytest

from phototagger.algorithms.rerank import POOL_SIZE
from phototagger.algorithms.rerank.pool import as_published, by_intersection, by_reciprocity
from phototagger.core.arrays import unit_rows
from tests.algorithms.rerank.rlsim_reference import intersection, nearest_lists, reference_rerank
from tests.algorithms.rerank.rlsim_support import opencl_name

EVERYDAY = [by_intersection, by_reciprocity]


def clustered(n, clusters):
    random = np.random.default_rng(n)
    labels = np.arange(n) % clusters
    vectors = random.normal(size=(clusters, 24))[labels] + 1.3 * random.normal(size=(n, 24))
    return unit_rows(vectors).astype(np.float32), labels


def nearest_to(vectors, photo):
    return np.argsort(-vectors @ vectors[photo], kind="stable")[:POOL_SIZE]


@pytest.mark.parametrize("reorder", [*EVERYDAY, as_published])
@pytest.mark.parametrize("n", [1, 2, 3, 30, POOL_SIZE])
def test_a_pool_is_reordered_alike_on_all_devices(n, reorder):
    vectors, _labels = clustered(n, 3)
    pool = vectors[nearest_to(vectors, 0)]
    order, timing = reorder(pool, opencl_name())
    assert timing.opencl
    assert sum(timing.rows().values()) == pytest.approx(timing.total_ms)
    assert timing.rows()["Compare photos"] > 0
    assert sorted(order) == list(range(1, n))
    np.testing.assert_array_equal(order, reorder(pool, "cpu")[0])


def test_the_paper_preset_is_plain_rlsim():
    vectors, _labels = clustered(40, 3)
    pool = vectors[nearest_to(vectors, 0)]
    expected = reference_rerank(nearest_lists(-pool @ pool.T), 15, 3, "jaccard")[0, 1:]
    np.testing.assert_array_equal(as_published(pool, None)[0], expected)


@pytest.mark.parametrize("reorder", EVERYDAY)
def test_identical_photos_keep_their_order(reorder):
    pool = np.eye(4, dtype=np.float32)[np.zeros(50, int)]
    assert reorder(pool, None)[0].tolist() == list(range(1, 50))


@pytest.mark.parametrize(("n", "clusters", "top"), [(30, 5, 5), (250, 10, 20)])
@pytest.mark.parametrize("reorder", EVERYDAY)
def test_a_photos_own_cluster_comes_forward(n, clusters, top, reorder):
    vectors, labels = clustered(n, clusters)
    before = after = 0
    for photo in range(30):
        nearest = nearest_to(vectors, photo)
        order, _timing = reorder(vectors[nearest], None)
        before += np.sum(labels[nearest[1 : top + 1]] == labels[photo])
        after += np.sum(labels[nearest[order[:top]]] == labels[photo])
    assert after > before


@pytest.mark.parametrize("reorder", EVERYDAY)
@pytest.mark.parametrize("n", [5, 30, 250])
def test_a_duplicate_stays_first(n, reorder):
    vectors, _labels = clustered(n, 3)
    for photo in range(5):
        pool = vectors[[photo, *nearest_to(vectors, photo)]]
        assert reorder(pool, None)[0][0] == 1


def intersection_pull(lists, k):
    scores = np.array([intersection(lists[0], other, k) for other in lists])
    return scores / scores.max()


def reciprocal_pull(lists, k):
    p = np.argsort(lists)
    w = np.maximum(1 - p / k, 0) / (p + 1) ** 0.125
    e = (w @ w) * (w @ w).T
    scores = e @ e[0] / e.sum(axis=1) ** 0.75
    return 1.5 * np.sqrt(scores / scores.max()) + np.exp(-np.arange(len(lists)) / 10)


@pytest.mark.parametrize(
    ("reorder", "pull", "k"),
    [(by_intersection, intersection_pull, 15), (by_reciprocity, reciprocal_pull, 20)],
)
def test_a_score_shortens_the_distance(device, reorder, pull, k):
    vectors, _labels = clustered(120, 4)
    pool = vectors[nearest_to(vectors, 0)]
    shortened = (1 - pool @ pool[0]) / np.exp(pull(nearest_lists(-pool @ pool.T), k))
    order, _timing = reorder(pool, device)
    np.testing.assert_allclose(shortened[order], np.sort(shortened[1:]), rtol=0.005)
    assert (order != np.arange(1, 120)).any()
