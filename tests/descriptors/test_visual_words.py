import io

import numpy as np
import pytest
from PIL import Image

from phototagger.core.errors import Cancelled
from phototagger.descriptors.visual_words import (
    WORDS,
    fit_codebook,
    quantise,
    sift,
    sift_thumbnails,
)


def blobs(seed):
    noise = np.random.default_rng(seed).integers(256, size=(45, 60), dtype=np.uint8)
    return Image.fromarray(noise).resize((360, 270), Image.Resampling.BICUBIC).convert("RGB")


def random_features(count):
    return np.random.default_rng(0).integers(256, size=(count, 128), dtype=np.uint8)


@pytest.mark.parametrize("size", [(360, 270), (270, 360), (300, 300), (900, 60)])
def test_a_busy_photo_of_any_shape_gives_about_as_many_features(size):
    features = sift(blobs(0).resize(size))
    assert (features.shape[1], features.dtype) == (128, np.uint8)
    assert 42 <= len(features) <= 52


def test_a_thumbnail_that_is_absent_or_unreadable_costs_the_others_nothing():
    blobs(0).save(jpeg := io.BytesIO(), "JPEG")
    whole = jpeg.getvalue()
    found = sift_thumbnails({"absent": None, "cut": whole[:2000], "text": b"?", "whole": whole})
    assert {digest: len(features) for digest, features in found.items()} == {"whole": 48}


@pytest.mark.parametrize("size", [(1, 1), (1, 900), (300, 200)])
def test_a_flat_photo_gives_none(size):
    assert sift(Image.new("RGB", size, "blue")).shape == (0, 128)


def test_a_smaller_and_darker_copy_keeps_its_words():
    features = [sift(blobs(seed)) for seed in range(8)]
    codebook = fit_codebook(features)

    def bag(rows):
        return np.bincount(quantise(rows, codebook), minlength=len(codebook))

    copy = bag(sift(blobs(3).reduce(2).point(lambda value: value // 2)))
    assert np.argmax([np.minimum(copy, bag(rows)).sum() for rows in features]) == 3


def test_each_feature_gets_its_nearest_word():
    features = random_features(300)
    codebook = fit_codebook([features])
    roots = np.sqrt(features / features.sum(axis=1, keepdims=True))
    nearest = np.linalg.norm(roots[:, None] - codebook, axis=2).argmin(axis=1)
    assert (quantise(features, codebook) == nearest).all()


@pytest.mark.parametrize(("count", "words"), [(0, 0), (3, 1), (250, 25), (10_500, WORDS)])
def test_the_codebook_grows_with_the_features(count, words):
    features = random_features(count)
    codebook = fit_codebook([features, features[:0]])
    assert codebook.shape == (words, 128)
    assert len(quantise(features, codebook)) == count
    assert len(quantise(features[:0], codebook)) == 0


def test_no_photos_give_no_words():
    assert len(quantise(random_features(5), fit_codebook([]))) == 0


def test_the_seed_fixes_the_codebook():
    features = [random_features(400)]
    assert (fit_codebook(features, 1) == fit_codebook(features, 1)).all()
    assert (fit_codebook(features, 1) != fit_codebook(features, 2)).any()


def test_fitting_can_be_cancelled():
    def cancel(*_):
        raise Cancelled

    with pytest.raises(Cancelled):
        fit_codebook([random_features(400)], progress=cancel)
