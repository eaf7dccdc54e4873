"""What the systems around the window ask of it, and the memory that it gives back."""

import sys
import weakref
from types import SimpleNamespace

import pytest
from PySide6.QtCore import QEvent, Qt, QThread
from PySide6.QtGui import QAction, QKeyEvent

from phototagger.app.actions import ACTIONS
from phototagger.gui import memory
from phototagger.gui.application import Shell
from phototagger.gui.dialogs import keys
from phototagger.gui.menus import Menus
from phototagger.gui.widgets.person_entry import is_delete


@pytest.fixture
def shell(qtbot, tagged):
    made = Shell(tagged.folder)
    yield made
    made.window.close()


def test_a_closed_library_is_freed(shell, qtbot, tmp_path):
    qtbot.waitUntil(lambda: len(shell.window.photos.grid.ids) > 0, timeout=120_000)
    shell.window.app.select([1])
    old = weakref.ref(shell.window.app.library._index)
    shell.switch(tmp_path / "OneDrive" / "other")
    qtbot.waitUntil(lambda: old() is None, timeout=30_000)
    assert "folder that is synced" in shell.window.error.text.text()


def test_other_garbage_is_freed_in_a_pause(shell, qtbot, monkeypatch):
    monkeypatch.setattr(memory, "_PAUSE_MS", 1)
    monkeypatch.setattr(memory, "gc", SimpleNamespace(collect=lambda: collections.append(1)))
    collections, app = [], shell.window.app
    memory.collect_all(shell.window, app)
    app.select([1])
    qtbot.waitUntil(lambda: bool(collections), timeout=120_000)


def test_the_window_is_made_for_macos(shell):
    window = shell.window
    assert min(thread.stackSize() for thread in window.findChildren(QThread)) >= 8 << 20
    actions = window.findChild(Menus).actions.items()
    moved = {name for name, its in actions if not its.menu() and its.menuRole() != QAction.NoRole}
    assert moved == {"about", "settings", "quit"}


def test_no_shortcut_is_one_that_macos_takes_or_types_with(monkeypatch):
    monkeypatch.setattr(keys, "_IS_MACOS", True)
    ours = [each.toString() for action in ACTIONS.values() for each in keys.shortcuts(action.keys)]
    assert len(set(ours)) == len(ours)
    taken = {"Ctrl+H", "Ctrl+M", "Ctrl+Tab", "Ctrl+Space", "Ctrl+`", "Ctrl+Shift+Q", "F11"}
    assert [each for each in ours if each in taken or each.startswith("Alt+")] == []


@pytest.mark.parametrize("system", ["darwin", "win32"])
def test_command_and_backspace_stand_for_delete_on_a_mac(monkeypatch, system):
    with monkeypatch.context() as patch:
        patch.setattr(sys, "platform", system)
        presses = [
            is_delete(QKeyEvent(QEvent.KeyPress, Qt.Key_Backspace, held))
            for held in (Qt.NoModifier, Qt.ControlModifier)
        ]
    assert presses == [False, system == "darwin"]
