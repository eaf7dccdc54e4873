"""Writing and exporting where files are in the cloud, or names have Windows' limits."""

from pathlib import Path

import pytest

from phototagger import PhototaggerError
from phototagger.core.disks import volumes
from phototagger.core.disks.paths import DiskPath
from phototagger.exporting import worker
from phototagger.media.attributes import ONLINE_ONLY
from tests.collection import sidecar_of
from tests.systems import ONEDRIVE, give_attributes


@pytest.fixture
def photo(collection):
    photo = collection.add("a.jpg", "inside")
    collection.scan()
    collection.library.accept("new", photo)
    return photo


def evict(monkeypatch, path):
    """Make a placeholder of a file, which fails the test if it is opened."""

    def guarded(opened, *arguments, **options):
        if opened == path:
            pytest.fail("It would be downloaded.")
        return real(opened, *arguments, **options)

    real = Path.open
    give_attributes(monkeypatch, {path.name: ONEDRIVE})
    monkeypatch.setattr(Path, "open", guarded)


def test_a_photo_in_the_cloud_gets_a_sidecar_but_nothing_embedded(collection, photo, monkeypatch):
    evict(monkeypatch, photo)
    (line,) = collection.library.write(embed=True)
    assert (line.status, line.note) == (worker.FAILED, ONLINE_ONLY)
    (line,) = collection.library.write()
    assert (line.status, line.target) == (worker.WRITTEN, sidecar_of(photo))
    assert "inside" in sidecar_of(photo).read_text("utf-8")


def test_a_sidecar_in_the_cloud_waits_until_it_is_back(collection, photo, monkeypatch):
    library = collection.library
    library.write(), library.accept("later", photo)
    with monkeypatch.context() as patch:
        evict(patch, sidecar_of(photo))
        (line,) = library.write()
    assert (line.target, line.note) == (sidecar_of(photo), ONLINE_ONLY)
    assert [line.status for line in library.write()] == [worker.WRITTEN]


def test_an_export_says_which_photos_icloud_has_taken(collection, photo, tmp_path):
    ids = collection.library.photo_ids()
    photo.rename(photo.with_name(".a.jpg.icloud"))
    report = collection.library.export_photos(tmp_path / "out", ids)
    assert [(each.path, each.reason) for each in report.failed] == [(photo, ONLINE_ONLY)]
    assert not [*report.folder.iterdir()]


def test_names_that_the_disk_cannot_hold_are_changed_or_refused(collection, tmp_path, monkeypatch):
    for name in "aux.jpg", "aux_.jpg":
        collection.add("a.jpg").rename(DiskPath(collection.folder, name))
    collection.scan()
    monkeypatch.setattr(volumes, "volumes", lambda: [volumes.Volume(tmp_path, "exfat")])
    library = collection.library
    report = library.export_photos(tmp_path / "out", library.photo_ids(sort="name"))
    assert [file.name for file in report.files] == ["aux_.jpg", "aux_-2.jpg"]
    for attempt in (
        lambda: library.export(tmp_path / "NUL.csv"),
        lambda: library.backup(tmp_path / "12:30.sqlite"),
        lambda: library.export_photos(tmp_path / "etc." / "more", []),
    ):
        with pytest.raises(PhototaggerError, match="cannot hold the name"):
            attempt()


def test_the_loupe_downloads_nothing(collection, photo, monkeypatch):
    evict(monkeypatch, photo)
    with pytest.raises(PhototaggerError, match="only in the cloud"):
        collection.library.pixels(photo, 10_000)
