"""Pictures with the fine detail of real ones, and with what a camera writes into them."""

import struct

import numpy as np
from PIL import Image

from tests.media.samples import make_dng, save, scene


def detailed(seed):
    specks = np.random.default_rng(seed).integers(0, 256, (20, 30), np.uint8)
    texture = Image.fromarray(specks).resize((240, 160), Image.Resampling.BICUBIC)
    return Image.blend(scene(seed, texture.size), texture.convert("RGB"), 0.6)


def exif_of(time=None, camera=None, fraction=None, live_id=None):
    exif = Image.Exif()
    inner = exif.get_ifd(0x8769)
    inner |= {tag: text for tag, text in ((0x9003, time), (0x9291, fraction)) if text}
    if camera:
        exif[0x110] = camera
    if live_id:
        exif[0x10F], entry = "Apple", struct.pack(">HHHIII", 1, 0x11, 2, len(live_id) + 1, 32, 0)
        inner[0x927C] = b"Apple iOS\0\0\1MM" + entry + live_id.encode() + b"\0"
    return exif


def shoot(path, picture, time=None, camera=None, **more):
    """Save a picture, or that of a seed."""
    path.parent.mkdir(parents=True, exist_ok=True)
    image = detailed(picture) if isinstance(picture, int) else picture
    return save(path, image, exif=exif_of(time, camera, **more).tobytes())


def shoot_raw(path, seed, time=None):
    """Make a RAW from the camera "Xyz"."""
    path.parent.mkdir(parents=True, exist_ok=True)
    content = bytearray(make_dng(path, 1, seed=seed).read_bytes())
    if time:  # The directory is the file's end. It is written again with one more entry.
        start = int.from_bytes(content[4:8], "little")
        entries = [content[at : at + 12] for at in range(start + 2, len(content) - 4, 12)]
        entries.append(struct.pack("<HHII", 0x9003, 2, 20, start))
        entries.sort(key=lambda entry: int.from_bytes(entry[:2], "little"))
        table = struct.pack("<H", len(entries)) + b"".join(entries) + bytes(4)
        content[start:], content[4:8] = time.encode() + b"\0" + table, struct.pack("<I", start + 20)
    path.write_bytes(content)
    return path
