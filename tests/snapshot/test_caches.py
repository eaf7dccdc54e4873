"""A library that is opened from its caches is the one that its database holds."""

import shutil

import numpy as np
import pytest

from phototagger import Library
from phototagger.core.records import Training
from phototagger.snapshot import caches, catalog, details
from phototagger.snapshot.model import Model
from phototagger.snapshot.space import Space
from phototagger.store.derived import VectorFile
from tests.collection import sidecar_of, state_elsewhere


@pytest.fixture(autouse=True)
def caching(monkeypatch):
    monkeypatch.setattr(caches, "_FEWEST_PHOTOS", 0)


def seen(folder):
    with Library.open(folder) as library:
        library.catalog().details.load()
        nearest = library.neighbours(library.photo_ids()[0]).neighbours
        return library.photos(), library.tags(), [each.id for each in nearest]


def uncached(folder):
    shutil.rmtree(folder / "cache")
    return seen(folder)


def calls(monkeypatch, owner, name):
    """Return a list that gains the arguments of each call."""
    made, function = [], getattr(owner, name)
    monkeypatch.setattr(owner, name, lambda *given: made.append(given[1:]) or function(*given))
    return made


def test_opening_reads_only_what_changed_since(tagged, monkeypatch):
    seen(tagged.folder)
    tagged.accept("new", 3)
    tagged.set_caption("Café \N{SNOWMAN}", 4)
    files = calls(monkeypatch, catalog, "load_columns")
    decided = calls(monkeypatch, catalog, "decision_arrays")
    values = calls(monkeypatch, details, "load_values")
    placed = calls(monkeypatch, Space, "of")
    resumed = seen(tagged.folder)
    assert files == placed == []
    assert set().union(*(photos for (photos,) in decided)) == {3}
    assert [photos for photos, _ in values] == [[4]]
    assert resumed == uncached(tagged.folder)


@pytest.mark.usefixtures("inline_workers")
def test_files_that_came_went_and_changed_are_taken_in(collection, monkeypatch):
    for name in "a.jpg", "b.jpg", "é/c.jpg":
        collection.add(name)
    collection.scan()
    seen(folder := collection.library.folder)
    monkeypatch.setattr(caches.CacheFile, "follow", lambda *_: None)
    (collection.folder / "a.jpg").rename(collection.folder / "é/z.jpg")
    (collection.folder / "b.jpg").unlink()
    state_elsewhere(sidecar_of(collection.add("d.jpg")), 4, "New")
    collection.scan()
    resumed = seen(folder)
    assert sorted(each.path.name for each in resumed[0]) == ["b.jpg", "c.jpg", "d.jpg", "z.jpg"]
    assert resumed[:2] == uncached(folder)[:2]


def test_the_cache_of_another_history_is_not_used(tagged, tmp_path):
    tagged.close()
    other = shutil.copytree(tagged.folder, tmp_path / "other")
    for folder, tag in (tagged.folder, "cat"), (other, "dog"):
        with Library.open(folder) as library:
            library.accept(tag, *range(1, 60) if tag == "cat" else range(60, 119))
        seen(folder)
    shutil.copytree(tagged.folder / "cache", other / "cache", dirs_exist_ok=True)
    assert seen(other) == uncached(other)


@pytest.mark.parametrize("damage", [lambda data: data[:-99], lambda data: data.replace(b"g", b"h")])
def test_a_damaged_cache_is_made_again(tagged, damage):
    before = seen(tagged.folder)
    for path in (tagged.folder / "cache").iterdir():
        path.write_bytes(damage(path.read_bytes()))
    assert seen(tagged.folder) == before


def test_a_cache_is_saved_again_only_when_far_behind(tagged, monkeypatch):
    tagged.catalog()
    saved = calls(monkeypatch, caches, "save_arrays")
    for photo in range(1, 15):
        tagged.accept("new", photo)
        tagged.catalog()
    assert len(saved) == 2


def test_a_cache_that_cannot_be_replaced_costs_nothing(tagged, monkeypatch):
    def refuse(*_):
        raise PermissionError

    monkeypatch.setattr(caches, "save_arrays", refuse)
    assert len(seen(tagged.folder)[0]) == 120


def test_text_that_is_not_unicode_survives(tagged):
    texts, head = np.array(["a\udc80\0", "\ud800\udc00", None], object), tagged.catalog().head
    caches.CacheFile(tagged._store, "odd").follow("", head, 1, 0, lambda: {"texts": texts})
    _, stored = caches.CacheFile(tagged._store, "odd").load("", head)
    assert stored["texts"].tolist() == texts.tolist()


def test_a_published_model_brings_its_space(tagged, monkeypatch):
    index = tagged._index
    voters = index.voters()
    report = Training(90, 0, None, None, 0, False, {}, [], [])
    index.publish(Model(voters.space.projection, None, voters.catalog.head, report, None), voters)
    checked = calls(monkeypatch, VectorFile, "described")
    assert index.space() is voters.space
    with Library.open(tagged.folder) as other:
        assert other.undescribed() == 0
    assert not any(thumbnails for (thumbnails,) in checked)
