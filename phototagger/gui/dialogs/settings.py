"""The settings. Each takes effect as it is changed."""

from collections.abc import Mapping
from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtWidgets import QCheckBox, QDoubleSpinBox, QFormLayout, QWidget

from phototagger.app import commands
from phototagger.core.wording import CTRL
from phototagger.gui import desktop, theme
from phototagger.gui.dialogs.dialog import Dialog
from phototagger.gui.dialogs.plain_words import OPENCL, RECIPROCAL, RLSIM
from phototagger.gui.panels.banners import download_text
from phototagger.gui.panels.face_switch import FaceSwitch
from phototagger.gui.panels.timing import DeviceChooser
from phototagger.gui.qt_app import QtApp
from phototagger.gui.widgets.parts import (
    STRETCH,
    Line,
    across,
    button,
    choice,
    down,
    listen,
    literal,
    paragraph,
)
from phototagger.library import Library

_SIDECARS = {
    "auto": "As most here are named",
    "IMG.ext.xmp": "IMG.ext.xmp (digiKam, darktable)",
    "IMG.xmp": "IMG.xmp (Adobe, Capture One)",
}
_ON_THE_LEFT = "SUGGESTIONS", "WRITING KEYWORDS"
_NOTES = {
    "Voters, k": "Tags are suggested by a vote of so many similar photos.",
    "Descriptor": "How photos are compared. SigLIP knows subjects and words; the classic one knows"
    " only colours, edges and textures.",
    "Re-ranking": f"{RLSIM} {RECIPROCAL}",
    "Device": OPENCL,
    "New sidecars": "A sidecar is a small file beside a photo, which holds its tags.",
}


def _describing(descriptor: str | None) -> str:
    """Name the device in use, and say why the next one is not."""
    found = [each for each in Library.describing_devices("none") if each.descriptor == descriptor]
    if not found or found[0].name != "processor":
        return found[0].name if found else "The processor"
    return f"The processor. {found[1].name[0].upper()}{found[1].name[1:]}: {found[1].reason}"


class SettingsDialog(Dialog):
    def __init__(self, parent: QWidget, app: QtApp) -> None:
        self._app, self._values = app, asdict(app.catalog.settings) | asdict(app.preferences)
        descriptors = {
            each.name: ": ".join(filter(None, [each.title, download_text(each)]))
            for each in Library.descriptors()
        }
        sections: dict[str, dict[str, QWidget]] = {
            "SUGGESTIONS": {
                "Threshold": self._number("threshold", 0, 99, scale=100, suffix="%"),
                "Vote": self._choice("paper_vote", {False: "Weighted", True: "The paper's"}),
                "Voters, k": self._number("voters", 0, 300, specialValueText="Default"),
                "Starter vocabulary": self._switch(
                    "starter_vocabulary", "Offer subjects that have no tag yet"
                ),
                "Descriptor": self._choice("descriptor", descriptors),
                "Describing on": paragraph(_describing(self._values["descriptor"]), "small"),
                "Offline": button(
                    "Load SigLIP from a folder…", lambda: commands.install_from_folder(app)
                ),
            },
            "NEIGHBOURS": {
                "Show": self._number("neighbours", 1, 500),
                "Within a distance": self._number(
                    "within", 0, 2, decimals=2, singleStep=0.1, specialValueText="Any"
                ),
                "Re-ranking": self._choice("reranker", Library.rerankers()),
                "Device": DeviceChooser(app),
            },
            "WRITING KEYWORDS": {
                "When": self._switch("write_automatically", "Automatically, after each change"),
                "Where": self._switch("embed", "Inside JPEG, TIFF and PNG files"),
                "New sidecars": self._choice("sidecar_names", _SIDECARS),
            },
            "PEOPLE": {"Faces": FaceSwitch(app)},
            "WINDOW": {
                "Theme": self._choice("theme", {name: name for name in theme.THEMES}),
                "Editor": self._editor(),
            },
        }
        self.fields = {name: each for fields in sections.values() for name, each in fields.items()}
        forms = [QFormLayout(horizontalSpacing=20, verticalSpacing=6) for _ in range(2)]
        for title, fields in sections.items():
            form = forms[title not in _ON_THE_LEFT]
            form.addRow(across(Line(title, "section"), margins=(0, 6)))
            for name, field in fields.items():
                field.setAccessibleName(name)
                form.addRow(name, field)
                if name in _NOTES:
                    form.addRow("", paragraph(_NOTES[name], "small"))
        super().__init__(parent, "Settings", across(*(down(f, STRETCH) for f in forms), gap=36))
        self.resize(960, self.heightForWidth(960))

    def _editor(self) -> QWidget:
        def caption() -> str:
            return Path(self._app.preferences.editor).stem or f"Choose a program for {CTRL}E…"

        made = button(caption(), lambda: desktop.choose_editor(self._app))
        listen(made, lambda: made.setText(literal(caption())), self._app.inputs_changed)
        return made

    def _choice(self, name: str, options: Mapping[Any, str]) -> QWidget:
        return choice(name, options, self._values[name], partial(self._app.choose, name))

    def _number(
        self, name: str, least: int, most: int, scale: int = 1, decimals: int = 0, **options: Any
    ) -> QWidget:
        box = QDoubleSpinBox(minimum=least, maximum=most, decimals=decimals, **options)
        box.setKeyboardTracking(False)
        box.setValue(self._values[name] * scale)
        kind = float if decimals or scale > 1 else int
        box.valueChanged.connect(lambda value: self._app.choose(name, kind(value / scale)))
        return box

    def _switch(self, name: str, text: str) -> QWidget:
        box = QCheckBox(text)
        box.setChecked(self._values[name])
        box.toggled.connect(partial(self._app.choose, name))
        return box
