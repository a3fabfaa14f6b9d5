"""Every memory in force, reduced to what a map needs."""

import re
from functools import lru_cache
from typing import NamedTuple

from muniment.app.actions.workspace import Workspace
from muniment.app.governance.records import challenged, opponents
from muniment.app.packets.terms import terms
from muniment.app.store.memories import lookups
from muniment.app.store.packets.receipts import use_counts
from muniment.app.store.read_transaction import ReadTransaction
from muniment.models.scopes import encloses
from muniment.models.vocabulary import Kind, Level, Standing

_BY_STAKES = {Level.LOW: 1, Level.MEDIUM: 2, Level.HIGH: 4}
_OPEN = (Kind.OPEN_LOOP, Kind.OPEN_QUESTION)
_WORD = re.compile(r"[^\W\d_][\w+#]*")
_NO_TOPIC = frozenset(
    terms(
        "after again all also always any because before between but can cannot could don't each every first get go if "
        "keep last live made make may more most must need never new next not now off once one only other out over own "
        "per run same should since some still take than then these those through two under until use used via while"
    )
)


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
    """What it might be filed under, each with its spelling here. A tag's key starts with #."""

    @property
    def weight(self) -> int:
        """Each doubling of its reported uses counts its stakes once more."""
        return _BY_STAKES[self.stakes] * (1 + self.uses.bit_length())


def survey(workspace: Workspace, scope: str | None = None) -> list[Point]:
    """With what is disputed. Given a scope: it and those below it, where the empty one stands for itself alone."""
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
                topics=_topics(each.content, each.tags),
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


def _topics(content: str, tags: list[str]) -> dict[str, str]:
    words = dict(pair for word in _WORD.findall(content) for pair in _stems(word))
    return words | {f"#{tag.casefold()}": tag for tag in tags}


@lru_cache(maxsize=50_000)
def _stems(word: str) -> tuple[tuple[str, str], ...]:
    """A run of a script without spaces gives its pairs of characters."""
    found = [term for term in terms(word) if len(term) > 1 and term not in _NO_TOPIC]
    return tuple((term, word if len(found) == 1 else term) for term in found)
