import pickle
import struct
import subprocess
import sys
import zlib
from pathlib import Path

import cv2
import numpy as np
import pytest
from PIL import Image

from phototagger.core.errors import UnreadableFile
from phototagger.media.decode import decode
from phototagger.media.metadata.fields import read_fields
from tests.media.profiles import P3, PROPHOTO, matrix_profile
from tests.media.samples import difference, exiftool, make_dng, save, save_array, scene

FORMATS = ["jpg", "png", "tif", "webp", "heic", "avif", "gif", "bmp", "jp2"]
# What a camera does to the upright picture before storing it with each orientation.
STORED = {
    1: lambda a: a,
    2: np.fliplr,
    3: lambda a: np.rot90(a, 2),
    4: np.flipud,
    5: lambda a: a.swapaxes(0, 1),
    6: np.rot90,
    7: lambda a: np.rot90(a, 2).swapaxes(0, 1),
    8: lambda a: np.rot90(a, -1),
}


def turned(image, orientation):
    return Image.fromarray(STORED[orientation](np.asarray(image)))


def colour_of(path):
    return decode(path).image.getpixel((0, 0))


@pytest.mark.parametrize("extension", FORMATS)
def test_each_format_decodes_whole_and_reduced(tmp_path, extension):
    path = save(tmp_path / f"a.{extension}")
    whole, small = decode(path), pickle.loads(pickle.dumps(decode(path, 24 * 16)))
    assert (whole.image.mode, whole.image.size, small.image.size) == ("RGB", (96, 64), (24, 16))
    assert (small.width, small.height, small.fingerprint) == (96, 64, whole.fingerprint)
    assert difference(whole.image, scene()) < 6
    assert difference(small.image, scene(size=(24, 16))) < 6
    assert decode(path, 10**6).image.size == (96, 64)
    assert decode(save(path, scene(1))).fingerprint != whole.fingerprint


@pytest.mark.parametrize("extension", FORMATS[:6])
@pytest.mark.parametrize("orientation", STORED)
def test_every_orientation_turns_upright_once(tmp_path, extension, orientation):
    exif = Image.Exif()
    exif[274] = orientation
    path = save(tmp_path / f"a.{extension}", turned(scene(), orientation), exif=exif.tobytes())
    picture = decode(path, 48 * 32)
    assert (picture.width, picture.height) == (96, 64)
    assert difference(picture.image, scene(size=(48, 32))) < 6
    assert not picture.image.getexif()
    other = orientation % 8 + 1
    instead = decode(path, orientation=other)
    assert (instead.width, instead.height) == instead.image.size
    assert difference(turned(instead.image, other), turned(scene(), orientation)) < 6


@pytest.mark.parametrize("orientation", [2, 6, 7])
def test_a_tiff_of_floats_turns_once_too(tmp_path, orientation):
    stored = turned(scene(), orientation)
    light = (np.asarray(stored, np.float32)[..., ::-1] / 255) ** 2.2
    path = save_array(tmp_path / "a.tif", light, cv2.IMWRITE_TIFF_COMPRESSION, 1)
    exiftool("-overwrite_original", f"-Orientation#={orientation}", path)
    assert difference(decode(path).image, scene()) < 3
    assert difference(turned(decode(path, orientation=8).image, 8), stored) < 3


def test_metadata_edits_give_the_time_and_keep_the_fingerprint(tmp_path):
    paths = [save(tmp_path / f"a.{extension}") for extension in FORMATS if extension != "bmp"]
    before = [decode(path) for path in paths]
    assert not any(read_fields(path)["date"] for path in paths)
    time = "2021:03:04 05:06:07"
    edits = [f"-EXIF:DateTimeOriginal={time}", "-Orientation#=6", "-XMP:Subject=x", "-Comment=y"]
    exiftool("-overwrite_original", *edits, *paths)
    for path, old in zip(paths, before, strict=True):
        assert b"dc:subject" in path.read_bytes()
        assert decode(path).fingerprint == old.fingerprint, path
        if path.suffix != ".gif":
            assert read_fields(path)["date"] == "2021-03-04T05:06:07", path


def test_an_unset_clock_gives_no_time(tmp_path):
    exif = Image.Exif()
    exif.get_ifd(0x8769)[0x9003] = "0000:00:00 00:00:00"
    assert read_fields(save(tmp_path / "a.jpg", exif=exif))["date"] is None


@pytest.mark.parametrize(
    ("name", "mode", "stored", "expected"),
    [
        ("a.jpg", "CMYK", (255, 0, 0, 0), (0, 255, 255)),
        ("a.png", "I;16", 32896, (128, 128, 128)),
        ("a.tif", "I;16B", 32896, (128, 128, 128)),
        ("a.tif", "I", 32896, (128, 128, 128)),
        ("a.tif", "F", 0.5, (128, 128, 128)),
        ("a.tif", "1", 1, (255, 255, 255)),
        ("a.png", "P", (10, 200, 30), (10, 200, 30)),
        ("a.png", "RGBA", (0, 0, 255, 128), (127, 127, 255)),
        ("a.png", "LA", (0, 0), (255, 255, 255)),
    ],
)
def test_every_mode_gives_its_colour(tmp_path, name, mode, stored, expected):
    path = save(tmp_path / name, Image.new(mode, (8, 8), stored))
    assert colour_of(path) == pytest.approx(expected, abs=2)


def test_lab(tmp_path):
    assert difference(decode(save(tmp_path / "a.tif", scene().convert("LAB"))).image, scene()) < 2


def test_floating_point_colour_is_linear_light(tmp_path):
    pixels = np.full((8, 8, 3), (0, 0.216, 2), np.float32)
    save_array(tmp_path / "a.tif", pixels, cv2.IMWRITE_TIFF_COMPRESSION, 1)
    assert colour_of(tmp_path / "a.tif") == pytest.approx((255, 128, 0), abs=1)


@pytest.mark.parametrize(
    ("profile", "expected"),
    [
        (matrix_profile(2.2, *P3), (193, 114, 91)),
        (matrix_profile(1.8, *PROPHOTO), (237, 122, 113)),
        (b"damaged", (180, 120, 98)),
    ],
    ids=["p3", "prophoto", "damaged"],
)
def test_profiles_are_applied(tmp_path, profile, expected):
    path = save(tmp_path / "a.png", Image.new("RGB", (8, 8), (180, 120, 98)), icc_profile=profile)
    assert colour_of(path) == pytest.approx(expected, abs=3)


@pytest.mark.parametrize(
    ("primaries", "transfer", "stored", "expected"),
    [
        (12, 13, (180, 120, 98), (190, 116, 93)),
        (9, 16, (97, 97, 97), (102, 102, 102)),  # Both HDR curves put 18% grey, 26 nits, at 38%.
        (9, 18, (97, 97, 97), (102, 102, 102)),
    ],
)
def test_numbered_colour_spaces_are_applied(tmp_path, primaries, transfer, stored, expected):
    path = save(tmp_path / "a.avif", Image.new("RGB", (16, 16), stored), quality=100)
    before, label, after = path.read_bytes().partition(b"colrnclx")
    path.write_bytes(before + label + struct.pack(">HH", primaries, transfer) + after[4:])
    assert colour_of(path) == pytest.approx(expected, abs=3)


@pytest.mark.parametrize("orientation", [1, 3, 6, 8])
def test_a_raw_shows_its_preview_upright(tmp_path, orientation):
    preview = turned(scene(5, (600, 900) if orientation > 4 else (900, 600)), orientation)
    picture = decode(path := make_dng(tmp_path / "a.dng", orientation, preview), 5400)
    assert (picture.width, picture.height) == ((600, 900) if orientation > 4 else (900, 600))
    assert difference(picture.image, scene(5, picture.image.size)) < 6
    assert difference(turned(decode(path, 5400, 8).image, 8), preview.resize((90, 60))) < 6


def test_a_preview_that_is_stored_upright_is_not_turned_again(tmp_path):
    path = make_dng(tmp_path / "a.dng", 6, scene(5, (600, 900)))
    assert difference(decode(path, 5400).image, scene(5, (60, 90))) < 6
    assert difference(decode(path, 5400, 1).image, turned(scene(5, (60, 90)), 6)) < 6


@pytest.mark.parametrize("preview", [None, scene(5, (150, 100))], ids=["none", "thumbnail"])
def test_a_raw_without_a_real_preview_is_developed(tmp_path, preview):
    picture = decode(make_dng(tmp_path / "a.dng", 6, preview), 5400)
    expected = scene(0, (90, 60)).transpose(Image.Transpose.ROTATE_270)
    assert np.corrcoef(np.ravel(picture.image), np.ravel(expected))[0, 1] > 0.9
    assert decode(make_dng(tmp_path / "a.dng", 1, preview)).fingerprint == picture.fingerprint
    assert decode(make_dng(tmp_path / "a.dng", 6, preview, 1)).fingerprint != picture.fingerprint


@pytest.mark.parametrize("name", ["a.jpg", "a.png"])
def test_a_truncated_file_gives_what_is_left(tmp_path, name):
    image = scene(size=(400, 400))
    path = save(tmp_path / name, image)
    path.write_bytes(path.read_bytes()[: path.stat().st_size * 2 // 3])
    top = (0, 0, 400, 100)
    assert difference(decode(path).image.crop(top), image.crop(top)) < 3


def test_content_counts_rather_than_the_name(tmp_path):
    assert difference(decode(save(tmp_path / "a.jpg", format="PNG")).image, scene()) == 0


@pytest.mark.parametrize(
    ("name", "content", "reason"),
    [
        ("a.jpg", b"", "is empty"),
        ("a.jpg", b"<html>Not found</html>", "does not hold an image"),
        ("a.jpg", b"\xff\xd8\xff\xe0\0\x10JFIF", "JPEG file is damaged"),
        ("a.tif", b"II*\0\xff\xff\xff\xff", "TIFF file is damaged"),
        ("a.jxl", b"\xff\x0a" + bytes(4), "JPEG XL file is damaged"),
        ("a.psd", b"8BPS" + bytes(40), "Photoshop files are not supported"),
        ("a.nef", bytes(4000), "RAW file is damaged"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_content_has_its_reason(tmp_path, name, content, reason):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(UnreadableFile, match=reason):
        decode(tmp_path / name)


def test_a_header_without_a_picture_is_refused(tmp_path):
    path = save(tmp_path / "a.png")
    path.write_bytes(path.read_bytes()[:45])
    with pytest.raises(UnreadableFile, match="PNG file is damaged"):
        decode(path)


def test_errors_of_the_drive_pass_through(tmp_path):
    with pytest.raises(FileNotFoundError):
        decode(tmp_path / "gone.jpg")


@pytest.mark.parametrize(("size", "reduced"), [((1, 1), (1, 1)), ((30_000, 600), (1000, 20))])
def test_extreme_shapes(tmp_path, size, reduced):
    picture = decode(save(tmp_path / "a.jpg", Image.new("L", size, 99)), 20_000)
    assert ((picture.width, picture.height), picture.image.size) == (size, reduced)


def test_a_large_image_is_reduced_without_seams(tmp_path):
    picture = decode(save(tmp_path / "a.bmp", scene(size=(2700, 1801))), 96 * 64)
    assert np.abs(np.asarray(picture.image, int) - scene()).max() < 12


@pytest.mark.skipif(sys.platform != "linux", reason="reads the peak memory from /proc")
def test_200_megapixels_fit_in_200_megabytes(tmp_path):
    path = save(tmp_path / "a.jpg", Image.new("L", (16_320, 12_240), 99))
    code = (
        "import sys, pathlib; from phototagger.media.decode import decode;"
        "print(decode(pathlib.Path(sys.argv[1]), 250_000).width);"
        "print(open('/proc/self/status').read().split('VmHWM:')[1].split()[0])"
    )
    command = [sys.executable, "-c", code, path]
    width, peak_kb = map(
        int, subprocess.check_output(command, cwd=Path(__file__).parents[2]).split()
    )
    assert width == 16_320
    assert peak_kb < 200_000


def test_a_picture_past_the_limit_is_refused_from_its_header(tmp_path):
    path = save(tmp_path / "a.png")
    data = path.read_bytes()
    header = b"IHDR" + struct.pack(">II", 60_000, 60_000) + data[24:29]
    path.write_bytes(data[:12] + header + zlib.crc32(header).to_bytes(4) + data[33:])
    with pytest.raises(UnreadableFile, match="limit of 500 megapixels"):
        decode(path)
