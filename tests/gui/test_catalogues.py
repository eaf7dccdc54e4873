"""The first run's offer of a catalogue, and its preview."""

from PySide6.QtWidgets import QPushButton

from phototagger.gui.dialogs.catalogue import CatalogueDialog
from tests import move_home
from tests.catalogues import Lightroom, shot


def test_the_first_run_offers_a_catalogue_whose_moved_folder_can_be_located(
    collection, open_window, tmp_path, monkeypatch
):
    move_home(monkeypatch, tmp_path)
    catalogue = Lightroom(tmp_path / "Pictures/Lightroom")
    catalogue.add(shot(collection.folder / "a.jpg"), "beach", at="D:/Fotos")
    user = open_window(collection.library)
    (offer,) = user.window.welcome.offers
    assert offer.text() == "Import from Lightroom Classic…"
    user.click(offer)
    dialog = user.window.findChild(CatalogueDialog)
    assert dialog.summary.text().startswith("Found 0 of the 1 photo")
    assert not dialog.confirm.isEnabled()

    monkeypatch.setattr(user.app, "ask_path", lambda *_: collection.folder)
    user.click(dialog.folders.widget().findChild(QPushButton))
    assert "Would add 1 photo, tags for 1 photo" in dialog.summary.text()
    assert collection.tags() == {}
    user.click(dialog.confirm)
    assert collection.tags() == {"a.jpg": {"beach"}}
    assert user.menus["undo"].text() == "Undo Import from Lightroom Classic"

    user.app.jobs.add(tags=catalogue.path)  # As if chosen for a table, or dropped.
    user.settle()
    assert user.app.catalogues.preview.remapped == {"D:/Fotos": collection.folder}
    assert not user.app.catalogues.preview.adds_anything
