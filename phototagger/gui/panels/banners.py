"""Lines across the top of the window. They never take the keyboard."""

from PySide6.QtWidgets import QFrame

from phototagger.app import commands
from phototagger.core.records import DescriptorStatus
from phototagger.gui.qt_app import QtApp
from phototagger.gui.widgets.parts import across, button, icon_button, listen, paragraph
from phototagger.library import Library

_BENEFIT = "gives much better suggestions, and search by description. It runs on this computer."


class ErrorBanner(QFrame):
    def __init__(self, app: QtApp) -> None:
        super().__init__()
        self.setAccessibleName("Error")
        self.text = paragraph(role="")
        self.setProperty("role", "error")
        self.setLayout(
            across(self.text, icon_button("reject", "Dismiss (Esc)", self.hide), margins=(12, 6))
        )
        self.hide()
        listen(self, self.text.setText, app.failed)
        listen(self, lambda _: self.show(), app.failed)


class ModelOffer(QFrame):
    """Offers the best descriptor to a library that lacks it, until that is taken or refused."""

    def __init__(self, app: QtApp) -> None:
        super().__init__()
        self.setAccessibleName("Offer of a better model")
        self.setProperty("role", "offer")
        best = Library.descriptors()[0]
        text = paragraph(f"The {best.title} model {_BENEFIT}", "")
        verb = download_text(best) or "Use it"
        self.get = button(verb, lambda: app.jobs.switch_descriptor(best.name), "primary")
        folder = button("From a folder…", lambda: commands.install_from_folder(app))
        later = button("Not now", lambda: app.prefer(offer_siglip=False))
        self.setLayout(across(text, self.get, folder, later, margins=(12, 6), stretch=text))
        listen(self, lambda: self.setVisible(app.jobs.offers), app.inputs_changed, app.jobs.updated)
        if not app.jobs.offers:
            self.hide()


def download_text(descriptor: DescriptorStatus) -> str:
    return f"Download ({size / 1e6:.0f} MB)" if (size := descriptor.download_bytes) else ""
