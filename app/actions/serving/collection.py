"""A collection is the memory with one tag, offered to an agent as something that it can list, change and delete.

The drop-ins for other memory tools are built on it. Its invariants are:
- An agent sees what is in force within its grant, overlaid with its own pending changes. No other agent sees those.
- All that is served of a memory is in its content, which is what the reviewer read.
- The index only finds entries. Each is checked against signed events before it is served, and leaves a receipt.
- A write is a proposal, and a removal is a proposal to retire. Changing one's own pending write takes that one back,
  so a reviewer sees only the last state of something that an agent edited twenty times.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple

from muniment.app.actions.intake.amending import take_back
from muniment.app.actions.packets.listings import record_listing
from muniment.app.actions.serving.agent_api import submit_under
from muniment.app.actions.serving.grants import Access, Caller, access_of
from muniment.app.actions.workspace import Workspace
from muniment.app.governance.gate import lapsed
from muniment.app.governance.records import object_id
from muniment.app.packets.cards import IndexMismatch
from muniment.app.store.memories.tagged import tagged
from muniment.app.store.packets.verified_reader import VerifiedReader
from muniment.app.store.read_transaction import ReadTransaction
from muniment.app.store.write_transaction import WriteTransaction
from muniment.models.errors import BadInput, Refused
from muniment.models.instants import Instant
from muniment.models.memories.claim import Draft, Intake
from muniment.models.memories.memory import AWAITING_REVIEW, Memory
from muniment.models.packets.packet import PacketRequest
from muniment.models.scopes import encloses
from muniment.models.vocabulary import Boundary, Kind, Level, Relation, Standing


class Layout(NamedTuple):
    """This says how one drop-in marks its memories and reads them back."""

    tag: str
    read: Callable[[str], object]
    """It returns None for a content that is not in the drop-in's form."""


class Entry(NamedTuple):
    id: str
    content: str
    created_at: Instant
    updated_at: Instant
    recency: tuple[bool, Instant, int]
    """Of two entries for one thing, the greater counts. The agent's own pending write beats any that is in force."""


class NotStored(Refused):
    """The gate took a change for a repeat, so the collection does not show it."""


@contextmanager
def opened(
    workspace: Workspace, caller: Caller, layout: Layout, purpose: str, *, writes: bool = False, naming: str = ""
) -> Iterator["Collection"]:
    """Open a collection for one call. Its writes and its receipt are committed before the block ends, or none are.

    `purpose` goes on the receipt, so it must not quote the agent. A call about one entry may give words in `naming`
    that the entry must hold, and is then spared reading the rest. A call that `writes` waits for any long write to
    end, because its writer must be able to read it back at once.
    """
    with workspace.writing() if writes else workspace.reading() as view:
        view.ledger.require_understood()
        access = access_of(view, caller)
        request = access.limited(PacketRequest(purpose=purpose, recipient=caller.agent, boundary=access.grant.boundary))
        collection = Collection(view, workspace.corpus_cache.reader(view), access, caller.branch, layout, naming)
        yield collection
        served = collection.checked_ids()
        if served and isinstance(view, WriteTransaction):
            record_listing(view, request, served)
    if served and not writes:
        with workspace.writing_promptly() as change:
            record_listing(change, request, served)


class Collection:
    def __init__(
        self, view: ReadTransaction, reader: VerifiedReader, access: Access, branch: str, layout: Layout, naming: str
    ) -> None:
        self._view, self._reader, self._access, self._branch, self._layout = view, reader, access, branch, layout
        rows = tagged(view, layout.tag, access.scope, access.proposer.author, naming)
        waiting = view.memories(row.id for row in rows if not row.in_force)
        self._pending = {memory.id: memory for memory in waiting if self._is_own_pending(memory)}
        permitted = {boundary.value for boundary in Boundary if access.grant.boundary.admits(boundary)}
        self._entries = {
            row.id: Entry(
                row.id,
                row.content,
                row.first_recorded_at,
                row.recorded_at,
                (not row.in_force, row.recorded_at, row.number),
            )
            for row in rows
            if row.id in self._pending or (row.in_force and row.boundary in permitted)
        }
        if naming:  # A proposal to retire an entry, or to rename it, does not hold its name.
            sources = (link.source for memory in view.memories(self._entries) for link in memory.incoming())
            self._pending |= {memory.id: memory for memory in view.memories(sources) if self._is_own_pending(memory)}
        self._by_content = {entry.content: entry for entry in self._entries.values()}
        self._found = frozenset(self._entries)
        self._served: dict[str, str] = {}

    def entries(self) -> list[Entry]:
        """Return what the agent sees, oldest first. Pass to `serve` whichever of them a reply discloses."""
        hidden = {target for memory in self._pending.values() for target in _replaced_by(memory)}
        return [entry for entry in self._entries.values() if entry.id not in hidden]

    def serve(self, entries: Iterable[Entry]) -> None:
        self._served.update((entry.id, entry.content) for entry in entries if entry.id in self._found)

    def write(self, content: str, replacing: Sequence[Entry] = ()) -> Entry:
        """Propose an entry in place of some others, and return it as it was stored. Raises NotStored."""
        if len(replacing) == 1 and replacing[0].content == content:
            return replacing[0]
        lineage = [object_id(self._pending[entry.id]) for entry in replacing if entry.id in self._pending]
        targets = self._take_back(replacing)
        if (known := self._by_content.get(content)) and known.id in self._entries:
            self._restore(known)
            self._retire(target for target in targets if target != known.id)
            return known
        return self._store(content, targets, "".join(lineage[:1]))

    def remove(self, entries: Sequence[Entry]) -> None:
        """Propose to retire these. Raises NotStored, after doing the rest, if a reviewer has refused one before."""
        self._retire(self._take_back(entries))

    def checked_ids(self) -> list[str]:
        """Check all that was served against signed events, and return the ids of the reviewed entries among it."""
        self._reader.establish(self._served)
        reviewed = []
        for memory_id, content in self._served.items():
            memory = self._reader.memory(memory_id)
            if not (memory and memory.claim and memory.claim.content == content):
                raise IndexMismatch
            if self._is_granted(memory):
                reviewed.append(memory_id)
            elif not self._is_own_pending(memory):
                raise IndexMismatch
        return reviewed

    def _is_granted(self, memory: Memory) -> bool:
        within = encloses(memory.wording.scope, self._access.scope) and self._access.proposer.reaches(memory)
        return within and memory.in_force(self._view.now)

    def _is_own_pending(self, memory: Memory) -> bool:
        """A pending edit quotes what it replaces, so it too is hidden once the grant no longer reaches that."""
        proposer, boundary = self._access.proposer, memory.facts.boundary
        if not (memory.claim and memory.claim.author == proposer.author and self._layout.tag in memory.claim.tags):
            return False
        permitted = proposer.boundary.admits(boundary) or (boundary is Boundary.INTERNAL and not _replaced_by(memory))
        return permitted and memory.standing in AWAITING_REVIEW and not lapsed(memory, self._view.now)

    def _store(self, content: str, targets: Sequence[str], lineage: str = "") -> Entry:
        named = {"object_id": lineage} if lineage and not targets else {}
        memory, state = self._propose(Draft.parse({"content": content, **named}), targets)
        if state is Intake.PREVIOUSLY_REJECTED:
            raise NotStored("A reviewer has rejected this before.", "Do not write it again.")
        if state is not Intake.PROPOSED:
            raise NotStored("It differs too little from a memory that is already there.", "Leave it as it is.")
        if self._layout.read(stored := memory.wording.content) is None:
            raise BadInput("It holds a credential that cannot be masked in place.", "Leave the credential out.")
        entry = Entry(memory.id, stored, memory.recorded_at, memory.recorded_at, (True, memory.recorded_at, 0))
        self._entries[entry.id] = self._by_content[stored] = entry
        return entry

    def _retire(self, targets: Iterable[str]) -> None:
        """A notice quotes nothing of the old text, which must stay erasable in one place."""
        states = set()
        for target in targets:
            content = f"Retire {target}: {self._access.grant.agent} deleted it."
            notice = Draft(content=content, kind=Kind.EVENT, stakes=Level.LOW)
            states.add(self._propose(notice, [target], retires=True)[1])
        if Intake.PREVIOUSLY_REJECTED in states:
            raise NotStored("A reviewer has decided to keep this.", "Do not delete it again.")

    def _propose(self, draft: Draft, targets: Sequence[str], *, retires: bool = False) -> tuple[Memory, Intake]:
        draft = draft.but(tags=(self._layout.tag,)).linked(Relation.SUPERSEDES, *targets)
        receipt = submit_under(self._change, self._access, draft, self._branch, retires=retires)
        memory = self._change.get(receipt.id)
        if receipt.state is Intake.PROPOSED:
            self._pending[memory.id] = memory
        return memory, receipt.state

    def _take_back(self, entries: Sequence[Entry]) -> list[str]:
        """Take back those that are the agent's own and untouched. Return what a new version must supersede instead."""
        targets = []
        for entry in entries:
            pending = self._pending.get(entry.id)
            targets += _replaced_by(pending) if pending else []
            if not (pending and self._withdrawn(pending)):
                targets.append(entry.id)
        live = {Standing.CONFIRMED, *AWAITING_REVIEW}
        return [memory.id for memory in self._view.memories(dict.fromkeys(targets)) if memory.standing in live]

    def _restore(self, entry: Entry) -> None:
        """Undo the agent's pending removal of an entry. A write that was to replace it stays, as an addition."""
        for memory in [each for each in self._pending.values() if entry.id in _replaced_by(each)]:
            if not self._withdrawn(memory):
                raise NotStored("A reviewer is deciding on its deletion.", "Wait for their decision.")
            if not memory.wording.retires:
                self._store(memory.wording.content, [each for each in _replaced_by(memory) if each != entry.id])

    def _withdrawn(self, memory: Memory) -> bool:
        """Withdraw a proposal, unless a reviewer has touched it or another device made it."""
        if not take_back(self._change, memory):
            return False
        del self._pending[memory.id]
        self._entries.pop(memory.id, None)
        return True

    @property
    def _change(self) -> WriteTransaction:
        assert isinstance(self._view, WriteTransaction), "The collection was opened for reading."
        return self._view


def _replaced_by(memory: Memory) -> list[str]:
    return [link.target for link in memory.outgoing(Relation.SUPERSEDES)]
