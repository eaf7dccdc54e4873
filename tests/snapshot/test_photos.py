"""Photos that follow their files equal those that are loaded afresh, and share what stayed."""

import os
from pathlib import Path

import numpy as np

from phototagger.snapshot.photos import Photos
from phototagger.store.tables.files import Columns

_TOP = Path(os.path.abspath("/photos"))  # noqa: PTH100 (it needs a drive on Windows)


def columns(*files):
    """Each file is a photo's id and a name. One that ends in "?" is missing."""
    ids, names = [photo for photo, _ in files], [name for _, name in files]
    zeros, unknown = np.zeros(len(files), int), np.full((len(files), 2), np.nan)
    plain = dict.fromkeys(Columns._fields, zeros > 0) | dict.fromkeys(["size", "width"], zeros)
    return Columns(**plain)._replace(
        photo=np.array(ids, int),
        raw=np.array([".dng" in name for name in names], bool),
        missing=np.array([name.endswith("?") for name in names], bool),
        taken_at=np.full(len(files), "NaT", "M8[s]"),
        problem=np.full(len(files), None),
        path=np.array([str(_TOP / name.rstrip("?")) for name in names], object),
        position=unknown,
        zone=unknown[:, 0],
    )


def test_files_take_their_places():
    photos = Photos(columns((1, "a.jpg"), (2, "b.jpg"), (4, "d.jpg")))
    photos = photos.updated({2, 3, 5}, columns((5, "e.jpg"), (3, "c.dng"), (3, "c.jpg")))
    photos = photos.updated({1}, columns((1, "z.jpg")))
    names = [Path(path).name for path in photos.columns.path]
    assert names == ["z.jpg", "c.jpg", "c.dng", "d.jpg", "e.jpg"]
    assert photos.by_name.tolist() == [3, 4, 5, 1]
    assert photos.columns.position.shape == (5, 2)
    assert photos.with_in_name("c.").tolist() == [3, 3]
    assert photos.updated({1, 3, 4, 5}, columns()).ids.tolist() == []


def test_contexts_last_until_a_date_changes():
    photos, same = Photos(columns((1, "a.jpg"), (2, "b.jpg"))), columns((2, "b.jpg"))
    contexts = photos.contexts
    assert photos.updated({2}, same._replace(size=np.array([7]))).contexts is contexts
    dated = same._replace(taken_at=np.array(["2020-05-05T10:00:00"], "M8[s]"))
    assert not np.isnan(photos.updated({2}, dated).contexts.all.time[2])


def test_a_path_leads_to_the_file_that_is_there():
    photos = Photos(columns((1, "a.jpg"), (2, "a.jpg?"), (3, "A.jpg"), (4, "b.jpg?")))
    found = [photos.find(_TOP / name) for name in ("a.jpg", "A.jpg", "b.jpg", "c.jpg")]
    assert found == [1, 3, 4, None]
