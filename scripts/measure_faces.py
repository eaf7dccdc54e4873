"""Measure what faces add to an import with SigLIP: python scripts/measure_faces.py FOLDER.

It imports some of the folder's photos as they are, and as camera JPEGs that show three of them side
by side. Times are CPU times, of the workers too, so other programs disturb them little.
"""

import os
import shutil
import sys
import tempfile
from pathlib import Path

import numpy as np
from PIL import Image

from phototagger import Library
from phototagger.descriptors import faces

_COUNT, _TURNS = 30, 2
_CAMERAS = (4032, 3024), (6000, 4000)


def write_groups(photos: list[Path], folder: Path, size: tuple[int, int]) -> None:
    side = size[0] // 3
    grain = np.random.default_rng(0).integers(0, 14, (*size[::-1], 1), np.uint8)  # As a sensor has.
    for first in range(0, len(photos), 3):
        picture = Image.new("RGB", size, "slategrey")
        for place, photo in enumerate(photos[first : first + 3]):
            picture.paste(Image.open(photo).resize((side, side)), (side * place, side // 2))
        grainy = Image.fromarray(np.minimum(np.asarray(picture), 240) + grain)
        grainy.save(folder / f"{first}.jpg", quality=92)


def seconds_to_import(photos: Path, with_faces: bool) -> float:
    with tempfile.TemporaryDirectory() as scratch, Library.open(scratch) as library:
        library.configure(faces=with_faces)
        start = sum(os.times()[:4])
        if failed := library.import_photos(photos, descriptor="siglip").failed:
            sys.exit(str(failed[0]))
        return sum(os.times()[:4]) - start


def compare(title: str, folder: Path) -> None:
    turns = [[seconds_to_import(folder, on) for on in (False, True)] for _ in range(_TURNS)]
    without, with_faces = np.min(turns, axis=0) * 1000 / len([*folder.iterdir()])
    added = with_faces / without - 1
    print(f"{title}: {without:.0f} ms a photo, {with_faces:.0f} with faces ({added:+.0%})")


def main() -> None:
    faces.install()
    photos = sorted(Path(sys.argv[1]).glob("*.jpg"))[: 3 * _COUNT]
    with tempfile.TemporaryDirectory() as folder:
        for photo in photos[:_COUNT]:
            shutil.copy(photo, folder)
        compare("As given", Path(folder))
    for width, height in _CAMERAS:
        with tempfile.TemporaryDirectory() as folder:
            write_groups(photos, Path(folder), (width, height))
            compare(f"{width}×{height}, three in each", Path(folder))


if __name__ == "__main__":
    main()
