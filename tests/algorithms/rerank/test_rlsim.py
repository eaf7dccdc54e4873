from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from phototagger import PhototaggerError, rerank
from tests.algorithms.rerank.rlsim_reference import (
    mean_average_precision,
    nearest_lists,
    reference_rerank,
    scattered,
)

LISTS = scattered(60, 30)


def test_the_defaults_are_the_papers(device):
    result = rerank(LISTS, device=device)
    np.testing.assert_array_equal(result.ranks, reference_rerank(LISTS, 15, 3, "jaccard"))
    assert (result.ranks != LISTS).any()


@pytest.mark.parametrize(("method", "name"), [("rlsim", "RL-Sim*"), ("reciprocal", "Reciprocal")])
def test_the_timing_says_what_ran(device, method, name):
    timing = rerank(LISTS, device=device, method=method).timing
    assert timing.summary().startswith(f"{name} on {device}")
    assert sum(timing.rows().values()) == pytest.approx(timing.total_ms)
    assert (timing.device, timing.opencl, timing.fallback) == (device, device != "cpu", None)
    assert min(timing.initialise_ms, timing.update_ms, timing.sort_ms, timing.total_ms) > 0


@pytest.mark.parametrize("iterations", [0, 2])
def test_the_callers_array_is_left_alone(device, iterations):
    given = np.ascontiguousarray(LISTS, np.int32)
    result = rerank(given, iterations=iterations, device=device)
    np.testing.assert_array_equal(given, LISTS)
    np.testing.assert_array_equal(result.ranks, reference_rerank(LISTS, 15, iterations, "jaccard"))
    assert not np.shares_memory(result.ranks, given)


@pytest.mark.parametrize(
    "given",
    [LISTS.tolist(), LISTS.astype(np.uint8), LISTS.astype(">u8"), np.asfortranarray(LISTS)],
    ids=["nested lists", "bytes", "big-endian", "by columns"],
)
def test_any_table_of_integers_will_do(given):
    np.testing.assert_array_equal(rerank(given).ranks, rerank(LISTS).ranks)


@pytest.mark.parametrize(("given", "shape"), [([], (0, 0)), (np.empty((0, 5), int), (0, 5))])
@pytest.mark.parametrize("method", ["rlsim", "reciprocal"])
def test_no_lists(device, given, shape, method):
    result = rerank(given, device=device, method=method)
    assert (result.ranks.shape, result.timing.device) == (shape, device)


def test_an_own_id_that_a_tie_displaced_moves_to_the_front():
    given = np.array([[0, 1, 2], [0, 1, 2], [0, 1, 2]], np.int32)
    assert rerank(given, iterations=0).ranks.tolist() == [[0, 1, 2], [1, 0, 2], [2, 0, 1]]
    assert given.tolist() == [[0, 1, 2]] * 3


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"ranks": [0, 1]}, r"shape is \(2,\)"),
        ({"ranks": [[], []]}, r"shape is \(2, 0\)"),
        ({"ranks": [[0, 1], [1]]}, "same length"),
        ({"ranks": [[0.0, 0.5], [0.5, 0.0]]}, "integer ids, not float64"),
        ({"ranks": [[0, 1], [1, -1]]}, "List 1 holds the id -1"),
        ({"ranks": [[0, 2**32 + 1], [1, 0]]}, "List 0 holds the id 4294967297"),
        ({"ranks": [[0, 1, 2], [1, 0, 0], [2, 0, 1]]}, "List 1 holds the id 0 more than once"),
        ({"ranks": [[0, 1], [1, 0], [0, 1]]}, "List 2 lacks its own id"),
        ({"k": 0}, "k must be"),
        ({"k": 2.5}, "k must be"),
        ({"iterations": -1}, "iterations must be"),
        ({"measure": "kendall"}, "not 'kendall'"),
        ({"method": "magic"}, "not 'magic'"),
        ({"device": "abacus"}, "no device 'abacus'; use one of 'opencl', 'cpu'"),
    ],
)
def test_bad_input_is_explained(arguments, message):
    with pytest.raises(PhototaggerError, match=message):
        rerank(**{"ranks": LISTS} | arguments)


def test_threads_do_not_disturb_each_other(device):
    def reranked(n):
        return rerank(scattered(n, 40), device=device).ranks.tolist()

    sizes = range(100, 132)
    with ThreadPoolExecutor(4) as threads:
        together = list(threads.map(reranked, sizes))
    assert together == [reranked(n) for n in sizes]


@pytest.mark.parametrize(
    ("name", "length", "documented"),
    [
        ("soccer-gch", 280, [32.32, 33.49, 33.98]),
        ("soccer-acc", 280, [37.28, 46.23, 45.23]),
        ("soccer-bic", 280, [39.26, 44.22, 45.45]),
        ("mpeg7-idsc", 700, [80.98, 85.54, 86.56]),
    ],
)
def test_map_on_the_papers_collections(shared_data, device, name, length, documented):
    collection = np.load(shared_data / "rankings" / f"{name}.npz")
    initial = nearest_lists(collection["distances"])
    head, tail = initial[:, :length], initial[:, length:]
    heads = [rerank(head, measure=m, device=device).ranks for m in ("jaccard", "intersection")]
    found = [mean_average_precision(np.c_[h, tail], collection["labels"]) for h in [head, *heads]]
    print(f"\n{name} on {device}:", *(f"{value:.2f}" for value in found))
    assert found == pytest.approx(documented, abs=0.005)
