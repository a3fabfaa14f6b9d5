"""A person picks a project in this field, or types a scope."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QIcon, QKeyEvent
from PySide6.QtWidgets import QCompleter, QLineEdit, QListView

from muniment.models.errors import BadInput
from muniment.models.scopes import PERSONAL, parse_scope
from muniment.ui.page_context import PageContext
from muniment.ui.widgets.layout import styled
from muniment.ui.words import RESOURCES, tr


class ProjectField(QLineEdit):
    """Its list opens with the arrow or with Down. "Everywhere" stands for the empty scope, and is never a project."""

    def __init__(self, context: PageContext, scope: str = "") -> None:
        super().__init__(scope, placeholderText=tr("Everywhere"))
        self.setAccessibleName(tr("Project"))
        self._known = {each.partition("/")[0] for each in ("", PERSONAL, scope, *context.queues.projects)}
        self._choices = QCompleter([tr("Everywhere"), *filter(None, context.queues.projects)], self)
        self._choices.setCaseSensitivity(Qt.CaseSensitivity.CaseInsensitive)
        self._list = styled(QListView(), role="popup")
        self._choices.setPopup(self._list)
        self._choices.activated.connect(self._picked)
        self.setCompleter(self._choices)
        show_all = QAction(QIcon(str(RESOURCES / "chevron.svg")), tr("Choose a project"), self)
        show_all.triggered.connect(self._show_all)
        self.addAction(show_all, QLineEdit.ActionPosition.TrailingPosition)

    def text(self) -> str:
        typed = super().text()
        return "" if typed.strip().casefold() in (tr("Everywhere").casefold(), "everywhere", "*") else typed

    def require_confirmed(self) -> None:
        """Refuse a project that does not exist yet, once. Asking for it a second time confirms it."""
        project = parse_scope(self.text()).partition("/")[0]
        if project not in self._known:
            self._known.add(project)
            raise BadInput(
                tr("There is no project “{name}” yet, so no agent would be served this.").format(name=project),
                tr("Choose one from the list, or confirm again to create it."),
            )

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Down and not self._list.isVisible():
            self._show_all()
        else:
            super().keyPressEvent(event)

    def _show_all(self) -> None:
        self.setFocus()
        self._choices.setCompletionPrefix("")
        self._choices.complete()

    def _picked(self, choice: str) -> None:
        """Picking counts as typing, for whoever listens."""
        self.setText(choice)
        self.setModified(True)
        self.textEdited.emit(choice)
