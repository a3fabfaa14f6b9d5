"""This action reads what surrounds one memory: its line of succession and its typed links."""

from typing import NamedTuple

from muniment.app.actions.workspace import Workspace
from muniment.app.governance.succession import reachable
from muniment.app.store.read_transaction import ReadTransaction
from muniment.models.memories.memory import Link, Memory
from muniment.models.record import Record
from muniment.models.vocabulary import PromotionState, Relation


class LinkGraph(NamedTuple):
    centre: str
    records: dict[str, Record]
    lineage: list[str]
    """This holds the memory and every version that it replaced or that replaced it, oldest first."""
    links: list[Link]
    """These are the confirmed supersessions within the lineage, then its own other links. None is rejected."""


def link_graph(workspace: Workspace, reference: str) -> LinkGraph:
    with workspace.reading() as view:
        centre = view.get(reference)

        def older(memory_id: str) -> list[str]:
            return [link.target for link in _replacements(view, view.get(memory_id))]

        ancestors = reachable([centre.id], older)
        line = view.memories({centre.id} | ancestors | reachable([centre.id], lambda each: view.get(each).successors))
        line.sort(key=lambda memory: (memory.promoted_at or memory.recorded_at, memory.recorded_at, memory.tick))
        lineage = [memory.id for memory in line]
        succession = [link for memory in line for link in _replacements(view, memory) if link.target in lineage]
        own = [link for link in centre.links if link.state is not PromotionState.REJECTED and link not in succession]
        found = view.memories(dict.fromkeys([*lineage, *(link.other(centre.id) for link in own)]))
        records = {memory.id: view.record(memory) for memory in found}
        return LinkGraph(
            centre.id, records, lineage, succession + [link for link in own if link.other(centre.id) in records]
        )


def _replacements(view: ReadTransaction, memory: Memory) -> list[Link]:
    links = memory.outgoing(Relation.SUPERSEDES)
    return [link for link in links if (old := view.memory(link.target)) and memory.id in old.successors]
