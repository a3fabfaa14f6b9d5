"""Every memory in force is reduced to what a map needs."""

from typing import NamedTuple

from muniment.app.actions.library.atlas.topics import topics_of
from muniment.app.actions.workspace import Workspace
from muniment.app.governance.records import challenged, opponents
from muniment.app.store.memories import lookups
from muniment.app.store.packets.receipts import use_counts
from muniment.app.store.read_transaction import ReadTransaction
from muniment.models.scopes import encloses
from muniment.models.vocabulary import Kind, Level, Standing

_BY_STAKES = {Level.LOW: 1, Level.MEDIUM: 2, Level.HIGH: 4}
_OPEN = (Kind.OPEN_LOOP, Kind.OPEN_QUESTION)


class Point(NamedTuple):
    id: str
    content: str
    scope: str
    stakes: Level
    uses: int
    open: bool
    conflicted: bool
    cooled: bool
    topics: dict[str, str]
    """It could be filed under these, and each has its spelling here."""
    source: str = ""

    @property
    def weight(self) -> int:
        """Each doubling of its reported uses counts its stakes once more."""
        return _BY_STAKES[self.stakes] * (1 + self.uses.bit_length())


def survey(workspace: Workspace, scope: str | None = None) -> list[Point]:
    """Include what is disputed. A scope stands for those below it too, but the empty one stands for itself alone."""
    with workspace.reading() as view:
        uses, conflicted = use_counts(view), _conflicted(view)
        return [
            Point(
                id=each.id,
                content=each.content,
                scope=each.scope,
                stakes=Level(each.stakes),
                uses=uses[each.id],
                open=each.kind in _OPEN,
                conflicted=each.id in conflicted,
                cooled=each.cooled,
                topics=topics_of(each.content, each.source, each.tags),
                source=each.source,
            )
            for each in lookups.outlines(view)
            if scope is None or (encloses(scope, each.scope) if scope else not each.scope)
        ]


def _conflicted(view: ReadTransaction) -> set[str]:
    return {
        memory.id
        for memory in lookups.maybe_opposed(view)
        if memory.standing is Standing.DISPUTED
        or challenged(memory, view.memory)
        or any(opponents(memory, view.memory, view.now))
    }
