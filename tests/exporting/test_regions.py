"""Named faces on their way into the files, beside what other programs drew."""

import numpy as np
import pytest
from PIL import Image

from phototagger import Library
from phototagger.core.records.found_faces import FoundFace
from phototagger.exporting import faces as exported_faces
from phototagger.media.decode import decode
from phototagger.media.metadata.regions import read_regions
from tests.collection import edit_elsewhere, sidecar_of
from tests.media.clips import make_clip
from tests.media.regions.drawing import (
    FACE,
    OTHER,
    acdsee,
    microsoft,
    mwg,
    near,
    portrait,
    red_box,
    region,
)
from tests.media.samples import bag, fields_of, make_dng, packet
from tests.people import Album

EXTRA = '<mwg-rs:Extensions xmlns:fi="urn:faces/" fi:FaceID="57"/>'


def scan(collection, faces, library=None):
    """Import the folder, and plant these boxes as each photo's faces. Return their ids."""
    library, album = library or collection.library, Album(collection)
    library.configure(faces=False)
    library.import_photos(collection.folder, descriptor="classic")
    catalog = library.catalog()
    for path, boxes in faces.items():
        found = [FoundFace(box, album.face_of("?"), b"") for box in boxes]
        library._store.faces.add({catalog.photos[catalog.require(path)].thumbnail: found})
    library.configure(faces=True)
    return [face.id for path in faces for face in library.faces(path)]


def written(collection):
    """Write as the dry run and the count foretell, after which nothing is left to do."""
    library = collection.library
    count, foretold = library.pending_writes().photos, library.write(dry_run=True)
    lines = library.write()
    assert [(line.target, line.status) for line in lines] == [
        (line.target, "written") for line in foretold
    ]
    assert count == len({library.catalog().require(line.path) for line in lines})
    assert (library.pending_writes().photos, library.write()) == (0, [])
    assert (rescanned(collection).updated, library.write()) == (0, [])
    return [line.target.name for line in lines]


def rescanned(collection):
    is_on = collection.library.settings.faces
    collection.library.configure(faces=False)  # Or the import would look for faces itself.
    report = collection.scan()
    collection.library.configure(faces=is_on)
    return report


def named(photo):
    sidecars = sidecar_of(photo), photo.with_suffix(".xmp")
    return {name: box for box, name in read_regions(photo, sidecars)}


def listed(source):
    (fields,) = fields_of(source)
    return fields["XMP-mwg-rs:RegionInfo"]["RegionList"], fields


@pytest.fixture
def ana(collection):
    """A photo of two, of whom one is named and written."""
    photo = portrait(collection.folder / "a.jpg")
    first, _ = scan(collection, {photo: [FACE, OTHER]})
    collection.library.name_faces("Ana", [first])
    collection.library.write()
    return photo


@pytest.mark.parametrize("embed", [False, True])
def test_exiftool_finds_the_face_on_the_stored_pixels_at_every_orientation(collection, embed):
    suffixes = "jpg jpg jpg png tif jpg jpg tif" if embed else "jpg jpg jpg png tif heic jpg jpg"
    photos = [
        portrait(collection.folder / f"{n}.{suffix}", n, seed=n)
        for n, suffix in enumerate(suffixes.split(), 1)
    ]
    boxes = {photo: [red_box(decode(photo).image)] for photo in photos}
    collection.library.name_faces("Family|Ana <&> O'Li", scan(collection, boxes))
    collection.library.configure(embed=embed)
    sources = photos if embed else [*map(sidecar_of, photos)]
    assert written(collection) == [source.name for source in sources]
    for fields in fields_of(*sources):
        (face,) = (info := fields["XMP-mwg-rs:RegionInfo"])["RegionList"]
        assert info["AppliedToDimensions"] == {"W": "120", "H": "80", "Unit": "pixel"}
        assert (face["Name"], face["Type"]) == ("Ana <&> O'Li", "Face")
        assert [float(face["Area"][side]) for side in "XYWH"] == near([0.2, 0.35, 0.2, 0.3])
        assert fields["XMP-lr:HierarchicalSubject"] == ["Family|Ana <&> O'Li"]


def test_a_new_library_has_the_same_names_on_the_same_faces(collection, ana, tmp_path):
    library = collection.library
    library.name_faces("Family|Bo", [library.faces(ana)[1].id])
    assert written(collection) == ["a.jpg.xmp"]
    with Library.open(tmp_path / "new") as new:
        scan(collection, {ana: [OTHER, FACE]}, new)
        assert [face.person for face in new.faces(ana)] == ["People|Ana", "Family|Bo"]
        assert new.write() == []


@pytest.mark.parametrize("faces", [True, False])
def test_ours_follow_their_tag(collection, ana, faces):
    library = collection.library
    library.configure(faces=faces)
    assert library.write() == []
    steps = [
        (lambda: library.rename_tag("People|Ana", "Family|Anna"), ["Anna"]),
        (library.undo, ["Ana"]),
        (
            lambda: (
                library.set_synonyms("Annie", ["Nan"]),
                library.rename_tag("People|Ana", "Annie"),
            ),
            ["Annie"],
        ),
        (library.undo, ["Ana"]),
        (lambda: (library.remove("People|Ana", ana), library.accept("Bo", ana)), []),
    ]
    for step, names in steps:
        step()
        library.write()
        assert named(ana) == dict.fromkeys(names, FACE)
    assert b"Regions" not in sidecar_of(ana).read_bytes()


def test_a_name_that_was_taken_off_goes_and_comes_back_with_an_undo(collection, ana):
    library = collection.library
    library.unname_faces([library.faces(ana)[0].id])
    assert (written(collection), named(ana)) == (["a.jpg.xmp"], {})
    library.undo()
    assert (written(collection), named(ana)) == (["a.jpg.xmp"], {"Ana": FACE})


@pytest.mark.parametrize("place", ["sidecar", "photo", "photo, with embedding"])
def test_other_programs_regions_are_named_corrected_and_unnamed(collection, tmp_path, place):
    third, wide = (0.6, 0.1, 0.8, 0.4), (0.05, 0.1, 0.35, 0.6)
    items = (
        region(third, "Rex", "Pet"),
        region(OTHER, inner=EXTRA),
        region(wide, "Ana", inner=EXTRA),
    )
    copies = microsoft((wide, "Ana"), more='MPReg:PersonEmailDigest="2FD4"')
    drawn = packet(bag("dc:subject", "Rex"), mwg(*items), copies, acdsee((wide, "Ana", "manual")))
    library, photo = collection.library, collection.folder / "a.jpg"
    portrait(photo, xmp=b"" if place == "sidecar" else drawn)
    if place == "sidecar":
        sidecar_of(photo).write_bytes(drawn)
    first, second = scan(collection, {photo: [FACE, OTHER]})
    library.configure(embed="embedding" in place)
    source = photo if "embedding" in place else sidecar_of(photo)
    assert library.write() == []

    library.name_faces("Bo", [second])
    library.name_faces("Cy", [first])
    assert written(collection) == [source.name]
    regions, fields = listed(source)
    assert [(each["Name"], "Extensions" in each) for each in regions] == [
        ("Rex", False),
        ("Bo", True),
        ("Cy", True),
    ]
    (copy,) = fields["XMP-MP:RegionInfoMP"]["Regions"]
    assert (copy.pop("PersonDisplayName"), [*copy]) == ("Cy", ["Rectangle"])
    assert b'rs:Name="Cy" rs:Type' in source.read_bytes()
    assert named(photo) == {"Bo": OTHER, "Cy": wide}

    library.undo()
    library.write()
    assert named(photo) == {"Bo": OTHER, "Ana": wide}
    library.unname_faces([first, second])
    assert written(collection) == [source.name]
    assert (named(photo), source.read_bytes().count(b'fi:FaceID="57"')) == ({}, 2)
    assert collection.rebuilt_tags(tmp_path / "new") == {"a.jpg": {"Rex"}}


def test_a_face_that_another_program_names_is_not_doubled(collection):
    library, photo = collection.library, portrait(collection.folder / "a.jpg")
    drawn = microsoft((FACE, "Annie"))
    sidecar_of(photo).write_bytes(packet(drawn, bag("dc:subject", "Ana")))
    first, _ = scan(collection, {photo: [FACE, OTHER]})
    library.set_synonyms("Ana", ["Annie"])
    library.remove("People|Annie", photo)
    library.name_faces("Ana", [first])
    written(collection)
    assert drawn.encode() in sidecar_of(photo).read_bytes()
    assert b"RegionList" not in sidecar_of(photo).read_bytes()


def test_ours_join_a_list_in_its_own_prefixes_and_before_what_digikam_stops_at(collection):
    photo = portrait(collection.folder / "a.jpg", 6)
    theirs = packet(mwg(region(OTHER, kind="Focus"), region(OTHER, "Bo"), size=(80, 120)))
    sidecar_of(photo).write_bytes(theirs.replace(b"mwg-rs", b"r").replace(b"stArea", b"a"))
    collection.library.name_faces("a r:b", scan(collection, {photo: [FACE]}))
    written(collection)
    assert [each.get("Name") for each in listed(sidecar_of(photo))[0]] == ["Bo", "a r:b", None]
    assert named(photo) == {"Bo": OTHER, "a r:b": FACE}
    assert b"stArea:" not in sidecar_of(photo).read_bytes()


def test_a_new_sidecar_takes_the_regions_along_and_the_originals_still_count(collection):
    photo = portrait(collection.folder / "a.jpg", xmp=packet(mwg(region(FACE, "Ana", inner=EXTRA))))
    collection.scan()
    collection.library.accept("sea", photo)
    assert written(collection) == ["a.jpg.xmp"]
    assert listed(sidecar_of(photo))[0] == listed(photo)[0]
    photo.write_bytes(photo.read_bytes().replace(b'"Ana"', b'"Eva"'))
    assert named(photo) == {"Eva": FACE}


def test_a_sidecar_overrules_ours_inside_the_photo(collection, ana):
    library = collection.library
    library.write(embed=True)
    sidecar_of(ana).unlink()
    library.remove("People|Ana", ana)
    assert written(collection) == ["a.jpg.xmp"]
    assert b"Name>Ana<" not in sidecar_of(ana).read_bytes()


def test_faces_that_were_found_after_the_tagging_are_written(collection, monkeypatch):
    album = Album(collection)
    *photos, stranger = album.add("ana", "? ana", "ana", "ana", "?")
    album.library.configure(faces=False)
    album.library.accept("People|Ana", *photos)
    assert len(written(collection)) == 4
    assert not any(map(named, photos))
    album.library.configure(faces=True)
    assert written(collection) == [sidecar_of(photo).name for photo in photos]
    assert named(photos[1]) == {"Ana": near(album.library.faces(photos[1])[1].box)}

    asked, load = [], exported_faces.load_regions
    monkeypatch.setattr(exported_faces, "load_regions", lambda *a: asked.append(a[1]) or load(*a))
    album.library.accept("sea", stranger)
    assert (album.library.pending_writes().photos, asked) == (1, [set()])


def test_a_stale_save_is_mended_and_another_programs_removal_is_followed(collection, ana):
    library, sidecar = collection.library, sidecar_of(ana)
    stale = sidecar.read_bytes()
    library.name_faces("Bea", [library.faces(ana)[0].id])
    library.write()
    sidecar.write_bytes(stale)
    rescanned(collection)
    assert (written(collection), named(ana)) == (["a.jpg.xmp"], {"Bea": FACE})
    assert collection.tags() == {"a.jpg": {"People|Bea"}}
    edit_elsewhere(sidecar, ["sea"])
    rescanned(collection)
    edit_elsewhere(sidecar, remove=["People|Bea"])
    rescanned(collection)
    library.write()
    assert (collection.tags(), named(ana)) == ({"a.jpg": {"sea"}}, {})


def test_digikams_copy_of_ours_goes_with_it(collection, ana):
    sidecar, end = sidecar_of(ana), b"</mwg-rs:Regions>"
    sidecar.write_bytes(sidecar.read_bytes().replace(end, end + microsoft((FACE, "Ana")).encode()))
    collection.library.remove("People|Ana", ana)
    written(collection)
    assert b"Ana" not in sidecar.read_bytes()


@pytest.mark.parametrize("is_cropped", [False, True])
@pytest.mark.parametrize("is_shared", [False, True])
def test_a_raw_gets_them_in_its_own_frame_if_it_shows_the_same(collection, is_shared, is_cropped):
    noise = np.random.default_rng(0).integers(0, 256, (20, 30, 3), np.uint8)
    raw = make_dng(collection.folder / "a.dng", 6, Image.fromarray(noise).resize((900, 600)))
    upright, jpeg = decode(raw, 100_000).image, collection.folder / "a.jpg"
    upright.crop((0, 0, 230, 345) if is_cropped else None).save(jpeg)
    if is_shared:
        raw.with_suffix(".xmp").write_bytes(packet())
    collection.library.name_faces("Ana", scan(collection, {jpeg: [FACE]}))
    assert len(collection.library.photos()) == 1
    written(collection)
    assert (named(jpeg), named(raw)) == ({"Ana": FACE}, {} if is_cropped else {"Ana": FACE})
    if not is_cropped:
        (face,), _ = listed(raw.with_suffix(".xmp") if is_shared else sidecar_of(raw))
        assert [float(face["Area"][side]) for side in "XYWH"] == near([0.35, 0.8, 0.3, 0.2])


def test_a_clip_gets_none(collection):
    clip = make_clip(collection.folder / "a.mp4")
    collection.library.name_faces("Ana", scan(collection, {clip: [FACE]}))
    assert written(collection) == ["a.mp4.xmp"]
    assert b"Regions" not in sidecar_of(clip).read_bytes()


@pytest.mark.parametrize("faces", [True, False])
def test_copies_have_them_in_their_own_frame(collection, tmp_path, faces):
    library = collection.library
    ours, theirs = (portrait(collection.folder / f"{n}.jpg", n, seed=n) for n in (6, 8))
    sidecar_of(theirs).write_bytes(packet(mwg(region(FACE, "Bo", inner=EXTRA))))
    library.name_faces("Ana", scan(collection, {ours: [red_box(decode(ours).image)]}))
    if not faces:
        library.write()
    library.configure(faces=faces)
    for size, sidecars in (None, ["8.jpg.xmp"]), (60, []):
        exported = library.export_photos(tmp_path / str(size), [ours, theirs], size=size)
        assert [path.name for path in exported.sidecars] == sidecars
        for copy, name in zip(exported.files, ("Ana", "Bo"), strict=True):
            assert read_regions(copy) == [(near(red_box(decode(copy).image)), name)]
