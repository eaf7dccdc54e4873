"""A JPEG's preview stands in for its picture only where it shows the same."""

from datetime import datetime

import numpy as np
import pytest
from PIL import Image, ImageOps

from phototagger.demo.camera import camera_jpeg, encoded, preview_of
from phototagger.media.decode import decode
from tests.media.samples import scene

PICTURE = scene(1, (1200, 800))
TAKEN = b"2024:05:01 09:00:00"


def marked(image):
    """Paint the bottom, where only a test would look."""
    image = image.copy()
    image.paste("red", (0, image.height * 3 // 4, *image.size))
    return image


def is_from_preview(tmp_path, preview, picture=PICTURE, pixels=20_000, change=lambda data: data):
    data = camera_jpeg(encoded(picture), preview_of(marked(preview)), datetime(2024, 5, 1, 9))
    (path := tmp_path / "a.jpg").write_bytes(change(data))
    found = decode(path, pixels)
    assert (found.width, found.height) == picture.size
    assert found.fingerprint == decode(path).fingerprint
    return np.abs(np.asarray(found.image)[-1] - np.array([255, 0, 0])).max() < 10


def test_a_thumbnail_is_made_from_the_preview(tmp_path):
    assert is_from_preview(tmp_path, PICTURE)


def test_a_large_picture_is_not(tmp_path):
    assert not is_from_preview(tmp_path, PICTURE, pixels=200_000)


@pytest.mark.parametrize(
    "edited",
    [
        scene(2, (1200, 800)),
        ImageOps.mirror(PICTURE),
        PICTURE.crop((0, 0, 1200, 700)),
        PICTURE.convert("L"),
        Image.eval(PICTURE, lambda level: min(level + 12, 255)),
    ],
    ids=["another", "mirrored", "cropped", "grey", "lighter"],
)
def test_a_preview_that_an_editor_left_is_not_used(tmp_path, edited):
    assert not is_from_preview(tmp_path, PICTURE, edited)


@pytest.mark.parametrize(
    "change",
    [
        lambda data: data.replace(TAKEN, b"2025:01:02 03:04:05", 1),
        lambda data: data[:-3000],
        lambda data: data[: data.rindex(b"\xff\xd8")],
    ],
    ids=["saved later", "preview cut short", "preview dropped"],
)
def test_nor_is_one_of_a_file_that_was_changed(tmp_path, change):
    assert not is_from_preview(tmp_path, PICTURE, change=change)
