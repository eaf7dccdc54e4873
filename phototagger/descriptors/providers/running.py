"""What a worker does with a provider, and with the processor for comparison."""

import time
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from itertools import islice
from typing import TYPE_CHECKING

import numpy as np
from PIL import Image

from phototagger.core.arrays import Matrix, unit_rows
from phototagger.core.errors import DeviceError
from phototagger.descriptors import DESCRIPTORS
from phototagger.descriptors.descriptor import Portable, sample_picture
from phototagger.descriptors.providers.known import Provider
from phototagger.descriptors.weights.sessions import open_session

if TYPE_CHECKING:
    from onnxruntime import InferenceSession

BATCH = 8
_PREPARING_THREADS = 3
_TIMED_SECONDS = 1.0


def describe_on(provider: Provider, descriptor: str, images: Iterable[Image.Image]) -> Matrix:
    """Return a vector for each picture. The first call loads the model."""
    return _run(_session(provider, descriptor), _portable(descriptor), images)


def provider_vectors(provider: Provider, descriptor: str) -> Matrix:
    return describe_on(provider, descriptor, _samples())


def provider_speed(provider: Provider, descriptor: str) -> float:
    """Return photos a second, by the clock."""
    samples, done, start = _samples(), 0, time.perf_counter()
    while (spent := time.perf_counter() - start) < _TIMED_SECONDS:
        # A quick device is given several batches at once, as an import gives it.
        done += len(describe_on(provider, descriptor, samples * (4 if done else 1)))
    return done / spent


def processor_vectors(descriptor: str) -> Matrix:
    """Run the providers' graph, so that rounding is all that may differ."""
    portable = _portable(descriptor)
    return _run(open_session(portable.graph(BATCH), threads=0), portable, _samples())


def processor_speed(descriptor: str, cores: int) -> float:
    """Return photos a second on all cores, by CPU time, since an import may be sharing them."""
    describe = DESCRIPTORS[descriptor].describe
    sample = sample_picture()
    describe(sample)
    start = time.process_time()
    with ThreadPoolExecutor(cores) as threads:
        done = len([*threads.map(describe, [sample] * 4 * cores)])
    tick = 1 / 64  # Of Windows' clock.
    return cores * done / max(time.process_time() - start, tick)


def _portable(descriptor: str) -> Portable:
    portable = DESCRIPTORS[descriptor].portable
    assert portable
    return portable


def _samples() -> list[Image.Image]:
    picture = sample_picture()
    return [picture.rotate(360 * turn / BATCH) for turn in range(BATCH)]


@cache
def _session(provider: Provider, descriptor: str) -> "InferenceSession":
    return provider.open(_portable(descriptor).graph(BATCH))


def _run(session: "InferenceSession", portable: Portable, images: Iterable[Image.Image]) -> Matrix:
    """Later pictures are prepared while the device works. The last batch is filled with repeats."""
    parts = []
    with ThreadPoolExecutor(_PREPARING_THREADS) as threads:
        prepared = threads.map(portable.prepare, images)
        while inputs := [*islice(prepared, BATCH)]:
            batch = np.concatenate((inputs * BATCH)[:BATCH])
            parts.append(session.run(None, {"input": batch})[0].reshape(BATCH, -1)[: len(inputs)])
    vectors = np.concatenate(parts)
    if not (np.isfinite(vectors).all() and vectors.any(axis=1).all()):
        raise DeviceError("It returned vectors that are empty or not numbers.")
    return unit_rows(vectors)
