"""This dialog shows a secret that can never be shown again."""

from PySide6.QtGui import QKeyEvent, QKeySequence
from PySide6.QtWidgets import QApplication, QCheckBox, QWidget

from muniment.ui.widgets.buttons import Button
from muniment.ui.widgets.dialog import Dialog
from muniment.ui.widgets.fields import line
from muniment.ui.widgets.layout import row, styled
from muniment.ui.words import tr


class ShownOnce(Dialog):
    """A stray Return or Escape does not close it: the person first says that they have kept the secret."""

    def __init__(self, parent: QWidget, title: str, advice: str, secret: str) -> None:
        super().__init__(parent, title, tr("Close"), advice)
        self.setMinimumWidth(560)
        self.secret = styled(line(title, secret), role="code")
        self.secret.setReadOnly(True)
        kept = QCheckBox(tr("I have kept it somewhere safe"))
        self.body.addLayout(row(self.secret, Button(tr("Copy"), lambda: QApplication.clipboard().setText(secret))))
        self.body.addWidget(kept)
        self.cancel.hide()
        self.ok.setEnabled(False)
        kept.toggled.connect(self.ok.setEnabled)
        self.ask()
        kept.setFocus()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if self.ok.isEnabled() or not event.matches(QKeySequence.StandardKey.Cancel):
            super().keyPressEvent(event)


def show_recovery_code(parent: QWidget, code: str) -> Dialog:
    advice = tr("It stands in for your passphrase, and is shown only now. Keep it away from this machine.")
    return ShownOnce(parent, tr("Your recovery code"), advice, code)
