"""What a large import does first, and what skimming must not get wrong."""

import shutil
from datetime import datetime, timedelta

import numpy as np
import pytest

from phototagger import Cancelled
from phototagger.core.errors import NotDescribed
from phototagger.importing import schedule, worker
from phototagger.importing.describing import Describer
from phototagger.importing.pixels import DescribeTask
from tests.catalogues import Lightroom, shot
from tests.collection import edit_elsewhere, sidecar_of
from tests.conftest import write_tags
from tests.importing.shots import shoot_raw
from tests.media.samples import bag, packet, save, scene
from tests.systems import ONEDRIVE, give_attributes

pytestmark = pytest.mark.usefixtures("skimming")
START = datetime(2021, 5, 1, 10)


def shoot(collection, name, seconds, *keywords, seed=None):
    exif = scene().getexif()
    exif.get_ifd(0x8769)[0x9003] = f"{START + timedelta(seconds=seconds):%Y:%m:%d %H:%M:%S}"
    options = {"xmp": packet(bag("dc:subject", *keywords))} if keywords else {}
    return save(collection.folder / name, scene(seed or seconds + 1), exif=exif, **options)


def skim(collection, **options):
    """Import until the pictures' turn comes."""

    def stop(*_):
        raise Cancelled

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(schedule.Schedule, "read", stop)
        with pytest.raises(Cancelled):
            collection.scan(**options)


@pytest.fixture
def done(monkeypatch):
    """What the one worker was given, in order: a verb, with a file's stem or a photo's id."""
    log = []

    def perform(task):
        if isinstance(task, worker.ReadTask):
            log.append(("read", task.found.path.stem))
        elif isinstance(task, DescribeTask):
            log.append(("describe", task.photo))
        return worker.perform(task)

    monkeypatch.setattr(schedule, "perform", perform)
    monkeypatch.setattr("phototagger.core.workers.pool._SECONDS_A_BATCH", 0)
    monkeypatch.setattr("phototagger.core.workers.pool.CORES", 4)
    return log


def test_keywords_and_dates_of_all_come_before_any_picture(collection, done):
    shoot(collection, "a.jpg", 0, "heron")
    edit_elsewhere(sidecar_of(shoot(collection, "b.jpg", 86400)), add=["Places|Oslo"])
    skim(collection)
    assert done == []
    assert collection.tags() == {"a.jpg": {"heron"}, "b.jpg": {"Places|Oslo"}}
    assert [photo.path.name for photo in collection.library.photos("2021-05-02")] == ["b.jpg"]
    report = collection.scan()
    assert (report.added, report.updated, collection.library.undescribed()) == (2, 0, 0)


def test_the_screen_comes_first_then_the_tagged_then_one_of_each_burst(collection, done):
    for name, seconds in ("burst1", 0), ("burst2", 1), ("burst3", 2), ("alone", 60), ("seen", 61):
        shoot(collection, f"{name}.jpg", seconds)
    shoot(collection, "tagged.jpg", 500, "heron")
    collection.library.configure(gentle=True)
    skim(collection)
    seen = collection.library.photo(collection.folder / "seen.jpg").id
    collection.scan(first=lambda: [seen])
    read = [name for verb, name in done if verb == "read"]
    assert [*read[:2], {*read[2:4]}] == ["seen", "tagged", {"burst1", "alone"}]
    assert done.index(("describe", seen)) < done.index(("read", read[-1]))


def test_a_photo_on_screen_is_read_during_the_skim_and_described_after_it(
    collection, done, monkeypatch
):
    monkeypatch.setattr(schedule, "_SKIMMED_AT_ONCE", 1)
    for number in range(8):
        shoot(collection, f"{number}.jpg", number, "heron")
    collection.library.configure(gentle=True)
    skim(collection, first=lambda: [2])
    assert [photo.id for photo in collection.library.photos("heron") if photo.width] == [2]
    assert done == [("read", "1")]


def test_a_grid_by_date_does_not_turn_the_skim_into_reading_everything(
    collection, done, monkeypatch
):
    def newest():
        photos = collection.library.catalog().photos
        return photos.by_date[~np.isnat(photos.taken_at(photos.by_date))][-1:].tolist()

    monkeypatch.setattr(schedule, "_SKIMMED_AT_ONCE", 1)
    for number in range(40):
        shoot(collection, f"{number:02}.jpg", 60 * number)
    collection.library.configure(gentle=True)
    skim(collection, first=newest)
    assert 0 < len(done) < 8


def test_a_gentle_import_takes_a_quarter_of_the_cores(collection, monkeypatch):
    workers = []
    monkeypatch.setattr("phototagger.core.workers.pool.CORES", 8)
    monkeypatch.setattr("phototagger.core.workers.Worker.close", lambda it: workers.append(it))
    for gentle, count in (True, 2), (False, 8):
        collection.library.configure(gentle=gentle)
        collection.add(f"{count}.jpg")
        workers.clear()
        collection.scan()
        assert len({*workers}) == count


@pytest.mark.parametrize("is_dated", [True, False])
def test_a_removed_keyword_does_not_return_with_a_renamed_file(collection, is_dated):
    old = shoot(collection, "a.jpg", 0, "heron", "lake") if is_dated else None
    old = old or collection.add("a.jpg", "heron", "lake")
    collection.scan()
    collection.library.remove("heron", old)
    collection.library.rename_tag("lake", "pond")
    new = old.rename(old.with_name("b.jpg"))
    new.write_bytes(new.read_bytes() + bytes(10))  # Nor does its size give it away.
    collection.scan()
    assert collection.tags() == {"b.jpg": {"pond"}}


def test_another_card_does_not_get_the_skimmed_keywords_of_the_first(collection):
    path = shoot(collection, "a.jpg", 0, "heron")
    edit_elsewhere(sidecar_of(path), add=["Oslo"])
    skim(collection)
    sidecar_of(path).unlink()
    shoot(collection, "a.jpg", 9000, "boat")
    collection.scan()
    assert collection.tags() == {"a.jpg": {"boat"}}


def test_a_skimmed_photo_is_followed_to_another_folder(collection):
    path = shoot(collection, "a.jpg", 0, "heron")
    skim(collection)
    collection.library.accept("lake", path)
    (collection.folder / "sorted").mkdir()
    shutil.move(path, collection.folder / "sorted")
    collection.scan()
    assert collection.tags() == {"sorted/a.jpg": {"heron", "lake"}}


@pytest.mark.parametrize("source", ["catalogue", "table", "folders"])
def test_tags_from_elsewhere_do_not_wait_for_many_pictures(
    collection, done, source, tmp_path, monkeypatch
):
    monkeypatch.setattr("phototagger.importing.stages._WORTH_WAITING_FOR", 1)
    paths = [shot(collection.folder / "heron" / f"{day}.jpg", day) for day in (1, 2, 3)]
    library, tagged_at_first = collection.library, []

    def watch(stage, *_):
        if stage == "Reading photos" and not tagged_at_first:
            tagged_at_first.append(len(library.photos("heron is:tagged")))

    if source == "catalogue":
        catalogue = Lightroom(tmp_path)
        for path in paths:
            catalogue.add(path, "heron")
        report = library.import_catalogue(catalogue.path, progress=watch)
    elif source == "table":
        table = write_tags(tmp_path / "t.csv", {path: ["heron"] for path in paths})
        report = collection.scan(tags=table, progress=watch)
    else:
        report = collection.scan(folder_tags=True, progress=watch)
    assert (tagged_at_first, report.added, library.undescribed()) == ([3], 3, 0)


def test_a_raw_and_a_jpeg_are_skimmed_only_if_they_are_one_shot(collection):
    for name, seconds in ("pair", 0), ("strangers", 9000):
        shoot(collection, f"{name}.jpg", seconds, "heron")
        shoot_raw(collection.folder / f"{name}.dng", 1, "2021:05:01 10:00:01")
    skim(collection)
    assert collection.tags() == {"pair.jpg": {"heron"}, "strangers.jpg": set()}


def test_writing_does_not_wait_for_the_pictures_in_its_folder(collection, done):
    first, _ = (shoot(collection, f"{n}.jpg", n, "heron") for n in range(2))
    skim(collection)
    collection.library.accept("lake", first)
    assert [line.target for line in collection.library.write()] == [sidecar_of(first)]
    assert done == []
    collection.scan()
    assert collection.tags() == {"0.jpg": {"heron", "lake"}, "1.jpg": {"heron"}}
    assert collection.library.pending_writes().photos == 0


def test_files_in_the_cloud_are_never_opened(collection, monkeypatch):
    known = collection.add("known.jpg", "heron")
    collection.scan()
    known.write_bytes(b"not to be opened")
    collection.add("new.jpg", "boat")
    edit_elsewhere(sidecar_of(collection.add("local.jpg", "lake")), add=["Oslo"])
    with monkeypatch.context() as patch:
        give_attributes(patch, dict.fromkeys(["known.jpg", "new.jpg", "local.jpg.xmp"], ONEDRIVE))
        report = collection.scan()
    assert report.summary() == "1 photo added, 1 file left in the cloud."
    assert collection.tags() == {"known.jpg": {"heron"}, "local.jpg": {"lake"}}
    collection.scan()
    assert (collection.tags()["local.jpg"], collection.tags()["new.jpg"]) == (
        {"lake", "Oslo"},
        {"boat"},
    )


def test_a_copy_does_not_take_the_place_of_a_photo_that_icloud_holds(collection):
    path = collection.add("a.jpg")
    collection.scan()
    collection.library.accept("heron", path)
    path.rename(path.with_name("copy.jpg"))
    path.with_name(".a.jpg.icloud").write_bytes(b"bplist00")
    assert collection.scan().missing == 0
    assert collection.tags() == {"a.jpg": {"heron"}, "copy.jpg": set()}


def test_a_hidden_folder_that_was_added_by_name_stays(collection):
    collection.add("a.jpg")
    hidden = collection.add(".private/b.jpg").parent
    assert collection.scan().added == 1
    assert collection.library.import_photos(hidden).added == 1
    assert collection.scan().missing == 0


def test_tags_are_suggested_by_context_before_anything_is_described(collection, monkeypatch):
    for day, place in enumerate(["Oslo", "Rome"]):
        for minute in range(3):
            shoot(collection, f"{place}{minute}.jpg", day * 10**7 + minute * 60, place, "trip")
    first, second = (shoot(collection, f"{n}.jpg", 10**7 + 300 + n) for n in range(2))
    undated = collection.add("undated.jpg")
    skim(collection)
    library = collection.library
    library.set_judged_by("trip", "looks")
    (only,) = library.suggest(first)[0].suggestions
    assert (only.tag, only.reason, only.calibrated) == (
        "Rome",
        "taken 3 minutes after these",
        False,
    )
    ids = [library.photo(each).id for each in (first, second)]
    assert [each.tag for each in library.suggest_jointly(ids)] == ["Rome"]
    with pytest.raises(NotDescribed):
        library.suggest(undated)

    # A photo on screen is described before those that can vote on it.
    monkeypatch.setattr(Describer, "consider", lambda *_: None)
    monkeypatch.setattr("phototagger.importing.describing.by_use", lambda *_: ids[:1])
    collection.scan()
    assert library.undescribed() == 8
    assert [each.tag for each in library.suggest(first)[0].suggestions] == ["Rome"]
