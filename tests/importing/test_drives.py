"""A disk that comes back under another letter or at another mount point."""

import shutil

import pytest

from phototagger.core.disks import volumes
from phototagger.core.disks.volumes import Volume
from phototagger.importing.identity import drives


def serial_of(disk):
    return (disk.top / "serial").read_text() if (disk.top / "serial").exists() else None


class Desk:
    """Folders that pass for disks. Each has its serial number in a file."""

    def __init__(self, collection, monkeypatch):
        self.collection, self.library = collection, collection.library
        self.home = collection.folder
        for module in volumes, drives:
            monkeypatch.setattr(module, "volumes", lambda: [*map(Volume, self.home.iterdir())])
        monkeypatch.setattr(drives, "identity", serial_of)

    def add(self, letter, *names):
        photos = [self.collection.add(f"{letter}/Photos/{name}") for name in names]
        (self.home / letter / "serial").write_text(letter)
        self.rescan(self.home / letter / "Photos")
        self.library.accept(f"from {letter}", photos[0])

    def move(self, old, new):
        (self.home / old).rename(self.home / new)

    def rescan(self, *given):
        report = self.library.import_photos(*given, descriptor="classic")
        return report, report.notes


@pytest.fixture
def desk(collection, monkeypatch):
    made = Desk(collection, monkeypatch)
    made.add("E", "a.jpg", "trip/b.jpg", "private/c.jpg")
    made.library.forget(made.home / "E/Photos/private")
    return made


@pytest.mark.parametrize("missed", [False, True])
def test_a_disk_is_found_again_with_its_tags_and_exclusions(desk, tmp_path, missed):
    ids, step = desk.library.photo_ids().tolist(), desk.library.catalog().undo
    (desk.home / "E").rename(tmp_path / "drawer")
    if missed:
        assert desk.rescan()[0].missing == 2
    (tmp_path / "drawer").rename(desk.home / "F")
    report, notes = desk.rescan()
    assert (report.added, report.missing, report.failed, notes) == (0, 0, [], [])
    assert desk.collection.tags() == {"F/Photos/a.jpg": {"from E"}, "F/Photos/trip/b.jpg": set()}
    assert (desk.library.photo_ids().tolist(), desk.library.catalog().undo) == (ids, step)


def test_two_disks_may_swap_places(desk):
    desk.add("F", "a.jpg")
    desk.move("E", "X"), desk.move("F", "E"), desk.move("X", "F")
    assert desk.rescan()[0].missing == 0
    tagged = {name: tags for name, tags in desk.collection.tags().items() if tags}
    assert tagged == {"F/Photos/a.jpg": {"from E"}, "E/Photos/a.jpg": {"from F"}}
    assert len(desk.library.photos()) == 3


def test_a_disk_at_the_place_of_an_absent_one_keeps_its_tags(desk, tmp_path):
    desk.add("F", "z.jpg")
    (desk.home / "F").rename(tmp_path / "drawer"), desk.move("E", "F")
    desk.rescan()
    tags = desk.collection.tags()
    assert (tags["F/Photos/a.jpg"], tags["F/Photos/z.jpg"]) == ({"from E"}, {"from F"})
    assert len({root.path for root in desk.library.catalog().roots}) == 2


def test_a_backup_is_taken_only_when_the_user_adds_it(desk):
    shutil.copytree(desk.home / "E", desk.home / "G")
    (desk.home / "G/serial").write_text("another")
    shutil.rmtree(desk.home / "E")
    report, (note,) = desk.rescan()
    assert (report.missing, f"seem to be in {desk.home / 'G/Photos'}" in note) == (2, True)
    assert desk.rescan(desk.home / "G/Photos")[0].added == 0
    assert desk.collection.tags()["G/Photos/a.jpg"] == {"from E"}
    assert [root.path for root in desk.library.catalog().roots] == [desk.home / "G/Photos"]


def test_a_copy_on_the_same_disk_is_not_taken_unasked(desk):
    desk.add("F", "z.jpg")
    (desk.home / "F/Photos/z.jpg").rename(desk.home / "F/z.jpg")
    report, (note,) = desk.rescan()
    assert (report.missing, f"seem to be in {desk.home / 'F'}." in note) == (1, True)


def test_a_folder_is_the_same_however_its_accents_and_case_are_typed(collection):
    photo = collection.add("Trips/Cafe\u0301/a.jpg")
    collection.scan()
    typed = ["Trips/Café", *["TRIPS/Café"] * (collection.folder / "TRIPS").exists()]
    for folder in typed:
        assert collection.library.import_photos(collection.folder / folder).added == 0
    assert [str(each.path) for each in collection.library.photos()] == [str(photo)]
    assert collection.library.tag_by_folder(collection.folder / typed[-1]) == 1
    assert collection.library.tags() == {"Café": 1}
    assert collection.library.forget(collection.folder / typed[-1]) == 1


def test_a_folder_that_only_changed_its_case_is_not_imported_twice(collection):
    library, photo = collection.library, collection.add("trip/a.jpg")
    collection.scan(), library.accept("kept", photo)
    renamed = photo.parent.rename(collection.folder / "between").rename(collection.folder / "Trip")
    assert library.import_photos(renamed).added == 0
    assert collection.tags() == {"Trip/a.jpg": {"kept"}}
