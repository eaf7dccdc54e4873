"""Keyword fields as text, and as what a photo or a sidecar with them reads."""

import hashlib
import re

from PIL import Image

from phototagger.core.tags import format_tag
from phototagger.media.metadata.keywords import read_keywords
from tests.media.samples import bag, packet, save, scene, segment


def subject(*items):
    return bag("dc:subject", *items)


def lightroom(*items):
    return bag("lr:hierarchicalSubject", *items)


def digikam(*items):
    return bag("digiKam:TagsList", *items)


def microsoft(*items):
    return bag("MicrosoftPhoto:LastKeywordXMP", *items)


def tags_of(path):
    return sorted(map(format_tag, read_keywords(path)))


def rewrite(path, *fields, without=()):
    """Replace some lists in a sidecar and leave the others, as another program does."""
    text = path.read_text("utf-8")
    for name in [*(re.match("<(.*?)>", field)[1] for field in fields), *without]:
        text = re.sub(f"<{name}>.*?</{name}>", "", text, flags=re.DOTALL)
    path.write_text(
        text.replace("</rdf:Description>", "".join(fields) + "</rdf:Description>"), "utf-8"
    )


def record(number, value):
    return bytes([0x1C, 2, number]) + len(value).to_bytes(2) + value


def resource(kind, data):
    return b"8BIM" + kind + b"\0\0" + len(data).to_bytes(4) + data + bytes(len(data) % 2)


def jpeg(folder, xmp="", iptc=(), windows=None, digest=None, caption=b"A caption"):
    """Save a JPEG with these keywords. Its IPTC's `digest` may be "current" or "stale"."""
    words = (word if isinstance(word, bytes) else word.encode() for word in iptc)
    records = b"".join(record(25, word) for word in words) + record(120, caption)
    resources = resource(b"\4\4", records)
    if digest:
        resources += resource(b"\4\x25", hashlib.md5(records * (digest == "current")).digest())
    exif = Image.Exif()
    if windows:
        exif[0x9C9E] = f"{windows}\0".encode("utf-16-le", "surrogatepass")
    extra = segment(0xED, b"Photoshop 3.0\0" + resources)
    return save(folder / "a.jpg", scene(size=(8, 8)), exif=exif, extra=extra, xmp=packet(xmp))
