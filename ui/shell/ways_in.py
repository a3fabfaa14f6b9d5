"""The window offers these when it has no workspace to show: on the first run, or when opening failed."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from muniment.app.actions.review.reviewer import Reviewer
from muniment.models.errors import Damaged, MunimentError, NoKeyring
from muniment.ui.pages.devices import ask_to_join_own
from muniment.ui.pages.team.joining import ask_to_join
from muniment.ui.pages.team.verifying import PacketDrops, ask_to_verify
from muniment.ui.rescue import ask_to_recover, ask_to_restore
from muniment.ui.runner import Runner
from muniment.ui.shell.welcome import Welcome
from muniment.ui.shell.window import Window
from muniment.ui.widgets.buttons import Button
from muniment.ui.widgets.dialog import explain
from muniment.ui.widgets.notices import EmptyState
from muniment.ui.words import tr


@dataclass(frozen=True)
class WaysIn:
    window: Window
    runner: Runner
    try_again: Callable[[], object]

    def welcome(self, founded: Callable[[Reviewer], object], visit_sample: Callable[[], object]) -> None:
        window, home = self.window, self.window.home
        other_ways: dict[str, Callable[[], object]] = {
            tr("Look around a sample workspace first"): visit_sample,
            tr("Restore a backup…"): self._by_way_of(ask_to_restore),
            tr("Add this to my devices…"): self._by_way_of(ask_to_join_own),
            tr("Join a team…"): self._by_way_of(ask_to_join),
            tr("Verify a packet that someone sent…"): partial(ask_to_verify, window, self.runner, home),
        }
        welcome = Welcome(home, self.runner, other_ways)
        PacketDrops(welcome, self.runner, home)
        welcome.founded.connect(founded)
        window.setCentralWidget(welcome)
        welcome.setFocus()

    def rescue(self, error: MunimentError | OSError) -> None:
        buttons = [Button(tr("Try again"), self.try_again, "primary")]
        if isinstance(error, NoKeyring):
            buttons.append(Button(tr("Recover the keys…"), self._by_way_of(ask_to_recover)))
        if isinstance(error, NoKeyring | Damaged):
            buttons.append(Button(tr("Restore a backup…"), self._by_way_of(ask_to_restore)))
        trouble = EmptyState(tr("The workspace cannot be opened"), "\n".join(explain(error)), *buttons)
        self.window.setCentralWidget(trouble)
        buttons[0].setFocus()

    def _by_way_of(self, ask: Callable[..., object]) -> Callable[[], object]:
        return partial(ask, self.window, self.runner, self.window.home, self.try_again)
