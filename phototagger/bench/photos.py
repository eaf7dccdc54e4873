"""Describing and importing photos, each beside its peer. Both need the siglip model."""

import os
import shutil
import subprocess
import tempfile
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from pathlib import Path
from statistics import median

import numpy as np
from PIL import Image

from phototagger.bench import bare, transformers_peer
from phototagger.bench.measuring import Measurement, milliseconds
from phototagger.core.workers import map_in_workers
from phototagger.demo.scenes import write_scenes
from phototagger.descriptors.siglip import SIGLIP
from phototagger.library import Library

_DECODED, _TURNS = 16, 3
_SECONDS = 3600


def describing(torch_python: Path) -> Iterator[Measurement]:
    """The two take turns on all cores. The first turn warms up."""
    if not SIGLIP.is_installed():
        return
    ours, theirs = [], []
    with tempfile.TemporaryDirectory() as scratch, ThreadPoolExecutor(os.cpu_count()) as cores:
        paths = [*write_scenes(Path(scratch), _DECODED, width=387)]
        photos = [Image.open(path).convert("RGB") for path in paths]
        command: list[str | Path] = [torch_python, "-P", transformers_peer.__file__, *paths]
        pipe, nowhere = subprocess.PIPE, subprocess.DEVNULL
        with subprocess.Popen(command, 0, stdin=pipe, stdout=pipe, stderr=nowhere) as peer:
            assert peer.stdin
            assert peer.stdout
            for _ in range(1 + _TURNS):
                with suppress(BrokenPipeError, ValueError):  # That Python lacks transformers.
                    peer.stdin.write(b"\n")
                    theirs.append(float(peer.stdout.readline()))
                ours.append(milliseconds(lambda: [*cores.map(SIGLIP.describe, photos)]))
    yield Measurement(
        f"siglip on {_DECODED} decoded photos",
        median(ours[1:]),
        "ms",
        "transformers, PyTorch, float32",
        median(theirs[1:]) if theirs[1:] else None,
    )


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
