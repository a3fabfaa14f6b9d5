"""No dialog blocks: each opens over its window, and calls back."""

from collections.abc import Callable
from itertools import pairwise
from pathlib import Path
from typing import TypeVar

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QDialog, QFileDialog, QWidget
from shiboken6 import isValid

from muniment.models.errors import MunimentError
from muniment.ui.runner import Cancelled
from muniment.ui.widgets.buttons import Button
from muniment.ui.widgets.fields import Form, text_box
from muniment.ui.widgets.layout import GUTTER, column, row
from muniment.ui.widgets.text import Prose
from muniment.ui.words import tr

W = TypeVar("W", bound=QWidget)


class Dialog(QDialog):
    """Add fields, or widgets to `body`, then `ask`. It stays open until `accept`, so a refusal loses nothing."""

    def __init__(self, parent: QWidget, title: str, verb: str, text: str = "", *, danger: bool = False) -> None:
        super().__init__(parent.window())
        self._window = parent.window()
        self.setWindowTitle(title)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setMinimumWidth(500)
        self._submit: Callable[[], object] = self.accept
        self._first: QWidget = self
        self.form = Form()
        self.body = column(*([Prose(text)] if text else []), self.form)
        self.error = Prose(role="error")
        self.cancel = Button(tr("Cancel"), self.reject)
        self.ok = Button(verb, self._submitted, "danger" if danger else "primary")
        self.buttons = row(None, self.cancel, self.ok)
        parts = Prose(title, "title"), self.body, self.error, self.buttons
        self.setLayout(column(*parts, spacing=14, margins=GUTTER, grow=self.body))
        self.error.hide()
        (self.cancel if danger else self.ok).setDefault(True)
        for button in (self.cancel, self.ok):
            button.setAutoDefault(True)
        QShortcut(QKeySequence("Ctrl+Return"), self, self.ok.click)

    def field(self, title: str, widget: W) -> W:
        return self.form.field(title, widget)

    def align_captions(self) -> None:
        """Give every field's caption the same width, so that several forms read as one."""
        forms = self.findChildren(Form)
        items = (form.itemAt(at, Form.ItemRole.LabelRole) for form in forms for at in range(form.rowCount()))
        captions = [caption for item in items if item and (caption := item.widget())]
        widest = max(each.sizeHint().width() for each in captions)
        for caption in captions:
            caption.setMinimumWidth(widest)

    def ask(self, submit: Callable[[], object] | None = None) -> None:
        """`submit` ends, sooner or later, in `accept` or `refuse`. Raising a `MunimentError` refuses."""
        self._submit = submit or self.accept
        fields = [each for each in self._focus_chain() if each not in (self.cancel, self.ok)]
        order = [*fields, self.cancel, self.ok]
        for first, second in pairwise(order):
            self.setTabOrder(first, second)
        self._first = fields[0] if fields else self.cancel if self.cancel.isDefault() else self.ok
        self._first.setFocus()
        self.open()

    def accept(self) -> None:
        """Its work may end after the person has closed it."""
        if isValid(self):
            super().accept()

    def refuse(self, error: Exception, focus: QWidget | None = None) -> None:
        """If the person has closed it meanwhile, they are still told."""
        if is_open := isValid(self):
            self.ok.setEnabled(True)
            (focus or self._first).setFocus()
        if isinstance(error, Cancelled):
            return
        if not isinstance(error, MunimentError | OSError):
            raise error
        if is_open:
            self.error.setText(" ".join(explain(error)))
            self.error.show()
            self.resize(self.width(), max(self.height(), self.heightForWidth(self.width())))
        elif isValid(self._window):
            show_failure(self._window, error)

    def _submitted(self) -> None:
        self.ok.setEnabled(False)
        try:
            self._submit()
        except (MunimentError, OSError) as error:
            self.refuse(error)

    def _focus_chain(self) -> list[QWidget]:
        chain, each = [], self.nextInFocusChain()
        while each is not None and each is not self:
            if each.focusPolicy() & Qt.FocusPolicy.TabFocus and each.isVisibleTo(self) and not each.focusProxy():
                chain.append(each)
            each = each.nextInFocusChain()
        return chain


def explain(error: MunimentError | OSError) -> tuple[str, str]:
    """Return the error's cause and its remedy."""
    if isinstance(error, MunimentError):
        return error.cause, error.remedy
    where = f"{error.filename}: " if error.filename else ""
    return f"{where}{error.strerror or error}.", tr("Check the path, its permissions and the free space.")


def inform(parent: QWidget, title: str, text: str, details: str = "") -> Dialog:
    dialog = Dialog(parent, title, tr("Close"), text)
    dialog.cancel.hide()
    if details:
        box = text_box(details, read_only=True)
        box.setAccessibleName(tr("Details"))
        dialog.body.addWidget(box, 1)
    dialog.ask()
    dialog.ok.setFocus()
    return dialog


def show_failure(parent: QWidget, error: MunimentError | OSError) -> None:
    """A failure that is already on the screen is not shown twice."""
    text = "\n".join(explain(error))
    if not any(each.isVisible() and each.accessibleDescription() == text for each in parent.findChildren(Dialog)):
        inform(parent, tr("That was not done"), text).setAccessibleDescription(text)


def confirm(
    parent: QWidget, title: str, text: str, verb: str, then: Callable[[], object], *, danger: bool = False
) -> None:
    dialog = Dialog(parent, title, verb, text, danger=danger)
    dialog.accepted.connect(then)
    dialog.ask()


def choose_path(
    parent: QWidget, title: str, then: Callable[[Path], object], *, save_as: str = "", folder: bool = False
) -> None:
    """Ask for a file to open, for a folder or, with `save_as`, for a file to write under that suggested name."""
    dialog = QFileDialog(parent.window(), title)
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    if save_as:
        dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
        dialog.selectFile(save_as)
    else:
        dialog.setFileMode(QFileDialog.FileMode.Directory if folder else QFileDialog.FileMode.ExistingFile)
    dialog.accepted.connect(lambda: then(Path(dialog.selectedFiles()[0])))
    dialog.open()
