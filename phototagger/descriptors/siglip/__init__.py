"""SigLIP (Zhai et al. 2023) on ONNX Runtime: photos and words as vectors in one space.

Importing this package loads none of ONNX, its runtime and the tokenizer.
"""

import os

from phototagger.descriptors.descriptor import Descriptor
from phototagger.descriptors.siglip.cache import IDENTITY, is_installed
from phototagger.descriptors.siglip.installation import DOWNLOAD_BYTES, has_weights, install
from phototagger.descriptors.siglip.towers import SIZE, describe, embed_text

os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # ONNX Runtime reads this as it is imported.


SIGLIP = Descriptor(
    "siglip",
    "SigLIP",
    IDENTITY,
    SIZE,
    describe,
    embed_text=lambda subject: embed_text(f"a photo of {subject}."),
    download_bytes=DOWNLOAD_BYTES,
    has_weights=has_weights,
    is_installed=is_installed,
    install=install,
)
