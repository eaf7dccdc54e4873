"""Exporting photos to a folder, with ExifTool as the judge."""

import errno
import io
import os
import shutil
from pathlib import Path

import pytest
from PIL import Image

from phototagger import Cancelled, Library, PhototaggerError
from phototagger.media.decode import decode
from tests.collection import sidecar_of
from tests.media.samples import (
    bag,
    difference,
    exiftool,
    fields_of,
    listed,
    make_dng,
    packet,
    save,
    scene,
)


@pytest.fixture
def out(tmp_path):
    return tmp_path / "out"


def contents(folder):
    return {path.name: path.is_file() and path.read_bytes() for path in folder.iterdir()}


def export(collection, out, **options):
    """Export everything, and check that neither the sources nor the library changed."""
    library = collection.library
    before = contents(collection.folder), library.catalog().head, library.pending_writes()
    report = library.export_photos(out, library.photo_ids(sort="name"), **options)
    assert (contents(collection.folder), library.catalog().head, library.pending_writes()) == before
    return report


def tags_in(path):
    return set(listed(fields_of(path)[0].get("XMP-lr:HierarchicalSubject", [])))


@pytest.mark.parametrize("size", [None, 50])
@pytest.mark.parametrize("suffix", [".jpg", ".png", ".tif"])
def test_a_copy_holds_the_tags_that_were_never_written(collection, out, suffix, size):
    photo = collection.add(f"one{suffix}")
    exiftool("-overwrite_original", "-Subject=kept", "-Subject=dropped", photo)
    collection.scan()
    collection.library.remove("dropped", photo)
    collection.library.reject("wrong", photo)
    collection.library.accept("People|<b>Zoë</b> & co", photo)
    report = export(collection, out, size=size)
    assert report.files == [*out.iterdir()] == [out / f"one{'.jpg' if size else suffix}"]
    assert tags_in(report.files[0]) == {"kept", "People|<b>Zoë</b> & co"}
    assert "dropped" not in fields_of(report.files[0])[0]["XMP-dc:Subject"]
    assert report.files[0].stat().st_mtime_ns == photo.stat().st_mtime_ns
    if not size:
        assert decode(report.files[0]).fingerprint == decode(photo).fingerprint


@pytest.mark.parametrize("size", [None, 50])
def test_a_copy_holds_the_current_rating_and_caption(collection, out, size):
    names = "a-cleared.jpg", "b-edited.jpg", "c-edited.heic", "d-inside.jpg", "e-beside.jpg"
    cleared, *edited, _, beside = photos = [*map(collection.add, names)]
    for holders in photos[:-1], [sidecar_of(beside)]:
        exiftool("-overwrite_original", "-XMP:Rating=2", "-XMP:Description=Old", *holders)
    collection.scan()
    for stars, caption, chosen in (0, "", [cleared]), (5, "Zoë <3", edited):
        collection.library.rate(stars, *chosen)
        collection.library.set_caption(caption, *chosen)
    report = export(collection, out, size=size)
    holders = [sidecar_of(f) if sidecar_of(f) in report.sidecars else f for f in report.files]
    found = [
        (fields.get("XMP-xmp:Rating", "0"), fields.get("XMP-dc:Description", ""))
        for fields in fields_of(*holders)
    ]
    assert found == [("0", ""), *[("5", "Zoë <3")] * 2, *[("2", "Old")] * 2]
    assert report.sidecars == ([] if size else [out / "c-edited.heic.xmp"])


@pytest.mark.parametrize("naming", ["IMG.ext.xmp", "IMG.xmp"])
def test_what_cannot_hold_tags_gets_a_sidecar(collection, out, tmp_path, naming):
    photo = collection.add("one.heic", "old")
    collection.scan()
    collection.library.configure(sidecar_names=naming)
    collection.library.remove("old", photo)
    collection.library.accept("new", photo)
    report = export(collection, out)
    assert report.sidecars == [out / naming.replace("IMG", "one").replace("ext", "heic")]
    assert report.files[0].read_bytes() == photo.read_bytes()
    with Library.open(tmp_path / "theirs") as theirs:
        theirs.import_photos(out, descriptor="classic")
        assert [each.tags for each in theirs.photos()] == [("new",)]


def test_a_pair_gives_both_files_and_the_raw_keeps_its_edits(collection, out):
    jpeg, raw = collection.add("IMG.jpg"), make_dng(collection.folder / "IMG.dng", 1, seed=1)
    sidecar_of(raw).write_bytes(packet(bag("darktable:history", "crop"), bag("dc:subject", "sea")))
    collection.scan()
    collection.library.accept("gull", jpeg)
    report = export(collection, out)
    assert (report.photos, report.files) == (1, [out / "IMG.jpg", out / "IMG.dng"])
    assert report.sidecars == [out / "IMG.dng.xmp"]
    assert tags_in(out / "IMG.jpg") == tags_in(out / "IMG.dng.xmp") == {"sea", "gull"}
    assert b"crop" in report.sidecars[0].read_bytes()
    assert export(collection, out, size=40).files == [out / "IMG-2.jpg"]
    raw.unlink()
    report = export(collection, out)
    assert (report.files, [each.path for each in report.failed]) == ([out / "IMG-3.jpg"], [raw])


def test_a_jpegs_sidecar_goes_along_only_if_it_says_more(collection, out):
    plain, placed = collection.add("plain.jpg"), collection.add("placed.jpg")
    sidecar_of(plain).write_bytes(packet(bag("dc:subject", "sea"), attributes='xmp:Rating="3"'))
    exiftool("-XMP:GPSLatitude=48.5 N", "-XMP:GPSLongitude=2 E", sidecar_of(placed))
    collection.scan()
    collection.library.accept("gull", placed)
    assert export(collection, out).sidecars == [out / "placed.jpg.xmp"]
    assert tags_in(out / "plain.jpg") == {"sea"}
    assert tags_in(out / "placed.jpg") == tags_in(out / "placed.jpg.xmp") == {"gull"}


def test_a_broken_sidecar_is_left_behind(collection, out):
    raw = make_dng(collection.folder / "IMG.dng", 1)
    sidecar_of(raw).write_text("<broken")
    collection.scan()
    collection.library.accept("gull", raw)
    assert tags_in(export(collection, out).sidecars[0]) == {"gull"}


@pytest.mark.parametrize("suffix", [".jpg", ".heic", ".tif"])
def test_a_resized_copy_is_upright_and_says_how_it_was_taken(collection, out, suffix):
    photo = save(collection.folder / f"one{suffix}", scene(1, (600, 400)))
    said = {
        "IFD0:Model": "EOS R5",
        "IFD0:Copyright": "© Zoë",
        "ExifIFD:DateTimeOriginal": "2022:07:03 10:11:12",
        "ExifIFD:OffsetTimeOriginal": "+02:00",
        "ExifIFD:ExposureTime": "0.004",
        "ExifIFD:LensModel": "50mm",
        "GPS:GPSLatitude": "48.5",
        "GPS:GPSLatitudeRef": "N",
    }
    turned = ["-Orientation=6"] * (suffix != ".heic")
    exiftool("-overwrite_original", "-n", *(f"-{k}={v}" for k, v in said.items()), *turned, photo)
    exiftool(
        "-Title=Harbour",
        "-Label=Red",
        "-XMP:DateTimeOriginal=2022:07:03 10:11:12+02:00",
        sidecar_of(photo),
    )
    collection.scan()
    (copy,) = export(collection, out, size=300).files
    (fields,), picture = fields_of(copy), Image.open(copy)
    said |= {"XMP-dc:Title": "Harbour", "XMP-xmp:Label": "Red"}
    assert {name: fields.get(name) for name in said} == said
    assert "IFD0:Orientation" not in fields
    assert "sRGB" in fields["ICC_Profile:ProfileDescription"]
    assert picture.size == ((200, 300) if turned else (300, 200))
    assert difference(picture, decode(photo).image.resize(picture.size)) < 3


def test_a_small_photo_is_not_enlarged(collection, out):
    collection.add("one.png")
    collection.scan()
    assert Image.open(export(collection, out, size=5000).files[0]).size == (96, 64)


def test_nothing_is_overwritten_or_joined_to_a_strangers_file(collection, out):
    for name in "a.jpg", "b.heic", "c.jpg", "d.jpg", "x/a.jpg", "y/e.jpg", "z/e.png":
        collection.add(name)
    collection.scan()
    out.mkdir()
    for name in "A.JPG", "a-2.jpg", "b.heic.xmp", "c.xmp", "d.CR2":
        (out / name).write_text("theirs")
    before = contents(out)
    names = " ".join(file.name for file in export(collection, out).files)
    assert names == "a-3.jpg b-2.heic c-2.jpg d-2.jpg a-4.jpg e.jpg e-2.png"
    assert before.items() <= contents(out).items()


def test_a_file_that_arrives_meanwhile_is_not_overwritten(collection, out, monkeypatch):
    photo = collection.add("one.heic")
    collection.scan()
    collection.library.accept("gull", photo)
    monkeypatch.setattr(os, "fsync", lambda _: (out / "one.heic.xmp").write_text("theirs"))
    report = export(collection, out)
    assert (report.photos, len(report.failed), contents(out)) == (0, 1, {"one.heic.xmp": b"theirs"})


@pytest.mark.parametrize("size", [None, 50])
def test_missing_and_damaged_photos_are_reported_and_the_rest_go_on(collection, out, size):
    damaged, gone, _ = (collection.add(f"{name}.jpg") for name in ("damaged", "gone", "sound"))
    collection.scan()
    damaged.write_bytes(b"\xff\xd8\xff no picture")
    gone.unlink()
    report = export(collection, out, size=size)
    assert [each.path for each in report.failed] == [damaged, gone]
    assert "damaged" in report.failed[0].reason
    assert "missing" in report.failed[1].reason
    assert [*contents(out)] == ["sound.jpg"]
    assert report.summary() == f"Exported 1 photo to {out}. 2 files not exported."


def test_a_full_disk_leaves_no_half_file(collection, out, monkeypatch):
    def copy_until_full(source, target, copy=shutil.copyfile):
        if source.name == "large.jpg":
            target.write_bytes(b"half")
            raise OSError(errno.ENOSPC, "No space left on device")
        return copy(source, target)

    large, _ = collection.add("large.jpg"), collection.add("small.jpg")
    collection.scan()
    monkeypatch.setattr(shutil, "copyfile", copy_until_full)
    (failure,) = export(collection, out).failed
    assert (failure.path, failure.reason) == (large, "No space left on device")
    assert [*contents(out)] == ["small.jpg"]


@pytest.mark.slow
def test_a_cancel_stops_the_workers_and_leaves_only_whole_copies(tagged, out):
    def cancel(stage, done, total):
        if done:
            raise Cancelled

    with pytest.raises(Cancelled):
        tagged.export_photos(out, tagged.photo_ids(), size=100, progress=cancel)
    assert 0 < len(contents(out)) < len(tagged.photo_ids())
    for name, content in contents(out).items():
        assert Path(name).suffix == ".jpg"
        Image.open(io.BytesIO(content)).load()


def test_mistakes_are_refused_before_anything_is_made(collection, out):
    photo = collection.add("one.jpg")
    collection.scan()
    for folder, photos, size in (out, [photo], 0), (out, [photo, 99], None), (photo, [photo], None):
        with pytest.raises(PhototaggerError):
            collection.library.export_photos(folder, photos, size=size)
    assert not out.exists()
