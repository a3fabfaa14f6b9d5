"""A person types a day or a time into this field."""

from PySide6.QtCore import QDate, QDateTime, Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QLineEdit

from muniment.models.errors import BadInput
from muniment.models.instants import DAY, Instant, end_of, iso, local

_LOCAL_TIMES = ("yyyy-MM-dd H:mm:ss.zzz", "yyyy-MM-dd H:mm:ss", "yyyy-MM-dd H:mm")
_STEPS = {Qt.Key.Key_Up: 1, Qt.Key.Key_Down: -1, Qt.Key.Key_PageUp: 30, Qt.Key.Key_PageDown: -30}


class When(QLineEdit):
    """The arrow keys step by a day. A time of day is local, as the window shows it; a bare date is a day in UTC."""

    chosen = Signal()

    def __init__(self, name: str, placeholder: str) -> None:
        super().__init__(placeholderText=placeholder, clearButtonEnabled=True)
        self.setAccessibleName(name)
        self.setFixedWidth(200)
        self.editingFinished.connect(self.chosen)
        self.textChanged.connect(self._edited)

    @property
    def typed(self) -> str:
        """Return the text in a spelling that the actions read as the person meant it."""
        text = self.text().strip()
        times = (QDateTime.fromString(text, pattern) for pattern in _LOCAL_TIMES)
        return next((iso(each.toMSecsSinceEpoch()) for each in times if each.isValid()), text)

    def choose(self, instant: Instant) -> None:
        """The last instant of a day is shown as that day."""
        time = local(instant, "%Y-%m-%d %H:%M:%S") + (f".{instant % 1000:03}" if instant % 1000 else "")
        self.setText(iso(instant)[:10] if instant % DAY == DAY - 1 else time)
        self.chosen.emit()

    def _edited(self, text: str) -> None:
        """Qt's clear button does not signal that editing has finished, so an emptied field is noticed here."""
        if not text:
            self.chosen.emit()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if (days := _STEPS.get(Qt.Key(event.key()))) is None:
            super().keyPressEvent(event)
            return
        try:
            self.choose(end_of(self.typed or QDate.currentDate().toString(Qt.DateFormat.ISODate)) + days * DAY)
        except BadInput:
            self.chosen.emit()
