"""Tags between the library and the files, while other programs edit those too."""

import errno
import os

import pytest

from phototagger.media.metadata.keywords import read_keywords
from tests.collection import edit_elsewhere, sidecar_of
from tests.media.samples import bag, fields_of, listed, packet


def statuses(lines):
    return {line.target.name: line.status for line in lines}


def test_exiftool_and_a_new_library_read_what_was_written(collection, tmp_path):
    photos = [collection.add(name) for name in ("a.jpg", "b.png", "c.tif", "d.heic")]
    collection.scan()
    for tag in "People|Rivera, Ana", "<b>R&D</b>":
        collection.library.accept(tag, *photos)
    collection.library.reject("never written", *photos)
    assert set(statuses(collection.library.write(dry_run=True)).values()) == {"pending"}
    assert sorted(collection.folder.iterdir()) == photos
    written = statuses(collection.library.write(embed=True))
    assert written == dict.fromkeys(["a.jpg", "b.png", "c.tif", "d.heic.xmp"], "written")
    for fields in fields_of(*(collection.folder / name for name in written)):
        assert set(listed(fields["XMP-lr:HierarchicalSubject"])) == {
            "People|Rivera, Ana",
            "<b>R&D</b>",
        }
    assert collection.rebuilt_tags(tmp_path / "second") == collection.tags()
    assert collection.library.write(embed=True) == []
    assert collection.scan().updated == 0


@pytest.mark.parametrize("write_between", [False, True])
def test_a_removed_tag_stays_removed(collection, tmp_path, write_between):
    path = collection.add("a.jpg", "sea", "sky")
    collection.scan()
    collection.library.remove("sea", path)
    if write_between:
        collection.library.write()
        assert collection.rebuilt_tags(tmp_path / "second") == {"a.jpg": {"sky"}}
    os.utime(path)
    collection.scan()
    assert collection.tags() == {"a.jpg": {"sky"}}


def test_another_programs_edits_follow_but_decisions_made_here_stay(collection):
    path = collection.add("a.jpg")
    edit_elsewhere(sidecar_of(path), ["old", "kept"])
    collection.scan()
    collection.library.accept("mine", path)
    collection.library.reject("wrong", path)
    edit_elsewhere(sidecar_of(path), ["new", "wrong"], ["old"])
    assert collection.scan().updated == 1
    assert collection.tags() == {"a.jpg": {"kept", "new", "mine"}}


def test_a_sidecar_that_is_made_anew_removes_nothing(collection):
    sidecar = sidecar_of(collection.add("a.jpg"))
    edit_elsewhere(sidecar, ["sea"])
    collection.scan()
    sidecar.unlink()
    collection.scan()
    edit_elsewhere(sidecar, ["sky"])
    collection.scan()
    assert collection.tags() == {"a.jpg": {"sea", "sky"}}


def test_another_program_takes_its_own_removal_back(collection):
    sidecar = sidecar_of(collection.add("a.jpg", "sea"))
    for add, remove in (["sea"], []), ([], ["sea"]), (["sea"], []):
        edit_elsewhere(sidecar, add, remove)
        collection.scan()
        assert collection.tags() == {"a.jpg": {*add}}


def test_a_write_first_takes_in_what_changed(collection):
    path = collection.add("a.jpg")
    collection.scan()
    collection.library.accept("mine", path)
    edit_elsewhere(sidecar_of(path), ["theirs"])
    collection.library.write()
    assert set(read_keywords(sidecar_of(path))) == {("mine",), ("theirs",)}


@pytest.mark.parametrize(
    ("edit", "expected"),
    [
        (lambda library: library.rename_tag("dog", "animals|hound"), {"animals|hound", "cat"}),
        (lambda library: library.rename_tag("dog", "cat"), {"cat"}),
        (lambda library: library.delete_tag("dog"), {"cat"}),
        (lambda library: library.undo(), {"dog"}),
    ],
    ids=["rename", "merge", "delete", "undo"],
)
def test_every_kind_of_edit_reaches_the_files(collection, edit, expected):
    path = collection.add("a.jpg")
    collection.scan()
    collection.library.accept("dog", path)
    collection.library.accept("cat", path)
    collection.library.write()
    edit(collection.library)
    collection.library.write()
    assert {"|".join(tag) for tag in read_keywords(sidecar_of(path))} == expected


def test_new_sidecars_are_named_as_the_collections_are(collection):
    collection.add("a.jpg")
    path = collection.add("b.jpg")
    (collection.folder / "a.xmp").write_bytes(packet(bag("dc:subject", "sea")))
    collection.scan()
    collection.library.accept("sky", path)
    assert statuses(collection.library.write()) == {"b.xmp": "written"}


def test_a_broken_sidecar_is_reported_and_left_alone(collection):
    path = collection.add("a.jpg")
    edit_elsewhere(sidecar_of(path), ["sea"])
    collection.scan()
    broken = sidecar_of(path).read_bytes()[:300]
    sidecar_of(path).write_bytes(broken)
    assert [each.path for each in collection.scan().failed] == [sidecar_of(path)]
    collection.library.accept("sky", path)
    assert statuses(collection.library.write()) == {"a.jpg.xmp": "failed"}
    assert sidecar_of(path).read_bytes() == broken
    assert collection.tags() == {"a.jpg": {"sea", "sky"}}


def test_a_failed_write_can_be_retried(collection, monkeypatch):
    path = collection.add("a.jpg")
    collection.scan()
    collection.library.accept("sea", path)

    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", full)
        (line,) = collection.library.write()
    assert (line.status, line.note) == ("failed", "No space left on device")
    assert statuses(collection.library.write()) == {"a.jpg.xmp": "written"}


@pytest.mark.parametrize("embed", [False, True])
def test_a_bracketed_heading_is_no_flat_keyword_and_leaves_bracketed(collection, tmp_path, embed):
    photo, library, keywords = collection.add("a.jpg"), collection.library, tmp_path / "list.txt"
    collection.scan()
    library.accept("Places|Italy|Siena", photo)
    library.write(embed=embed)
    keywords.write_text("[Places]\n\tItaly\n\t\tSiena\n")
    library.import_keyword_list(keywords)
    library.accept("Places|Italy|Pisa", photo)
    library.write(embed=embed)
    (fields,) = fields_of(photo if embed else sidecar_of(photo))
    assert set(listed(fields["XMP-dc:Subject"])) == {"Italy", "Siena", "Pisa"}
    assert collection.rebuilt_tags(tmp_path / "new") == collection.tags()
    library.export_keyword_list(keywords)
    assert keywords.read_text("utf-8").split() == ["[Places]", "Italy", "Pisa", "Siena"]
