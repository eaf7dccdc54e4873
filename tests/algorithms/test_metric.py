"""Training is measured here on photos that it never saw, where it has room to gain and to lose."""

import numpy as np
import pytest
from scipy.sparse import csr_array

from phototagger.algorithms.metric import learn_metric
from phototagger.core.arrays import unit_rows

CLASSES, TRAINING, TEST = 8, 400, 1000


def photos(spreads, seed):
    """Classes differ in the first eight values. `spreads` is the noise in each value."""
    rng = np.random.default_rng(seed)
    labels = rng.integers(CLASSES, size=TRAINING + TEST)
    values = rng.normal(size=(len(labels), len(spreads))) * spreads
    values[np.arange(len(labels)), labels] += 1
    return unit_rows(values - values.mean(axis=0)).astype(np.float32), labels


def accuracy(vectors, labels, paper=False, train=True):
    tags = csr_array(np.eye(CLASSES, dtype=int)[labels[:TRAINING]])
    no_words = csr_array((TRAINING, 1), dtype=int)
    transform = learn_metric(vectors[:TRAINING], tags, no_words, paper=paper).transform
    placed = unit_rows(vectors @ transform) if train and transform is not None else vectors
    nearest = np.argsort(-placed[TRAINING:] @ placed[:TRAINING].T)[:, :15]
    votes = tags.toarray()[nearest].sum(axis=1)
    return np.mean(votes.argmax(axis=1) == labels[TRAINING:])


@pytest.mark.parametrize("seed", range(3))
def test_training_helps_where_noise_hides_the_signal(seed):
    data = photos(np.r_[[0.3] * 8, [2.0] * 8], seed)
    assert accuracy(*data) > accuracy(*data, train=False) + 0.2


@pytest.mark.parametrize("seed", range(3))
def test_training_does_not_hurt_where_whitening_would(seed):
    data = photos(np.r_[[0.4] * 8, [0.01] * 250], seed)
    plain = accuracy(*data, train=False)
    assert 0.6 < plain < 0.95
    assert accuracy(*data, paper=True) < plain - 0.1
    assert accuracy(*data) >= plain - 0.02
