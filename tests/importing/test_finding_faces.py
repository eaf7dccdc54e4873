import os
import shutil

import pytest
from PIL import Image

from phototagger.core import workers
from phototagger.core.errors import Cancelled, PhototaggerError
from phototagger.descriptors import faces
from phototagger.importing.faces import stage
from phototagger.importing.faces.worker import faces_in_file
from phototagger.media import decode
from tests.collection import sidecar_of
from tests.descriptors.real_faces import centre, group, head, real_faces  # noqa: F401
from tests.media.samples import packet
from tests.systems import ONEDRIVE, give_attributes

pytestmark = pytest.mark.usefixtures("real_faces")


@pytest.fixture
def index(collection):
    return collection.library._index


@pytest.fixture
def decoded(monkeypatch):
    """The names of the files that are decoded."""
    names, real = [], decode.decode
    monkeypatch.setattr(decode, "decode", lambda p, *rest: names.append(p.name) or real(p, *rest))
    return names


def portrait(collection, name, side=140, **options):
    head(side).save(path := collection.folder / name, **options)
    return path


def counts(index):
    """Return how many faces each scanned photo has."""
    photos, store = index.catalog().photos, index.store
    found, scanned = store.faces.load().thumbnail.tolist(), store.faces.scanned()
    return {
        photos.path(photo).name: found.count(digest.encode())
        for photo, digest in photos.thumbnails.items()
        if digest in scanned
    }


def test_faces_are_found_only_while_they_are_on(collection, index):
    portrait(collection, "a.jpg")
    collection.add("none.jpg")
    collection.scan()
    assert (stage.unscanned(index), index.store.faces.folder.exists()) == (0, False)
    assert stage.turn_on(index) == []
    assert counts(index) == {"a.jpg": 1, "none.jpg": 0}
    stage.turn_off(index)
    collection.scan()
    assert not (index.catalog().settings.faces)
    assert not (index.store.faces.folder.exists())


def test_a_photo_in_the_cloud_waits_to_be_searched(collection, index, monkeypatch):
    portrait(collection, "a.jpg")
    collection.scan()
    with monkeypatch.context() as patch:
        give_attributes(patch, {"a.jpg": ONEDRIVE})
        (waiting,) = stage.turn_on(index)
    assert ("only in the cloud" in waiting.reason, counts(index)) == (True, {})
    assert (stage.turn_on(index), counts(index)) == ([], {"a.jpg": 1})


def test_an_import_decodes_each_photo_once(collection, index, decoded):
    stage.turn_on(index)
    portrait(collection, "a.jpg", 400)
    portrait(collection, "b.png")
    assert collection.scan().failed == []
    collection.scan()
    assert counts(index) == {"a.jpg": 1, "b.png": 1}
    assert sorted(decoded) == ["a.jpg", "b.png"]


def test_only_small_faces_have_a_reduced_jpeg_decoded_again(collection, index, decoded):
    group((2048, 1536), (800, 1024, 768)).save(collection.folder / "near.jpg")
    group((2048, 1536), (250, 512, 768), (150, 1536, 768)).save(collection.folder / "far.jpg")
    stage.turn_on(index)
    collection.scan()
    assert counts(index) == {"near.jpg": 1, "far.jpg": 2}
    assert sorted(decoded) == ["far.jpg", "far.jpg", "near.jpg"]


def test_a_picture_keeps_its_faces_when_it_is_touched_copied_or_loses_its_thumbnail(
    collection, index
):
    stage.turn_on(index)
    path = portrait(collection, "a.jpg", 700)
    collection.scan()
    (digest,) = index.store.faces.scanned()
    os.utime(path, (1e9, 1e9))
    collection.scan()
    index.store.thumbnails.path(digest).unlink()
    collection.scan()
    shutil.copyfile(path, path.with_name("b.jpg"))
    collection.scan()
    assert (
        set(index.catalog().photos.thumbnails.values()) == index.store.faces.scanned() == {digest}
    )
    assert digest in index.store.thumbnails


def test_boxes_follow_a_photo_that_is_turned_upright(collection, index):
    stored, exif = group((320, 160), (160, 80, 80)).rotate(180), Image.Exif()
    stage.turn_on(index)
    for orientation, expected in (1, 0), (3, 1):
        exif[0x0112] = orientation
        stored.save(path := collection.folder / "a.jpg", exif=exif)
        os.utime(path, (orientation, orientation))
        collection.scan()
        assert counts(index) == {"a.jpg": expected}
    (box,), (outside,) = index.store.faces.load().box, faces_in_file(path)
    assert centre(box) == pytest.approx((0.25, 0.55), abs=0.03)
    assert box == pytest.approx(outside.box)


@pytest.mark.parametrize("at_import", [True, False])
def test_a_named_region_is_a_face_though_none_is_seen_there(collection, index, at_import):
    region = (
        '<r:Regions xmlns:r="http://www.metadataworkinggroup.com/schemas/regions/"'
        ' xmlns:a="http://ns.adobe.com/xmp/sType/Area#" rdf:parseType="Resource">'
        '<r:RegionList><rdf:Bag><rdf:li><rdf:Description r:Type="Face" r:Name="Someone">'
        '<r:Area a:x="0.5" a:y="0.25" a:w="0.25" a:h="0.25" a:unit="normalized"/>'
        "</rdf:Description></rdf:li></rdf:Bag></r:RegionList></r:Regions>"
    )
    sidecar_of(collection.add("a.jpg")).write_bytes(packet(region))
    collection.library.configure(faces=at_import)
    collection.scan()
    stage.turn_on(index)
    assert index.store.faces.load().box.tolist() == [[0.375, 0.125, 0.625, 0.375]]


def test_files_that_are_gone_or_changed_wait_for_a_later_scan(collection, index, tmp_path):
    gone, changed, _ = (portrait(collection, f"{n}.jpg", 140 + n) for n in range(3))
    (collection.folder / "broken.jpg").write_bytes(b"no picture")
    collection.scan()
    gone.rename(tmp_path / "away")
    portrait(collection, changed.name, 150)
    (failure,) = stage.turn_on(index)
    assert (failure.path, counts(index), stage.unscanned(index)) == (changed, {"2.jpg": 1}, 2)
    (tmp_path / "away").rename(gone)
    collection.scan()
    assert (counts(index), stage.unscanned(index)) == ({f"{n}.jpg": 1 for n in range(3)}, 0)


class TestWithFewWorkers:
    @pytest.fixture(autouse=True)
    def six_photos(self, collection, monkeypatch):
        for number in range(6):
            portrait(collection, f"{number}.jpg", 100 + number)
        collection.scan()
        monkeypatch.setattr(workers.pool, "_SECONDS_A_BATCH", 0)
        monkeypatch.setattr(workers.pool, "CORES", 1)

    def test_a_scan_starts_with_what_is_wanted_and_resumes(self, collection, index):
        def cancel(name, done, total):
            if done:
                raise Cancelled

        last = index.catalog().photos.find(collection.folder / "5.jpg")
        with pytest.raises(Cancelled):
            stage.turn_on(index, progress=cancel, wanted=lambda: [last])
        assert "5.jpg" in counts(index)
        left, totals = stage.unscanned(index), set()
        stage.turn_on(index, progress=lambda name, done, total: totals.add(total))
        assert (totals, left < 6, len(index.store.faces.load().number)) == ({left}, True, 6)

    def test_turning_off_ends_a_running_scan_and_leaves_nothing(self, index, decoded):
        stage.turn_on(index, progress=lambda name, done, total: done and stage.turn_off(index))
        assert not index.store.faces.folder.exists()
        assert len(decoded) < 6


def test_a_drawn_face_follows_those_that_are_found(collection, index):
    photo = portrait(collection, "a.jpg")
    collection.scan()
    photo, box = index.catalog().photos.find(photo), (0.0, 0.0, 0.25, 0.25)
    with pytest.raises(PhototaggerError, match="Faces are off"):
        stage.describe_box(index, photo, box)
    collection.library.configure(faces=True)
    assert [stage.describe_box(index, photo, box) for _ in range(2)] == [1, 2]
    assert index.store.faces.load().box[1].tolist() == list(box)
    for wrong in (0.5, 0, 0.5, 1), (0, 0, 2, 1), (0, 0, float("nan"), 1):
        with pytest.raises(PhototaggerError, match="from 0 to 1"):
            stage.describe_box(index, photo, wrong)


def test_forgetting_drops_faces_and_checking_mends_them(collection, index):
    (collection.folder / "old").mkdir()
    portrait(collection, "old/a.jpg", 150)
    portrait(collection, "b.jpg")
    stage.turn_on(index)
    collection.scan()
    collection.library.forget(collection.folder / "old")
    assert len(index.store.faces.load().number) == 1
    (path,) = index.store.faces.folder.iterdir()
    path.write_bytes(path.read_bytes()[:-20_000])
    collection.library.check()
    assert counts(index) == {"b.jpg": 1}


def test_without_dlib_an_import_goes_on_and_says_so(collection, index, monkeypatch):
    stage.turn_on(index)
    portrait(collection, "a.jpg")
    monkeypatch.setattr(faces, "missing", lambda: "It needs dlib.")
    report = collection.scan()
    assert (report.added, [failure.reason for failure in report.failed]) == (1, ["It needs dlib."])
