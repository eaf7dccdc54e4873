"""Importing photos, beside its peer. It needs the siglip model."""

import shutil
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np
from PIL import Image

from phototagger.bench import bare
from phototagger.bench.measuring import Measurement, milliseconds
from phototagger.core.workers import map_in_workers
from phototagger.demo.scenes import write_scenes
from phototagger.descriptors.siglip import SIGLIP
from phototagger.library import Library

_SECONDS = 3600


def importing(photos: int) -> Iterator[Measurement]:
    """The two take turns, each starting its workers afresh, and each keeps its best time."""
    if not SIGLIP.is_installed():
        return
    count, ours, theirs = max(photos // 1000, 4), [], []
    with tempfile.TemporaryDirectory() as scratch:
        paths = _camera_jpegs(Path(scratch), count)
        for turn in range(2):
            described = map_in_workers(bare.describe, paths, timeout=_SECONDS)
            theirs.append(milliseconds(partial(list, described)))
            with Library.open(Path(scratch, f"library {turn}")) as library:
                ours.append(
                    milliseconds(partial(library.import_photos, scratch, descriptor=SIGLIP.name))
                )
    yield Measurement(
        f"Importing {count} 24 MP JPEGs",
        min(ours),
        "ms",
        "reduced decoding and the model",
        min(theirs),
    )


def _camera_jpegs(folder: Path, count: int) -> list[Path]:
    (scene,) = write_scenes(folder, 1, width=6000)
    grain = np.random.default_rng(0).integers(0, 14, (4000, 6000, 1), np.uint8)  # As a sensor has.
    Image.fromarray(np.minimum(np.asarray(Image.open(scene)), 240) + grain).save(scene, quality=92)
    return [scene, *(shutil.copyfile(scene, scene.with_stem(str(n))) for n in range(1, count))]
