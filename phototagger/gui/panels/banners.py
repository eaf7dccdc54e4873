"""Lines across the top of the window. They never take the keyboard."""

from PySide6.QtWidgets import QFrame

from phototagger.app import commands
from phototagger.core.records import DescriptorStatus
from phototagger.gui.qt_app import QtApp
from phototagger.gui.widgets.parts import across, button, icon_button, listen, paragraph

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
    """Offers a model to a library that has none, until that is taken or refused."""

    def __init__(self, app: QtApp) -> None:
        super().__init__()
        self.setAccessibleName("Offer of a better model")
        self.setProperty("role", "offer")
        self._jobs, self._name, self._text = app.jobs, "", paragraph(role="")
        self.get = button("", lambda: app.jobs.switch_descriptor(self._name), "primary")
        folder = button("From a folder…", lambda: commands.install_from_folder(app))
        later = button("Not now", lambda: app.prefer(offer_siglip=False))
        parts = self._text, self.get, folder, later
        self.setLayout(across(*parts, margins=(12, 6), stretch=self._text))
        listen(self, lambda: self.setVisible(self._fill()), app.inputs_changed, app.jobs.updated)
        if not self._fill():
            self.hide()

    def _fill(self) -> bool:
        """Tell whether there is an offer, after putting it in words."""
        if offer := self._jobs.offer:
            self._name = offer.name
            self._text.setText(f"The {offer.title} model {_BENEFIT}")
            self.get.setText(download_text(offer) or "Use it")
        return offer is not None


def download_text(descriptor: DescriptorStatus) -> str:
    return f"Download ({size / 1e6:,.0f} MB)" if (size := descriptor.download_bytes) else ""
