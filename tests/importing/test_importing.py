import os
import shutil
import subprocess
import sys

import pytest

from phototagger import Cancelled, PhototaggerError
from phototagger.core import workers
from phototagger.importing import listing, worker
from phototagger.media import decode
from phototagger.media.metadata import fields, keywords
from tests.collection import Collection, edit_elsewhere, sidecar_of
from tests.media.samples import bag, make_dng, packet, save, scene


def test_a_bad_file_is_listed_and_the_rest_go_on(collection):
    good = collection.add("a.jpg", "sea")
    (collection.folder / "empty.jpg").touch()
    (collection.folder / "film.braw").touch()
    before = good.read_bytes(), good.stat().st_mtime_ns
    report = collection.scan()
    assert (report.added, report.videos) == (1, 1)
    assert [(each.path.name, each.reason) for each in report.failed] == [
        ("empty.jpg", "The file is empty.")
    ]
    assert collection.tags() == {"a.jpg": {"sea"}}
    assert (good.read_bytes(), good.stat().st_mtime_ns) == before
    assert collection.scan().failed == report.failed


def test_rescanning_an_unchanged_folder_opens_no_photo(collection, monkeypatch):
    edit_elsewhere(sidecar_of(collection.add("a.jpg")), ["sea"])
    collection.scan()
    opened = []
    monkeypatch.setattr(decode, "decode", lambda path, *_: opened.append(path))
    monkeypatch.setattr(keywords, "keywords_in", opened.append)
    monkeypatch.setattr(fields, "read_fields", opened.append)
    report = collection.scan()
    assert (opened, report.added, report.updated, report.failed) == ([], 0, 0, [])
    collection.add("b.jpg")
    collection.scan()
    assert {path.name for path in opened} == {"b.jpg"}


def test_a_cancelled_import_resumes_where_it_stopped(collection):
    for number in range(12):
        collection.add(f"{number}.jpg")

    def stop(stage, done, total):
        if stage == "Reading photos" and done >= 3:
            raise Cancelled

    with pytest.raises(Cancelled):
        collection.scan(progress=stop)
    read = sum(photo.width is not None for photo in collection.library.photos())
    assert 3 <= read < 12
    assert collection.scan().added == 12 - read
    assert collection.library.undescribed() == 0


def test_wanted_photos_jump_the_queue():
    wanted = []
    order = workers.wanted_first({photo: [photo] for photo in range(1, 6)}, lambda: wanted)
    first = next(order)
    wanted += [4, 1]
    assert [first, *order] == [1, 4, 2, 3, 5]


def test_only_a_few_pictures_are_held_at_once(collection, monkeypatch):
    for number in range(40):
        collection.add(f"{number}.jpg")
    thumbnails, decoded, backlog = collection.library.folder / "thumbnails", [], []
    read_picture = worker.thumbnail

    def counting(path, orientation):
        decoded.append(path)
        backlog.append(len(decoded) - len([*thumbnails.glob("*/*.jpg")]))
        return read_picture(path, orientation)

    monkeypatch.setattr(worker, "thumbnail", counting)
    monkeypatch.setattr(workers.pool, "_SECONDS_A_BATCH", 0)
    monkeypatch.setattr(workers.pool, "CORES", 2)
    collection.scan()
    assert len(decoded) == 40
    assert max(backlog) <= 5


def crash_on_b(task):
    for each in task if isinstance(task, list) else [task]:
        if isinstance(each, worker.ReadTask) and each.found.path.stem == "b":
            os.abort()
    return worker.perform(task)


@pytest.mark.usefixtures("skimming")
def test_a_decoder_that_crashes_costs_one_file(tmp_path, monkeypatch):
    collection = Collection(tmp_path)
    for name in "abc":
        collection.add(f"{name}.jpg")
    monkeypatch.setattr("phototagger.importing.schedule.perform", crash_on_b)
    monkeypatch.setattr(crash_on_b, "__module__", "tests.importing.test_importing")
    with collection.library:
        report = collection.scan()
    assert report.added == 2
    assert [(each.path.name, "crashed" in each.reason) for each in report.failed] == [
        ("b.jpg", True)
    ]


def test_capture_time_sorts_the_photos(collection):
    for name, year in ("a.jpg", 2021), ("b.jpg", 2019), ("c.jpg", None):
        exif = scene().getexif()
        if year:
            exif.get_ifd(0x8769)[0x9003] = f"{year}:05:01 10:00:00"
        save(collection.folder / name, scene(year or 0), exif=exif)
    collection.scan()
    assert [*collection.tags()] == ["b.jpg", "a.jpg", "c.jpg"]
    assert [photo.path.name for photo in collection.library.photos("date:2020..")] == ["a.jpg"]


def test_a_raw_and_its_jpeg_are_one_photo_with_the_tags_of_both(collection):
    jpeg = collection.add("IMG_1.JPG", "inside")
    raw = make_dng(collection.folder / "IMG_1.dng", 1, seed=1)
    (collection.folder / "IMG_1.xmp").write_bytes(packet(bag("dc:subject", "shared")))
    edit_elsewhere(sidecar_of(raw), ["raw"])
    assert collection.scan().added == 1
    assert collection.tags() == {"IMG_1.JPG": {"inside", "shared", "raw"}}
    assert collection.library.photo(raw).path == jpeg


@pytest.mark.parametrize("edited", [False, True])
def test_a_moved_photo_is_the_same_photo(collection, edited):
    path = collection.add("a.jpg")
    collection.scan()
    collection.library.accept("sea", path)
    collection.library.reject("sky", path)
    before = collection.library.photo(path)
    (collection.folder / "sorted").mkdir()
    moved = path.rename(collection.folder / "sorted" / "renamed.jpg")
    if edited:
        content = moved.read_bytes()
        moved.write_bytes(content[:2] + b"\xff\xfe\0\7hello" + content[2:])
    report = collection.scan()
    (after,) = collection.library.photos()
    assert (report.added, report.updated, report.missing) == (0, 1, 0)
    assert (after.id, after.path, after.tags, after.rejected) == (
        before.id,
        moved,
        ("sea",),
        ("sky",),
    )


def test_swapped_names_take_their_tags_along(collection):
    first, second = collection.add("a.jpg"), collection.add("b.jpg")
    collection.scan()
    collection.library.accept("first", first)
    spare = first.rename(collection.folder / "spare")
    second.rename(first)
    spare.rename(second)
    collection.scan()
    assert collection.tags() == {"a.jpg": set(), "b.jpg": {"first"}}


@pytest.mark.parametrize("mount_point_stays", [False, True])
def test_an_unplugged_drive_loses_nothing(collection, tmp_path, mount_point_stays):
    path, other = collection.add("a.jpg", "sea"), collection.add("b.jpg")
    collection.scan()
    away = collection.folder.rename(tmp_path / "away")
    if mount_point_stays:
        collection.folder.mkdir()
    assert collection.library.import_photos().missing == 2
    assert collection.library.photo(path).missing
    (vote,) = collection.library.suggest(other, top=1)[0].suggestions
    assert (vote.tag, vote.because) == ("sea", (path,))
    shutil.copytree(away, collection.folder, dirs_exist_ok=True)
    assert collection.library.import_photos().missing == 0
    assert collection.tags() == {"a.jpg": {"sea"}, "b.jpg": set()}


def test_a_folder_that_vanishes_midway_is_reported_and_resumed(collection, tmp_path):
    paths = [collection.add(f"{number:02}.jpg") for number in range(12)]

    def unplug(stage, done, total):
        if stage == "Reading photos" and collection.folder.exists():
            collection.library.accept("sea", paths[-1])
            collection.folder.rename(tmp_path / "away")

    report = collection.scan(progress=unplug)
    assert "No such file" in report.failed[-1].reason
    collection.library.import_photos()
    (tmp_path / "away").rename(collection.folder)
    assert collection.scan().failed == []
    assert len(collection.tags()) == 12
    assert collection.tags()["11.jpg"] == {"sea"}


def test_a_folder_is_relocated_then_forgotten_and_no_file_is_deleted(collection, tmp_path):
    collection.add("trip/a.jpg", "sea")
    collection.add("home/b.jpg")
    collection.scan()
    old, collection.folder = collection.folder, collection.folder.rename(tmp_path / "new")
    assert collection.library.relocate(old, collection.folder) == 2
    assert collection.library.forget(collection.folder / "home") == 1
    collection.library.import_photos()
    assert collection.tags() == {"trip/a.jpg": {"sea"}}
    assert (collection.folder / "home/b.jpg").exists()


def test_folder_names_become_tags_once(collection):
    path = collection.add("Trips/Oslo/a.jpg")
    collection.scan(folder_tags=True)
    assert collection.library.photo(path).tags == ("Trips|Oslo",)
    collection.library.remove("Trips|Oslo", path)
    collection.scan(folder_tags=True)
    assert collection.library.photo(path).tags == ()


def test_export_then_import_loses_nothing(collection, tmp_path):
    path = collection.add("=a, b.jpg")
    collection.scan()
    for tag in "=1+1", "People|Rivera, Ana", "a;b", "x\\|y", "007":
        collection.library.accept(tag, path)
    collection.library.reject("<b>R&D</b>", path)
    assert collection.library.export(tmp_path / "tags.csv") == 1
    with (tmp_path / "tags.csv").open("a") as table:
        table.write("nowhere.jpg,sea,\n")
    with type(collection.library).open(tmp_path / "second") as second:
        report = second.import_photos(collection.folder, tags=tmp_path / "tags.csv")
        assert second.photos() == collection.library.photos()
    assert [each.path.name for each in report.unmatched] == ["nowhere.jpg"]


def test_a_keyword_list_goes_in_and_out(collection, tmp_path):
    text = "[Subjects]\n\tanimals\n\t\tdog\n\t\t\t{hound}\n"
    (tmp_path / "in.txt").write_text(text, "utf-8")
    path = collection.add("a.jpg")
    collection.scan()
    assert collection.library.import_keyword_list(tmp_path / "in.txt") == 3
    collection.library.accept("hound", path)
    assert collection.library.photo(path).tags == ("Subjects|animals|dog",)
    collection.library.export_keyword_list(tmp_path / "out.txt")
    assert (tmp_path / "out.txt").read_text("utf-8") == text


def test_mistakes_are_named_before_any_work(collection):
    collection.add("a.jpg")
    with pytest.raises(PhototaggerError, match="does not exist"):
        collection.library.import_photos(collection.folder / "typo")
    with pytest.raises(PhototaggerError, match="phototagger download"):
        collection.library.import_photos(collection.folder, descriptor="siglip")
    with pytest.raises(PhototaggerError, match=r"absent\.csv"):
        collection.scan(tags="absent.csv")
    assert collection.library.photos() == []


def test_no_batch_parts_a_pair(collection, monkeypatch):
    monkeypatch.setattr(listing, "_A_BATCH", 1)
    collection.add("a.jpg")
    collection.add("a.e/between.jpg")
    make_dng(collection.folder / "a.dng", 1, seed=1)
    late = collection.add("a.e/late.jpg")
    assert collection.scan().added == 3
    raw = make_dng(late.with_suffix(".dng"), 2, seed=3)
    assert collection.scan().added == 0
    assert collection.library.photo(raw).path == late


def test_names_and_folders_follow_a_move(collection):
    path = collection.add("old/b.jpg")
    collection.add("old/c.jpg")
    collection.scan()

    def names(query):
        return [photo.path.name for photo in collection.library.photos(query, sort="name")]

    assert names(f'folder:"{path.parent}"') == ["b.jpg", "c.jpg"]
    assert names("name:b.j") == [collection.library.photo(path).path.name]
    (collection.folder / "other").mkdir()
    moved = path.rename(collection.folder / "other" / "d.jpg")
    collection.scan()
    assert (names(""), names("name:b.j")) == (["c.jpg", "d.jpg"], [])
    assert names(f'folder:"{moved.parent}"') == ["d.jpg"]
    assert collection.library.photo(moved).path == moved


@pytest.mark.parametrize(
    ("meanwhile", "left"),
    [
        (lambda collection: collection.scan(), {"a/1.jpg", "b/2.jpg"}),
        (lambda collection: collection.library.forget(collection.folder), set()),
    ],
)
def test_others_may_act_between_the_batches_of_a_listing(collection, monkeypatch, meanwhile, left):
    monkeypatch.setattr(listing, "_A_BATCH", 1)
    collection.add("a/1.jpg")
    collection.add("b/2.jpg")
    seen = []

    def interrupt(stage, done, _):
        if (stage, done) == ("Listing photos", 1):
            seen.extend(collection.tags())
            meanwhile(collection)

    collection.scan(progress=interrupt)
    assert seen == ["a/1.jpg"]
    assert (set(collection.tags()), len(collection.library.photos())) == (left, len(left))


def test_an_imports_workers_start_without_the_heavy_libraries():
    script = (
        "import sys, phototagger.importing.worker, phototagger.descriptors.visual_words;"
        "print({'scipy', 'sqlalchemy'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "set()"
