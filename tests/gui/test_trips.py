import pytest

from phototagger.gui.dialogs.bulk import BulkDialog
from tests.trips import A_TRIP, shot


@pytest.fixture
def user(open_window, trips):
    return open_window(trips)


def test_an_outing_is_named_by_its_town_or_by_typing(user):
    user.go("outings")
    page = user.window.outings
    user.click(page.town)
    user.type("Wedding")
    user.press("Return")
    assert [user.library.tags()[tag] for tag in ("Orte|Siena", "Wedding")] == [A_TRIP, A_TRIP]
    assert [page.list.topLevelItem(row).text(2) for row in range(2)] == ["Siena", "Wedding"]
    user.press("Ctrl+Z")
    assert page.list.topLevelItem(1).text(2) == "Florence?"


def test_a_place_is_reviewed_an_outing_at_a_time(user):
    user.press("Ctrl+R")
    user.type("Florence")
    user.press("Return")
    first, second = user.app.outings.listed
    user.press("A", "X")
    assert set(first.photos) <= {*user.library.photo_ids("Florence")}
    assert set(second.photos) == {*user.library.photo_ids("rejected:Florence")}


def test_a_row_gives_its_reason_and_a_key_selects_the_outing(user):
    user.app.select([shot(user.library, 0, 1).id])
    user.settle()
    assert "20 m from these" in [row.reason.text() for row in user.suggestions.rows]
    user.press("O")
    assert len(user.app.selection) == A_TRIP


def test_the_tag_menu_shows_and_overrules_the_evidence(user):
    user.go("Orte")
    assert user.menus["judged-by"].text() == "Judged by place"
    user.choose("judge-by-folder")
    assert user.menus["judged-by"].text() == "Judged by folder"
    assert not user.menus["judge-by-auto"].isChecked()
    user.choose("heading")
    assert user.menus["heading"].isChecked()


def test_bulk_accept_can_leave_a_heading_out(user):
    before = user.library.tags()
    user.choose("bulk")
    dialog = user.window.findChild(BulkDialog)
    dialog.headings["Orte"].click()
    user.click(dialog.confirm)
    after = user.library.tags()
    assert after["Orte"] == before["Orte"]
    assert after["Anlässe"] > before["Anlässe"]


def test_a_name_typed_after_a_click_on_an_outing_is_no_shortcut(user):
    user.go("outings")
    user.click_row(user.window.outings.list, 1)
    user.type("Edinburgh")
    user.press("Return")
    assert {*user.library.photo_ids("Edinburgh")} == {*user.app.outings.listed[1].photos}
