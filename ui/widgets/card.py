"""A card shows one memory in full, and a comparison shows two cards together."""

from collections.abc import Mapping
from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QFrame, QGridLayout, QLabel, QWidget

from muniment.models.instants import Instant
from muniment.models.record import Record
from muniment.ui.markdown import BETWEEN_HEADINGS
from muniment.ui.theme import Tone
from muniment.ui.widgets import describe
from muniment.ui.widgets.buttons import Button
from muniment.ui.widgets.chips import Chips
from muniment.ui.widgets.diff import differing
from muniment.ui.widgets.layout import column, frame, row, styled
from muniment.ui.widgets.text import Elided, Prose, label
from muniment.ui.words import tr

_ROLES = {90: "statement", 260: "passage"}
"""The longer the text, the smaller it is set."""


class Facts(QWidget):
    """This shows names, each beside its value."""

    def __init__(self, facts: Mapping[str, str] | None = None) -> None:
        super().__init__()
        self._rows: list[tuple[QLabel, Prose]] = []
        self._grid = QGridLayout(self)
        self._grid.setContentsMargins(0, 0, 0, 0)
        self._grid.setVerticalSpacing(5)
        self._grid.setColumnMinimumWidth(0, 64)
        self._grid.setHorizontalSpacing(12)
        self._grid.setColumnStretch(1, 1)
        self.display(facts or {})

    def display(self, facts: Mapping[str, str]) -> None:
        self.facts = facts
        for at in range(len(self._rows), len(facts)):
            self._rows.append((label(role="muted"), Prose()))
            self._grid.addWidget(self._rows[at][0], at, 0, Qt.AlignmentFlag.AlignTop)
            self._grid.addWidget(self._rows[at][1], at, 1)
        for (name, value), fact in zip(self._rows, facts.items(), strict=False):
            name.setText(fact[0])
            value.setText(fact[1])
        for at, pair in enumerate(self._rows):
            for each in pair:
                each.setVisible(at < len(facts))


class Pager(QFrame):
    """This says "2 of 5" between two buttons, and is hidden while there is nothing to turn to."""

    turned = Signal(int)

    def __init__(self) -> None:
        super().__init__()
        self.previous, self.next = (
            Button("‹", partial(self.turned.emit, -1), "link"),
            Button("›", partial(self.turned.emit, 1), "link"),
        )
        self.place = Button("", partial(self.turned.emit, 1), "link")
        for button, name in ((self.previous, tr("Previous (Shift+N)")), (self.next, tr("Next (N)"))):
            button.setAccessibleName(name)
            button.setToolTip(name)
        self.setLayout(row(self.previous, self.place, self.next, spacing=0))
        self.hide()

    def display(self, at: int, count: int) -> None:
        """`at` counts from zero."""
        self.place.setText(tr("{at} of {count}").format(at=at + 1, count=count))
        self.setVisible(count > 1)


class MemoryCard(QFrame):
    def __init__(self, tone: Tone = Tone.PLAIN) -> None:
        super().__init__()
        self.record: Record | None = None
        self.title, self.note, self.pager = label(role="heading"), Elided(role="small"), Pager()
        self.title.setMinimumHeight(22)
        self.note.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        self.headings, self.text = Prose(role="small"), Prose(role="statement")
        self.chips, self.facts, self.origin = Chips(), Facts(), Prose(role="small")
        top = column(row(self.title, self.note, self.pager, grow=self.note), self.headings, self.text, spacing=5)
        parts = top, self.chips, self.facts, frame(role="rule"), self.origin, None
        self.setLayout(column(*parts, spacing=10, margins=(16, 10, 16, 11)))
        styled(self, role="card", tone=tone.value)

    def display(
        self,
        record: Record,
        now: Instant,
        *,
        title: str = "",
        extra: Mapping[str, str] | None = None,
        beside: str = "",
    ) -> None:
        """The title is its standing, unless one is given. `extra` adds facts that a record does not hold.

        It is set in the same size as the text `beside` it.
        """
        self.record = record
        self.title.setText((title or describe.standing_chip(record).text).upper())
        self.note.setText(" · ".join(filter(None, [record.id, "" if record.version == "v1" else record.version])))
        length = max(len(record.content), len(beside))
        styled(self.text, role=next((role for longest, role in _ROLES.items() if length <= longest), ""))
        text = describe.text_of(record)
        self.headings.setText(BETWEEN_HEADINGS.join(text.headings))
        self.headings.setVisible(bool(text.headings))
        self.text.display(text.body)
        self.chips.display(describe.card_chips(record))
        self.facts.display({**describe.facts(record, now), **(extra or {})})
        self.facts.setVisible(bool(self.facts.facts))
        self.origin.setText(describe.origin(record, now))
        self.setAccessibleName(f"{self.title.text()}: {text}")


class Comparison(QWidget):
    """The words that only the left has are marked as added, and those that only the right has as removed."""

    def __init__(self, *, stacked: bool = False) -> None:
        super().__init__()
        self.left, self.right = MemoryCard(Tone.ACCENT), MemoryCard()
        both = column() if stacked else row(spacing=12)
        for card in (self.left, self.right):
            both.addWidget(card, int(not stacked))
        self.setLayout(both)

    def display(
        self,
        left: Record,
        right: Record | None,
        now: Instant,
        *,
        titles: tuple[str, str] = ("", ""),
        extra: tuple[Mapping[str, str], Mapping[str, str]] = ({}, {}),
        tones: tuple[Tone, Tone] | None = (Tone.GOOD, Tone.DANGER),
    ) -> None:
        """With no tones, no word is marked."""
        self.left.display(left, now, title=titles[0], extra=extra[0], beside=right.content if right else "")
        self.right.setVisible(right is not None)
        if right:
            self.right.display(right, now, title=titles[1], extra=extra[1], beside=left.content)
        if right and tones:
            ours, theirs = differing(self.left.text.text(), self.right.text.text())
            self.left.text.mark(ours, tones[0])
            self.right.text.mark(theirs, tones[1])
