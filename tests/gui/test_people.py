"""Naming faces in the People view and in the loupe."""

import threading

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest

from phototagger import Library
from phototagger.app.people import groups
from phototagger.core.records import FaceStatus
from tests.people import Album

ANA, BO = "People|Ana", "People|Bo"


@pytest.fixture
def album(collection):
    return Album(collection)


def rows(user):
    listed = user.window.people.list
    return [listed.description(row) for row in range(len(listed.ids))]


def name(user, text):
    user.type(text)
    user.press("Return")


def test_groups_are_named_by_keyboard_without_their_strays(album, open_window):
    album.add("ana", "ana bo", "ana", "ana", "bo cy", "bo")
    user = open_window(album.library)
    user.go("people")
    assert rows(user) == ["Unnamed, 4 faces", "Unnamed, 3 faces", "Unnamed, 1 face"]
    stray = user.app.people.faces[-1]
    user.press("Tab", "End", "X")
    name(user, "Ana")
    name(user, "Curie, Bo")
    user.press("Del")
    assert rows(user) == ["Ana, 4 faces", "Curie, Bo, 3 faces", "Ignored, 1 face"]
    assert {each.person: {*each.faces} for each in user.library.people()} == {
        ANA: {*album.ids("ana")} - {stray},
        "People|Curie, Bo": {*album.ids("bo")},
    }
    user.press("Ctrl+Z", "Ctrl+Z")
    assert {*user.app.people.faces} == {*album.ids("bo")}
    user.app.people.open([each.faces for each in user.app.people.listed].index([stray]))
    assert user.app.people.person is None
    name(user, "Dee")
    assert user.library.tags()["People|Dee"] == 1


def test_a_split_half_is_offered_the_name_that_the_other_was_just_given(album, open_window):
    album.add(*["ana"] * 5, "bo", "bo")
    user = open_window(album.library)
    user.go("people")
    faces = user.window.people.faces
    user.click_row(faces, 4)
    user.press("Ctrl+D")
    assert rows(user) == ["Unnamed, 4 faces", "Unnamed, 1 face", "Unnamed, 2 faces"]
    name(user, "Ana")
    assert rows(user)[1] == "Ana?, 1 face"
    user.press("Return", "Return")  # The second has nothing to confirm.
    assert [len(each.faces) for each in user.library.people()] == [5]
    user.type("an")
    popup = user.window.people.entry.popup
    assert popup.currentIndex().data() == "People › Ana  (5)"


def test_named_faces_are_corrected_and_ignored_ones_come_back(album, open_window):
    album.add("ana", "ana", "ana bo")
    album.library.name_faces(ANA, album.ids("ana"))
    album.library.ignore_faces(album.ids("bo"))
    user = open_window(album.library)
    page = user.window.people
    user.press("Ctrl+P")
    assert page.empty.isVisible()
    user.press("Ctrl+Tab")
    user.click_row(page.faces, 2)
    user.click(page.take_out)
    assert user.library.tags()[ANA] == 2
    user.app.people.show_photo(face := user.app.people.faces[1])
    user.settle()
    assert face in [each.id for each in user.app.faces.shown]
    user.press("Esc")
    assert page.faces.note(user.app.people.faces[2]) == "Not Ana"
    user.click(page.find_more)
    assert user.app.review.tag == ANA
    user.press("Ctrl+P", "Ctrl+Tab")
    user.click(page.bring_back)
    assert user.library.ignored_faces() == []


def test_a_long_list_is_loaded_as_its_end_comes_near(album, open_window, monkeypatch):
    monkeypatch.setattr(groups, "_FIRST_GROUPS", 2)
    album.add("? ? ? ? ?", "? ? ? ? ?")
    user = open_window(album.library)
    user.go("people")
    user.wait_for(lambda: not user.app.people.has_more)
    assert user.app.people.listed == user.library.face_groups()


def test_the_loupe_names_the_face_that_is_clicked_at_any_zoom(album, open_window, monkeypatch):
    example, group = album.add("ana", "ana bo ?")
    album.library.accept(ANA, example)
    user = open_window(album.library)
    loupe = user.window.photos.loupe
    user.app.select([photo := user.library.photo(group).id])
    user.press("E")
    assert user.window.inspector.voters.photos[0].face == album.ids("ana")[0]
    user.press("+")
    area = loupe.area()
    user.click(loupe, area.topLeft().toPoint() + QPoint(area.width() // 2, area.height() // 2))
    name(user, "Bo")
    assert album.names(group) == [None, "Bo", None]
    user.press("P", "Return", "Del")
    assert album.names(group) == ["Ana", "Bo", None]
    assert user.library.ignored_faces() == album.ids("?")
    user.press("P")
    user.click(loupe.card.no)
    assert user.photo.tags == (BO,)
    user.press("H")
    user.click(loupe)
    assert not loupe.card.isVisible()

    drawn = []
    monkeypatch.setattr(user.library, "add_face", lambda *what: drawn.append(what) or photo * 1000)
    user.press("Shift+P")
    box = loupe.outline((0.25, 0.3, 0.5, 0.6))
    QTest.mousePress(loupe, Qt.LeftButton, pos=box.bottomRight().toPoint())
    QTest.mouseMove(loupe, box.topLeft().toPoint())
    QTest.mouseRelease(loupe, Qt.LeftButton, pos=box.topLeft().toPoint())
    user.settle()
    assert drawn == [(photo, pytest.approx((0.25, 0.3, 0.5, 0.6), abs=0.005))]
    assert loupe.card.entry.hasFocus()


def test_a_search_holds_up_no_write_and_turning_off_keeps_the_tags(album, open_window, monkeypatch):
    (photo,) = album.add("ana")
    album.library.accept(ANA, photo)
    album.library.configure(faces=False)
    pause = threading.Event()

    def search_for_ever(library, _folder, *, progress, first):
        library.configure(faces=True)
        while not pause.wait(0.01):
            progress("Finding faces", 0, 1)

    monkeypatch.setattr(Library, "turn_faces_on", search_for_ever)
    monkeypatch.setattr("phototagger.library.missing_for_faces", lambda: None)
    user = open_window(album.library)
    app = user.app
    user.go("people")
    user.window.people.switch.on.click()
    app.jobs.write()
    user.wait_for(lambda: photo.with_suffix(".jpg.xmp").exists() and app.face_scan.is_on)
    assert app.face_scan.is_running
    user.press("Ctrl+.")
    assert not app.face_scan.is_running
    app.face_scan.turn_off()
    user.settle()
    assert user.window.people.switch.on.isVisible()
    assert (user.library.face_status().faces, user.library.tags()[ANA]) == (0, 1)


def test_without_the_extra_the_switch_says_what_is_missing(album, open_window, monkeypatch):
    album.add("")
    album.library.configure(faces=False)
    monkeypatch.setattr(Library, "face_status", lambda _: FaceStatus(False, "No dlib.", 0, 0))
    user = open_window(album.library)
    user.go("people")
    switch = user.window.people.switch
    assert (switch.missing.text(), switch.on.isEnabled()) == ("No dlib.", False)
    assert not user.menus["name-face"].isEnabled()


def test_a_search_goes_on_at_the_next_start_apart_from_the_rescan(album, open_window, monkeypatch):
    album.add("ana")
    album.library.turn_faces_off()
    album.library.configure(faces=True)
    searches = []
    monkeypatch.setattr(Library, "scan_faces", lambda *_, **__: searches.append("own") or [])
    monkeypatch.setattr("phototagger.importing.stages.scan_all", lambda *_: searches.append(""))
    monkeypatch.setattr("phototagger.library.missing_for_faces", lambda: None)
    open_window(album.library)
    assert searches == ["own"]
