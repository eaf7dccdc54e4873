"""When a photo was taken, wherever that is kept and whatever else contradicts it."""

import os
from datetime import datetime

import pytest

from phototagger.finding import neighbours
from phototagger.media.fields.date.moment import Moment
from phototagger.media.fields.date.names import date_in_name
from tests.media.samples import exiftool, save, segment
from tests.media.statements import at_home, facts_of, photo, place, takeout, xmp

CAMERA = {"make": "Canon", "taken": "2019:07:04 12:34:56", "zone": "+02:00"}
CAMERAS = "2019-07-04T12:34:56", "+0200"


def when(path):
    fields = facts_of(path)
    return fields["date"], fields["zone"]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("2019:07:04 12:34:56", ("2019-07-04T12:34:56", None)),
        ("2019:07:04 12:34:56.180", ("2019-07-04T12:34:56", None)),
        ("2019-07-04T12:34:56.18-03:30", ("2019-07-04T12:34:56", "-0330")),
        ("2019-07-04T12:34Z", ("2019-07-04T12:34", "+0000")),
        ("2019/7/4 1:02:03 PM", ("2019-07-04T13:02:03", None)),
        ("2019.07.04 24:10:00", ("2019-07-04T00:10:00", None)),
        ("2019:07:04   :  :  ", ("2019-07-04", None)),
        ("2019-07-04T00:00:00+02:00", ("2019-07-04", None)),
        ("20190704", ("2019-07-04", None)),
        ("1887-06", ("1887-06", None)),
        ("1887", ("1887", None)),
        ("1970", ("1970", None)),
        ("1987:00:00 00:00:00", ("1987", None)),
        ("0000:00:00 00:00:00", None),
        ("    :  :     :  :  ", None),
        ("0001-01-01T00:00:00", None),
        ("1904:01:01 00:00:00", None),
        ("1970-01-01T00:00:00Z", None),
        ("2019:02:30 12:00:00", None),
        ("04/07/2019", None),
        ("1562243696000", None),
    ],
)
def test_dates_as_programs_write_them(text, expected):
    assert Moment.parse(text) == (expected and Moment(*expected))


@pytest.mark.parametrize(
    ("stem", "expected"),
    [
        ("IMG-20190704-WA0012", "2019-07-04"),
        ("WhatsApp Image 2019-07-04 at 1.34.56 PM (1)", "2019-07-04T13:34:56"),
        ("WhatsApp Bild 2019-07-04 um 12.34.56_a1b2c3d4", "2019-07-04T12:34:56"),
        ("signal-2019-07-04-123456", "2019-07-04T12:34:56"),
        ("signal-2019-07-04-12-34-56-789", "2019-07-04T12:34:56"),
        ("photo_2019-07-04_12-34-56", "2019-07-04T12:34:56"),
        ("photo_12@04-07-2019_12-34-56", "2019-07-04T12:34:56"),
        ("Screenshot_20190704-123456_Maps", "2019-07-04T12:34:56"),
        (
            "Screenshot_2019-07-04-12-34-56-12_0123456789abcdef0123456789abcdef",
            "2019-07-04T12:34:56",
        ),
        ("Screenshot 2019-07-04 123456", "2019-07-04T12:34:56"),
        ("Screenshot 2019-07-04 at 12.34.56\u202fAM", "2019-07-04T00:34:56"),
        ("Captura de pantalla 2019-07-04 a la(s) 1.34.56 p. m.", "2019-07-04T13:34:56"),
        ("스크린샷 2019-07-04 오후 1.34.56", "2019-07-04T13:34:56"),
        ("2019-07-04 (12)", "2019-07-04"),
        ("2019-07-04 12.34.56-1", "2019-07-04T12:34:56"),
        ("IMG_20190704_123456_1", "2019-07-04T12:34:56"),
        ("IMG_20190704_123456HDR", "2019-07-04T12:34:56"),
        ("20190704_123456_001_n", "2019-07-04T12:34:56"),
        ("IMG20190704123456", "2019-07-04T12:34:56"),
        ("00000IMG_00000_BURST20190704123456789_COVER", "2019-07-04T12:34:56"),
        ("WIN_20190704_12_34_56_Pro", "2019-07-04T12:34:56"),
        ("vlcsnap-2019-07-04-12h34m56s123", "2019-07-04T12:34:56"),
        ("IMG_20190704_0001", "2019-07-04"),
        ("19570621_987654 beach", "1957-06-21"),
        ("party 25.12.2019", "2019-12-25"),
        ("party 12-25-2019", "2019-12-25"),
        ("party 04-07-2019", None),
        ("IMG_1234", None),
        ("IMG_2019", None),
        ("P1010203", None),
        ("12345678", None),
        ("IMG_20191304_123456", None),
        ("IMG_20990704_123456", None),
        ("120190704", None),
        ("201907041", None),
        ("20190704-1234-4ABC-9E10-2D6A8B9C0E11", None),
        ("a3f20190704bc9d81e77", None),
        ("x20190704kq", None),
        ("20031204_10154321987654321_1234567890_n", None),
        ("20110512_0a1b2c3d4e_o", None),
        ("shutterstock_20110512", None),
        ("Snapchat-1562243696", None),
        ("received_1562243696123", None),
        ("1234567890123", None),
        ("9780306406157", None),
    ],
)
def test_dates_in_names(stem, expected):
    assert date_in_name(stem) == (expected and Moment(expected))


@pytest.mark.parametrize(
    "stem",
    [
        "PXL_20190704_123456789.MP",
        "20190704_123456789_iOS",
        "FB_IMG_1562243696123",
        "1562243696123",
    ],
)
def test_names_in_utc(stem):
    assert date_in_name(stem)[:2] == at_home("2019-07-04T12:34:56")


@pytest.mark.parametrize(
    ("stated", "expected"),
    [
        ('exif:DateTimeOriginal="2018:08:12 09:15:00.000"', ("2018-08-12T09:15:00", None)),
        ('photoshop:DateCreated="2019-07-04T19:34:56+09:00"', ("2019-07-04T19:34:56", "+0900")),
        ('xmp:CreateDate="2018-08-12T09:15:00"', ("2018-08-12T09:15:00", None)),
        ('photoshop:DateCreated="1957"', ("1957-01-01T00:00:00", None)),
        (
            'exif:DateTimeOriginal="2019-07-04T12:34:56" photoshop:DateCreated="1957-06"',
            ("1957-06-01T00:00:00", None),
        ),
        # Copies: with the computer's zone, less exact, and in UTC.
        ('exif:DateTimeOriginal="2019-07-04T12:34:56.20-07:00"', CAMERAS),
        ('photoshop:DateCreated="2019-07-04"', CAMERAS),
        ('photoshop:DateCreated="2019-07-04T10:34:56Z"', CAMERAS),
        ('photoshop:DateCreated="2019-07-04T12:34:56" xmp:CreateDate="2024-03-04"', CAMERAS),
        # No dates of the photo.
        ('xmp:ModifyDate="2024-03-04T12:03:45" xmp:MetadataDate="2024-03-04T12:03:45"', CAMERAS),
        ('xmp:CreateDate="2024-03-04T12:03:45" xmp:MetadataDate="2024-03-04T12:03:45"', CAMERAS),
        ('exif:DateTimeDigitized="2024-03-04T12:03:45"', CAMERAS),
        ('exif:DateTimeOriginal="0000:00:00 00:00:00"', CAMERAS),
    ],
)
def test_a_sidecar_corrects_the_camera_unless_it_only_copies(tmp_path, stated, expected):
    (tmp_path / "a.xmp").write_bytes(xmp(stated))
    assert when(photo(tmp_path / "a.jpg", **CAMERA)) == expected


def test_a_sidecar_from_before_a_correction_inside_does_not_undo_it(tmp_path):
    (tmp_path / "a.jpg.xmp").write_bytes(xmp('exif:DateTimeOriginal="2021:01:02 03:04:05"'))
    assert when(photo(tmp_path / "a.jpg", **CAMERA, digitised="2021:01:02 03:04:05")) == CAMERAS


def test_a_correction_in_both_kinds_of_xmp_beats_exif(tmp_path):
    path = photo(tmp_path / "a.jpg", inside=(stated := 'photoshop:DateCreated="1957"'), **CAMERA)
    assert when(path) == CAMERAS
    (tmp_path / "a.jpg.xmp").write_bytes(xmp(stated))
    assert when(path) == ("1957-01-01T00:00:00", None)


def test_the_file_time_that_darktable_copies_is_no_date(tmp_path):
    path = photo(tmp_path / "IMG-20150302-WA0001.jpg")
    stated = 'darktable:xmp_version="5" exif:DateTimeOriginal="2017:07:14 04:40:00.000"'
    path.with_suffix(".jpg.xmp").write_bytes(xmp(stated))
    assert when(path)[0] == "2017-07-14T04:40:00"
    os.utime(path, (1_500_000_000, 1_500_000_000))
    assert when(path)[0] == "2015-03-02T00:00:00"


@pytest.mark.parametrize(
    ("day", "time", "expected"),
    [
        (b"19941105", b"143000-0500", ("1994-11-05T14:30:00", "-0500")),
        (b"19941105", b"143000", ("1994-11-05T14:30:00", None)),
        (b"19941105", b"", ("1994-11-05T00:00:00", None)),
        (b"19941100", b"", ("1994-11-01T00:00:00", None)),
        (b"19940000", b"", ("1994-01-01T00:00:00", None)),
        (b"00000000", b"143000", (None, None)),
    ],
)
def test_iptc(tmp_path, day, time, expected):
    fields = [(55, day), (60, time)]
    records = b"".join(bytes([28, 2, tag, 0, len(text)]) + text for tag, text in fields if text)
    resource = b"8BIM\4\4\0\0" + len(records).to_bytes(4) + records + bytes(len(records) % 2)
    path = save(tmp_path / "a.jpg", extra=segment(0xED, b"Photoshop 3.0\0" + resource))
    assert when(path) == expected


def test_a_month_in_xmp_beats_the_day_of_the_scan_in_any_format(tmp_path):
    paths = [save(tmp_path / f"a.{suffix}") for suffix in ("jpg", "heic", "avif", "png", "tif")]
    stated = "-XMP-photoshop:DateCreated=1957:06", "-EXIF:CreateDate=2021:01:02 03:04:05"
    exiftool("-overwrite_original", *stated, *paths)
    assert [when(path) for path in paths] == [("1957-06-01T00:00:00", None)] * 5


def test_a_day_takes_its_time_from_a_field_that_agrees(tmp_path):
    inside = 'photoshop:DateCreated="2019-07-04" xmp:CreateDate="2019-07-04T12:34:56+02:00"'
    assert when(photo(tmp_path / "a.jpg", inside=inside)) == CAMERAS


@pytest.mark.parametrize(
    ("name", "taken", "expected"),
    [
        ("IMG-20190704-WA0012", "2015:03:02 10:00:00", "2015-03-02T10:00:00"),
        ("IMG-20190704-WA0012", "2000:01:01 00:04:10", "2019-07-04T00:00:00"),
        ("IMG-20190704-WA0012", "0000:00:00 00:00:00", "2019-07-04T00:00:00"),
        ("IMG_1", "2000:01:01 00:04:10", "2000-01-01T00:04:10"),
    ],
)
def test_a_name_counts_where_the_clock_was_never_set(tmp_path, name, taken, expected):
    assert when(photo(tmp_path / f"{name}.jpg", taken=taken))[0] == expected


GOOGLES = "2016-05-14T12:00:00"


@pytest.mark.parametrize(
    ("inside", "stated", "expected"),
    [
        ({}, {}, at_home(GOOGLES)),
        ({}, {"taken": None}, (None, None)),
        ({}, {"taken": "1970-01-01T00:00:00"}, (None, None)),
        ({}, {"uploaded": GOOGLES}, at_home(GOOGLES)),
        (CAMERA, {}, at_home(GOOGLES)),
        (CAMERA, {"taken": "2019-07-04T10:34:56"}, CAMERAS),
        (CAMERA, {"taken": "2019-07-04T19:34:56"}, CAMERAS),
        (CAMERA, {"uploaded": GOOGLES}, CAMERAS),
        # Dates that someone put into the file.
        (CAMERA | {"make": None}, {}, CAMERAS),
        (CAMERA | {"digitised": "2021:01:02 03:04:05"}, {}, CAMERAS),
        ({"digitised": "2021:01:02 03:04:05"}, {}, at_home(GOOGLES)),
        ({"taken": "2000:01:01 00:04:10"}, {}, at_home(GOOGLES)),
    ],
)
def test_takeout_fills_in_and_corrects_but_never_shifts(tmp_path, inside, stated, expected):
    takeout(tmp_path / "a.jpg.json", **stated)
    assert when(photo(tmp_path / "a.jpg", **inside)) == expected


@pytest.mark.parametrize(
    ("name", "stated", "expected"),
    [
        ("Screenshot_20160514-173001", {}, ("2016-05-14T17:30:00", "+0530")),
        ("IMG-20150302-WA0001", {}, at_home(GOOGLES)),
        ("IMG_1", {"geoData": place(34.05, -118.24)}, ("2016-05-14T05:00:00", "-0700")),
        ("IMG-20150302-WA0001", {"uploaded": GOOGLES}, ("2015-03-02T00:00:00", None)),
    ],
)
def test_takeout_beside_a_name_or_a_place(tmp_path, name, stated, expected):
    takeout(tmp_path / f"{name}.jpg.json", **stated)
    assert when(photo(tmp_path / f"{name}.jpg")) == expected


def test_takeout_dates_a_scan_before_1970_and_yields_to_a_sidecar(tmp_path):
    takeout(tmp_path / "a.jpg.json", "1957-06-21T12:00:00")
    assert when(path := photo(tmp_path / "a.jpg"))[0].startswith("1957-06-2")
    (tmp_path / "a.xmp").write_bytes(xmp('photoshop:DateCreated="1958"'))
    assert when(path) == ("1958-01-01T00:00:00", None)


def test_a_correction_arrives_at_a_rescan_and_leaves_with_its_sidecar(collection):
    path = photo(collection.folder / "a.jpg", **CAMERA)
    collection.scan()
    path.with_suffix(".xmp").write_bytes(xmp('photoshop:DateCreated="1957-06-21"'))
    collection.scan()
    assert collection.library.photo(path).taken_at == datetime(1957, 6, 21)
    path.with_suffix(".xmp").unlink()
    collection.scan()
    assert collection.library.photo(path).taken_at == datetime(2019, 7, 4, 12, 34, 56)


def test_photos_of_one_day_without_times_are_no_outing_or_burst(collection, monkeypatch):
    monkeypatch.setattr(neighbours, "_BURST_DISTANCE", 2)
    paths = [collection.add(f"IMG-20190704-WA000{n}.jpg") for n in range(4)]
    collection.scan()
    assert collection.library.photo(paths[0]).taken_at == datetime(2019, 7, 4)
    assert len(collection.library.same_outing(paths[0])) == 1
    assert len(collection.library.same_shot(paths[0])) == 1
