"""A branch is a line of memory beside the canonical one. It exists from the first proposal made on it."""

from collections import defaultdict

from muniment.app.actions.workspace import Workspace
from muniment.app.store.memories import lookups
from muniment.app.store.read_transaction import ReadTransaction
from muniment.models.errors import NotFound
from muniment.models.instants import Instant, Time
from muniment.models.memories.memory import LIVE, UNDECIDED, Memory
from muniment.models.value import Value
from muniment.models.vocabulary import BranchStatus, Standing

UNNAMED = "(unnamed)"
"""This stands for the branch of records that were imported as experimental, say, without a name."""


class Branch(Value):
    name: str
    status: BranchStatus
    holding: int
    """So many memories are in force on the branch."""
    pending: int
    last_change: Time

    @property
    def open(self) -> bool:
        return bool(self.holding or self.pending)


def branches(workspace: Workspace) -> list[Branch]:
    """Return the open branches first, then the most recently changed."""
    with workspace.reading() as view:
        found = [_branch(name, memories, view.now) for name, memories in _by_name(view).items()]
    return sorted(found, key=lambda branch: (not branch.open, -branch.last_change, branch.name))


def memories_on(view: ReadTransaction, name: str) -> list[Memory]:
    """Return the oldest first. The name's letter case matters only if two branches differ by it."""
    every, name = _by_name(view), name.strip()
    alike = [memories for each, memories in every.items() if each.casefold() == name.casefold()]
    if name not in every and len(alike) != 1:
        raise NotFound(f"No branch is named {name[:80]!r}.", "Take its name from `muniment branches list`.")
    return every.get(name) or alike[0]


def _by_name(view: ReadTransaction) -> dict[str, list[Memory]]:
    grouped: dict[str, list[Memory]] = defaultdict(list)
    for memory in lookups.on_branches(view):
        if memory.claim and memory.standing is not Standing.WITHDRAWN:
            grouped[memory.claim.branch or UNNAMED].append(memory)
    return dict(grouped)


def _branch(name: str, memories: list[Memory], now: Instant) -> Branch:
    def changed_at(memory: Memory) -> Instant:
        return max([memory.recorded_at, *(ruling.at for ruling in memory.rulings)])

    def closed_as(memory: Memory) -> BranchStatus | None:
        return memory.ruling.facts.branch_status if memory.ruling else None

    latest = max(
        reversed(memories), key=lambda memory: (memory.standing in LIVE, bool(closed_as(memory)), changed_at(memory))
    )
    return Branch(
        name=name,
        status=closed_as(latest) or latest.wording.branch_status,
        holding=sum(memory.holds_at(now) for memory in memories),
        pending=sum(memory.standing in UNDECIDED for memory in memories),
        last_change=max(map(changed_at, memories)),
    )
