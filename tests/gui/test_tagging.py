"""Selections, the tag entry, the tree and the views."""

import threading

import pytest
from PySide6.QtCore import QMimeData, QPointF, Qt
from PySide6.QtGui import QDropEvent, QGuiApplication
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QLabel,
    QLineEdit,
)

from phototagger.app.views import TAGS, View
from phototagger.core.errors import PhototaggerError
from phototagger.core.tags import State
from phototagger.gui import theme
from phototagger.gui.dialogs.first_write import FirstWriteDialog
from phototagger.gui.dialogs.settings import SettingsDialog
from phototagger.gui.panels.sidebar import TAG_MIME
from phototagger.gui.widgets.photo_list import PHOTOS_MIME
from tests.collection import sidecar_of


def add(user, text):
    user.press("T")
    user.type(text)
    user.press("Return", "Esc")


def drop(user, place, kind, payload=b""):
    sidebar, data = user.window.sidebar, QMimeData()
    data.setData(kind, payload)
    sidebar.scrollToItem(sidebar.items_by_view[place])
    where = QPointF(sidebar.visualItemRect(sidebar.items_by_view[place]).center())
    sidebar.dropEvent(QDropEvent(where, Qt.CopyAction, data, Qt.LeftButton, Qt.NoModifier))
    user.settle()


def test_a_selection_is_tagged_together(user):
    user.go("untagged")
    add(user, "mine")
    user.click_row(user.grid, 2, Qt.ShiftModifier)
    assert user.chips == {"mine, 1 of 3": "partial"}
    user.click_chip(0, "accept")
    assert user.chips == {"mine": "confirmed"}
    suggested = user.app.suggested.shown[0].tag
    user.press("Alt+1")
    assert all(suggested in user.library.photo(photo).tags for photo in user.app.selection)
    user.press("Ctrl+C")
    user.click_row(user.grid, 5)
    user.press("Ctrl+V")
    assert set(user.photo.tags) == {"mine", suggested}


def test_accept_all_leaves_what_was_rejected(user):
    user.go("untagged")
    first, *rest = (each.tag for each in user.app.suggested.shown)
    user.press("X", "Shift+A")
    assert (user.photo.rejected, set(user.photo.tags)) == ((first,), set(rest))


def test_neighbours_can_be_selected_and_tagged(user):
    strip, anchor = user.window.strip.list, user.photo.id
    for row in 0, 2:
        user.click_row(strip, row, Qt.ControlModifier)
    add(user, "mine")
    assert {photo.id for photo in user.library.photos("mine")} == set(strip.ids[[0, 2]].tolist())
    assert user.app.anchor == anchor


@pytest.mark.parametrize(
    ("pasted", "expected"),
    [
        ("a, b", {"a", "b"}),
        ("a\nb, c\r\n", {"a", "b, c"}),
        ("People|Rivera, Ana", {"People|Rivera, Ana"}),
    ],
)
def test_a_pasted_list(user, pasted, expected):
    user.go("untagged")
    QGuiApplication.clipboard().setText(pasted)
    user.press("T", "Ctrl+V", "Return")
    assert set(user.photo.tags) == expected


def test_completion_ignores_case_and_accents_and_finds_any_part(user, fresh):
    user.library.accept("Trips|São Paulo", fresh[-1])
    user.go("untagged")
    user.press("T")
    user.type("AO pa")
    user.press("Down", "Return")
    assert user.photo.tags == ("Trips|São Paulo",)
    user.press("Ctrl+Z")
    assert user.photo.tags == ()


def test_a_rejection_can_be_changed_from_recent(user):
    user.go("untagged")
    photo, tag = user.photo.id, user.app.suggested.shown[0].tag
    user.press("X")
    user.go("recent")
    assert user.grid.captions[photo].startswith("not ")
    user.click_chip(0, "accept")
    assert user.library.photo(photo).tags == (tag,)


def test_doubtful_tags_are_listed(user):
    user.go("light|day")
    add(user, "night")
    photo = user.photo.id
    user.press("Ctrl+T")
    user.go("doubtful")
    assert user.grid.captions[photo] == "night?"


def test_the_tree_is_rearranged(user):
    counts = user.library.tags()
    user.go("place|city")
    user.choose("rename", "town")
    assert user.window.photos.title.text() == "town"
    user.choose("synonyms", "burg")
    assert len(user.library.photos("burg")) == counts["place|city"]
    drop(user, View("tag", "light"), TAG_MIME, b"town")
    user.choose("merge", "coast")
    assert user.library.tags()["place|coast"] == counts["place|city"] + counts["place|coast"]
    drop(user, TAGS, TAG_MIME, b"place|coast")
    user.choose("never-suggest")
    assert user.window.sidebar.items_by_view[View("tag", "coast")].line.glyph == "never"
    user.choose("delete")
    assert View("tag", "coast") not in user.window.sidebar.items_by_view
    user.press(*["Ctrl+Z"] * 7)
    assert user.library.tags() == counts
    user.go("untagged")
    drop(user, View("tag", "light"), PHOTOS_MIME)
    assert user.photo.tags == ("light",)


def test_searching_sorting_and_more_like_this(user):
    user.press("Ctrl+F")
    user.type("place and not (night or day)")
    user.press("Return")
    assert len(user.grid.ids) == user.library.tags()["light|sunset"]
    user.press("Ctrl+F")
    user.type("(")
    user.press("Return")
    assert "The search ends" in user.window.photos.empty.text()
    user.press("Esc")
    photo = user.photo.id
    user.press("M")
    assert user.grid.ids[:4].tolist() == [photo, *user.window.strip.list.ids[:3]]
    user.go("all")
    user.window.photos.sort.setFocus()
    user.press("End")
    assert user.library.photo(int(user.grid.ids[0])).tags == ()


def test_duplicates_are_selected_together_and_writing_is_counted(open_window, collection):
    paths = [collection.add(f"{number}.jpg") for number in range(6)]
    (collection.folder / "copy.jpg").write_bytes(paths[0].read_bytes())
    (collection.folder / "empty.jpg").touch()
    collection.scan()
    user = open_window(collection.library)
    user.press("D")
    assert len(user.app.selection) == 2
    add(user, "twins")
    status = user.window.status
    user.wait_for(lambda: status.write.text() == "Write 2 photos")
    sidecar_of(paths[0]).write_text("<broken")
    user.click(status.write)
    user.click(user.window.findChild(FirstWriteDialog).confirm)
    user.wait_for(lambda: status.problems.text() == "1 not written, 1 not imported")
    sidecar_of(paths[0]).unlink()
    user.library.configure(write_automatically=True)
    user.library.accept("more", paths[1])
    user.wait_for(lambda: sidecar_of(paths[1]).exists() and sidecar_of(paths[0]).exists())


def test_the_loupe_zooms_to_the_photos_own_pixels(user):
    loupe = user.window.photos.loupe
    user.press("E")
    assert [image.width() for image in loupe.images.values()] == [240]
    first = user.photo.id
    user.press("Right", "Z")
    assert user.photo.id != first
    assert loupe.area().width() == 240
    user.press(*["+"] * 8)
    before = loupe.area().left()
    user.press("Shift+Right")
    assert loupe.area().left() == pytest.approx(before - 120)


def test_settings_take_effect(user):
    user.press("Ctrl+,")
    fields = user.window.findChild(SettingsDialog).fields
    fields["Threshold"].setValue(99)
    fields["Show"].setValue(7)
    user.qtbot.keyClicks(fields["Theme"], "L")
    user.settle()
    assert (user.library.settings.threshold, len(user.window.strip.list.ids)) == (0.99, 7)
    assert theme.colours().text == user.window.palette().text().color().name() == "#1d1d20"


def test_text_stays_text_and_every_control_has_a_name(user):
    add(user, "<b>R&D</b>")
    assert user.menus["undo"].text() == "Undo Accept “<b>R&&D</b>”"
    assert all(
        label.textFormat() == Qt.PlainText
        for label in user.window.findChildren(QLabel)
        if label.text()
    )
    for kind in QAbstractButton, QLineEdit, QAbstractItemView:
        for control in user.window.findChildren(kind):
            if control.isVisible() and not isinstance(control.parent(), QLineEdit):
                assert control.accessibleName() or control.property("text"), control


def test_every_one_of_many_chips_can_be_reached(user):
    user.go("untagged")
    user.library.decide([(f"word {n:03}", State.CONFIRMED, [user.photo.id]) for n in range(150)])
    user.settle()
    user.wait_for(lambda: user.window.inspector.chips.verticalScrollBar().maximum() > 900)
    user.click_chip(149, "reject")
    assert "word 149" not in user.photo.tags
    user.window.inspector.chips.setFocus()
    user.press("End", "Delete")
    assert user.photo.tags == tuple(f"word {n:03}" for n in range(148))


@pytest.mark.parametrize(
    ("typed", "keys", "expected"),
    [
        ("chil", [], "People|children"),
        ("chil", ["Down"], "chil"),
        ("ildren", [], "ildren"),
        ("ildren", ["Down"], "People|children"),
        ("child", [], "child"),
        ("chil", ["Tab"], "People|children"),
    ],
)
def test_enter_takes_the_highlighted_row(user, fresh, typed, keys, expected):
    user.library.accept("People|children", *fresh[-2:])
    if typed == "child":
        user.library.accept("child", fresh[-1])
    user.click_row(user.grid, user.grid.ids.tolist().index(user.library.photo(fresh[0]).id))
    user.press("T")
    user.type(typed)
    user.press(*keys)
    label = user.window.inspector.entry.popup.currentIndex().data()
    assert label.startswith("New tag") == (expected not in user.library.tags())
    user.press("Return")
    assert user.photo.tags == (expected,)


def test_esc_clears_the_field_and_a_path_can_be_typed_as_it_is_shown(user):
    user.go("untagged")
    entry = user.window.inspector.entry
    user.press("T")
    user.type("cit")
    user.press("Esc")
    assert (entry.text(), entry.popup.isVisible(), user.grid.hasFocus()) == ("", False, True)
    QGuiApplication.clipboard().setText("place › city")
    user.press("T", "Ctrl+V", "Return")
    assert user.photo.tags == ("place|city",)


def test_a_decision_shows_at_once_and_is_taken_back_if_it_cannot_be_saved(user, monkeypatch):
    def refuse(*_, **__):
        may_end.wait()
        raise PhototaggerError("The disk is full.")

    may_end = threading.Event()
    user.go("untagged")
    monkeypatch.setattr(user.library, "decide", refuse)
    user.press("A", settle=False)
    shown = [*user.chips.values()], user.app.suggested.states()[0]
    may_end.set()
    user.settle()
    assert shown == (["confirmed"], "accepted")
    assert (user.chips, user.app.suggested.states()[0]) == ({}, "open")
    assert user.errors.pop() == "The disk is full."


def test_the_photos_behind_a_suggestion_enlarge_on_hover_and_by_key(user):
    user.go("untagged")
    voters, enlarged = user.window.inspector.voters, user.window.photos.enlarged
    user.point_at(user.suggestions.rows[1])
    behind = [user.library.photo(path).id for path in user.app.suggested.shown[1].because[:3]]
    assert [each.photo for each in voters.photos] == behind
    assert min(voters.photos[0].width(), voters.photos[0].height()) > 60
    user.point_at(voters.photos[0])
    first = [user.library.photo(path).id for path in user.app.suggested.shown[0].because[:3]]
    assert (enlarged.isVisible(), enlarged.wanted()) == (True, first[0])
    user.point_at(user.window.photos.title)
    seen = []
    for _ in range(4):
        user.press("B")
        seen.append(enlarged.wanted() if enlarged.isVisible() else None)
    assert seen == [*first, None]


@pytest.mark.parametrize("kept", [slice(None, None, -1), slice(1, 5)])
def test_the_selection_follows_its_photo_when_the_grid_changes(user, kept):
    grid, everything, browser = user.grid, user.grid.ids, user.app.browser
    user.click_row(grid, 2)
    for ids in everything[kept], everything:
        browser._show(browser.listing._replace(ids=ids), fresh=False)
        assert grid.model().rowCount() == len(ids)
        assert grid.selected_photos() == user.app.selection == [everything[2]]
        assert ids[grid.currentIndex().row()] == everything[2]


def test_the_strip_follows_an_undo(user):
    neighbour, *_ = captions = dict(user.app.nearest.row.captions)
    user.app.decide([(tag, None, [neighbour]) for tag in user.library.photo(neighbour).tags])
    user.settle()
    assert user.app.nearest.row.captions[neighbour] == "1  (no tags)" != captions[neighbour]
    user.press("Ctrl+Z")
    assert user.app.nearest.row.captions == captions
