"""The list of keys."""

import sys

from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QFormLayout, QWidget

from phototagger.app.actions import MENUS
from phototagger.core.wording import CTRL, DELETE
from phototagger.gui.dialogs.dialog import Dialog
from phototagger.gui.widgets.parts import STRETCH, Line, across, down

NATIVE = QKeySequence.SequenceFormat.NativeText
# On a Mac, Option with a digit types a letter such as |, and F11 shows the desktop.
_ON_MACOS = {"Alt+Left": "Ctrl+[", "F11": "Ctrl+Meta+F"} | {
    f"Alt+{digit}": f"Ctrl+{digit}" for digit in range(1, 10)
}
_IS_MACOS = sys.platform == "darwin"
_BEYOND_MENUS = {
    "Grid and loupe": {
        "Arrows": "Move; with Shift, select or pan",
        "Enter": "Loupe; play a video; go to a similar photo",
        "⌘1…9" if _IS_MACOS else "Alt+1…9": "Accept the nth suggestion",
        "0 to 5": "Rate",
        "Click a date": "Select its photos",
        "Tab": "Next panel",
    },
    "Review": {
        "Space, click": "Right up to here",
        "X, right click": "Flip",
        "Z": "Enlarge the photo under the pointer",
        "S, middle click": "Skip",
        "Shift+arrows": "Select a range to flip or skip",
        "Shift+click": "Extend the last mark",
        "A, N": "All right, none right",
        "Enter": "Confirm the page",
        "T": "Review another tag",
    },
    "Outings": {"A, X": "Yes, no", "Enter": "Give the typed name, or skip"},
    "People": {
        "Enter": "Give the typed or the offered name",
        "Up, Down": "Another group",
        "Tab, X, Space": "To the faces; take out; see the photo",
        f"{DELETE}, {CTRL}D": "Ignore; split",
        "⌃Tab" if _IS_MACOS else "Ctrl+Tab": "To name, named, ignored",
    },
}
_COLUMNS = (("Photo", "Edit"), ("View", "Tags", "File"), tuple(_BEYOND_MENUS))


def show_keys(parent: QWidget) -> None:
    groups = _BEYOND_MENUS | {
        title.replace("&", ""): {key_names(e.keys): e.caption for e in entries if e and e.keys}
        for title, entries in MENUS.items()
    }
    columns = []
    for titles in _COLUMNS:
        form = QFormLayout(horizontalSpacing=14, verticalSpacing=3)
        for title in titles:
            form.addRow(across(Line(title.upper(), "section"), margins=(0, 6)))
            for keys, text in groups[title].items():
                form.addRow(Line(keys, "strong"), Line(text, "muted"))
        columns.append(down(form, STRETCH))
    dialog = Dialog(parent, "Keys", across(*columns, gap=32))
    dialog.resize(dialog.sizeHint())  # Qt would stop at two thirds of the screen, and cut lines.
    dialog.show()


def shortcuts(keys: str) -> list[QKeySequence]:
    """Return an action's keys for this system. On a Mac, Qt takes Ctrl for Command."""
    return [QKeySequence(_ON_MACOS.get(each, each) if _IS_MACOS else each) for each in keys.split()]


def key_names(keys: str) -> str:
    return ", ".join(each.toString(NATIVE) for each in shortcuts(keys))
