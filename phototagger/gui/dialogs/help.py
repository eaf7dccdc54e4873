"""The guide, with the pages that it links, and About."""

import re
from collections.abc import Iterator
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
        self.page.sourceChanged.connect(self._arrive)
        self.page.setSource(QUrl.fromLocalFile(bundled("docs", "guide.md")))

    def _arrive(self, address: QUrl) -> None:
        """Qt's Markdown takes no style sheet, and gives its headings no anchors."""
        self.back.setEnabled(self.page.isBackwardAvailable())
        for frame in self.page.document().rootFrame().childFrames():
            if isinstance(frame, QTextTable):
                ruled = frame.format()
                ruled.setBorderBrush(QColor(theme.colours().line))
                ruled.setCellPadding(5)
                frame.setFormat(ruled)
        for block in self._blocks():
            _colour_links(block)
            if (spacing := block.blockFormat()).headingLevel():
                spacing.setTopMargin(20)
                spacing.setBottomMargin(8)
                (cursor := QTextCursor(block)).setBlockFormat(spacing)
                anchor = QTextCharFormat()
                anchor.setAnchor(True)
                anchor.setAnchorNames(
                    [re.sub(r"[^\w -]", "", block.text().lower()).replace(" ", "-")]
                )
                cursor.movePosition(cursor.MoveOperation.EndOfBlock, cursor.MoveMode.KeepAnchor)
                cursor.mergeCharFormat(anchor)
        self.page.scrollToAnchor(address.fragment())

    def _blocks(self) -> Iterator[QTextBlock]:
        document = self.page.document()
        return map(document.findBlockByNumber, range(document.blockCount()))


def _colour_links(block: QTextBlock) -> None:
    for span in block.textFormats():
        if span.format.anchorHref():
            (accent := QTextCharFormat()).setForeground(QColor(theme.colours().accent))
            cursor, start = QTextCursor(block), block.position() + span.start
            cursor.setPosition(start)
            cursor.setPosition(start + span.length, cursor.MoveMode.KeepAnchor)
            cursor.mergeCharFormat(accent)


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
