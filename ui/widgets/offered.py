"""This row of buttons follows its commands."""

from collections.abc import Mapping, Sequence

from PySide6.QtWidgets import QWidget

from muniment.ui.commands import Command
from muniment.ui.widgets.buttons import Button
from muniment.ui.widgets.layout import row


class Offered(QWidget):
    """Each command has a button, which is shown while that command is enabled."""

    def __init__(self, commands: Sequence[Command], roles: Mapping[Command, str] | None = None) -> None:
        super().__init__()
        self.buttons = {command: Button.of(command, (roles or {}).get(command, "")) for command in commands}
        self.setLayout(row(*self.buttons.values()))
        self.setMinimumHeight(self.sizeHint().height())  # Or the page would jump when none is shown.

    def review(self) -> None:
        """Call it whenever what the commands act on has changed."""
        for command, button in self.buttons.items():
            button.setVisible(command.enabled())
