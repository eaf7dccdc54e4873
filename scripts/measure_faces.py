"""Measure what faces add to an import with SigLIP: python scripts/measure_faces.py FOLDER.

It imports some of the folder's photos as they are, and as 24 MP JPEGs that show three of them side
by side. Times are CPU times, of the workers too, so other programs disturb them little.
"""

import os
import sys
import tempfile
from pathlib import Path

import numpy as np
from PIL import Image

from phototagger import Library
from phototagger.descriptors import faces

_COUNT, _TURNS = 30, 2


def camera_jpeg(photos: list[Path], target: Path, grain: np.ndarray) -> None:
    picture = Image.new("RGB", (6000, 4000), "slategrey")
    for place, photo in enumerate(photos):
        picture.paste(Image.open(photo).resize((2000, 2000)), (2000 * place, 1000))
    Image.fromarray(np.minimum(np.asarray(picture), 240) + grain).save(target, quality=92)


def seconds_to_import(photos: Path, with_faces: bool) -> float:
    with tempfile.TemporaryDirectory() as scratch, Library.open(scratch) as library:
        library.configure(faces=with_faces)
        start = sum(os.times()[:4])
        if failed := library.import_photos(photos, descriptor="siglip").failed:
            sys.exit(str(failed[0]))
        return sum(os.times()[:4]) - start


def main() -> None:
    faces.install()
    photos = sorted(Path(sys.argv[1]).glob("*.jpg"))[: 3 * _COUNT]
    grain = np.random.default_rng(0).integers(0, 14, (4000, 6000, 1), np.uint8)  # As a sensor has.
    with tempfile.TemporaryDirectory() as given, tempfile.TemporaryDirectory() as large:
        for photo in photos:
            Path(given, photo.name).write_bytes(photo.read_bytes())
        for first in range(0, len(photos), 3):
            camera_jpeg(photos[first : first + 3], Path(large, f"{first}.jpg"), grain)
        for title, folder in ("As given", Path(given)), ("24 MP, three in each", Path(large)):
            turns = [[seconds_to_import(folder, on) for on in (False, True)] for _ in range(_TURNS)]
            without, with_faces = np.min(turns, axis=0) * 1000 / len([*folder.iterdir()])
            added = with_faces / without - 1
            print(f"{title}: {without:.0f} ms a photo, {with_faces:.0f} with faces ({added:+.0%})")


if __name__ == "__main__":
    main()
