"""The guide, with the pages that it links, and About."""

import re
from importlib.metadata import version

from PySide6.QtCore import QUrl, qVersion
from PySide6.QtGui import QColor, QTextBlock, QTextCharFormat, QTextCursor, QTextTable
from PySide6.QtWidgets import QLabel, QTextBrowser, QWidget

from phototagger.core.locations import bundled
from phototagger.gui import theme
from phototagger.gui.dialogs.dialog import Dialog
from phototagger.gui.qt_app import QtApp
from phototagger.gui.widgets.parts import STRETCH, Line, across, button, down, paragraph


class GuideDialog(Dialog):
    def __init__(self, parent: QWidget) -> None:
        self.page = QTextBrowser(openExternalLinks=True)
        self.page.setAccessibleName("Guide")
        self.back = button("Back", self.page.backward)
        super().__init__(parent, "Guide", self.page)
        self.buttons.addButton(self.back, self.buttons.ButtonRole.ResetRole)
        self.resize(860, 640)
        self.page.backwardAvailable.connect(self.back.setEnabled)
        self.page.sourceChanged.connect(self._arrive)
        self.page.setSource(QUrl.fromLocalFile(bundled("docs", "guide.md")))

    def _arrive(self, address: QUrl) -> None:
        """Qt's Markdown takes no style sheet, and gives its headings no anchors."""
        document = self.page.document()
        for frame in document.rootFrame().childFrames():
            if isinstance(frame, QTextTable):
                (airy := frame.format()).setBorder(0)
                airy.setCellPadding(5)
                airy.setTopMargin(6)
                airy.setBottomMargin(6)
                frame.setFormat(airy)
        (editing := QTextCursor(document)).beginEditBlock()  # One layout, not one for each block.
        for block in map(document.findBlockByNumber, range(document.blockCount())):
            spacing = block.blockFormat()
            spacing.setLineHeight(125, spacing.LineHeightTypes.ProportionalHeight.value)
            if spacing.headingLevel():
                spacing.setTopMargin(20)
                (anchor := QTextCharFormat()).setAnchor(True)
                anchor.setAnchorNames([_fragment(block.text())])
                _restyle(block, 0, block.length() - 1, anchor)
            QTextCursor(block).setBlockFormat(spacing)
            for span in block.textFormats():
                if span.format.anchorHref():
                    (accent := QTextCharFormat()).setForeground(QColor(theme.colours().accent))
                    _restyle(block, span.start, span.length, accent)
        editing.endEditBlock()
        self.page.scrollToAnchor(address.fragment())


def _fragment(heading: str) -> str:
    return re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-")


def _restyle(block: QTextBlock, start: int, length: int, style: QTextCharFormat) -> None:
    cursor = QTextCursor(block)
    cursor.setPosition(block.position() + start)
    cursor.setPosition(cursor.position() + length, cursor.MoveMode.KeepAnchor)
    cursor.mergeCharFormat(style)


def show_about(parent: QWidget, app: QtApp) -> None:
    icon = QLabel(pixmap=theme.application_icon().pixmap(64))
    words = down(
        Line(f"phototagger {version('phototagger')}", "title"),
        paragraph(
            "Learns your own tags from your own photos, which never leave this computer.", ""
        ),
        paragraph(f"Free software under the MIT licence. It uses Qt {qVersion()}, under the LGPL."),
        paragraph(f"This library is in {app.library.folder}"),
    )
    Dialog(parent, "About", across(down(icon, STRETCH), words, gap=16, stretch=words)).show()
