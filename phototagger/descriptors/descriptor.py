"""What phototagger needs to know of a descriptor."""

import math
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from PIL import Image

from phototagger.core.arrays import Matrix, Vector
from phototagger.core.progress import Progress
from phototagger.core.records import DescriptorStatus

_MAX_ASPECT = 4


class Portable(NamedTuple):
    """A descriptor's model, in a form that a graphics card can run."""

    graph: Callable[[int], bytes]
    """Returns an ONNX graph for batches of this size. Its vectors need not have unit length."""
    prepare: Callable[[Image.Image], Matrix]
    """Returns the graph's input for a picture, as a batch of one."""
    edition: Callable[[], str]
    """Changes whenever the installed weights do."""


class Descriptor(NamedTuple):
    name: str
    title: str
    """As Settings shows it."""
    identity: str
    """Changes whenever the values do, so that old vectors and models are never mixed with new."""
    size: int
    describe: Callable[[Image.Image], Vector]
    """Returns `size` float32 values for an upright RGB picture. It runs in a worker process."""
    standardise: bool = False
    """Whether its values have unrelated scales."""
    embed_text: Callable[[str], Vector] | None = None
    """Returns the vector of a photo that shows this subject, if it understands words."""
    download_bytes: int = 0
    has_weights: Callable[[], bool] = lambda: True
    """Tells whether its weights, if it needs any, are on this computer."""
    is_installed: Callable[[], bool] = lambda: True
    is_in: Callable[[Path], bool] = lambda folder: False
    """Tells whether the files in a folder seem to be its own, and not another descriptor's."""
    install: Callable[[Progress, Path | None], None] = lambda progress, folder: None
    portable: Portable | None = None

    def status(self) -> DescriptorStatus:
        lacking = 0 if self.has_weights() else self.download_bytes
        understands = self.embed_text is not None
        return DescriptorStatus(self.name, self.title, understands, self.is_installed(), lacking)


def sample_picture() -> Image.Image:
    """Return a generated picture with colour, edges and fine detail, the same on every machine."""
    fractal = Image.effect_mandelbrot((360, 270), (-2.1, -1.1, 0.9, 1.1), 60)
    shades = [Image.linear_gradient("L"), Image.radial_gradient("L")]
    return Image.merge("RGB", [fractal, *(shade.resize(fractal.size) for shade in shades)])


def scaled(image: Image.Image, pixels: int) -> Image.Image:
    """Resize to about this many pixels, so that texture has one scale in all photos."""
    aspect = min(max(image.width / image.height, 1 / _MAX_ASPECT), _MAX_ASPECT)
    size = round(math.sqrt(pixels * aspect)), round(math.sqrt(pixels / aspect))
    return image.resize(size, Image.Resampling.BICUBIC)
