"""A row of buttons stands under a memory. A verb keeps its key, and the memory decides which verbs are on offer."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import NamedTuple, TypeAlias

from PySide6.QtCore import QSize
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QWidget

from muniment.ui.commands import Command, CommandMenu, Group
from muniment.ui.widgets.buttons import Button
from muniment.ui.widgets.layout import styled
from muniment.ui.words import tr

_GAP = 6
_MOST_BUTTONS = 5


class Verb(NamedTuple):
    title: str
    key: str
    group: Group = Group.ACT


class Offer(NamedTuple):
    run: Callable[[], object]
    label: str = ""
    """This says what the verb means here, if its title does not say."""
    primary: bool = False


Offers: TypeAlias = Mapping[Verb, Offer]


class VerbBar(QWidget):
    """Offers are shown in order while there is room, and never more than a few. "More" lists them all."""

    def __init__(self, verbs: Sequence[Verb]) -> None:
        super().__init__()
        self.offers: Offers = {}
        self._commands = {
            verb: Command(
                verb.title,
                partial(self._run, verb),
                (verb.key,),
                enabled=partial(self._has, verb),
                group=verb.group,
                retitled=partial(self._label, verb),
            )
            for verb in verbs
        }
        self._buttons = {verb: Button.of(command) for verb, command in self._commands.items()}
        more = Command(tr("More"), self._open_menu, ("0",), enabled=lambda: bool(self.offers), group=Group.VIEW)
        self.commands = [*self._commands.values(), more]
        self._more = Button.of(more)
        self._menu = CommandMenu("", self)
        for button in (*self._buttons.values(), self._more):
            button.setParent(self)
            button.hide()

    def offer(self, offers: Offers) -> None:
        self.offers = offers
        for verb, offer in offers.items():
            styled(self._buttons[verb], role="primary" if offer.primary else "").setText(offer.label or verb.title)
        self._arrange()

    def suspend(self) -> None:
        """Nothing works until the next offer. The buttons stay, so that they do not flicker."""
        self.offers = {}

    def sizeHint(self) -> QSize:
        return self._more.sizeHint()

    def minimumSizeHint(self) -> QSize:
        return self._more.sizeHint()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._arrange()

    def _arrange(self) -> None:
        shown = [self._buttons[verb] for verb in self.offers]
        widths = {button: button.sizeHint().width() for button in (*shown, self._more)}
        if len(shown) > _MOST_BUTTONS or (shown and sum(widths[button] + _GAP for button in shown) > self.width()):
            shown[_MOST_BUTTONS:] = [self._more]
            while len(shown) > 1 and sum(widths[button] + _GAP for button in shown) - _GAP > self.width():
                del shown[-2]
        left = 0
        for button in shown:
            button.setGeometry(left, 0, widths[button], self.height())
            left += widths[button] + _GAP
        for button in (*self._buttons.values(), self._more):
            button.setVisible(button in shown)

    def _has(self, verb: Verb) -> bool:
        return verb in self.offers

    def _label(self, verb: Verb) -> str:
        return self.offers[verb].label if verb in self.offers else ""

    def _run(self, verb: Verb) -> None:
        self.offers[verb].run()

    def _open_menu(self) -> None:
        self._menu.fill([self._commands[verb] for verb in self.offers])
        corner = (self._more if self._more.isVisible() else self).mapToGlobal(self.rect().topLeft())
        corner.setY(corner.y() - self._menu.sizeHint().height() - 4)
        self._menu.popup(corner)
