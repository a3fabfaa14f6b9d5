"""The first run asks for a name, a passphrase and what the workspace is for, and then shows the recovery code."""

from collections.abc import Callable, Mapping

from PySide6.QtCore import Signal
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QApplication, QCheckBox, QStackedWidget, QWidget

from muniment.app.actions.review.reviewer import Reviewer, create_workspace
from muniment.app.keys.home import Home
from muniment.models.errors import BadInput, MunimentError, NoKeyring
from muniment.ui.preferences import HIDE_AT_START, USE, Preferences, Use
from muniment.ui.runner import Runner, Task
from muniment.ui.widgets.buttons import Button
from muniment.ui.widgets.dialog import explain
from muniment.ui.widgets.fields import Choice, Form, line, secret
from muniment.ui.widgets.layout import Part, column, frame, row, styled
from muniment.ui.widgets.text import Prose, label
from muniment.ui.words import RESOURCES, tr

_USES = {Use.WORK: tr("Work"), Use.PERSONAL: tr("Personal life"), Use.BOTH: tr("Both, kept apart")}


class Welcome(QStackedWidget):
    founded = Signal(object)
    """It carries the reviewer, once they have kept their recovery code."""

    def __init__(self, home: Home, runner: Runner, other_ways: Mapping[str, Callable[[], object]]) -> None:
        super().__init__()
        self._home, self._runner = home, runner
        form = Form()
        self.use = form.field(tr("Use it for"), Choice(_USES))
        self.name = form.field(tr("Your name"), line(tr("As it goes on the record")))
        self.passphrase = form.field(tr("Passphrase"), secret(tr("Only you can promote, and only with this")))
        self.again = form.field(tr("Once more"), secret())
        self.error = Prose(role="error")
        self.key_file = QCheckBox(tr("Keep this device's keys in a file instead"))
        self.submit = Button(tr("Create workspace"), self._found, "primary")
        links = column(*(row(Button(title, run, "link"), None) for title, run in other_ways.items()), spacing=4)
        pitch = tr("Agents propose. You decide. Agents get a signed packet of what was decided, and never the store.")
        parts = form, self.error, self.key_file, self.submit, frame(role="rule"), links
        self.addWidget(_sheet(tr("Welcome to Muniment"), pitch, *parts))
        self.error.hide()
        self.key_file.hide()
        self.name.returnPressed.connect(self.passphrase.setFocus)
        self.passphrase.returnPressed.connect(self.again.setFocus)
        self.again.returnPressed.connect(self.submit.click)
        self.key_file.toggled.connect(lambda: self.submit.setFocus())
        self.setFocusProxy(self.name)

    def _found(self) -> None:
        name, passphrase, use_keyring = self.name.text(), self.passphrase.text(), not self.key_file.isChecked()
        if passphrase != self.again.text():
            self._refuse(BadInput(tr("The two passphrases differ."), tr("Type them again.")))
            return
        self.submit.setEnabled(False)
        self.submit.setText(tr("Creating…"))
        task = Task(
            lambda _: create_workspace(self._home, name, passphrase, use_keyring=use_keyring),
            self._show_code,
            self._refuse,
        )
        self._runner.start(task)

    def _refuse(self, error: Exception) -> None:
        self.submit.setEnabled(True)
        self.submit.setText(tr("Create workspace"))
        if not isinstance(error, MunimentError | OSError):
            raise error
        cause, remedy = explain(error)
        if isinstance(error, NoKeyring):
            remedy = tr("Unlock it and try again, or tick the box below. Anyone with your disk can read a key file.")
            self.key_file.show()
            self.key_file.setFocus()
        self.error.setText(f"{cause} {remedy}")
        self.error.show()

    def _show_code(self, made: tuple[Reviewer, str]) -> None:
        reviewer, code = made
        preferences = Preferences(self._home)
        preferences.put(USE, self.use.value)
        preferences.put(HIDE_AT_START, self.use.value is not Use.WORK)
        self.code = styled(line(tr("Recovery code"), code), role="code")
        self.code.setReadOnly(True)
        kept = QCheckBox(tr("I have kept it somewhere safe"))
        proceed = Button(tr("Open Muniment"), lambda: self.founded.emit(reviewer), "primary")
        proceed.setEnabled(False)
        kept.toggled.connect(proceed.setEnabled)
        kept.toggled.connect(lambda: proceed.setFocus())
        copy = Button(tr("Copy"), lambda: QApplication.clipboard().setText(code))
        why = tr("It stands in for your passphrase, and is shown only now. Keep it away from this machine.")
        self.setCurrentIndex(self.addWidget(_sheet(tr("Your recovery code"), why, row(self.code, copy), kept, proceed)))
        self.setFocusProxy(kept)
        kept.setFocus()


def _sheet(title: str, text: str, *parts: Part) -> QWidget:
    mark = label()
    mark.setPixmap(QIcon(str(RESOURCES / "icon.svg")).pixmap(56, 56))
    card = frame(column(mark, label(title, "statement"), Prose(text, "muted"), *parts, spacing=16))
    card.setFixedWidth(460)
    return frame(column(None, row(None, card, None), None))
