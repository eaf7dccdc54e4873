import sqlite3
from contextlib import closing

import numpy as np
import pytest

from phototagger.core.records.found_faces import MOST_FACES, FoundFace
from phototagger.store.faces import FaceFile
from phototagger.store.folder import Store

A, B, C = (letter * 16 for letter in "abc")


def face(seed):
    vector = np.random.default_rng(seed).normal(size=128).astype(np.float32)
    return FoundFace((0.25, 0.125, 0.5, 0.75), vector, b"crop %d" % seed)


@pytest.fixture
def faces(tmp_path):
    made = FaceFile(tmp_path / "faces")
    made.add({A: [face(0), face(1)], B: []})
    return made


def stored(faces):
    (path,) = faces.folder.iterdir()
    return path


def test_a_load_goes_on_from_its_cursor(faces):
    first = faces.load()
    assert first.thumbnail.tolist() == [A.encode()] * 2
    assert first.box.tolist() == [list(face(0).box)] * 2
    assert (first.vector == [face(0).vector, face(1).vector]).all()
    assert faces.load(first.cursor).vector.shape == (0, 128)
    assert faces.load(first.cursor).cursor == first.cursor

    assert faces.add({A: [face(2)], B: [face(3)]}) == {A: 3, B: 1}
    more = faces.load(first.cursor)
    assert (more.number.tolist(), more.generation) == ([2, 0], first.generation)
    assert [faces.crop(A, 2), faces.crop(B, 0), faces.crop(B, 1)] == [b"crop 2", b"crop 3", None]


def test_two_scans_of_one_picture_store_its_faces_once(faces):
    again = dict.fromkeys([A, B, C], (face(5),))
    assert faces.add(again, only_unscanned=True) == {A: 2, B: 0, C: 1}


def test_a_picture_has_a_limited_number_of_faces(faces):
    assert faces.add({A: [face(0)] * MOST_FACES}) == {A: MOST_FACES}


def test_reading_makes_no_folder_and_clearing_leaves_none(faces):
    before = faces.load().generation
    faces.clear()
    assert (faces.scanned(), faces.crop(A, 0), len(faces.load().number)) == (set(), None, 0)
    assert not faces.folder.exists()
    faces.add({A: [face(0)]})
    assert faces.load().generation not in (before, 0)


def test_dropped_faces_leave_no_trace(faces):
    faces.add({C: [face(2)]})
    before = faces.load().generation
    faces.keep_only([B, C])
    assert faces.scanned() == {B, C}
    assert faces.load().thumbnail.tolist() == [C.encode()]
    assert faces.load().generation != before
    assert face(0).vector.tobytes() not in stored(faces).read_bytes()
    assert b"crop 0" not in stored(faces).read_bytes()


@pytest.mark.parametrize(
    "damage",
    [
        lambda whole: b"not a database" * 100,
        lambda whole: whole[:20_000],
        lambda whole: whole.replace(face(1).vector.tobytes(), bytes(512)),
        lambda whole: whole.replace(b"checksum INTEGER", b"checksun INTEGER"),
    ],
)
def test_a_damaged_file_is_made_again(faces, damage):
    stored(faces).write_bytes(damage(stored(faces).read_bytes()))
    assert len(faces.load().number) == 0
    assert faces.scanned() == set()
    assert faces.add({A: [face(0)]}) == {A: 1}


def test_adding_to_a_damaged_file_starts_a_new_one(faces):
    stored(faces).write_bytes(b"not a database" * 100)
    assert faces.add({C: [face(0)]}) == {C: 1}
    assert faces.scanned() == {C}


def test_a_batch_that_a_kill_cuts_short_is_not_stored(faces, tmp_path):
    with closing(sqlite3.connect(stored(faces))) as writer:
        writer.execute("PRAGMA cache_size = 1")  # So that the file is changed before any commit.
        writer.execute("DELETE FROM faces")
        writer.execute("INSERT INTO crops VALUES (NULL, zeroblob(1000000))")
        left = FaceFile(tmp_path / "left")
        left.folder.mkdir()
        for path in faces.folder.iterdir():
            (left.folder / path.name).write_bytes(path.read_bytes())
    assert left.load().number.tolist() == [0, 1]


def test_a_sandbox_reads_the_faces_and_changes_none(tmp_path):
    store = Store(tmp_path)
    store.faces.add({A: [face(0)]})
    with store.sandbox() as copy:
        copy.faces.add({B: []})
        copy.faces.keep_only([])
        copy.faces.clear()
        assert copy.faces.crop(A, 0) == b"crop 0"
    store.database.close()
    assert store.faces.scanned() == {A}
