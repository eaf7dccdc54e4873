"""The commands about faces."""

import json

import pytest

from phototagger import Library
from phototagger.cli import main
from phototagger.descriptors import faces
from tests.people import Album


@pytest.fixture
def album(collection):
    return Album(collection)


@pytest.fixture
def run(collection, capsys):
    def run(*arguments):
        library = str(collection.library.folder)
        status = main(["--library", library, "faces", *map(str, arguments), "--json"])
        printed = capsys.readouterr()
        return printed.err if status else [*map(json.loads, printed.out.splitlines())]

    return run


def test_faces_are_turned_on_before_any_import_and_say_what_is_stored(
    tmp_path, monkeypatch, capsys
):
    folders = []
    monkeypatch.setattr(faces, "install", lambda _, folder: folders.append(folder))
    assert main(["--library", str(tmp_path / "new"), "faces", "on", "--from", str(tmp_path)]) == 0
    assert "Nothing leaves this computer" in capsys.readouterr().err
    assert folders == [tmp_path]
    with Library.open(tmp_path / "new") as library:
        assert library.settings.faces


def test_without_the_extra_the_switch_says_what_is_missing(run, monkeypatch):
    monkeypatch.setattr(faces.installation, "find_spec", lambda _: None)
    assert "needs dlib" in run("on")
    (status,) = run()
    assert not status["on"]
    assert "needs dlib" in status["missing"]


def test_a_group_is_named_without_its_stray_and_the_tags_outlive_the_faces(album, run):
    photos = album.add("ana", "ana bo", "ana", "bo")
    ana, bo = run("groups")
    assert (sorted(ana["faces"]), len(bo["paths"])) == (album.ids("ana"), 2)
    first, _, stray = album.ids("ana")
    assert run("name", "Ana", first, "--group", "--stray", stray) == [{"changed": 2}]
    assert [face["person"] for face in run("list", photos[1])] == ["People|Ana", None]
    assert run("unname", first) == [{"changed": 1}]
    assert [(each["person"], each["paths"]) for each in run("people")] == [
        ("People|Ana", [str(photos[1])])
    ]
    assert run("status")[0]["faces"] == 5
    assert run("off")[0]["faces"] == 0
    assert album.library.tags()["People|Ana"] == 1
    assert "Faces are off" in run("list", photos[1])


def test_groups_are_split_ignored_and_brought_back(album, run):
    album.add("ana", "ana", "ana", "ana")
    first, *rest = album.ids("ana")
    run("split", first)
    assert [sorted(each["faces"]) for each in run("groups")] == [rest, [first]]
    assert run("ignore", rest[0], "--group") == [{"changed": 3}]
    assert [face["id"] for face in run("ignored")] == rest
    run("unname", *rest)
    assert run("ignored") == []
    assert "There is no face 7" in run("ignore", 7)


def test_a_drawn_face_needs_a_box_inside_the_picture(album, run):
    (photo,) = album.add("")
    assert "each from 0 to 1" in run("add", photo, 10, 10, 80, 80)
