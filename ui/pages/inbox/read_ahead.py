"""This module reads the briefing on the screen, and those that a key press can reach next, before they are wanted."""

from collections.abc import Collection, Iterable, Sequence
from functools import partial

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from muniment.app.actions.inbox.briefing import Briefing, brief
from muniment.app.actions.workspace import Workspace
from muniment.ui.memory.naming import in_words
from muniment.ui.page_context import PageContext

_SOON = 4
"""Cards further off than this start no reading of their own, and are read along with the next."""


class ReadAhead(QObject):
    """No briefing shows a memory as it was before a decision that has been made here, even one still being written."""

    arrived = Signal(object)

    def __init__(self, context: PageContext, parent: QWidget) -> None:
        super().__init__(parent)
        self._context = context
        self._briefings: dict[str, Briefing] = {}
        self._wanted: Sequence[str] = ()
        self._beside: Sequence[str] = ()
        self._asked: set[str] = set()
        """These have been read, or are being read, since they last may have changed."""
        self._reading = False
        self._being_written: set[str] = set()
        self._shown = parent.isVisible
        context.changed.connect(self._read_again)
        context.queues.loaded.connect(self._asked.clear)

    def get(self, memory_id: str) -> Briefing | None:
        return self._briefings.get(memory_id)

    def want(self, current: str, beside: Sequence[str], upcoming: Sequence[str]) -> None:
        self._wanted, self._beside = [current, *upcoming], tuple(beside)
        self._briefings = {key: each for key, each in self._briefings.items() if key in self._wanted}
        self._asked.intersection_update(self._wanted)
        self._read()

    def deciding(self, ids: Collection[str]) -> None:
        self._being_written.update(ids)
        self.forget(ids)

    def decided(self, ids: Collection[str]) -> None:
        """A reading that began before the write ended may still be on its way, so the guard outlasts it."""
        self._context.reads.after(partial(self._release, ids))

    def forget(self, changed: Collection[str]) -> None:
        self._briefings = _apart_from(self._briefings.values(), set(changed))
        self._asked.intersection_update(self._briefings)

    def _release(self, ids: Collection[str]) -> None:
        self._being_written.difference_update(ids)
        if self._wanted and self._wanted[0] not in self._briefings:
            self._asked.discard(self._wanted[0])
            self._read()

    def _read_again(self) -> None:
        self._asked.clear()
        if self._shown():
            self._read()

    def _read(self) -> None:
        """Start one reading at a time and abandon none, or else quick keys could keep any from arriving."""
        ids = [each for each in self._wanted if each not in self._asked]
        if not (self._reading or self._asked.issuperset(self._wanted[:_SOON])):
            is_awaited = ids[0] == self._wanted[0] and (ids[0] not in self._briefings or bool(self._beside))
            ids, beside = (ids[:1], self._beside) if is_awaited else (ids, ())
            self._reading = True
            self._asked.update(ids)
            self._context.read(partial(_brief_in_words, ids=ids, beside=beside), self._take, failed=self._failed)

    def _take(self, briefings: Sequence[Briefing]) -> None:
        self._reading = False
        safe = _apart_from(briefings, self._being_written)
        self._briefings |= safe
        for briefing in safe.values():
            self.arrived.emit(briefing)
        self._read()

    def _failed(self, error: Exception) -> None:
        self._reading = False
        self._context.fail(error)


def _brief_in_words(workspace: Workspace, ids: Sequence[str], beside: Sequence[str]) -> list[Briefing]:
    """The causes of a check name other memories by their ids."""
    return [
        each.but(item=each.item.but(why=tuple(in_words(workspace, why) for why in each.item.why)))
        for each in brief(workspace, ids=ids, beside=beside)
    ]


def _apart_from(briefings: Iterable[Briefing], decided: Collection[str]) -> dict[str, Briefing]:
    return {each.item.id: safe for each in briefings if (safe := each.apart_from(decided))}
