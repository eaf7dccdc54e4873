"""The least that an import could do. It is apart so that its workers load nothing else."""

from pathlib import Path

from PIL import Image

from phototagger.core.arrays import Vector
from phototagger.descriptors.siglip import SIGLIP


def describe(path: Path) -> Vector:
    with Image.open(path) as image:
        image.draft("RGB", (224, 224))
        return SIGLIP.describe(image)
