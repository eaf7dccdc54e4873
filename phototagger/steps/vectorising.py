"""From one picture to its vector. Workers run this, so it loads neither database nor index."""

import io
from collections.abc import Iterable
from contextlib import closing
from functools import partial
from pathlib import Path
from typing import NamedTuple

from PIL import Image

from phototagger.core.arrays import Vector
from phototagger.core.errors import PhototaggerError, reason
from phototagger.core.workers import map_in_workers
from phototagger.descriptors.registry import Descriptor, descriptor_named
from phototagger.steps.pacing import SECONDS_A_FILE
from phototagger.steps.reading import read_picture
from phototagger.store.thumbnails import Thumbnails


class Job(NamedTuple):
    photo: int
    thumbnail: str
    thumbnails: Thumbnails
    descriptor: str


def describe_outsiders(paths: Iterable[Path], descriptor: Descriptor) -> dict[Path, Vector]:
    """Describe photos that are not in the library, exactly as if they were."""
    described = {}
    work = map_in_workers(partial(_describe_file, descriptor.name), paths, timeout=SECONDS_A_FILE)
    with closing(work):
        for path, outcome in work:
            if isinstance(outcome, Exception):
                raise PhototaggerError(f"{path}: {reason(outcome)}") from outcome
            described[path] = outcome
    return described


def describe_thumbnail(job: Job) -> Vector | None:
    jpeg = job.thumbnails.read(job.thumbnail)
    return _describe(jpeg, job.descriptor) if jpeg else None


def _describe_file(descriptor: str, path: Path) -> Vector:
    _look, jpeg = read_picture(path)
    return _describe(jpeg, descriptor)


def _describe(jpeg: bytes, descriptor: str) -> Vector:
    return descriptor_named(descriptor).describe(Image.open(io.BytesIO(jpeg)))
