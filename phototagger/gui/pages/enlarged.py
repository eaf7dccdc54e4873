"""A photo over the page, for a closer look. Keys and the pointer still reach what lies below."""

from PySide6.QtCore import QPoint, QRect, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from phototagger.gui import theme
from phototagger.gui.pages.photos.loupe import Loupe, paint_outline
from phototagger.gui.qt_app import QtApp
from phototagger.gui.widgets.parts import listen


class Enlarged(Loupe):
    def __init__(self, app: QtApp, page: QWidget) -> None:
        super().__init__(app)
        self.setAccessibleName("Enlarged photo")
        self.setParent(page)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self._page = page
        self.hide()
        listen(self, self._appear, app.peek.changed)

    def wanted(self) -> int | None:
        return self._app.peek.photo

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            (veil := QColor(theme.colours().canvas)).setAlpha(235)
            painter.fillRect(self.rect(), veil)
        super().paintEvent(event)
        if box := self._app.peek.box:
            with QPainter(self) as painter:
                painter.setRenderHint(QPainter.RenderHint.Antialiasing)
                paint_outline(painter, self.outline(box), QColor("white"), Qt.PenStyle.SolidLine)

    def _appear(self) -> None:
        self.setGeometry(QRect(QPoint(), self._page.size()))
        self.setVisible(bool(self.wanted()) and self._page.isVisible())
        self.raise_()
        self._follow()
        self.update()
