"""Random actions while importing and training run. ACTIONS sets how many."""

import os
import random
import threading
from functools import partial

from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QDialog

from phototagger.demo.scenes import write_scenes

KEYS = (
    "Left Right Up Down Shift+Right A X Shift+A J K N T E G Z S M D C R + -"
    " B F 3 0 Shift+T Home End PgDown"
    " Space Return Return Esc Esc"
    " Tab Alt+1 Alt+Left Ctrl+A Ctrl+C Ctrl+V Ctrl+Z Ctrl+Shift+Z"
    " Ctrl+R Ctrl+Shift+R Ctrl+F Ctrl+L Ctrl+T F2 F5"
)
WORDS = ["sea", "a|b", "place", "night", "x, y", "(", "|", "is:untagged", "<i>"]
MENU = ["merge", "delete", "never-suggest", "bulk"]


def test_random_actions_end_in_no_error_and_no_stray_thread(
    open_window, tagged, tmp_path, monkeypatch
):
    rng, threads = random.Random(int(os.environ.get("SEED", 0))), set(threading.enumerate())
    user = open_window(tagged)
    monkeypatch.setattr(user.app, "ask_text", lambda *_: rng.choice(["light", "place|coast"]))
    monkeypatch.setattr(user.app, "ask_path", lambda *_: None)
    window = user.window
    user.app.prefer(offer_siglip=False)  # Its buttons would download, or wait for a folder.
    monkeypatch.setattr(user.library, "write", partial(user.library.write, dry_run=True))
    for action in range(int(os.environ.get("ACTIONS", 150))):
        if not user.app.files.pending:
            write_scenes(tmp_path / f"more{action}", 10, seed=action + 1, width=150)
            user.app.jobs.add(tmp_path / f"more{action}")
        if not user.app.learning.pending:
            user.app.learner.train()
        kind = rng.random()
        if kind < 0.6:
            user.press(rng.choice(KEYS.split()), settle=False)
        elif kind < 0.68:
            user.type(rng.choice(WORDS))
        elif kind < 0.7:
            tag_is_there = user.app.tag and {"light", "place|coast"} <= user.library.tags().keys()
            user.menus[rng.choice(MENU) if tag_is_there else MENU[-1]].trigger()
        else:
            where = QPoint(rng.randrange(window.width()), rng.randrange(80, window.height() - 35))
            if target := window.childAt(where):
                held = rng.choice([Qt.NoModifier] * 3 + [Qt.ControlModifier, Qt.ShiftModifier])
                QTest.mouseClick(target, Qt.LeftButton, held, target.mapFrom(window, where))
        user.qtbot.wait(rng.choice([1, 1, 20]))
        for dialog in window.findChildren(QDialog):
            dialog.reject()
        if popup := QApplication.activePopupWidget():
            popup.hide()
        user.activate(window)
    user.settle()
    user.close()
    assert [error for error in user.errors if "went wrong" in error] == []
    user.errors.clear()
    assert {each for each in threading.enumerate() if not each.daemon} <= threads
    assert user.library.check().vectors == 0
