"""This table lists a preview's rows. Each can be left out, or given another kind, project or audience."""

from collections.abc import Collection, Sequence

from PySide6.QtWidgets import QComboBox, QWidget

from muniment.app.governance.sensitive import sensitive_subject
from muniment.models.files.imports import Fate, Foreseen
from muniment.models.memories.claim import Claim
from muniment.models.vocabulary import Boundary, Kind, Level
from muniment.ui.markdown import MemoryText
from muniment.ui.widgets.buttons import Button
from muniment.ui.widgets.describe import said
from muniment.ui.widgets.fields import Choice, titled
from muniment.ui.widgets.layout import column, frame, row
from muniment.ui.widgets.text import label
from muniment.ui.widgets.tick_table import TickTable
from muniment.ui.words import scope_name, tr

_FATES = {
    Fate.CHANGED: tr("Changed"),
    Fate.REMOVED: tr("Removed"),
    Fate.NEW: tr("New"),
    Fate.CANDIDATE: tr("Candidate"),
    Fate.KNOWN: tr("Known"),
}
_STATE, _SUBJECT = 3, 4
"""These columns are hidden while they are empty, as they are for most files."""


class RecordChoices(QWidget):
    def __init__(self, projects: Collection[str]) -> None:
        super().__init__()
        self._projects = projects
        self._changed: dict[int | None, Claim] = {}
        columns = {
            tr("Change"): lambda each: _FATES[each.fate],
            tr("Kind"): lambda each: _kind(self._claim(each)),
            tr("File says"): lambda each: said(state) if (state := each.claim.claimed.promotion_state) else "",
            tr("Looks like"): _subject,
            tr("Memory"): lambda each: MemoryText(each.claim.content, each.claim.source),
        }
        self.table = TickTable[Foreseen](
            tr("What the files say"), columns, tickable=lambda each: each.number is not None
        )
        self.kind, self.audience, self.project = Choice(titled(Kind)), Choice(titled(Boundary)), QComboBox()
        fields = row(label(tr("This row"), "strong"))
        for title, field in ((tr("Kind"), self.kind), (tr("Project"), self.project), (tr("Visible to"), self.audience)):
            field.setAccessibleName(tr("{field} of this row").format(field=title))
            field.activated.connect(self._change_current)
            fields.addWidget(label(title, "muted"))
            fields.addWidget(field)
        self._fields = frame(fields)
        whole_file = Button(tr("Tick or untick its file"), self._toggle_file, "link")
        self.setLayout(column(self.table, row(self._fields, None, whole_file), spacing=8, grow=self.table))
        self.table.moved.connect(self._show_current)

    @property
    def chosen(self) -> dict[int, Claim | None]:
        """Return what differs from the files, by entry number. None leaves the entry out."""
        rows = [(each.number, self.table.is_ticked(each)) for each in self.table.values if each.number is not None]
        return {
            number: self._changed[number] if ticked else None
            for number, ticked in rows
            if number in self._changed or not ticked
        }

    def display(self, records: Sequence[Foreseen]) -> None:
        self._changed = {}
        self.table.display(records)
        self.table.setColumnHidden(_STATE, not any(each.claim.claimed.promotion_state for each in records))
        self.table.setColumnHidden(_SUBJECT, not any(map(_subject, records)))

    def _claim(self, foreseen: Foreseen) -> Claim:
        return self._changed.get(foreseen.number, foreseen.claim)

    def _show_current(self) -> None:
        current = self.table.current
        self._fields.setEnabled(current is not None and current.number is not None)
        if current:
            claim = self._claim(current)
            self.kind.choose(claim.kind)
            self.audience.choose(claim.boundary)
            self.project.clear()
            for scope in dict.fromkeys([claim.scope, current.claim.scope, "", *self._projects]):
                self.project.addItem(scope_name(scope), scope)

    def _change_current(self) -> None:
        if current := self.table.current:
            self._changed[current.number] = current.claim.but(
                kind=self.kind.value, boundary=self.audience.value, scope=self.project.currentData()
            )
            self.table.viewport().update()

    def _toggle_file(self) -> None:
        if current := self.table.current:
            same = [each for each in self.table.values if _file(each) == _file(current)]
            self.table.tick(same, not self.table.is_ticked(current))


def _subject(foreseen: Foreseen) -> str:
    return said(subject) if (subject := sensitive_subject(foreseen.claim.content)) else ""


def _file(foreseen: Foreseen) -> str:
    return foreseen.claim.source.rsplit(":", 1)[0]


def _kind(claim: Claim) -> str:
    return tr("{kind}, high stakes").format(kind=said(claim.kind)) if claim.stakes is Level.HIGH else said(claim.kind)
