import struct
import time
from fractions import Fraction

import av
import numpy as np
import pytest
from PIL import Image

from phototagger.core.errors import UnreadableFile
from phototagger.descriptors import DESCRIPTORS
from phototagger.importing.pixels import describe_file
from phototagger.media.decode import decode
from phototagger.media.formats import UNKNOWN, fingerprint, format_of
from phototagger.media.formats.video import streams
from phototagger.media.metadata.fields import read_fields
from phototagger.media.metadata.keywords import read_keywords
from phototagger.media.metadata.texts import embedded_texts
from tests.media.clips import APPLE, box, make_clip, make_live_clip
from tests.media.samples import difference, exiftool, save, scene, sidecar

BLACK = Image.new("RGB", (96, 64))
NOON_UTC = {"creation_time": "2021-07-04T12:00:00Z"}


def with_user_data(path, *boxes):
    """Add boxes to the movie's box, which FFmpeg writes last."""
    data = path.read_bytes()
    start = data.rindex(b"moov") - 4
    path.write_bytes(data[:start] + box(b"moov", data[start + 8 :], box(b"udta", *boxes)))
    return path


def when(path):
    fields = read_fields(path)
    return fields["date"], fields["zone"]


@pytest.fixture
def in_new_york(monkeypatch):
    if not hasattr(time, "tzset"):
        pytest.skip("The zone cannot be changed.")
    with monkeypatch.context() as patch:
        patch.setenv("TZ", "EST5EDT,M3.2.0,M11.1.0")
        time.tzset()
        yield
    time.tzset()


@pytest.mark.parametrize(
    ("name", "codec"),
    [
        ("a.mp4", "libx264"),
        ("a.mov", "mpeg4"),
        ("a.mkv", "libx264"),
        ("a.webm", "libvpx"),
        ("a.avi", "mjpeg"),
        ("a.mts", "libx264"),
        ("a.m2ts", "libx264"),
        ("a.mpg", "mpeg2video"),
        ("a.wmv", "wmv2"),
        ("a.flv", "flv"),
    ],
)
def test_each_container_is_shown_without_its_black_start(tmp_path, name, codec):
    path = make_clip(tmp_path / name, [BLACK] * 12 + [scene()] * 18, codec=codec)
    picture = decode(path)
    assert (picture.width, picture.height) == (96, 64)
    assert max(difference(each, scene()) for each in (picture.image, *picture.frames)) < 8
    assert picture.fingerprint == fingerprint(path.read_bytes())


def test_a_video_is_described_by_the_mean_of_its_parts(tmp_path):
    parts = [scene(seed) for seed in range(4)]
    path = make_clip(tmp_path / "a.mp4", [part for part in parts for _ in range(5)])
    picture = decode(path)
    frames = [picture.image, *picture.frames]
    assert all(difference(*pair) < 6 for pair in zip(frames, parts, strict=True))
    own = np.array([DESCRIPTORS["classic"].describe(frame) for frame in frames])
    away = np.linalg.norm([own.mean(axis=0), *own] - describe_file("classic", path)[0], axis=1)
    assert away[0] < away[1:].min() / 4


def test_the_mean_of_unit_vectors_has_their_length(tmp_path, monkeypatch):
    axes = iter(np.eye(4, dtype=np.float32))
    unit = DESCRIPTORS["classic"]._replace(describe=lambda _: next(axes), standardise=False)
    monkeypatch.setitem(DESCRIPTORS, "unit", unit)
    assert describe_file("unit", make_clip(tmp_path / "a.mp4"))[0] == pytest.approx([0.5] * 4)


def test_a_video_that_is_all_black_or_one_frame_long_still_has_a_poster(tmp_path):
    assert difference(decode(make_clip(tmp_path / "a.mp4", BLACK)).image, BLACK) < 1
    assert difference(decode(make_clip(tmp_path / "b.mp4", [scene()])).image, scene()) < 6


def test_a_recording_that_does_not_know_its_length_is_sampled_throughout(tmp_path):
    frames = [BLACK] * 15 + [scene()] * 5
    path = make_clip(tmp_path / "a.webm", frames, codec="libvpx", live="1")
    assert difference(decode(path).image, scene()) < 8


@pytest.mark.parametrize("mirrored", [False, True])
@pytest.mark.parametrize("degrees", [0, 90, 180, 270])
def test_the_display_matrix_turns_it(tmp_path, degrees, mirrored):
    def turn(stream):
        stream.set_display_rotation(degrees, hflip=mirrored)

    path, shown = make_clip(tmp_path / "a.mov", prepare=turn), np.rot90(scene(), degrees // 90)
    picture = decode(path)
    assert (picture.height, picture.width) == shown.shape[:2]
    assert difference(picture.image, np.fliplr(shown) if mirrored else shown) < 6
    assert difference(decode(path, orientation=6).image, np.rot90(scene(), -1)) < 6


def test_oblong_pixels_are_made_square(tmp_path):
    def stretch(stream):
        stream.codec_context.sample_aspect_ratio = Fraction(4, 3)

    picture = decode(make_clip(tmp_path / "a.mts", prepare=stretch))
    assert (picture.width, picture.height) == picture.image.size == (128, 64)


@pytest.mark.parametrize(
    ("size", "declared", "stored", "expected"),
    [
        ((64, 64), {}, (81, 90, 240), (255, 0, 0)),
        ((1280, 16), {}, (63, 102, 240), (255, 0, 0)),
        ((64, 64), {"colorspace": 1}, (63, 102, 240), (255, 0, 0)),
        ((64, 64), {"colorspace": 1, "color_range": 2}, (235, 128, 128), (235, 235, 235)),
        # Both HDR curves put 18% grey at 38%.
        ((64, 64), {"color_primaries": 9, "color_trc": 16}, (99, 128, 128), (102, 102, 102)),
        ((64, 64), {"color_primaries": 9, "color_trc": 18}, (99, 128, 128), (102, 102, 102)),
    ],
)
def test_colours(tmp_path, size, declared, stored, expected):
    frame = av.VideoFrame(*size, "yuv420p")
    for plane, level in zip(frame.planes, stored, strict=True):
        plane.update(bytes([level]) * plane.buffer_size)

    def declare(stream):
        for name, value in declared.items():
            setattr(stream.codec_context, name, value)

    path = make_clip(tmp_path / "a.mp4", [frame], prepare=declare)
    assert decode(path).image.getpixel((8, 8)) == pytest.approx(expected, abs=3)


@pytest.mark.parametrize(
    ("name", "tags", "expected"),
    [
        ("a.mp4", NOON_UTC, ("2021-07-04T08:00:00", "-0400")),
        ("a.mkv", NOON_UTC, ("2021-07-04T08:00:00", "-0400")),
        ("a.mp4", NOON_UTC | {"location": "+43.3188+011.3308/"}, ("2021-07-04T14:00:00", "+0200")),
        (
            "a.mp4",
            NOON_UTC | {"com.samsung.android.utc_offset": "+0530"},
            ("2021-07-04T17:30:00", "+0530"),
        ),
        (
            "a.mov",
            NOON_UTC | {APPLE + "creationdate": "2019-01-12T21:01:30+1100"},
            ("2019-01-12T21:01:30", "+1100"),
        ),
        ("a.mp4", NOON_UTC | {"date": "2021-07-04"}, ("2021-07-04T08:00:00", "-0400")),
        ("a.mp4", {}, (None, None)),
        ("a.mkv", {"creation_time": "1970-01-01T00:00:07Z"}, (None, None)),
    ],
)
def test_the_time_is_that_of_the_clock_on_the_spot(tmp_path, in_new_york, name, tags, expected):
    assert when(make_clip(tmp_path / name, tags=tags)) == expected


def test_what_cameras_keep_in_boxes_of_their_own(tmp_path, in_new_york):
    def clip(*boxes):
        return with_user_data(make_clip(tmp_path / "a.mov", tags=NOON_UTC), *boxes)

    assert when(clip(box(b"TAGS", b"OLYMPUS DIGITAL CAMERA\0"))) == ("2021-07-04T12:00:00", None)

    exif = Image.Exif()
    exif[271], exif[272] = "Canon", "Canon EOS 80D"
    exif.get_ifd(0x8769)[0x9003] = "2021:07:04 21:00:00"
    thumbnail = save(tmp_path / "a.jpg", exif=exif).read_bytes()
    fields = read_fields(clip(box(b"CNTH", box(b"CNDA", thumbnail))))
    assert (fields["date"], fields["camera"]) == ("2021-07-04T21:00:00", "Canon EOS 80D")

    rate = struct.pack(">IHHII", 0x16, 5, 1, 25, 1)
    taken = struct.pack(">IHH", 0x12, 2, 20) + b"2021:07:04 13:00:00\0"
    assert when(clip(box(b"NCDT", box(b"NCTG", rate, taken)))) == ("2021-07-04T13:00:00", None)

    with (path := clip()).open("ab") as file:
        sony = b'<CreationDate value="2021-07-04T21:00:00+09:00"/>'
        file.write(box(b"meta", bytes(4), box(b"xml ", bytes(4), sony)))
    assert when(path) == ("2021-07-04T21:00:00", "+0900")


def test_an_avi_has_its_cameras_time(tmp_path, in_new_york):
    path = make_clip(tmp_path / "a.avi", codec="mjpeg", tags={"comment": "x" * 25})
    data = path.read_bytes()
    start = data.index(b"ICMT") - 12
    chunk = b"IDIT\x1a\0\0\0MON MAR 10 15:04:43 2003\n\0JUNK\4\0\0\0\0\0\0\0"
    rest = int.from_bytes(data[start + 4 : start + 8], "little") + 8 - len(chunk) - 8
    chunk += b"JUNK" + rest.to_bytes(4, "little")
    path.write_bytes(data[:start] + chunk + data[start + len(chunk) :])
    assert when(path) == ("2003-03-10T15:04:43", None)


def test_avchd_has_its_cameras_time_in_the_picture_stream(tmp_path):
    data = (path := make_clip(tmp_path / "a.mts")).read_bytes()
    note = bytes.fromhex("17ee8c60f84d11d98cd60800200c9a66") + b"MDPM\2"
    note += bytes.fromhex("18 02 2012 08  19 17 09 41 05")
    start = data.index(b"x264 - core") - 16  # The encoder's own note is in the same place.
    path.write_bytes(data[:start] + note + data[start + len(note) :])
    assert when(path) == ("2012-08-17T09:41:05", None)
    assert b"2012:08:17 09:41:05" in exiftool("-DateTimeOriginal", path)


@pytest.mark.parametrize(
    ("name", "tag", "text", "expected"),
    [
        ("a.mov", APPLE + "location.ISO6709", "-33.8568+151.2153+004.1/", "-33.85680,151.21530"),
        ("a.mov", "location", "+40.6892-074.0445/", "40.68920,-74.04450"),
        ("a.mp4", "location", "+40.5-74.25/", "40.50000,-74.25000"),
        ("a.mov", "location", "+4030.0-0741500/", "40.50000,-74.25000"),
        ("a.mov", "location", "+00.0000+000.0000/", None),
        ("a.mov", "location", "at home", None),
    ],
)
def test_positions(tmp_path, name, tag, text, expected):
    assert read_fields(make_clip(tmp_path / name, tags={tag: text}))["position"] == expected


def test_a_live_photos_clip_names_its_camera_and_its_shot(tmp_path):
    path = make_live_clip(tmp_path / "a.mov", "A1<B2")
    assert read_fields(path)["camera"] == "Apple iPhone 12"
    assert embedded_texts(path.read_bytes())("Xmp.exif.ImageUniqueID") == "A1<B2"


@pytest.mark.parametrize(("stated", "meant"), [("12:00", "08:00"), ("15:30", "15:30")])
def test_a_sidecar_corrects_the_time_unless_it_copied_utc(tmp_path, in_new_york, stated, meant):
    created = f'xmp:CreateDate="2021-07-04T{stated}:00"'
    fields = read_fields(
        make_clip(tmp_path / "a.mp4", tags=NOON_UTC), [sidecar(tmp_path, attributes=created)]
    )
    assert fields["date"] == f"2021-07-04T{meant}:00"


def test_edits_by_other_programs_are_read_and_keep_the_fingerprint(tmp_path):
    paths = [make_clip(tmp_path / name, tags=NOON_UTC) for name in ("a.mp4", "a.mov")]
    before = [decode(path).fingerprint for path in paths]
    edits = "-XMP-lr:HierarchicalSubject=animals|dog", "-XMP:DateTimeOriginal=1999:02:03 04:05:06"
    others = "-Keys:Keywords=lake,heron", "-Microsoft:Category=Tromsø", "-Microsoft:Category=snow"
    exiftool("-overwrite_original", *edits, *others, *paths)
    assert [decode(path).fingerprint for path in paths] == before
    for path in paths:
        assert when(path)[0] == "1999-02-03T04:05:06"
        flat = {("lake",), ("heron",), ("Tromsø",), ("snow",)}
        assert set(read_keywords(path)) == {("animals", "dog"), *flat}


def test_videos_that_share_their_opening_are_told_apart(tmp_path):
    def mark(*seeds):
        frames = [scene(seed) for seed in seeds for _ in range(10)]
        return decode(make_clip(tmp_path / "a.mov", frames, codec="mjpeg")).fingerprint

    assert len({mark(1, 2, 3), mark(1, 4, 3), mark(1, 2, 4), mark(1, 2)}) == 4


def test_the_fingerprint_reads_little_of_a_long_video(tmp_path, monkeypatch):
    noise = Image.fromarray(np.random.default_rng(0).integers(0, 256, (64, 96, 3), np.uint8))
    frames = [av.VideoFrame.from_image(noise).reformat(format="yuvj420p") for _ in range(3000)]
    content = make_clip(tmp_path / "a.mov", frames, codec="mjpeg").read_bytes()
    sizes, read = [], streams._ContentFile.read
    monkeypatch.setattr(streams._ContentFile, "read", lambda f, n: sizes.append(n) or read(f, n))
    fingerprint(content)
    assert 0 < sum(sizes) < len(content) / 10


def test_a_video_that_is_cut_shows_what_is_left_or_says_why_not(tmp_path):
    frames = [scene(seed) for seed in range(40)]
    for name, flags in ("first.mp4", "faststart"), ("last.mp4", "-faststart"):
        path = make_clip(tmp_path / name, frames, codec="mpeg4", movflags=flags)
        path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])
    poster = decode(tmp_path / "first.mp4").image
    assert min(difference(poster, frame) for frame in frames) < 8
    with pytest.raises(UnreadableFile, match="video is damaged, cut short"):
        decode(path)
    assert read_fields(path)["date"] is None


def test_sound_alone_is_no_video(tmp_path):
    with av.open(str(path := tmp_path / "a.mp4"), "w") as container:
        stream = container.add_stream("aac", 8000)
        frame = av.AudioFrame.from_ndarray(np.zeros((1, 8000), np.int16), layout="mono")
        frame.sample_rate = 8000
        container.mux([*stream.encode(frame), *stream.encode()])
    with pytest.raises(UnreadableFile, match="only sound"):
        decode(path)


def test_a_playlist_is_not_followed(tmp_path, monkeypatch):
    monkeypatch.chdir(make_clip(tmp_path / "real.mp4").parent)
    (path := tmp_path / "a.mp4").write_text("ffconcat version 1.0\nfile real.mp4\n")
    with pytest.raises(UnreadableFile, match="video is damaged"):
        decode(path)


def test_canons_raw_is_not_taken_for_a_video():
    assert format_of(box(b"ftyp", b"crx \0\0\0\1")) is UNKNOWN


def test_a_video_is_imported_found_tagged_beside_itself_and_exported_whole(collection, tmp_path):
    collection.add("photo.jpg")
    path = make_clip(collection.folder / "film.mp4", tags=NOON_UTC)
    before, report, library = path.read_bytes(), collection.scan(), collection.library
    assert (report.added, report.videos, report.failed) == (2, 0, [])
    assert [(each.path, each.video) for each in library.photos("is:video")] == [(path, True)]
    assert [each.video for each in library.photos("not is:video")] == [False]
    assert [len(library.photos(f"length:{span}")) for span in ("1", "..5", "2..")] == [1, 1, 0]
    library.accept("lake", path)
    library.write(embed=True)
    assert path.read_bytes() == before
    assert read_keywords(path.with_name("film.mp4.xmp")) == [("lake",)]
    library.export_photos(tmp_path / "out", [path], size=32)
    assert (tmp_path / "out/film.mp4").read_bytes() == before
    assert read_keywords(tmp_path / "out/film.mp4.xmp") == [("lake",)]
