"""Try the installed providers for real: the choice, an import on one, and the fall-back.

Needs the siglip model, and a provider that works on this computer, even a slow one:

    python -m pip install --no-deps --target VENV/providers/openvino onnxruntime-openvino
"""

import logging
import tempfile
from pathlib import Path
from typing import Any
from unittest.mock import patch

import numpy as np

from phototagger import Library
from phototagger.core.arrays import Matrix
from phototagger.core.progress import quiet
from phototagger.demo.scenes import write_scenes
from phototagger.descriptors.providers import trial
from phototagger.descriptors.providers.running import BATCH
from phototagger.descriptors.siglip import SIGLIP
from phototagger.importing import describing
from phototagger.importing.describing import device

PHOTOS = 2 * BATCH + 2
LEAST_COSINE = 0.95  # The processor merges tokens, and a provider does not.


class Doomed(device.DeviceQueue):
    """The import waits for it to start, and its worker is killed after one call."""

    described = 0

    def __init__(self, *arguments: Any) -> None:
        super().__init__(*arguments)
        self._thread.submit(int).result()

    def _describe(self, tasks: Any) -> Any:
        assert self._running
        if Doomed.described and (process := self._running[1]._process):
            process.kill()
        outcomes = super()._describe(tasks)
        Doomed.described += len(outcomes or ())
        return outcomes


def vectors_of(folder: Path, photos: Path) -> Matrix:
    with Library.open(folder) as library:
        report = library.import_photos(photos, descriptor=SIGLIP.name)
        assert not report.failed, report.failed
        assert not library.undescribed()
        ids = np.array([photo.id for photo in sorted(library.photos(), key=lambda p: p.path)])
        vectors: Matrix = library._index.store.vectors(SIGLIP.identity, SIGLIP.size).read(ids)
        return vectors


def main() -> None:
    logging.basicConfig(level=logging.WARNING)
    for each in trial.describing_devices("all", quiet):
        print(f"{each.descriptor}, {each.name}: {each.summary()}")
    with tempfile.TemporaryDirectory() as scratch:
        write_scenes(photos := Path(scratch, "photos"), PHOTOS, width=387)
        expected = vectors_of(Path(scratch, "processor"), photos)
        with (
            patch.object(trial, "_LEAST_GAIN", 0),
            patch.object(device, "_PHOTOS_A_CALL", BATCH),
            patch.multiple(describing, DeviceQueue=Doomed, _WORTH_A_DEVICE=0),
        ):
            mixed = vectors_of(Path(scratch, "mixed"), photos)
    from_provider, least = np.any(mixed != expected, axis=1).sum(), (mixed * expected).sum(1).min()
    print(f"The provider described {from_provider} of {PHOTOS} photos, and the processor the rest.")
    print(f"The least cosine with the processor's own vectors is {least:.4f}.")
    assert 0 < from_provider == Doomed.described < PHOTOS
    assert least > LEAST_COSINE


if __name__ == "__main__":
    main()
