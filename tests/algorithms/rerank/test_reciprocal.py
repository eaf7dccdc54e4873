import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from phototagger import rerank
from phototagger.algorithms.rerank import reciprocal
from phototagger.algorithms.rerank.definitions import reciprocal_lists
from phototagger.algorithms.rerank.trial import small_jobs
from phototagger.bench.reranking import completed
from tests.algorithms.rerank.rlsim_reference import mean_average_precision, nearest_lists, scattered
from tests.algorithms.rerank.test_rlsim_kernels import CASES


def in_real_numbers(lists, k):
    """The method's formulas, for lists so short that no row of a matrix is cut."""
    p = np.argsort(lists)
    p = np.argsort(np.argsort((p + 3 * k) * (p.T + 6 * k), kind="stable"))
    for reach in 0.75 * k, k, 1.25 * k, 1.5 * k:
        w = np.maximum(1 - p / reach, 0) / (p + 1) ** 0.125
        e = (w @ w) * (w @ w).T
        scores = e @ e / e.sum(axis=1) ** 0.75 / np.sqrt(p + 1)
        np.fill_diagonal(scores, np.inf)
        p = np.argsort(np.lexsort((p, -scores)))
    return np.argsort(p)


def test_the_fixed_point_follows_the_formulas(device):
    lists, k = scattered(32, 32), 16
    found = rerank(lists, k, device=device, method="reciprocal").ranks
    assert np.mean(found[:, :k] == in_real_numbers(lists, k)[:, :k]) > 0.95
    assert np.mean(found[:, :k] == lists[:, :k]) < 0.6


def test_the_trial_passes(engine):
    for job, right in small_jobs():
        np.testing.assert_array_equal(engine.run(job).lists, right)


@pytest.mark.parametrize("case", [name for name, job in CASES.items() if len(job.lists) < 200])
def test_lists_equal_the_definition(engine, case, monkeypatch):
    monkeypatch.setattr("phototagger.algorithms.rerank.plan.TILE_ENTRIES", 1000)
    arguments = CASES[case].lists, CASES[case].k, 2
    found = engine.run(reciprocal.plan(*arguments)).lists
    np.testing.assert_array_equal(found, reciprocal_lists(*arguments))


@settings(max_examples=40, deadline=None)
@given(
    n=st.integers(1, 30),
    length=st.integers(1, 30),
    k=st.integers(1, 12),
    iterations=st.integers(1, 3),
    seed=st.integers(0, 2**32),
)
def test_arbitrary_lists_equal_the_definition(engine, n, length, k, iterations, seed):
    lists = nearest_lists(np.random.default_rng(seed).random((n, n)), length)
    found = engine.run(reciprocal.plan(lists, k, iterations)).lists
    np.testing.assert_array_equal(found, reciprocal_lists(lists, k, iterations))
    assert [(row[0], len(set(row))) for row in found] == [(i, min(n, length)) for i in range(n)]


def test_photos_from_outside_a_cut_list_enter_it(device):
    labels, random = np.arange(200) // 10, np.random.default_rng(0)
    points = random.normal(size=(20, 16))[labels] + random.normal(size=(200, 16))
    lists = nearest_lists(np.linalg.norm(points[:, None] - points, axis=2), 15)
    found = rerank(lists, 10, device=device, method="reciprocal").ranks
    before, after = ((labels[each] == labels[:, None]).sum() for each in (lists, found))
    assert after > before


@pytest.mark.parametrize(
    ("name", "k", "length", "documented"),
    [
        ("soccer-gch", 40, 280, 35.01),
        ("soccer-acc", 40, 280, 50.31),
        ("soccer-bic", 40, 280, 49.94),
        ("mpeg7-idsc", 20, 700, 91.64),
    ],
)
def test_map_on_the_papers_collections(shared_data, device, name, k, length, documented):
    collection = np.load(shared_data / "rankings" / f"{name}.npz")
    initial = nearest_lists(collection["distances"])
    heads = rerank(initial[:, :length], k, device=device, method="reciprocal").ranks
    found = mean_average_precision(completed(heads, initial), collection["labels"])
    assert found == pytest.approx(documented, abs=0.005)
