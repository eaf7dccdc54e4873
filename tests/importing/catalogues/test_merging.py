"""A catalogue adds to the library, and overrules nothing that was decided here."""

import pytest
from sqlalchemy import Engine, event

from phototagger import Cancelled
from tests.catalogues import Darktable, Lightroom, details, shot
from tests.collection import sidecar_of, state_elsewhere


@pytest.fixture
def catalogue(tmp_path):
    return Lightroom(tmp_path)


def test_decisions_made_here_stand(collection, catalogue):
    library, (a, b) = collection.library, (shot(collection.folder / n) for n in ("a.jpg", "b.jpg"))
    catalogue.add(a, "rejected", "removed", "undone", "new", rating=5, caption="Theirs")
    catalogue.add(b, rating=5)
    state_elsewhere(sidecar_of(b), 2, "From the file")
    collection.scan()
    library.reject("rejected", a), library.accept("removed", a), library.remove("removed", a)
    library.rate(1, a), library.set_caption("Mine", a), library.set_caption("", a)
    library.accept("undone", a), library.undo()
    assert library.import_catalogue(catalogue.path).kept == 4
    assert collection.tags()["a.jpg"] == {"undone", "new"}
    assert details(library) == {"a.jpg": (1, ""), "b.jpg": (5, "From the file")}
    library.undo()
    assert details(library)["b.jpg"] == (2, "From the file")


def test_a_second_import_brings_only_what_is_new_there(collection, catalogue):
    library, a = collection.library, shot(collection.folder / "a.jpg")
    catalogue.add(a, "Places|Paris", "sea", "ocean", "junk|more", "off", rating=3)
    catalogue.insert("AgLibraryKeywordSynonym", keyword=catalogue.tag("sea"), name="mer")
    catalogue.run("UPDATE AgLibraryKeyword SET includeOnExport = 0 WHERE name = 'Places'")
    library.import_catalogue(catalogue.path)
    library.rename_tag("Places", "Where"), library.set_heading("Where", False)
    library.rename_tag("ocean", "sea"), library.set_synonyms("sea", [])
    library.delete_tag("junk"), library.remove("off", a)
    assert not library.import_catalogue(catalogue.path).adds_anything

    catalogue.run("UPDATE Adobe_images SET rating = 4")
    catalogue.add(shot(collection.folder / "b.jpg", 2), "Places|Paris", "Places|Rome")
    library.import_catalogue(catalogue.path)
    assert collection.tags() == {
        "a.jpg": {"Where|Paris", "sea"},
        "b.jpg": {"Where|Paris", "Where|Rome"},
    }
    assert [*library.tags()] == ["Where", "Where|Paris", "Where|Rome", "off", "sea"]
    assert details(library)["a.jpg"] == (4, "")


def test_one_undo_takes_back_the_synonyms_of_a_tag_that_stays(collection, catalogue):
    library, a = collection.library, shot(collection.folder / "a.jpg")
    collection.scan()
    library.set_synonyms("Sea", ["ocean"])
    catalogue.add(a, "sea", "x" * 600)
    for name in "OCEAN", "mer", "sea":
        catalogue.insert("AgLibraryKeywordSynonym", keyword=catalogue.tag("sea"), name=name)
    (refused,) = library.import_catalogue(catalogue.path).left_out
    assert "at most 500 characters" in refused.reason
    assert library.catalog().vocabulary.row_of("Sea").synonyms == ("ocean", "mer")
    library.undo()
    assert library.catalog().vocabulary.row_of("Sea").synonyms == ("ocean",)
    assert library.import_catalogue(catalogue.path).tagged == 1


def test_the_pieces_of_a_tag_that_a_photo_has_are_no_tags(collection, tmp_path):
    library, a = collection.library, shot(collection.folder / "a.jpg")
    collection.scan()
    library.accept("People|Rivera, Ana", a), library.accept("Places|Paris", a)
    (catalogue := Darktable(tmp_path)).add(a, "People|Rivera", "Ana", "Paris", "sunset")
    assert library.import_catalogue(catalogue.path).new_tags == 1
    assert collection.tags() == {"a.jpg": {"People|Rivera, Ana", "Places|Paris", "sunset"}}


def test_the_tags_are_in_before_the_photos_are_described(collection, catalogue):
    def cancel(stage, done, total):
        if stage.startswith("Describing"):
            raise Cancelled

    catalogue.add(shot(collection.folder / "a.jpg"), "beach")
    with pytest.raises(Cancelled):
        collection.library.import_catalogue(catalogue.path, progress=cancel)
    assert collection.tags() == {"a.jpg": {"beach"}}


def test_more_photos_take_no_more_statements(collection, tmp_path):
    def statements(photos):
        catalogue, seen = Darktable(tmp_path / str(len(photos))), []
        for photo in photos:
            catalogue.add(photo, f"tag {len(photos)}", rating=3, caption="Words")
        event.listen(Engine, "before_cursor_execute", count := lambda *_: seen.append(1))
        assert collection.library.import_catalogue(catalogue.path).tagged == len(photos)
        event.remove(Engine, "before_cursor_execute", count)
        return len(seen)

    photos = [shot(collection.folder / f"{day}.jpg", day) for day in range(1, 9)]
    collection.scan()
    assert statements(photos[:2]) == statements(photos[2:])
