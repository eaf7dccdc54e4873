"""A first import of 24 MP JPEGs: its keywords beside ExifTool, and all of it beside the model."""

import shutil
import subprocess
import tempfile
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from datetime import datetime, timedelta
from functools import partial
from pathlib import Path

import numpy as np
from PIL import Image

from phototagger.bench import bare
from phototagger.bench.measuring import Measurement, milliseconds
from phototagger.core.errors import Cancelled, PhototaggerError
from phototagger.core.progress import READING
from phototagger.core.workers import map_in_workers
from phototagger.core.workers.threads import CORES
from phototagger.demo.camera import camera_jpeg, encoded, preview_of
from phototagger.demo.scenes import write_scenes
from phototagger.descriptors.siglip import SIGLIP
from phototagger.library import Library

_SECONDS = 3600
_DISTINCT = 100  # Further files are links to these, to spare the disk.
_ON_SCREEN = range(1, 25)
_FIELDS = (
    "Subject HierarchicalSubject TagsList Keywords XPKeywords RegionInfo PersonInImage Rating Label"
    " Title Description DateTimeOriginal OffsetTimeOriginal GPSLatitude GPSLongitude City Country"
    " Make Model Lens ExposureTime FNumber ISO FocalLength"
)


def keywords(photos: int) -> Iterator[Measurement]:
    """Time an import until every file is found by its keyword, and a screenful has thumbnails.

    The two take turns, and each keeps its best time. ExifTool runs once on each core.
    """

    def stop_at_the_pictures(stage: str, done: int, total: int) -> None:
        if stage == READING:
            raise Cancelled

    def skim(folder: Path) -> None:
        with Library.open(folder) as library:
            with suppress(Cancelled):
                library.import_photos(
                    paths[0].parent, first=lambda: _ON_SCREEN, progress=stop_at_the_pictures
                )
            if len(library.photo_ids("Oslo")) < len(paths):
                raise PhototaggerError("The import did not find every keyword.")

    def exiftool(share: list[Path]) -> None:
        command = ["exiftool", "-fast2", "-json", "-n", *(f"-{each}" for each in _FIELDS.split())]
        names = b"\n".join(map(bytes, share))
        subprocess.run([*command, "-@", "-"], input=names, capture_output=True, check=True)

    ours, theirs = [], []
    with tempfile.TemporaryDirectory() as scratch, ThreadPoolExecutor(CORES) as threads:
        paths = _camera_jpegs(Path(scratch, "photos"), max(photos // 20, 100), previews=False)
        shares = [paths[start::CORES] for start in range(CORES)]
        for turn in range(2):
            if shutil.which("exiftool"):
                theirs.append(milliseconds(lambda: [*threads.map(exiftool, shares)]))
            ours.append(milliseconds(partial(skim, Path(scratch, f"library {turn}"))))
    work = f"Keywords of {len(paths):,} 24 MP JPEGs, {1000 * len(paths) / min(ours):,.0f} a second"
    yield Measurement(work, min(ours), "ms", "ExifTool on all cores", min(theirs, default=None))


def importing(photos: int) -> Iterator[Measurement]:
    """The two take turns, each starting its workers afresh, and each keeps its best time."""
    count = max(photos // 1000, 4)
    for previews in (False, True) if SIGLIP.is_installed() else ():
        ours, theirs = [], []
        with tempfile.TemporaryDirectory() as scratch:
            paths = _camera_jpegs(folder := Path(scratch, "photos"), count, previews, count)
            for turn in range(2):
                described = map_in_workers(bare.describe, paths, timeout=_SECONDS)
                theirs.append(milliseconds(partial(list, described)))
                with Library.open(Path(scratch, f"library {turn}")) as library:
                    work = partial(library.import_photos, folder, descriptor=SIGLIP.name)
                    ours.append(milliseconds(work))
        title = f"Importing {count} 24 MP JPEGs {'with' if previews else 'without'} previews"
        yield Measurement(title, min(ours), "ms", "reduced decoding and the model", min(theirs))


def _camera_jpegs(
    folder: Path, count: int, previews: bool, distinct: int = _DISTINCT
) -> list[Path]:
    (scene,) = write_scenes(folder, 1, width=6000)
    grain = np.random.default_rng(0).integers(0, 14, (4000, 6000, 1), np.uint8)  # As a sensor has.
    image = Image.fromarray(np.minimum(np.asarray(Image.open(scene)), 240) + grain)
    scene.unlink()
    picture, preview = encoded(image), preview_of(image) if previews else b""
    paths = [folder / f"{number}.jpg" for number in range(count)]
    for number, path in enumerate(paths):
        if number < distinct:
            tags = [f"Subjects|Subject {number * step % 97}" for step in (1, 2, 3, 5)]
            taken = datetime(2024, 5, 1, 9) + timedelta(minutes=number)
            own = picture[:-2] + b"%d\xff\xd9" % number  # Or they would be copies of one picture.
            path.write_bytes(camera_jpeg(own, preview, taken, ["Places|Norway|Oslo", *tags]))
        else:
            path.hardlink_to(paths[number % distinct])
    return paths
