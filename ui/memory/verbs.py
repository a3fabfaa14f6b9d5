"""The inbox and the library share these verbs, so that each has one key everywhere."""

from functools import partial

from PySide6.QtWidgets import QScrollArea

from muniment.ui.commands import Command, Group
from muniment.ui.widgets.verbs import Verb
from muniment.ui.words import tr

PROMOTE = Verb(tr("Promote"), "1")
REJECT = Verb(tr("Reject"), "3")
EDIT = Verb(tr("Edit"), "E")
GUARD = Verb(tr("Guard…"), "Shift+G")
RETIRE = Verb(tr("Retire"), "T")
RETRACT = Verb(tr("Retract…"), "Shift+T")


def scroll_commands(area: QScrollArea) -> list[Command]:
    """These commands scroll the right-hand side while the keyboard stays with the list."""

    def scroll(direction: int) -> None:
        bar = area.verticalScrollBar()
        bar.setValue(bar.value() + direction * bar.pageStep() * 2 // 3)

    return [
        Command(
            tr("Scroll the cards down"),
            partial(scroll, 1),
            ("D",),
            enabled=area.isVisible,
            repeats=True,
            group=Group.MOVE,
        ),
        Command(
            tr("Scroll the cards up"),
            partial(scroll, -1),
            ("Shift+D",),
            enabled=area.isVisible,
            repeats=True,
            group=Group.MOVE,
        ),
    ]
