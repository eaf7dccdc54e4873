"""Visual words: SIFT features, each replaced by the nearest of 1,000 typical ones."""

import io
from collections.abc import Sequence

import cv2
import numpy as np
from PIL import Image

from phototagger.core.arrays import Ints, Matrix
from phototagger.core.progress import Progress, quiet
from phototagger.descriptors.descriptor import scaled

WORDS = 1000
MAX_FEATURES = 128

_LENGTH = 128
_PIXELS = 160 * 120
_FEATURES_A_WORD = 10
_BATCH = 2048
_PASSES = 2
_SAMPLE = 60 * WORDS


def sift(image: Image.Image) -> Ints:
    """Return the photo's strongest SIFT features, a row of 128 bytes each. A flat one has none."""
    grey = np.asarray(scaled(image.convert("L"), _PIXELS))
    _, features = cv2.SIFT.create(MAX_FEATURES).detectAndCompute(grey, None)
    if features is None:
        return np.empty((0, _LENGTH), np.uint8)
    return features[:MAX_FEATURES].astype(np.uint8)  # OpenCV keeps all that tie for last place.


def sift_thumbnail(job: tuple[str, bytes | None]) -> Ints | None:
    """Take a digest and its JPEG. Here, a worker has neither SciPy nor SQLAlchemy to load."""
    return sift(Image.open(io.BytesIO(job[1]))) if job[1] else None


def fit_codebook(
    features: Sequence[Ints], random_state: int = 0, progress: Progress = quiet
) -> Matrix:
    """Return the words that k-means finds in a sample of the features, one array a photo."""
    from sklearn.cluster import MiniBatchKMeans  # Slow to load, and `sift` workers do without it.

    rng = np.random.default_rng(random_state)
    share = _SAMPLE / max(sum(map(len, features)), 1)
    chosen = [rows[rng.random(len(rows)) < share] for rows in features]
    sample = _rooted(rng.permutation(np.concatenate([np.empty((0, _LENGTH), np.uint8), *chosen])))
    words = min(WORDS, len(sample) // _FEATURES_A_WORD)
    if not words:
        return sample[:1]
    means = MiniBatchKMeans(
        words, init=sample[:words], n_init=1, compute_labels=False, random_state=random_state
    )
    batches = np.array_split(sample, max(len(sample) // _BATCH, 1)) * _PASSES
    for done, batch in enumerate(batches):
        progress("Finding visual words", done, len(batches))
        means.partial_fit(batch)
    codebook: Matrix = means.cluster_centers_
    return codebook


def quantise(features: Ints, codebook: Matrix) -> Ints:
    """Return the id of each feature's nearest word. An empty codebook gives no words."""
    if not len(codebook):
        return np.empty(0, np.int16)
    nearness = _rooted(features) @ codebook.T
    nearness -= np.einsum("ij,ij->i", codebook, codebook) / 2
    words: Ints = nearness.argmax(axis=1).astype(np.int16)
    return words


def _rooted(features: Ints) -> Matrix:
    """Take roots of the normalised histograms, so that no large bin decides a distance."""
    histograms = features.astype(np.float32)
    roots: Matrix = np.sqrt(histograms / np.maximum(histograms.sum(axis=1, keepdims=True), 1))
    return roots
