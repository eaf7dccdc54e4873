"""SigLIP (Zhai et al. 2023) and SigLIP 2 on ONNX Runtime: photos and words in one space.

Importing this package loads none of ONNX, its runtime and the tokenizer.
"""

from functools import partial

from phototagger.descriptors.descriptor import Descriptor, Portable
from phototagger.descriptors.siglip.cache import VISION, checksum, is_installed
from phototagger.descriptors.siglip.checkpoint import FIRST, SECOND, Checkpoint
from phototagger.descriptors.siglip.installation import has_weights, install, is_in
from phototagger.descriptors.siglip.towers import (
    SIZE,
    describe,
    embed_text,
    graph_for_devices,
    patches,
)


def as_descriptor(name: str, title: str, model: Checkpoint) -> Descriptor:
    return Descriptor(
        name,
        title,
        model.identity,
        SIZE,
        partial(describe, model),
        embed_text=lambda subject: embed_text(model, model.prompt.format(subject)),
        download_bytes=sum(file.size for file in model.files),
        has_weights=partial(has_weights, model),
        is_installed=lambda: is_installed(model.folder),
        is_in=partial(is_in, model),
        install=partial(install, model),
        portable=Portable(
            partial(graph_for_devices, model),
            partial(patches, resampling=model.resampling),
            lambda: checksum(model.folder / VISION),
        ),
    )


SIGLIP = as_descriptor("siglip", "SigLIP", FIRST)
SIGLIP2 = as_descriptor("siglip2", "SigLIP 2", SECOND)
