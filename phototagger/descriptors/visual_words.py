"""Visual words: SIFT features, each replaced by the nearest of 1,000 typical ones."""

import io
import math
from collections.abc import Sequence
from contextlib import suppress

import cv2
import numpy as np
from PIL import Image

from phototagger.core.arrays import Ints, Matrix
from phototagger.core.progress import Progress, quiet
from phototagger.descriptors.descriptor import scaled

WORDS = 1000
VERSION = 2
"""Changes with the features, so that old words are never mixed with new."""

_LENGTH = 128
_PIXELS, _POINTS = 100 * 75, 48
_PATCH, _FLAT = 16, 2  # Its side in pixels, and the most that its greys differ by noise alone.
_FEATURES_A_WORD = 10
_BATCH = 2048
_PASSES = 2
_SAMPLE = 60 * WORDS


def sift(image: Image.Image) -> Ints:
    """Return SIFT features on a grid of about 48 points, 128 bytes each. Flat patches have none.

    A grid tells as much of a photo's tags as Lowe's keypoints do, and finding those is most of
    SIFT's cost.
    """
    grey = np.asarray(scaled(image.convert("L"), _PIXELS))
    (height, width), patch = grey.shape, np.ones((_PATCH, _PATCH), np.uint8)
    contrasts = cv2.morphologyEx(grey, cv2.MORPH_GRADIENT, patch)
    columns = round(math.sqrt(_POINTS * width / height))
    points = [
        cv2.KeyPoint(x, y, _PATCH / 6, angle=0)  # OpenCV describes six times a point's size.
        for x in _evenly(columns, width)
        for y in _evenly(round(_POINTS / columns), height)
        if contrasts[y, x] > _FLAT
    ]
    _, features = cv2.SIFT.create(nOctaveLayers=1).compute(grey, points)
    return np.asarray(features if points else np.empty((0, _LENGTH)), np.uint8)


def sift_thumbnails(jpegs: dict[str, bytes | None]) -> dict[str, Ints]:
    """Return the features of those that can be read. A worker needs no SciPy for this."""
    found = {}
    for digest, jpeg in jpegs.items():
        with suppress(OSError):
            image = Image.open(io.BytesIO(jpeg or b""))
            image.draft("L", (math.isqrt(_PIXELS),) * 2)
            found[digest] = sift(image)
    return found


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


def _evenly(count: int, length: int) -> list[int]:
    return [place * length // (count + 1) for place in range(1, count + 1)]


def _rooted(features: Ints) -> Matrix:
    """Take roots of the normalised histograms, so that no large bin decides a distance."""
    histograms = features.astype(np.float32)
    roots: Matrix = np.sqrt(histograms / np.maximum(histograms.sum(axis=1, keepdims=True), 1))
    return roots
