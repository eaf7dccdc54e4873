"""A turn that is kept in a sidecar is made once, and only where the photo has not had it."""

import pytest

from phototagger.media.metadata.orientation import read_orientation
from tests.media.samples import make_dng, scene
from tests.media.statements import photo, sidecars_of, takeout, xmp

PORTRAIT = scene(size=(64, 96))


def turn_of(path, sidecar, stated, *fields):
    path.with_name(sidecar).write_bytes(xmp(stated, *fields))
    return read_orientation(path, sidecars_of(path))


@pytest.mark.parametrize("suffix", ["jpg", "png", "webp", "tif"])
@pytest.mark.parametrize(
    ("own", "stated", "expected"),
    [(None, 6, 6), (6, 6, None), (6, 8, 8), (6, 1, 1), (None, 1, None), (6, 0, None)],
)
def test_a_sidecar_counts_where_it_differs(tmp_path, suffix, own, stated, expected):
    path = photo(tmp_path / f"a.{suffix}", turn=own)
    takeout(tmp_path / "a.json")
    assert turn_of(path, "a.xmp", f'tiff:Orientation="{stated}"') == expected


@pytest.mark.parametrize("suffix", ["heic", "avif"])
def test_a_container_that_turns_its_picture_is_left_to_it(tmp_path, suffix):
    plain, turned = photo(tmp_path / f"a.{suffix}"), photo(tmp_path / f"b.{suffix}", turn=6)
    assert turn_of(plain, "a.xmp", 'tiff:Orientation="6"') == 6
    assert {turn_of(turned, "b.xmp", f'tiff:Orientation="{n}"') for n in (1, 6)} == {None}


def test_a_video_is_never_turned(tmp_path):
    (sidecar := tmp_path / "a.xmp").write_bytes(xmp('tiff:Orientation="6"'))
    assert read_orientation(tmp_path / "a.mov", [sidecar]) is None


def test_pixels_that_were_turned_since_are_not_turned_again(tmp_path):
    stated = 'tiff:Orientation="6" tiff:ImageWidth="96" tiff:ImageLength="64"'
    assert turn_of(photo(tmp_path / "a.jpg"), "a.jpg.xmp", stated) == 6
    assert turn_of(photo(tmp_path / "a.jpg", PORTRAIT), "a.jpg.xmp", stated) is None


@pytest.mark.parametrize(
    ("raws", "jpeg", "stated", "expected"),
    [
        (6, {"image": PORTRAIT}, 6, (None, None)),
        (3, {}, 3, (None, None)),
        (1, {"image": PORTRAIT}, 6, (6, None)),
        (1, {}, 6, (6, 6)),
        (6, {"turn": 6}, 8, (8, 8)),
    ],
)
def test_a_raws_turn_holds_for_the_cameras_jpeg_alone(tmp_path, raws, jpeg, stated, expected):
    pair = make_dng(tmp_path / "a.DNG", raws), photo(tmp_path / "a.jpg", **jpeg)
    assert tuple(turn_of(f, "a.xmp", f'tiff:Orientation="{stated}"') for f in pair) == expected


@pytest.mark.parametrize(
    ("steps", "end", "expected"),
    [
        (["ffffffff"], 1, None),
        (["ffffffff", "05000000"], 2, 6),
        (["ffffffff", "05000000", "06000000"], 3, 8),
        (["ffffffff", "05000000", "06000000"], 2, 6),
        (["03000000"], 1, None),
        (["00000000"], 1, 1),
    ],
)
def test_darktables_history(tmp_path, steps, end, expected):
    step = '<rdf:li darktable:operation="flip" darktable:enabled="1" darktable:params="{}"/>'
    history = "".join(map(step.format, steps))
    history = f"<darktable:history><rdf:Seq>{history}</rdf:Seq></darktable:history>"
    path = photo(tmp_path / "a.jpg", turn=3)
    assert turn_of(path, "a.jpg.xmp", f'darktable:history_end="{end}"', history) == expected
