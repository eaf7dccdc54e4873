"""The file formats, known by name or by content. To add one, list its `Format` in `FORMATS`."""

import hashlib
import re
from collections.abc import Iterable
from pathlib import PurePath

from phototagger.media.binary import Content
from phototagger.media.formats.format import Format
from phototagger.media.formats.heif import AVIF, HEIC
from phototagger.media.formats.jpeg import JPEG
from phototagger.media.formats.jxl import JXL
from phototagger.media.formats.others import OTHERS, RAW
from phototagger.media.formats.png import PNG
from phototagger.media.formats.tiff import TIFF
from phototagger.media.formats.video import VIDEO

# Decoders are tried in this order. Some AVIF files carry a brand of HEIC.
FORMATS = (JPEG, PNG, TIFF, AVIF, HEIC, JXL, RAW, *OTHERS, VIDEO)

PHOTOS = {f".{suffix}": each for each in FORMATS for suffix in each.suffixes.split()}
_SKIPPED_VIDEOS = "360 braw crm insv nev r3d"  # RAW or unstitched: for their makers' programs.
VIDEOS = {f".{suffix}" for suffix in f"{VIDEO.suffixes} {_SKIPPED_VIDEOS}".split()}
SIDECAR = ".xmp"
UNKNOWN = Format("unknown", "")


def suffix_of(name: str) -> str:
    """Return a name's extension in lower case, with its dot."""
    _stem, dot, extension = name.rpartition(".")
    return dot and f".{extension.lower()}"


def is_raw(path: PurePath | str) -> bool:
    return PHOTOS.get(suffix_of(str(path))) is RAW


def is_video(path: PurePath | str) -> bool:
    return suffix_of(str(path)) in VIDEOS


def can_embed(path: PurePath) -> bool:
    """Say whether a file's name promises a format that keywords are embedded in."""
    return PHOTOS.get(suffix_of(path.name), UNKNOWN).embed is not None


def format_of(content: Content) -> Format:
    return next((f for f in FORMATS if re.match(f.signature, content[:16], re.DOTALL)), UNKNOWN)


def fingerprint(content: Content) -> str:
    """Return a digest of the compressed picture, which neither metadata nor a decoder changes."""
    return digest(format_of(content).picture(content))


def digest(pieces: Iterable[bytes]) -> str:
    total = hashlib.sha256()
    for piece in pieces:
        total.update(piece)
    return total.hexdigest()[:32]
