"""Describing decoded photos, beside transformers. It needs the siglip model."""

import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from statistics import median

from PIL import Image

from phototagger.bench import transformers_peer
from phototagger.bench.measuring import Measurement, milliseconds
from phototagger.core.workers import SECONDS_A_FILE, map_in_workers, sharing_workers
from phototagger.core.workers.threads import CORES
from phototagger.demo.scenes import write_scenes
from phototagger.descriptors.siglip import SIGLIP

_DECODED, _TURNS = 8 * CORES, 5


def describing(torch_python: Path) -> Iterator[Measurement]:
    """The two take turns on all cores, ours in workers as in an import. The first turn warms up."""
    if not SIGLIP.is_installed():
        return
    ours, theirs = [], []
    with tempfile.TemporaryDirectory() as scratch, sharing_workers(gentle=False):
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
                ours.append(milliseconds(lambda: _describe(photos)))
    yield Measurement(
        f"siglip on {_DECODED} decoded photos",
        median(ours[1:]),
        "ms",
        "transformers, PyTorch, float32",
        median(theirs[1:]) if theirs[1:] else None,
    )


def _describe(photos: list[Image.Image]) -> None:
    for _, outcome in map_in_workers(SIGLIP.describe, photos, timeout=SECONDS_A_FILE):
        if isinstance(outcome, Exception):
            raise outcome
