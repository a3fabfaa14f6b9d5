"""This plot has a row for each change of belief about one memory, and along it the versions that held."""

from bisect import bisect_right
from collections.abc import Sequence

from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QFont, QMouseEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QWidget

from muniment.app.actions.library.timeline import BeliefPeriod, HeldPeriod
from muniment.models.instants import DAWN, FOREVER, Instant
from muniment.ui.markdown import rendered
from muniment.ui.theme import Tone, colours, font
from muniment.ui.words import day, moment, tr

_LEFT, _TOP, _ROW = 140, 30, 34
_ROWS_SHOWN = 5
_MIDDLE = Qt.AlignmentFlag.AlignVCenter


class TimePlot(QWidget):
    """The marks of valid time are evenly spaced, so that a minute shows beside a year."""

    picked = Signal(object, object)
    """It carries a time of knowing and a valid time."""

    def __init__(self) -> None:
        super().__init__()
        self.display([], 0, 0, 0)

    def display(self, periods: Sequence[BeliefPeriod], as_of: Instant, valid_at: Instant, now: Instant) -> None:
        current = bisect_right([period.known_from for period in periods], as_of) - 1
        first = max(0, min(current - _ROWS_SHOWN // 2, len(periods) - _ROWS_SHOWN))
        self.periods, self._current = periods[first : first + _ROWS_SHOWN], current - first
        self._valid_at, self._now = valid_at, now
        self._marks = sorted(
            {end for period in self.periods for each in period.held for end in (each.since, each.until)} - {FOREVER}
        )
        self.setFixedHeight(_TOP + _ROW * len(self.periods) + 4)
        self.setAccessibleName(" ".join(_spoken(period, now) for period in self.periods))
        self.update()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        period, mark = int((event.position().y() - _TOP) // _ROW), int((event.position().x() - _LEFT) // self._step())
        if 0 <= period < len(self.periods) and 0 <= mark < len(self._marks):
            valid_at = self._marks[mark + 1] - 1 if self._marks[mark] == DAWN else self._marks[mark]
            self.picked.emit(self.periods[period].known_from, valid_at)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            self._paint_axes(painter)
            for place, period in enumerate(self.periods):
                self._paint_period(painter, place, period)

    def _step(self) -> float:
        return max(self.width() - _LEFT, 1) / max(len(self._marks), 1)

    def _x(self, instant: Instant) -> float:
        return self.width() if instant == FOREVER else _LEFT + self._marks.index(instant) * self._step()

    def _paint_axes(self, painter: QPainter) -> None:
        theme = colours()
        painter.setFont(font(11))
        painter.setPen(QColor(theme.muted))
        painter.drawText(QRectF(0, 0, _LEFT, _TOP), _MIDDLE, tr("Known ↓    True from →"))
        days = [tr("always") if mark == DAWN else day(mark, self._now) for mark in self._marks]
        for mark, text in zip(self._marks, days, strict=True):
            x = self._x(mark)
            said = moment(mark, self._now) if days.count(text) > 1 else text
            painter.setPen(QColor(theme.muted))
            painter.drawText(QRectF(x + 5, 0, self._step() - 5, _TOP), _MIDDLE, said)
            painter.setPen(QColor(theme.line))
            painter.drawLine(QPointF(x, 6), QPointF(x, self.height()))

    def _paint_period(self, painter: QPainter, place: int, period: BeliefPeriod) -> None:
        theme, top, current = colours(), _TOP + place * _ROW, place == self._current
        painter.setFont(font(12, QFont.Weight.DemiBold if current else QFont.Weight.Normal))
        painter.setPen(QColor(theme.text if current else theme.muted))
        painter.drawText(QRectF(0, top, _LEFT - 6, _ROW), _MIDDLE, moment(period.known_from, self._now))
        painter.setFont(font(12))
        if not period.held:
            painter.drawText(
                QRectF(_LEFT + 10, top, self.width(), _ROW), _MIDDLE, tr("Not believed to hold at any time")
            )
        for held in period.held:
            self._paint_version(painter, held, top, answer=current and held.since <= self._valid_at < held.until)

    def _paint_version(self, painter: QPainter, held: HeldPeriod, top: int, *, answer: bool) -> None:
        theme, tone = colours(), Tone.ACCENT if answer else Tone.PLAIN
        box = QRectF(QPointF(self._x(held.since), top), QPointF(self._x(held.until), top + _ROW)).adjusted(2, 3, -2, -3)
        painter.setPen(QPen(QColor(theme.primary), 2) if answer else Qt.PenStyle.NoPen)
        painter.setBrush(theme.wash(tone))
        painter.drawRoundedRect(box, 6, 6)
        painter.setPen(theme.ink(tone))
        text = f"{held.version} · {rendered(held.content).on_one_line().text}"
        shown = painter.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, int(box.width()) - 16)
        painter.drawText(box.adjusted(8, 0, -8, 0), _MIDDLE, shown)


def _spoken(period: BeliefPeriod, now: Instant) -> str:
    believed = ", ".join(each.content for each in period.held) or tr("nothing")
    return f"{moment(period.known_from, now)}: {believed}."
