"""Expected colours are what Little CMS gives for a profile of the same space."""

import io
import struct
import zlib

import numpy as np
import pytest
from PIL import Image, ImageCms

from phototagger.media.decode import decode
from phototagger.media.pixels import raw, spaces
from tests.media.profiles import ADOBE, BT2020, P3, SRGB, grey_profile, matrix_profile
from tests.media.samples import save, save_array

BRICK = (180, 120, 98)
ADOBE_RGB = matrix_profile(563 / 256, *ADOBE)
ADOBE_POINTS = (0.3127, 0.329, 0.64, 0.33, 0.21, 0.71, 0.15, 0.06)


def patch(colour=BRICK):
    return Image.new("RGB" if isinstance(colour, tuple) else "L", (16, 16), colour)


def colour_of(path):
    return decode(path, 256).image.getpixel((4, 4))


def near(colour):
    return pytest.approx(colour, abs=2)


def through(profile, colour=BRICK):
    srgb = ImageCms.createProfile("sRGB")
    return ImageCms.profileToProfile(patch(colour), io.BytesIO(profile), srgb).getpixel((0, 0))


def exif(space=None, index=None):
    made = Image.Exif()
    made[0x8769] = ({0xA001: space} if space else {}) | ({0xA005: {1: index}} if index else {})
    return made


@pytest.mark.parametrize(
    ("space", "index", "profile", "meant"),
    [
        (65535, "R03", None, ADOBE_RGB),
        (2, None, None, ADOBE_RGB),
        (65535, "R03", b"damaged", ADOBE_RGB),
        (65535, "R03", matrix_profile(2.2, *P3), matrix_profile(2.2, *P3)),
        (1, "R03", None, None),
        (65535, "R98", None, None),
        (65535, None, None, None),
    ],
    ids=lambda value: "icc" if isinstance(value, bytes) else None,
)
def test_adobe_rgb_that_only_exif_declares(tmp_path, space, index, profile, meant):
    path = save(tmp_path / "a.jpg", patch(), exif=exif(space, index), icc_profile=profile)
    assert colour_of(path) == near(through(meant) if meant else BRICK)


def test_a_tiff_that_states_its_primaries(tmp_path):
    fields = {318: ADOBE_POINTS[:2], 319: ADOBE_POINTS[2:]}
    path = save(tmp_path / "a.tif", patch(), tiffinfo=fields)
    assert colour_of(path) == near(through(ADOBE_RGB))


@pytest.mark.parametrize(("mark", "is_dng"), [(2, False), (1, False), (2, True)])
def test_a_cameras_preview_is_in_the_space_that_its_raw_declares(mark, is_dng):
    declared = exif(mark)
    if is_dng:
        declared[50706] = b"\1\4\0\0"
    found = raw._preview_colours(io.BytesIO(declared.tobytes().removeprefix(b"Exif\0\0")))
    assert found == [spaces.ADOBE_RGB] * (mark == 2 and not is_dng)


def with_chunks(path, **chunks):
    data, added = path.read_bytes(), b""
    for name, body in chunks.items():
        chunk = name.encode() + body
        added += len(body).to_bytes(4) + chunk + zlib.crc32(chunk).to_bytes(4)
    path.write_bytes(data[:33] + added + data[33:])
    return path


def fixed(*values):
    return b"".join(round(value * 100_000).to_bytes(4) for value in values)


ICCP = b"a\0\0" + zlib.compress(ADOBE_RGB)


@pytest.mark.parametrize(
    ("chunks", "expected"),
    [
        ({"cICP": bytes([12, 13, 0, 1])}, (190, 116, 93)),
        ({"cICP": bytes([1, 13, 0, 1]), "iCCP": ICCP}, BRICK),
        ({"cICP": bytes([1, 13, 0, 0])}, (191, 121, 95)),
        ({"cICP": bytes([9, 4, 0, 1])}, through(matrix_profile(2.2, *BT2020))),
        ({"iCCP": ICCP, "sRGB": b"\0", "gAMA": fixed(1)}, through(ADOBE_RGB)),
        ({"iCCP": b"a\0\0" + zlib.compress(b"damaged"), "gAMA": fixed(1)}, (219, 182, 167)),
        ({"sRGB": b"\0", "gAMA": fixed(1), "cHRM": fixed(*ADOBE_POINTS)}, BRICK),
        ({"gAMA": fixed(1 / 1.8)}, through(matrix_profile(1.8, *SRGB))),
        ({"gAMA": fixed(0.45455)}, BRICK),
        ({"gAMA": fixed(0.45455), "cHRM": fixed(*ADOBE_POINTS)}, through(ADOBE_RGB)),
        ({"gAMA": fixed(0), "cHRM": bytes(32)}, BRICK),
    ],
)
def test_the_chunks_of_a_png_by_precedence(tmp_path, chunks, expected):
    assert colour_of(with_chunks(save(tmp_path / "a.png", patch()), **chunks)) == near(expected)


@pytest.mark.parametrize("full_range", [0, 1])
@pytest.mark.parametrize(
    ("primaries", "curve", "stored", "expected"),
    [
        (12, 13, BRICK, (190, 116, 93)),
        (1, 8, (55, 55, 55), (128, 128, 128)),
        (9, 16, (97, 97, 97), (102, 102, 102)),
        (9, 18, (97, 97, 97), (102, 102, 102)),
    ],
)
def test_the_numbers_of_a_heic(tmp_path, primaries, curve, stored, expected, full_range):
    numbers = {"color_primaries": primaries, "transfer_characteristics": curve}
    numbers |= {"matrix_coefficients": 6, "full_range_flag": full_range}
    path = save(tmp_path / "a.heic", patch(stored), quality=95, **numbers)
    assert colour_of(path) == pytest.approx(expected, abs=3)


def test_a_profile_that_stands_for_hdr(tmp_path):
    profile = matrix_profile(2.2, *BT2020, cicp=b"cicp\0\0\0\0" + bytes([9, 16, 0, 1]))
    path = save(tmp_path / "a.png", patch((97, 97, 97)), icc_profile=profile)
    assert colour_of(path) == near((102, 102, 102))


@pytest.mark.parametrize(
    ("name", "stored", "profile", "expected"),
    [
        ("a.jpg", 55, grey_profile(1), (128, 128, 128)),
        ("a.webp", 55, grey_profile(1), (128, 128, 128)),
        ("a.jpg", 55, matrix_profile(1, *SRGB), (128, 128, 128)),
        ("a.jpg", BRICK, grey_profile(1), BRICK),
        ("a.jpg", BRICK, ADOBE_RGB[:200], BRICK),
        ("a.jpg", BRICK, matrix_profile(2.2, *[(0, 0, 0)] * 3), BRICK),
    ],
    ids=["grey", "grey as RGB", "RGB on grey", "grey on colour", "cut", "black"],
)
def test_profiles_that_are_grey_or_wrong(tmp_path, name, stored, profile, expected):
    assert colour_of(save(tmp_path / name, patch(stored), icc_profile=profile)) == near(expected)


def test_profiles_that_pillow_does_not_find(tmp_path):
    size = len(ADOBE_RGB)
    data = (jp2 := save(tmp_path / "a.jp2", patch())).read_bytes()
    header, colour = data.index(b"jp2h") - 4, data.index(b"colr") - 4
    length = (int.from_bytes(data[header : header + 4]) + size - 4).to_bytes(4)
    box = (11 + size).to_bytes(4) + b"colr\2\0\0" + ADOBE_RGB
    jp2.write_bytes(data[:header] + length + data[header + 4 : colour] + box + data[colour + 15 :])

    data = (gif := save(tmp_path / "a.gif", patch())).read_bytes()
    pieces = (ADOBE_RGB[at : at + 255] for at in range(0, size, 255))
    block = b"!\xff\x0bICCRGBG1012" + b"".join(bytes([len(each)]) + each for each in pieces)
    gif.write_bytes(data[:-1] + block + b"\0;")

    data = (bmp := save(tmp_path / "a.bmp", patch())).read_bytes()
    fifth = bytes(16) + b"DEBM" + bytes(52) + struct.pack("<III", len(data) + 70, size, 0)
    start = data[:10] + struct.pack("<II", 138, 124) + data[18:54]
    bmp.write_bytes(start + fifth + data[54:] + ADOBE_RGB)

    assert [*map(colour_of, (jp2, gif, bmp))] == [near(through(ADOBE_RGB))] * 3


def deep_tiff(path, pixels, profile, model=2):
    """Write one uncompressed strip, of 16-bit integers or of floats."""
    height, width, channels = pixels.shape
    fields = {256: width, 257: height, 258: 8 * pixels.itemsize, 262: model if channels > 1 else 1}
    fields |= {273: 8, 277: channels, 279: pixels.nbytes, 339: 3 if pixels.dtype.kind == "f" else 1}
    table = [struct.pack("<HHII", tag, 3, 1, value) for tag, value in fields.items()]
    table.append(struct.pack("<HHII", 34675, 7, len(profile), 8 + pixels.nbytes))
    body = pixels.tobytes() + profile
    directory = struct.pack("<H", len(table)) + b"".join(table) + bytes(4)
    path.write_bytes(b"II*\0" + struct.pack("<I", 8 + len(body)) + body + directory)
    return path


def test_linear_light_keeps_its_shadows(tmp_path):
    shadow = np.full((16, 16, 3), (458, 199, 60), np.uint16)  # In 8 bits, 1, 0 and 0.
    png = save_array(tmp_path / "a.png", shadow[..., ::-1])
    assert colour_of(with_chunks(png, gAMA=fixed(1))) == (20, 10, 3)
    assert colour_of(deep_tiff(tmp_path / "a.tif", shadow, matrix_profile(1, *SRGB))) == (20, 10, 3)
    assert colour_of(deep_tiff(tmp_path / "a.tif", shadow[..., :1], grey_profile(1))) == (20,) * 3


@pytest.mark.parametrize("gamma", [1, 2.2])
@pytest.mark.parametrize("kind", ["<u2", "<f4"])
def test_deep_tiffs_follow_their_profile(tmp_path, kind, gamma):
    pixels = np.full((16, 16, 3), BRICK) * (257 if kind == "<u2" else 1 / 255)
    profile = matrix_profile(gamma, *BT2020)
    path = deep_tiff(tmp_path / "a.tif", pixels.astype(kind), profile)
    assert colour_of(path) == near(through(profile))


def test_lab_in_16_bits(tmp_path):
    pixels = np.full((16, 16, 3), (0.5646 * 65535, 22.6 * 256, 21.4 * 256)).astype("<u2")
    assert colour_of(deep_tiff(tmp_path / "a.tif", pixels, b"", model=8)) == near(BRICK)
