"""A card holds an eligible memory, with the conflicts, dependencies and markers that must be served beside it."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Protocol

from muniment.app.governance.quoting import is_verbatim
from muniment.app.governance.records import challenged, displaced, opponents
from muniment.app.governance.succession import accepted, newest_versions
from muniment.app.packets.corpus import Corpus, Entry
from muniment.models.errors import Damaged
from muniment.models.instants import Instant, iso
from muniment.models.memories.memory import Memory
from muniment.models.vocabulary import Relation, Standing

UNANCHORED = "may be stale: a file, script or line that it names has gone or changed"


class IndexMismatch(Damaged):
    def __init__(self) -> None:
        super().__init__(
            "The index disagrees with the signed ledger.", "Run `muniment audit`, then `muniment rebuild`."
        )


class SignedSource(Protocol):
    """A source answers from signed events alone, and never from the index."""

    def memory(self, memory_id: str) -> Memory | None: ...

    def entry(self, memory_id: str) -> Entry | None: ...

    def salt(self, memory_id: str) -> bytes: ...

    def establish(self, memory_ids: Iterable[str]) -> None:
        """Verify these memories in one batch, because they are about to be asked for."""


@dataclass(frozen=True)
class Card:
    """A card names only what the recipient may see. Anything else leaves one of the fixed markers."""

    memory: Memory
    replaces: tuple[Memory, ...] = ()
    rivals: tuple[str, ...] = ()
    needs: tuple[str, ...] = ()
    markers: tuple[str, ...] = ()


class CardSet:
    """A card set makes each card on demand, since most of a corpus is never looked at."""

    def __init__(self, corpus: Corpus, source: SignedSource, valid_at: Instant, unanchored: Iterable[str] = ()) -> None:
        self.corpus = corpus
        self.prepare = source.establish
        self.lookup = source.memory
        self._entry = source.entry
        self._valid_at = valid_at
        self._unanchored = frozenset(unanchored)
        self._cards: dict[str, Card] = {}

    def __getitem__(self, memory_id: str) -> Card:
        if memory_id not in self._cards:
            memory = self.lookup(memory_id)
            if memory is None or self._entry(memory_id) != self.corpus.eligible[memory_id]:
                raise IndexMismatch
            self._cards[memory_id] = self._card(memory)
        return self._cards[memory_id]

    def may_name(self, memory_id: str) -> bool:
        memory = self.lookup(memory_id)
        return memory is not None and bool(memory.rulings or memory.successors) and self.corpus.visibility.sees(memory)

    def shadowed(self) -> set[str]:
        """Return the memories that the requested branch replaces. They are left out of its packets alone."""
        if self.corpus.visibility.branch is None:
            return set()
        on_branch = [entry.id for entry in self.corpus.eligible.values() if entry.branch]
        return {old.id for memory_id in on_branch for old in displaced(self[memory_id].memory, self.lookup)}

    def _card(self, memory: Memory) -> Card:
        notes = ["promoted by rule"] * bool(memory.rule) + _credit(memory)
        if memory.id in self._unanchored:
            notes.append(UNANCHORED)
        if (since := self.corpus.eligible[memory.id].since) > self._valid_at:
            notes.append(f"upcoming, from {iso(since).removesuffix('T00:00:00Z')}")
        if not (memory.links or memory.rivals):
            return Card(memory, markers=tuple(notes))
        eligible = self.corpus.eligible
        rivals = {*memory.rivals, *(other.id for other in opponents(memory, self.lookup, self._valid_at))}
        replaced = self._linked(memory, Relation.SUPERSEDES) if accepted(memory) else []
        needed = [self._holder(each) for each in self._linked(memory, Relation.DEPENDS_ON) if accepted(each)]
        needs = {each.id for each in needed if each} - {memory.id}
        markers = {
            "replaces something withheld": not all(map(self.corpus.visibility.sees, replaced)),
            "conflicts with something withheld": not rivals <= eligible.keys(),
            "depends on something withheld": not needs <= eligible.keys(),
            "depends on something no longer in force": None in needed,
            "replaced later": memory.standing is Standing.SUPERSEDED,
            "challenge pending": challenged(memory, self.lookup),
        }
        return Card(
            memory=memory,
            replaces=tuple(filter(self.corpus.visibility.sees, replaced)),
            rivals=tuple(sorted(rivals & eligible.keys())),
            needs=tuple(sorted(needs & eligible.keys())),
            markers=(*notes, *(marker for marker, applies in markers.items() if applies)),
        )

    def _linked(self, memory: Memory, relation: Relation) -> list[Memory]:
        return [found for link in memory.outgoing(relation) if link.confirmed and (found := self.lookup(link.target))]

    def _holder(self, needed: Memory) -> Memory | None:
        """A dependency passes to whatever replaced it."""
        versions = (needed, *newest_versions(needed, self.lookup))
        return next((each for each in versions if each.holds_at(self._valid_at)), None)


def _credit(memory: Memory) -> list[str]:
    """Name the person who was heard to say it. No memory of the first release has one."""
    if memory.claim is None or memory.claim.heard is None:
        return []
    person = re.sub(r"[^\w .@'+/-]", "", memory.claim.heard.person)
    return [f"said by {person}" if is_verbatim(memory.claim) else f"from what {person} said"]
