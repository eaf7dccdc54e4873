import numpy as np
import pytest
from scipy.sparse import csr_array
from scipy.sparse.csgraph import connected_components

from phototagger.algorithms.held_out import NEAR_DUPLICATE, HeldOut
from phototagger.algorithms.voting import voter_weights
from phototagger.core.arrays import unit_rows
from phototagger.core.progress import quiet


@pytest.fixture(scope="module")
def pans():
    """In a pan, each frame is a near-duplicate of the next, and the last is not of the first."""
    rng = np.random.default_rng(0)
    steps = [np.r_[1, [0.25] * (size - 1)][:, None] for size in rng.choice([1, 1, 2, 6], 300)]
    frames = [(step * unit_rows(rng.normal(size=(len(step), 30)))).cumsum(axis=0) for step in steps]
    vectors = unit_rows(np.vstack(frames))
    return vectors, vectors[:, :8] > 0.1, HeldOut.choose(vectors, rng, quiet)


def test_a_fifth_is_set_aside_in_whole_chains_of_near_duplicates(pans):
    vectors, _, held_out = pans
    _, chains = connected_components(vectors @ vectors.T >= NEAR_DUPLICATE)
    assert len(held_out.rows) == len(vectors) // 5
    assert (held_out.rows == np.flatnonzero(np.isin(chains, chains[held_out.rows]))).all()
    assert (chains[held_out.shots] == chains[held_out.rows]).all()
    assert len(set(held_out.shots)) == len(set(chains[held_out.rows]))


def test_a_photo_is_judged_by_its_nearest_outside_its_shot(pans):
    vectors, tags, held_out = pans
    unit, agreements, hits = unit_rows(tags.astype(float)), [], []
    for row, shot in zip(held_out.rows, held_out.shots, strict=True):
        ranked = np.argsort(-vectors @ vectors[row])
        ranked = ranked[~np.isin(ranked, held_out.rows[held_out.shots == shot])][:100]
        agreements.append((unit[ranked[:10]] @ unit[row]).mean())
        weights = voter_weights(vectors[row], vectors[ranked])
        hits.append(
            tags[row, np.argmax(weights @ tags[ranked] + (1 - sum(weights)) * tags.mean(0))]
        )
    sparse = csr_array(tags.astype(int))
    assert held_out.agreement(vectors, sparse) == pytest.approx(agreements)
    assert held_out.validate(vectors, sparse, quiet).hits.tolist() == hits
