"""The settings. Each takes effect as it is changed."""

from collections.abc import Callable, Mapping
from typing import Any

from PySide6.QtWidgets import QCheckBox, QComboBox, QDoubleSpinBox, QFormLayout, QSpinBox, QWidget

from phototagger.descriptors import siglip
from phototagger.gui import theme
from phototagger.gui.asking import Dialog
from phototagger.gui.banners import get_siglip_from_folder, siglip_verb
from phototagger.gui.file_jobs import FileJobs
from phototagger.gui.session import Session
from phototagger.gui.timing_panel import DeviceChooser
from phototagger.gui.widgets import Line, across, button
from phototagger.importing.stages import Request

_SIDECARS = {
    "As most here are named": "auto",
    "IMG.ext.xmp (digiKam, darktable)": "IMG.ext.xmp",
    "IMG.xmp (Adobe, Capture One)": "IMG.xmp",
}


class SettingsDialog(Dialog):
    def __init__(self, parent: QWidget, session: Session, jobs: FileJobs) -> None:
        settings, chosen = session.catalog.settings, session.preferences

        def library(name: str) -> Callable[[Any], None]:
            return lambda value: session.edit(lambda: session.library.configure(**{name: value}))

        def window(name: str) -> Callable[[Any], None]:
            return lambda value: session.prefer(**{name: value})

        def switch(descriptor: str) -> None:
            jobs.get_siglip() if descriptor == "siglip" else jobs.run_import(
                Request(descriptor=descriptor)
            )

        better = "SigLIP" if siglip.has_weights() else f"SigLIP: {siglip_verb()}"
        descriptor = _choice({"Classic": "classic", better: "siglip"}, settings.descriptor, switch)
        within = QDoubleSpinBox(maximum=2, singleStep=0.1, value=chosen.within)
        within.setSpecialValueText("Any")
        within.valueChanged.connect(window("within"))
        sections: dict[str, dict[str, QWidget]] = {
            "SUGGESTIONS": {
                "Threshold": _number(
                    round(100 * settings.threshold),
                    0,
                    99,
                    lambda n: library("threshold")(n / 100),
                    suffix="%",
                ),
                "Vote": _choice(
                    {"Weighted": False, "The paper's": True},
                    chosen.paper_vote,
                    window("paper_vote"),
                ),
                "Voters, k": _number(
                    chosen.voters, 0, 300, window("voters"), specialValueText="Default"
                ),
                "Starter vocabulary": _switch(
                    "Use it until 50 photos are tagged",
                    settings.starter_vocabulary,
                    library("starter_vocabulary"),
                ),
                "Descriptor": descriptor,
                "Offline": button(
                    "Load SigLIP from a folder…", lambda: get_siglip_from_folder(self, jobs)
                ),
            },
            "NEIGHBOURS": {
                "Show": _number(chosen.neighbours, 1, 500, window("neighbours")),
                "Within a distance": within,
                "Re-ranking": _choice(
                    {"For everyday photos": False, "The paper's settings": True},
                    chosen.paper_rerank,
                    window("paper_rerank"),
                ),
                "Device": DeviceChooser(session),
            },
            "WRITING KEYWORDS": {
                "When": _switch(
                    "Automatically, after each change",
                    settings.write_automatically,
                    library("write_automatically"),
                ),
                "Where": _switch(
                    "Inside JPEG, TIFF and PNG files", settings.embed, library("embed")
                ),
                "New sidecars": _choice(
                    _SIDECARS, settings.sidecar_names, library("sidecar_names")
                ),
            },
            "WINDOW": {
                "Theme": _choice(
                    {name: name for name in theme.THEMES}, chosen.theme, window("theme")
                )
            },
        }
        self.fields = {
            name: field for fields in sections.values() for name, field in fields.items()
        }
        form = QFormLayout(horizontalSpacing=20, verticalSpacing=6)
        for title, fields in sections.items():
            form.addRow(across(Line(title, "section"), margins=(0, 3)))
            for name, field in fields.items():
                field.setAccessibleName(name)
                form.addRow(name, field)
        super().__init__(parent, "Settings", form)


def _choice(options: Mapping[str, Any], value: Any, changed: Callable[[Any], None]) -> QComboBox:
    box, values = QComboBox(), list(options.values())
    box.addItems(list(options))
    box.setCurrentIndex(values.index(value) if value in values else 0)
    box.activated.connect(lambda position: changed(values[position]))
    return box


def _number(
    value: int, least: int, most: int, changed: Callable[[int], None], **options: Any
) -> QSpinBox:
    box = QSpinBox(minimum=least, maximum=most, **options)
    box.setKeyboardTracking(False)
    box.setValue(value)
    box.valueChanged.connect(changed)
    return box


def _switch(text: str, value: bool, changed: Callable[[bool], None]) -> QCheckBox:
    box = QCheckBox(text)
    box.setChecked(value)
    box.toggled.connect(changed)
    return box
