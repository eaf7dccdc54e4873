"""Small parts for building panels. Qt guesses at HTML and at `&`; these keep text as text."""

from collections.abc import Callable, Iterable, Mapping
from functools import partial
from html import escape
from typing import Any

from PySide6.QtCore import QObject, QSize, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import (
    QBoxLayout,
    QComboBox,
    QFrame,
    QGridLayout,
    QLabel,
    QLayout,
    QProgressBar,
    QPushButton,
    QSlider,
    QStackedWidget,
    QToolButton,
    QWidget,
)

from phototagger.app.jobs.queues import Notifier
from phototagger.gui import theme

STRETCH = None
SMALLEST_CELL, LARGEST_CELL = 90, 400
ENTER = Qt.Key.Key_Return, Qt.Key.Key_Enter
LayoutPart = QWidget | QLayout | None


class Line(QLabel):
    """One line of text, shortened to fit."""

    cut = Qt.TextElideMode.ElideRight

    def __init__(self, text: str = "", role: str = "") -> None:
        super().__init__(text, textFormat=Qt.TextFormat.PlainText)
        self.setProperty("role", role)

    def minimumSizeHint(self) -> QSize:
        return QSize(min(24, self.sizeHint().width()), super().minimumSizeHint().height())

    def paintEvent(self, event: QPaintEvent) -> None:
        box = self.contentsRect()
        shown = self.fontMetrics().elidedText(self.text(), self.cut, box.width() + 1)
        self.setToolTip(tip(self.text()) if shown != self.text() else "")
        with QPainter(self) as painter:
            painter.drawText(box, self.alignment(), shown)


def paragraph(text: str = "", role: str = "muted", centred: bool = False) -> QLabel:
    label = QLabel(text, textFormat=Qt.TextFormat.PlainText, wordWrap=True)
    label.setProperty("role", role)
    if centred:
        label.setAlignment(Qt.AlignmentFlag.AlignCenter)
    return label


def tip(text: str) -> str:
    return f'<p style="white-space: pre-wrap">{escape(text)}</p>'


def literal(text: str) -> str:
    """Return text for a button or a menu."""
    return text.replace("&", "&&")


def button(text: str, pressed: Callable[[], object], role: str = "") -> QPushButton:
    made = QPushButton(literal(text), autoDefault=False)
    made.setProperty("role", role)
    made.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    made.clicked.connect(lambda: pressed())
    return made


def icon_button(
    glyph: str, name: str, pressed: Callable[[], object], colour: str = "text"
) -> QToolButton:
    made = QToolButton()
    made.setProperty("role", "icon")
    theme.decorate(made, glyph, colour)
    name_it(made, name)
    made.clicked.connect(lambda: pressed())
    return made


def choice(
    name: str, options: Mapping[Any, str], value: Any, changed: Callable[[Any], object]
) -> QComboBox:
    box, values = QComboBox(), list(options)
    box.setAccessibleName(name)
    box.addItems(list(options.values()))
    box.setCurrentIndex(values.index(value) if value in values else 0)
    box.activated.connect(lambda position: changed(values[position]))
    return box


def size_slider(cell: int, changed: Callable[[int], object]) -> QSlider:
    slider = QSlider(Qt.Orientation.Horizontal)
    slider.setRange(SMALLEST_CELL, LARGEST_CELL)
    slider.setValue(cell)
    name_it(slider, "Size of the photos (+ and -)")
    slider.setFixedWidth(80)
    slider.setPageStep(40)
    slider.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    slider.valueChanged.connect(changed)
    return slider


def name_it(widget: QWidget, name: str) -> None:
    widget.setAccessibleName(name)
    widget.setToolTip(tip(name))


class Meter(QProgressBar):
    def __init__(self, name: str, width: int = 0) -> None:
        super().__init__(maximum=1000, textVisible=False)
        self.setAccessibleName(name)
        self.setFixedWidth(width) if width else self.setMinimumWidth(20)

    def show_share(self, share: float) -> None:
        self.setValue(round(1000 * min(share, 1)))


def set_state(widget: QWidget, state: str) -> None:
    """Change which of the style sheet's rules apply."""
    if widget.property("state") != state:
        widget.setProperty("state", state)
        for each in widget, *widget.findChildren(QLabel):
            each.style().unpolish(each)
            each.style().polish(each)


def _box(
    direction: QBoxLayout.Direction,
    *parts: LayoutPart,
    gap: int = 8,
    margins: tuple[int, int] = (0, 0),
    stretch: LayoutPart = None,
) -> QBoxLayout:
    """Lay parts out in a line. `stretch` is the one that takes the spare room."""
    layout = QBoxLayout(direction)
    layout.setSpacing(gap)
    layout.setContentsMargins(*margins, *margins)
    for part in parts:
        if part is STRETCH:
            layout.addStretch(1)
        elif isinstance(part, QLayout):
            layout.addLayout(part, part is stretch)
        else:
            layout.addWidget(part, part is stretch)
    return layout


across = partial(_box, QBoxLayout.Direction.LeftToRight)
down = partial(_box, QBoxLayout.Direction.TopToBottom)


def stack(*widgets: QWidget) -> QStackedWidget:
    made = QStackedWidget()
    for widget in widgets:
        made.addWidget(widget)
    return made


def grid_of(rows: Iterable[Iterable[QWidget]], gaps: tuple[int, int]) -> QGridLayout:
    layout = QGridLayout()
    layout.setHorizontalSpacing(gaps[0])
    layout.setVerticalSpacing(gaps[1])
    for row, cells in enumerate(rows):
        for column, cell in enumerate(cells):
            layout.addWidget(cell, row, column)
    return layout


def listen(owner: QObject, listener: Callable[..., object], *notifiers: Notifier) -> None:
    """Connect a listener to the model, for as long as its widget exists."""
    for notifier in notifiers:
        notifier.connect(listener)
        owner.destroyed.connect(lambda *_, of=notifier: of.listeners.remove(listener))


def frame(layout: QLayout, role: str = "clear") -> QFrame:
    made = QFrame()
    made.setProperty("role", role)
    made.setLayout(layout)
    return made
