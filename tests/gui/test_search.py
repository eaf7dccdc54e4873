"""The search box, its completions, and the chips that say how it was read."""

import pytest
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication, QToolButton

from phototagger.app.views import ALL, View
from tests.finding.owned import owned, owned_folder  # noqa: F401


@pytest.fixture
def user(open_window, owned):  # noqa: F811
    return open_window(owned)


def typing(user, text):
    user.press("Ctrl+F")
    user.type(text)
    user.settle()


def search(user, text):
    typing(user, text)
    user.press("Return")


def offered(user):
    popup = user.window.search.popup
    rows = range(popup.model().rowCount() if popup.isVisible() else 0)
    return [popup.model().index(row, 0).data() for row in rows]


def shown(user):
    """Return the chips, and the photos in the order of their names."""
    reading = user.window.photos.reading
    stems = sorted(user.library.photo(each).path.stem for each in user.grid.ids.tolist())
    return [chip.text.text() for chip in reading.chips if chip.isVisible()], " ".join(stems)


def test_enter_runs_what_was_typed_unless_a_completion_was_chosen(user):
    typing(user, "marie")
    assert offered(user) == ["Tag “People › Marie Curie”"]
    user.press("Return")
    assert shown(user) == (["Tag “People › Marie Curie” or file name"], "p1 p4 rosemarie")
    typing(user, "marie")
    user.press("Down", "Return")
    assert shown(user) == (["Tag “People › Marie Curie”"], "p1 p4")
    assert (user.window.search.text(), offered(user)) == ('tag:"Marie Curie"', [])


def test_a_field_is_completed_and_then_its_value(user):
    typing(user, "2022 rat")
    user.press("Tab")
    assert user.window.search.text() == "2022 rating:"
    user.click_row(user.window.search.popup, offered(user).index("4 stars"))
    assert shown(user) == (["2022 or file name", "4 stars"], "p2 p4")


@pytest.mark.parametrize("text", ["mar", "nothing to complete"])
def test_escape_clears_the_box_and_then_leaves_it(user, text):
    search(user, "dog")
    typing(user, text)
    user.press("Esc")
    assert (user.window.search.text(), offered(user), user.app.browser.view) == ("", [], ALL)
    assert not user.window.photos.reading.isVisible()
    user.press("Esc")
    assert user.grid.hasFocus()


def test_a_chip_is_changed_and_removed(user):
    search(user, "marie 2022")
    chip = user.window.photos.reading.chips[0]
    user.click(chip.findChild(QToolButton))
    assert [each.text() for each in chip.menu.actions()][1] == "File name “marie”"
    user.click(chip.menu, chip.menu.actionGeometry(chip.menu.actions()[1]).center())
    assert (user.window.search.text(), shown(user)[1]) == ("name:marie 2022", "")
    user.click(user.window.photos.reading.chips[1].remove)
    assert shown(user) == (["File name “marie”"], "rosemarie")
    user.click(user.window.photos.reading.chips[0].remove)
    assert (user.window.search.text(), user.app.browser.view) == ("", ALL)


def test_a_search_is_saved_renamed_and_shown_again(user):
    def save_as(name):
        def reply():
            user.activate(QApplication.activeModalWidget())
            user.type(name)
            user.press("Return", settle=False)

        QTimer.singleShot(0, reply)
        user.click(user.window.photos.reading.save)
        user.activate(user.window)

    search(user, "rating:4..")
    save_as("Good")
    save_as("Best")
    assert user.library.searches() == {"Best": "rating:4.."}
    user.go("all")
    user.app.browser.go(View("typed", "rating:4.."))
    user.settle()
    assert user.window.search.text() == "rating:4.."
    assert user.window.photos.reading.save.text() == "Saved"


def test_an_unknown_field_is_explained(user):
    search(user, "stars:4")
    assert "There is no field “stars:”" in user.window.photos.empty.text()


def test_names_stay_text(user):
    for tag in "R&D <b>lab", "R&D team":
        user.library.accept(tag, user.photo.id)
    search(user, "r&d")
    (chip,) = user.window.photos.reading.chips
    assert "Tag “R&&D <b>lab”" in [each.text() for each in chip.menu.actions()]
