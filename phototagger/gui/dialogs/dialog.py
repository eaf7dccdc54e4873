"""The frame of every dialog, and short questions."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QLayout, QLineEdit, QPlainTextEdit, QWidget

from phototagger.core.records import Failure
from phototagger.gui.widgets.parts import down, literal, paragraph


class Dialog(QDialog):
    """Some parts over a row of buttons: `verb` and Cancel, or with no verb just Close."""

    def __init__(
        self, parent: QWidget | None, title: str, *parts: QWidget | QLayout, verb: str = ""
    ) -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.buttons = buttons = QDialogButtonBox()
        roles = QDialogButtonBox.ButtonRole
        if verb:
            buttons.addButton("Cancel", roles.RejectRole)
        self.confirm = buttons.addButton(literal(verb or "Close"), roles.AcceptRole)
        self.confirm.setProperty("role", "primary")
        self.confirm.setDefault(True)
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)
        self.setLayout(down(*parts, buttons, gap=12, margins=(18, 16)))
        self.setMinimumWidth(440)


def failure_list(failures: list[Failure]) -> QWidget:
    text = "\n".join(f"{each.path}\n    {each.reason}" for each in failures)
    listed = QPlainTextEdit(text or "There are none.", readOnly=True, tabChangesFocus=True)
    listed.setAccessibleName("Problems")
    return listed


def confirm(parent: QWidget | None, verb: str, question: str) -> bool:
    return bool(Dialog(parent, verb, paragraph(question, ""), verb=verb).exec())


def ask_text(parent: QWidget | None, verb: str, question: str, text: str = "") -> str | None:
    entry, answer = QLineEdit(text), []
    entry.setAccessibleName(question)
    entry.selectAll()
    dialog = Dialog(parent, verb, paragraph(question, ""), entry, verb=verb)
    dialog.accepted.connect(lambda: answer.append(entry.text()))
    dialog.exec()
    return answer[0] if answer else None
