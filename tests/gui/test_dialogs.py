"""Help, plain words, and dialogs that close before their work is done."""

import re
import threading

import pytest
from PySide6.QtCore import QEvent, QPoint, QUrl
from PySide6.QtWidgets import QApplication, QDialog, QLabel

from phototagger.core.locations import bundled
from phototagger.gui.dialogs import plain_words
from phototagger.gui.dialogs.bulk import BulkDialog
from phototagger.gui.dialogs.help import GuideDialog
from phototagger.gui.dialogs.settings import SettingsDialog


def words_in(widget):
    return " ".join(label.text() for label in widget.findChildren(QLabel))


@pytest.mark.parametrize("action", ["settings", "bulk", "write", "export", "guide", "about"])
def test_a_dialog_can_close_before_its_work_is_done(user, action):
    app, closed = user.app, threading.Event()
    for queue in app.queries, app.files, app.learning:
        queue.submit(lambda _: closed.wait())
    user.menus[action].trigger()
    user.activate(user.window.findChild(QDialog))
    user.press("Esc", settle=False)
    QApplication.sendPostedEvents(None, QEvent.DeferredDelete)
    closed.set()
    assert not user.window.findChild(QDialog)
    user.settle()
    user.press("R", "Ctrl+Z")
    assert user.errors == []
    assert app.nearest.devices or action != "settings"


def test_the_counts_follow_a_bulk_accept_and_its_undoing(user):
    def shown():
        lines = user.window.sidebar.items_by_view
        (in_sidebar,) = (line.text(1) for view, line in lines.items() if view.id == "waiting")
        return int(in_sidebar or 0), sum(each.photos for each in user.app.waiting.tags)

    user.press("Ctrl+T", "Ctrl+R")
    before, _ = shown()
    user.choose("bulk")
    user.click(user.window.findChild(BulkDialog).confirm)
    left = sum(user.library.last_survey().waiting().values())
    assert left < before
    assert shown() == (left, left)
    user.activate(user.window)
    user.choose("undo")
    assert shown() == (before, before)


def test_the_bulk_dialog_follows_decisions_made_elsewhere(user):
    user.press("Ctrl+T")
    user.choose("bulk")
    user.library.accept_unseen(user.library.last_survey().confident(0.95))
    user.settle()
    assert not user.window.findChild(BulkDialog).confirm.isEnabled()


def test_the_guide_follows_a_link_to_its_heading_and_comes_back(user):
    user.choose("guide")
    dialog = user.window.findChild(GuideDialog)
    page = dialog.page
    assert not dialog.back.isEnabled()
    page.setTextCursor(link := page.document().find("explains the tag"))
    user.click(page.viewport(), page.cursorRect(link).center() - QPoint(20, 0))
    assert page.source().fileName() == "method.md"
    assert page.cursorForPosition(QPoint(20, 15)).block().text() == "What a tag is judged by"
    user.click(dialog.back)
    assert page.source().fileName() == "guide.md"
    assert page.viewport().rect().intersects(page.cursorRect(page.document().find("explains the")))


def test_every_link_in_the_docs_leads_somewhere_in_the_window(user):
    user.choose("guide")
    page = user.window.findChild(GuideDialog).page
    for path in bundled("docs", "").glob("*.md"):
        for link in re.findall(r"\]\(([\w.#/-]+)\)", path.read_text("utf-8")):
            page.setSource(address := QUrl.fromLocalFile(path).resolved(QUrl(link)))
            assert page.toPlainText(), link
            assert not address.fragment() or f'name="{address.fragment()}"' in page.toHtml(), link


def test_about_names_the_version_and_the_library(user):
    user.choose("about")
    words = words_in(user.window.findChild(QDialog))
    assert re.search(r"phototagger \d", words)
    assert str(user.library.folder) in words


def test_research_words_come_with_a_plain_line(user):
    user.press("Ctrl+T", "R")
    user.go("model")
    assert plain_words.LCE in words_in(user.window.model)
    assert plain_words.PRCA in words_in(user.window.model)
    assert plain_words.PRCA in user.menus["train"].toolTip()
    assert plain_words.RLSIM in user.menus["rerank"].toolTip()
    assert plain_words.RLSIM in words_in(user.window.strip)
    user.press("Ctrl+,")
    assert plain_words.RLSIM in words_in(user.window.findChild(SettingsDialog))
