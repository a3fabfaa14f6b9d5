"""What awaits review is read once, for the sidebar, the tray and the three queues."""

from collections import Counter
from collections.abc import Mapping, Sequence
from functools import partial
from typing import NamedTuple

from PySide6.QtCore import QObject, QTimer, Signal

from muniment.app.actions.inbox.queues import inbox_rows, scopes
from muniment.app.actions.team.solo import is_solo
from muniment.app.actions.workspace import Workspace
from muniment.models.progress import Progress
from muniment.models.review.inbox import InboxRow
from muniment.models.vocabulary import Queue
from muniment.ui.places import Place
from muniment.ui.runner import Runner, Task

QUEUES = {Place.NEEDS_YOU: Queue.NEEDS_YOU, Place.ROUTINE: Queue.ROUTINE, Place.SNOOZED: Queue.SNOOZED}

_LONG = 1_000
_PAUSE_MILLISECONDS = 600


class _Reading(NamedTuple):
    rows: dict[Queue, list[InboxRow]]
    projects: dict[str, int]
    in_team: bool


class Queues(QObject):
    """The queues are read on a thread of their own, so that listing a long one never holds up the next card."""

    loaded = Signal()
    failed = Signal(object)

    def __init__(self, workspace: Workspace, parent: QObject) -> None:
        super().__init__(parent)
        self.runner = Runner("queues", self)
        self.rows: Mapping[Queue, Sequence[InboxRow]] = {}
        """This is empty until the first reading ends."""
        self.projects: dict[str, int] = {}
        """This gives every project, with the number of its rows in Needs you."""
        self.in_team = False
        self.begun = 0
        """This many readings have begun."""
        self.ended = 0
        """`rows` came from the reading with this number."""
        self._workspace = workspace
        self._stale = False
        clock = QTimer(self, interval=60_000)  # Snoozes end and checks fall due with no event.
        clock.timeout.connect(self.reload)
        clock.start()
        self._pause = QTimer(self, singleShot=True, interval=_PAUSE_MILLISECONDS)
        self._pause.timeout.connect(self.reload)

    @property
    def needs_you(self) -> int:
        return sum(self.projects.values())

    def place_of(self, memory_id: str) -> Place | None:
        """Return the place where a memory waits, if it does."""
        holding = (place for place, queue in QUEUES.items() if any(row.id == memory_id for row in self.of(queue)))
        return next(holding, None)

    def of(self, queue: Queue, project: str | None = None) -> Sequence[InboxRow]:
        rows = self.rows.get(queue, ())
        return rows if project is None else [row for row in rows if project_of(row.scope) == project]

    def reload_soon(self) -> None:
        """Sorting long queues slows the keys, so it waits for a pause. A page drops the rows that it decides itself."""
        if sum(map(len, self.rows.values())) > _LONG:
            self._pause.start()
        else:
            self.reload()

    def reload(self) -> None:
        self._stale = bool(self.runner.tasks)
        if not self._stale:
            self.begun += 1
            self.runner.start(Task(partial(_read, self._workspace), self._take, self.failed.emit))

    def _take(self, found: _Reading) -> None:
        self.rows, self.projects, self.in_team = found
        self.ended = self.begun
        if self._stale:
            self.reload()
        self.loaded.emit()


def project_of(scope: str) -> str:
    return scope.partition("/")[0]


def _read(workspace: Workspace, progress: Progress) -> _Reading:
    rows: dict[Queue, list[InboxRow]] = {queue: [] for queue in Queue}
    for row in inbox_rows(workspace, progress, all_lapsed=False):
        rows[row.queue].append(row)
    waiting = Counter(project_of(row.scope) for row in rows[Queue.NEEDS_YOU])
    projects = {each: waiting[each] for each in sorted({*waiting, *map(project_of, scopes(workspace))})}
    return _Reading(rows, projects, not is_solo(workspace))
