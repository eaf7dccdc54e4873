"""Libraries as each release stored them still open, whole. The stored ones are never edited."""

import json
import os
import sqlite3
import tarfile
from contextlib import closing
from pathlib import Path

import pytest

from phototagger import Library
from phototagger.core.errors import PhototaggerError
from phototagger.core.files import KeywordSource, SourceKind, stamp_of
from phototagger.media.metadata.keywords import read_keywords
from phototagger.store.folder import DATABASE_NAME
from phototagger.store.journal import decided_by
from phototagger.store.tables.files import load_files
from phototagger.store.tables.keywords import save_sources
from tests.collection import sidecar_of
from tests.media.samples import bag, packet

DUMPS = sorted(Path(__file__).parent.glob("*.sql"))
ARCHIVES = sorted(Path(__file__).parent.glob("*.tar.xz"))


@pytest.mark.parametrize("dump", DUMPS, ids=lambda dump: dump.stem)
def test_a_released_library_opens_whole(dump, tmp_path):
    with closing(sqlite3.connect(tmp_path / DATABASE_NAME)) as db:
        db.executescript(dump.read_text("utf-8"))
    with Library.open(tmp_path) as library:
        assert {
            photo.path.name: (photo.tags, photo.rejected, photo.missing)
            for photo in library.photos()
        } == {
            "a.jpg": (("animals|dog", "from file"), ("Été",), False),
            "b.jpg": (("animals|dog", "Été", "unseen"), (), False),
            "gone.jpg": (("from table",), (), True),
        }
        assert [photo.path.name for photo in library.photos("hound is:unchecked")] == ["b.jpg"]
        assert (library.settings.descriptor, library.settings.threshold) == ("classic", 0.4)
        assert library.redo() == "Accept “undone”"
        assert [library.undo(), library.undo()] == ["Accept “undone”", "Reject “Été”"]
        assert library.backup().exists()


@pytest.fixture(params=ARCHIVES, ids=lambda archive: archive.name)
def found(request, tmp_path):
    """Unpack what `scripts/pin_release.py` made, and return what that release found in it."""
    with tarfile.open(request.param) as archive:
        archive.extraction_filter = getattr(tarfile, "data_filter", None)  # New in Python 3.11.4.
        archive.extractall(tmp_path)
    return json.loads((tmp_path / "found.json").read_text("utf-8"))


@pytest.fixture
def library(found, tmp_path):
    with Library.open(tmp_path / "library") as library:
        assert library.relocate(f"{found['folder']}/photos", tmp_path / "photos") == 66
        yield library


def test_its_decisions_and_settings_are_whole(library, found):
    assert {p.path.name: [[*p.tags], [*p.rejected]] for p in library.photos()} == found["photos"]
    settings = library.settings
    assert (settings.threshold, settings.sidecar_names) == (0.4, "IMG.xmp")
    assert len(library.photos("seaside")) == library.tags()["place|coast"] > 0
    checkup = library.check()
    assert (checkup.thumbnails, checkup.vectors, checkup.model) == (0, 0, False)


def test_its_history_is_whole(found, tmp_path):
    with Library.open(tmp_path / "library") as library:
        assert (library.catalog().undo.action, library.catalog().redo.action) == (
            "reject",
            "accept",
        )
        assert library.redo() == "Accept “undone”"
        assert [library.undo() for _ in range(3)] == [
            "Accept “undone”",
            "Reject “light|night”",
            "Accept “People|Zoë”",
        ]
        assert len(library.photos("is:untagged")) == 6


def test_its_pending_write_is_made(library):
    (line,) = library.write()
    assert (line.status, line.target.name) == ("written", "generated-0-0060.xmp")
    assert read_keywords(line.target) == [("People", "Zoë")]


@pytest.mark.parametrize("descriptor", ["siglip", "classic"])
def test_its_vectors_and_models_suggest_as_they_did(library, found, descriptor, tmp_path):
    vectors = {path: path.read_bytes() for path in (library.folder / "vectors").iterdir()}
    report = library.import_photos(descriptor=None if descriptor == "siglip" else descriptor)
    assert (report.added, report.updated, report.missing, report.failed) == (0, 0, 0, [])
    assert {path: path.read_bytes() for path in vectors} == vectors
    for name, expected in found["suggestions"][descriptor].items():
        (result,) = library.suggest(tmp_path / "photos" / name, top=3)
        suggested = {each.tag: each.confidence for each in result.suggestions}
        assert "light" not in suggested  # A bare heading, which release 0001 offered.
        kept = {tag: chance for tag, chance in expected.items() if tag != "light"}
        assert {tag: suggested.get(tag) for tag in kept} == pytest.approx(kept, abs=0.015)
        assert all(each.calibrated for each in result.suggestions)


def test_a_rescan_gains_what_that_release_did_not_read(library):
    """The sidecar is given its stored size and time, as if it had always said this."""
    photo = next(each for each in library.photos() if each.tags and not each.taken_at)
    region = '<mwg-rs:Regions rdf:parseType="Resource">{}</mwg-rs:Regions>'.format(
        bag("mwg-rs:RegionList", '<rdf:Description mwg-rs:Name="Ana" mwg-rs:Type="Face"/>')
    )
    sidecar = sidecar_of(photo.path)
    sidecar.write_bytes(packet(region, attributes='xmp:CreateDate="1987-06-21T14:30:00"'))
    with library._store.database.writing() as db:
        (file,) = load_files(db, [photo.id])
        stored = KeywordSource([], *stamp_of(sidecar.stat()))
        save_sources(db, {file.id: {SourceKind.SIDECAR: stored}})
    before = {each.id: (each.tags, each.rejected) for each in library.photos()}
    stages = set()
    assert library.import_photos(progress=lambda stage, *_: stages.add(stage)).failed == []
    assert "Describing photos" not in stages
    assert str(library.photo(photo.id).taken_at) == "1987-06-21 14:30:00"
    before[photo.id] = tuple(sorted([*photo.tags, "People|Ana"], key=str.lower)), photo.rejected
    assert {each.id: (each.tags, each.rejected) for each in library.photos()} == before


def test_its_table_stays_applied(library, found):
    with library._store.reading() as db:
        assert len(decided_by(db, f"import {found['folder']}/tags.csv")) == 120


def test_it_opens_from_a_read_only_drive(found, tmp_path, monkeypatch):
    database = tmp_path / "library" / DATABASE_NAME
    before = database.read_bytes()
    monkeypatch.setattr(os, "access", lambda path, _: tmp_path not in Path(path).parents)
    with Library.open(database.parent) as library:
        assert library.suggest(untagged=True)[0].suggestions[0].calibrated
        with pytest.raises(PhototaggerError, match="read-only"):
            library.undo()
    assert database.read_bytes() == before
