"""Small photos and XMP packets made to order, and ExifTool as the independent reader."""

import io
import json
import re
import shutil
import struct
import subprocess

import cv2
import numpy as np
from PIL import Image

from tests import unavailable

NAMESPACES = {
    "dc": "http://purl.org/dc/elements/1.1/",
    "lr": "http://ns.adobe.com/lightroom/1.0/",
    "digiKam": "http://www.digikam.org/ns/1.0/",
    "MicrosoftPhoto": "http://ns.microsoft.com/photo/1.0",
    "mediapro": "http://ns.iview-multimedia.com/mediapro/1.0/",
    "acdsee": "http://ns.acdsee.com/iptc/1.0/",
    "mwg-kw": "http://www.metadataworkinggroup.com/schemas/keywords/",
    "mwg-rs": "http://www.metadataworkinggroup.com/schemas/regions/",
    "xmp": "http://ns.adobe.com/xap/1.0/",
    "tiff": "http://ns.adobe.com/tiff/1.0/",
    "darktable": "http://darktable.sf.net/",
}


def scene(seed=0, size=(96, 64)):
    """Return a smooth picture with no symmetry."""
    colours = np.random.default_rng(seed).integers(0, 256, (3, 4, 3), np.uint8)
    return Image.fromarray(colours).resize(size, Image.Resampling.BICUBIC)


def save(path, image=None, **options):
    if path.suffix == ".heic":
        import pillow_heif

        pillow_heif.register_heif_opener()
    (image or scene()).save(path, **options)
    return path


def difference(first, second):
    return np.abs(np.asarray(first, float) - np.asarray(second, float)).mean()


def bag(field, *items):
    entries = "".join(f"<rdf:li>{item}</rdf:li>" for item in items)
    return f"<{field}><rdf:Bag>{entries}</rdf:Bag></{field}>"


def languages(field, **texts):
    entries = "".join(
        f'<rdf:li xml:lang="{"x-default" if language == "default" else language}">{text}</rdf:li>'
        for language, text in texts.items()
    )
    return f"<{field}><rdf:Alt>{entries}</rdf:Alt></{field}>"


def packet(*fields, attributes=""):
    declared = " ".join(f'xmlns:{prefix}="{uri}"' for prefix, uri in NAMESPACES.items())
    return (
        '<x:xmpmeta xmlns:x="adobe:ns:meta/">'
        '<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#">'
        f'<rdf:Description rdf:about="" {declared} {attributes}>{"".join(fields)}</rdf:Description>'
        "</rdf:RDF></x:xmpmeta>"
    ).encode()


def sidecar(folder, *fields, attributes=""):
    path = folder / "photo.jpg.xmp"
    path.write_bytes(packet(*fields, attributes=attributes))
    return path


def segment(marker, body):
    return bytes([0xFF, marker]) + (len(body) + 2).to_bytes(2) + body


def iptc_segment(*keywords):
    records = b"".join(b"\x1c\x02\x19" + len(word).to_bytes(2) + word for word in keywords)
    resource = b"8BIM\x04\x04\0\0" + len(records).to_bytes(4) + records + bytes(len(records) % 2)
    return segment(0xED, b"Photoshop 3.0\0" + resource)


def exiftool(*arguments):
    if not (program := shutil.which("exiftool")):
        unavailable("ExifTool is not installed")
    lines = "\n".join(map(str, ["-charset", "filename=utf8", *arguments]))
    return subprocess.run([program, "-@", "-"], input=lines.encode(), capture_output=True).stdout


def fields_of(*paths):
    """Return, for each file, every field that ExifTool finds in it, with numbers as text."""
    output = exiftool("-json", "-a", "-u", "-G1", "-n", "-b", "-struct", "--System:all", *paths)
    return json.loads(output, parse_int=str, parse_float=str)


def listed(value):
    return value if isinstance(value, list) else [value]


def other_fields(fields, details=False):
    """Drop the keywords, perhaps the details, and the digests and positions that follow them."""
    keywords = "Subject|Keywords|TagsList|LastKeywordXMP|CatalogSets|Categories|KeywordInfo"
    if details:
        keywords += (
            "|Rating|RatingPercent|Description.*|Caption-Abstract|XMP-.*:(UserComment|Notes)"
        )
    pattern = rf"({keywords}|IPTCDigest|MPImageStart|MPImage1:MPImageLength|ThumbnailOffset)$"
    return {name: value for name, value in fields.items() if not re.search(pattern, name)}


def make_dng(path, orientation, preview=None, seed=0):
    """Write a 900×600 colour-filter mosaic of a scene, and perhaps a JPEG preview."""
    light = (np.asarray(scene(seed, (900, 600))) / 255) ** 2.2
    rows, columns = np.indices((600, 900))
    mosaic = (light[rows, columns, rows % 2 + columns % 2] * 65535).astype("<u2").tobytes()
    content = bytearray(8)

    def put(data):
        content.extend(data)
        return len(content) - len(data)

    def directory(link, fields):
        table = struct.pack("<H", len(fields))
        for tag, value in sorted(fields.items()):
            kind, data = (1, value) if isinstance(value, bytes) else (4, struct.pack("<I", value))
            kind = {258: 3, 259: 3, 262: 3, 271: 2, 272: 2, 274: 3, 277: 3, 33421: 3}.get(tag, kind)
            count = 2 if tag == 33421 else len(data) if isinstance(value, bytes) else 1
            table += struct.pack("<HHI4s", tag, kind, count, data)
        return put(table + struct.pack("<I", link))

    common = {274: orientation, 271: b"Abc\0", 272: b"Xyz\0", 50706: b"\1\4\0\0"}
    raw = {254: 0, 256: 900, 257: 600, 258: 16, 259: 1, 262: 32803, 273: put(mosaic), 277: 1}
    raw |= {278: 600, 279: len(mosaic), 33421: b"\2\0\2\0", 33422: b"\0\1\1\2"}
    first = directory(0, common | raw)
    if preview:
        preview.save(jpeg := io.BytesIO(), "JPEG")
        fields = {254: 1, 256: preview.width, 257: preview.height, 258: 8, 259: 7, 262: 6, 277: 3}
        fields |= {273: put(jpeg.getvalue()), 279: jpeg.tell(), 330: first}
        first = directory(0, common | fields)
    content[:8] = b"II*\0" + struct.pack("<I", first)
    path.write_bytes(content)
    return path


def save_array(path, pixels, *options):
    """Save what Pillow cannot. On Windows, OpenCV could not open every path itself."""
    path.write_bytes(cv2.imencode(path.suffix, pixels, options)[1])
    return path
