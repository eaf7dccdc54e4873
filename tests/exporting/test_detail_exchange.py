"""Ratings and captions between the library and the files, while other programs edit those too."""

import os
import random

import pytest
from sqlalchemy import null, update

from phototagger import Library
from phototagger.exporting import worker
from phototagger.media.metadata.fields import read_details, read_fields
from phototagger.media.writing import embed_keywords
from phototagger.store.schema import files, keyword_sources
from tests.collection import sidecar_of, state_elsewhere
from tests.media.samples import fields_of, languages, make_dng, packet, save
from tests.peers import Peer


@pytest.fixture
def path(collection):
    """A photo with 3 stars and a caption inside it."""
    xmp = packet(languages("dc:description", default="Inside"), attributes='xmp:Rating="3"')
    path = save(collection.folder / "a.jpg", xmp=xmp)
    collection.scan()
    return path


@pytest.fixture
def library(collection, path):
    return collection.library


def in_files(path):
    return int(read_fields(path, [sidecar_of(path)])["rating"] or 0)


@pytest.mark.parametrize("embed", [False, True])
def test_exiftool_and_a_new_library_read_what_was_written(collection, tmp_path, embed):
    library = collection.library
    photos = [collection.add(name) for name in ("a.jpg", "b.png", "c.tif", "d.heic")]
    collection.scan()
    library.rate(4, *photos)
    library.set_caption("Tromsø & <more>", *photos)
    assert {line.status for line in library.write(dry_run=True)} == {"pending"}
    assert (library.pending_writes().photos, sorted(collection.folder.iterdir())) == (4, photos)
    targets = [line.target for line in library.write(embed=embed)]
    assert sum(target in photos for target in targets) == 3 * embed
    read = [(each["XMP-xmp:Rating"], each["XMP-dc:Description"]) for each in fields_of(*targets)]
    assert read == [("4", "Tromsø & <more>")] * 4
    assert (library.pending_writes().photos, library.write(embed=embed)) == (0, [])
    assert collection.scan().updated == 0
    with Library.open(tmp_path / "second") as second:
        second.import_photos(collection.folder, descriptor="classic")
        assert second.photos() == library.photos()


def test_clearing_in_a_sidecar_overrules_the_photo_and_leaves_it_alone(library, path):
    content = path.read_bytes()
    library.rate(0, path)
    library.set_caption("", path)
    library.write()
    assert not any(read_fields(path, [sidecar_of(path)]).values())
    assert path.read_bytes() == content


def test_what_was_not_edited_here_is_never_written(library, path):
    library.rate(5, path)
    library.undo()
    library.accept("sea", path)
    library.write()
    assert read_details(sidecar_of(path)) == {}
    state_elsewhere(sidecar_of(path), 1, "Beside")
    library.write(embed=True)
    assert read_details(path) == {"rating": "3", "caption": "Inside"}


@pytest.mark.parametrize("embed", [False, True])
def test_an_undo_after_a_write_is_pending_again(library, path, embed):
    library.rate(5, path)
    library.write(embed=embed)
    for step, stars in (library.undo, 3), (library.redo, 5), (library.undo, 3):
        step()
        assert (library.photo(path).rating, library.pending_writes().photos) == (stars, 1)
        library.write(embed=embed)
        assert (in_files(path), library.pending_writes().photos) == (stars, 0)


def test_an_undo_during_a_write_is_not_lost(library, path, monkeypatch):
    library.rate(5, path)
    read_back = worker._read_back
    monkeypatch.setattr(worker, "_read_back", lambda *given: library.undo() and read_back(*given))
    library.write()
    assert (in_files(path), library.photo(path).rating) == (5, 3)
    assert library.pending_writes().photos == 1


def test_an_unwritten_edit_outlasts_a_change_elsewhere_which_an_undo_shows(library, path):
    library.rate(5, path)
    state_elsewhere(sidecar_of(path), 1, "Beside")
    assert library.import_photos().updated == 1
    assert (library.photo(path).rating, library.photo(path).caption) == (5, "Beside")
    library.undo()
    assert (library.photo(path).rating, library.pending_writes().photos) == (1, 0)


@pytest.mark.parametrize("stars", [2, -1, None])
def test_a_later_change_elsewhere_comes_in_while_a_tag_waits(library, path, stars):
    library.rate(5, path)
    library.write()
    library.accept("sea", path)
    state_elsewhere(sidecar_of(path), stars)
    library.write()
    assert library.photo(path).rating == in_files(path) == (stars or 0)
    assert [library.undo(), library.undo()] == ["Accept “sea”", "Rate 1 photo 5 stars"]
    assert library.photo(path).rating == (stars or 0)


@pytest.mark.parametrize(("shows", "stars"), [(None, 5), ("a save", 3), ("our tag", 3)])
def test_the_old_rating_returns_only_from_a_program_that_read_ours(library, path, shows, stars):
    peer = Peer(sidecar_of(path)).read(path)
    library.rate(5, path)
    if shows == "our tag":
        library.accept("sea", path)
    library.write()
    if shows:
        peer.read(sidecar_of(path))
    if shows == "a save":
        peer.save(caption="Beside")
        library.import_photos()
    peer.save(rating="3")
    library.import_photos()
    library.write()
    assert library.photo(path).rating == in_files(path) == stars


def test_a_later_change_inside_the_photo_comes_in_past_our_sidecar(library, path):
    library.rate(5, path)
    library.write()
    embed_keywords(path, [], [], details={"rating": "1"})
    library.import_photos()
    assert (library.photo(path).rating, library.pending_writes().photos) == (1, 1)


def test_a_new_sidecar_that_copies_the_stale_rating_changes_nothing(library, path):
    library.rate(5, path)
    library.write()
    state_elsewhere(path.with_suffix(".xmp"), 3)
    library.import_photos()
    assert library.photo(path).rating == 5


def test_a_damaged_sidecar_loses_no_rating_and_is_not_overwritten(library, path):
    library.rate(5, path)
    library.write()
    sidecar_of(path).write_bytes(b"<x:xmpmeta")
    library.set_caption("Ours", path)
    assert [line.status for line in library.write()] == ["failed"]
    assert (library.photo(path).rating, sidecar_of(path).read_bytes()) == (5, b"<x:xmpmeta")


def test_a_raw_and_its_jpeg_both_get_the_rating_and_either_changes_it(library, path):
    raw = make_dng(path.with_suffix(".dng"), 1)
    library.import_photos()
    library.rate(5, path)
    library.write()
    assert in_files(raw) == in_files(path) == 5
    for stars in 2, 1:
        state_elsewhere(sidecar_of(raw), stars)
        library.import_photos()
    library.write()
    assert library.photo(path).rating == in_files(path) == 1


def test_an_older_library_gains_them_and_an_undone_edit_harms_none(library, path):
    with library._store.editing("downgrade") as edit:
        edit.db.execute(update(files).values(fields=null()))
        edit.db.execute(update(keyword_sources).values(details=null()))
        edit.touch([1])
    assert library.photo(path).rating == 0
    library.rate(5, path)
    assert library.import_photos().updated == 0
    assert (library.photo(path).rating, library.photo(path).caption) == (5, "Inside")
    library.undo()
    assert (library.photo(path).rating, library.write()) == (3, [])


@pytest.mark.parametrize("seed", range(int(os.environ.get("SEEDS", "4"))))
def test_no_rating_is_lost(library, path, seed):
    """The rating is the latest one given here that waits, or else the latest that was seen.

    The other program never goes back to a rating that we overwrote, as a stale save would.
    """
    rng, expected, is_waiting, overwritten = random.Random(seed), 3, False, set()
    for _ in range(30):
        stars = rng.randrange(6)
        match rng.choice(["rate", "elsewhere", "write", "embed", "tag", "touch"]):
            case "rate":
                is_waiting |= bool(library.rate(stars, path))
                expected = stars
            case "elsewhere" if stars not in {held := in_files(path), *overwritten}:
                state_elsewhere(sidecar_of(path), stars)
                library.import_photos()
                if not is_waiting or held == expected:
                    expected, is_waiting = stars, False
            case "write" | "embed" as how:
                overwritten |= {in_files(path), int(read_details(path)["rating"] or 0)}
                library.write(embed=how == "embed")
                is_waiting = False
                assert in_files(path) == expected
            case "tag":
                library.accept(f"tag {stars}", path)
            case "touch":
                os.utime(path)
                library.import_photos()
        assert library.photo(path).rating == expected
