"""ICC profiles made to order. Primaries are XYZ under D50, as the published profiles have them."""

import struct

from PIL import ImageCms

SRGB = (0.4361, 0.2225, 0.0139), (0.3851, 0.7169, 0.0971), (0.1431, 0.0606, 0.7141)
ADOBE = (0.6097, 0.3111, 0.0195), (0.2053, 0.6257, 0.0609), (0.1492, 0.0632, 0.7446)
P3 = (0.5151, 0.2412, -0.001), (0.292, 0.6922, 0.0419), (0.1571, 0.0666, 0.784)
BT2020 = (0.6735, 0.279, -0.0019), (0.1657, 0.6753, 0.03), (0.125, 0.0456, 0.7968)
PROPHOTO = (0.7977, 0.288, 0), (0.1352, 0.7119, 0), (0.0313, 0.0001, 0.8249)


def matrix_profile(gamma, *primaries, **others):
    tags = dict(zip(["rXYZ", "gXYZ", "bXYZ"], map(_xyz, primaries), strict=True))
    return _profile(b"RGB ", tags | dict.fromkeys(["rTRC", "gTRC", "bTRC"], _curve(gamma)) | others)


def grey_profile(gamma):
    return _profile(b"GRAY", {"kTRC": _curve(gamma)})


def _xyz(values):
    return b"XYZ \0\0\0\0" + struct.pack(">3i", *(round(value * 65536) for value in values))


def _curve(gamma):
    return b"curv\0\0\0\0" + struct.pack(">IH", 1, round(gamma * 256))


def _profile(space, tags):
    tags |= {"wtpt": _xyz((0.9642, 1, 0.8249))}
    start = 132 + 12 * len(tags)
    table = (struct.pack(">4sII", tag.encode(), start + 20 * n, 20) for n, tag in enumerate(tags))
    header = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()[4:128]
    body = header.replace(b"RGB ", space) + len(tags).to_bytes(4) + b"".join(table)
    body += b"".join(value.ljust(20, b"\0") for value in tags.values())
    return (len(body) + 4).to_bytes(4) + body
