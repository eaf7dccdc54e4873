"""Rating and captioning, as steps of the journal."""

import pytest

from phototagger import Library
from phototagger.core.errors import PhototaggerError
from tests.collection import sidecar_of, state_elsewhere


@pytest.fixture
def library(collection):
    state_elsewhere(sidecar_of(collection.add("a.jpg")), 4, "Theirs")
    state_elsewhere(sidecar_of(collection.add("b.jpg")), -1)
    collection.add("c.jpg")
    collection.scan()
    return collection.library


def ratings(library):
    return [photo.rating for photo in library.photos()]


def test_a_rating_is_one_step_to_undo_and_redo(library):
    library.catalog().details.load()
    assert library.rate(4, 1, 2, 3) == 2
    assert library.catalog().details.ratings.tolist() == [0, 4, 4, 4]
    assert library.catalog().undo.action == "rate"
    assert library.rate(0, 1) == 1
    assert (library.undo(), ratings(library)) == ("Clear the rating of 1 photo", [4, 4, 4])
    assert (library.undo(), ratings(library)) == ("Rate 3 photos 4 stars", [4, -1, 0])
    assert library.pending_writes().photos == 0
    assert (library.redo(), ratings(library)) == ("Rate 3 photos 4 stars", [4, 4, 4])
    assert library.pending_writes().photos == 2


def test_repeating_what_a_photo_has_is_no_step(library):
    assert library.rate(4, 1) == library.set_caption(" Theirs ", 1) == library.rate(0, 3) == 0
    assert library.undo() is None


def test_a_caption_is_cleaned_cleared_and_undone_among_tags(library):
    library.set_caption(" One\r\ntwo\x07 {} ", 1, 3)
    library.accept("sea", 1)
    library.set_caption("", 1)
    assert [photo.caption for photo in library.photos()] == [None, None, "One\ntwo {}"]
    steps = [library.undo() for _ in range(3)]
    assert steps == ["Clear the caption of 1 photo", "Accept “sea”", "Caption 2 photos"]
    assert [photo.caption for photo in library.photos()] == ["Theirs", None, None]


@pytest.mark.parametrize(
    ("method", "value", "photo", "cause"),
    [
        ("rate", 6, 1, "1 to 5"),
        ("rate", 2.5, 1, "1 to 5"),
        ("rate", 3, 99, "not a photo"),
        ("set_caption", "long " * 3000, 1, "10,000"),
        ("set_caption", "SONY DSC", 1, "no caption"),
    ],
    ids=lambda value: str(value)[:12],
)
def test_a_mistake_is_refused(library, method, value, photo, cause):
    with pytest.raises(PhototaggerError, match=cause):
        getattr(library, method)(value, photo)


def test_they_survive_a_move_without_the_sidecar_and_a_backup(library, collection, tmp_path):
    library.rate(5, 1)
    library.set_caption("Ours", 1)
    library.write()
    (collection.folder / "a.jpg").rename(collection.folder / "z.jpg")
    collection.scan()
    Library.restore(tmp_path / "second", library.backup())
    with Library.open(tmp_path / "second") as second:
        photo = second.photo(collection.folder / "z.jpg")
        assert (photo.rating, photo.caption, second.pending_writes().photos) == (5, "Ours", 1)


def test_of_two_entries_for_one_file_the_later_edit_stays(library, collection, tmp_path):
    library.rate(1, 1)
    library.set_caption("Ours", 1)
    (copy := tmp_path / "copy").mkdir()
    (copy / "a.jpg").write_bytes((collection.folder / "a.jpg").read_bytes())
    library.import_photos(copy)
    library.rate(2, copy / "a.jpg")
    library.relocate(collection.folder, copy)
    photo = library.photo(copy / "a.jpg")
    assert (photo.id, photo.rating, photo.caption) == (1, 2, "Ours")


def test_undo_passes_over_a_photo_that_was_forgotten(library, collection):
    library.rate(2, 1)
    library.forget(collection.folder)
    assert (library.undo(), library.photos()) == ("Rate 1 photo 2 stars", [])


def test_neither_retrains_nor_rebuilds_the_photos(tagged):
    tagged.train()
    photos = tagged.catalog().photos
    tagged.rate(3, *photos.ids)
    tagged.set_caption("All", *photos.ids)
    assert not tagged.needs_training()
    assert tagged.catalog().photos is photos
