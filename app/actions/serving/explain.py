"""This action tells an agent about one memory. Whatever lies beyond its grant reads exactly as if it did not exist."""

from collections.abc import Callable

from muniment.app.actions.packets.listings import record_listing
from muniment.app.actions.serving.grants import Caller, access_of
from muniment.app.actions.workspace import Workspace
from muniment.app.governance.gate import Proposer
from muniment.app.governance.lineage import highest
from muniment.app.governance.records import standing_at, to_record
from muniment.app.governance.succession import as_reclassified
from muniment.app.ledger.events import body_of
from muniment.app.store.read_transaction import ReadTransaction
from muniment.models.errors import NotFound
from muniment.models.instants import iso
from muniment.models.ledger.events import EventType
from muniment.models.memories.claim import Repeat
from muniment.models.memories.memory import UNDECIDED, Lookup, Memory
from muniment.models.packets.packet import PacketRequest
from muniment.models.record import Record
from muniment.models.vocabulary import PromotionState, Standing

UNKNOWN_ID = "No memory that you may see has that id."
EXPLAINED = "explain"
"""This is the purpose on the receipt of an explanation."""

_READABLE = frozenset({Standing.CONFIRMED, Standing.SUPERSEDED, Standing.RETIRED, Standing.RULED_OUT})
_LONGEST_LINEAGE = 20
_AWAITS = "awaits review. It is saved, and is not served as memory until a person promotes it"
_FATES = {
    Standing.LAPSED: "lapsed without review. That is no rejection: propose it again if it still matters",
    Standing.MERGED: "was merged into another memory as a duplicate",
    Standing.SUPERSEDED: "was superseded",
    Standing.RETIRED: "was promoted, and later retired",
    Standing.RETRACTED: "was retracted: it was never true. Do not rely on it",
    Standing.WITHDRAWN: "was withdrawn",
}


def explain(workspace: Workspace, caller: Caller, reference: str) -> str:
    """Describe a reviewed memory with its lineage, and leave a receipt. Of a proposal, only its fate is told."""
    with workspace.reading() as view:
        view.ledger.require_understood()
        access = access_of(view, caller)
        agent = access.proposer
        reader = workspace.corpus_cache.reader(view)

        def readable(memory_id: str) -> bool:
            memory = reader.memory(memory_id)
            if memory is None or not _reviewed(memory):
                return False
            return agent.reaches(memory) and agent.reaches(as_reclassified(memory, reader.memory))

        def known(memory: Memory) -> bool:
            return readable(memory.id) or _concerns(view, agent, reader.memory(memory.id))

        found = view.find(reference.strip().strip("[]"), known)
        if not (memory := found and reader.memory(found.id)):
            raise NotFound(UNKNOWN_ID, "Take the id from a packet or a receipt.")
        if not readable(memory.id):
            return _fate(memory, view, readable)

        def visible(memory_id: str) -> Memory | None:
            return reader.memory(memory_id) if readable(memory_id) else None

        record = to_record(memory, visible, view.now, view.now, readable)
        replaced = _lineage(memory, visible)
    boundary = highest(each.facts.boundary for each in (memory, *replaced))
    request = PacketRequest(purpose=EXPLAINED, recipient=caller.agent, scope=access.scope, boundary=boundary)
    with workspace.writing_promptly() as change:
        record_listing(change, request, [each.id for each in (memory, *replaced)])
    lineage = (_line(f"Replaces {old.id}, no longer in force", old.wording.content) for old in replaced)
    return "\n".join([*_account(record), *lineage, *_sources(record)])


def _reviewed(memory: Memory) -> bool:
    """A proposal that was edited before its promotion is superseded too, and its text was never approved."""
    approved = memory.promoted_at is not None or memory.standing is Standing.RULED_OUT
    return approved and memory.standing in _READABLE


def _concerns(view: ReadTransaction, agent: Proposer, memory: Memory | None) -> bool:
    """Say whether the agent proposed this, holds a receipt for it, or could once be told it."""
    if memory is None or memory.claim is None:
        return False
    repeats = (event for event in view.ledger.about(memory.id) if event.type == EventType.MEMORY_REPEATED)
    said = (body_of(event, Repeat) for event in repeats)
    return agent.may_know_of(memory) or any(each and each.author == agent.author for each in said)


def _fate(memory: Memory, view: ReadTransaction, readable: Callable[[str], bool]) -> str:
    standing = standing_at(memory, view.now, view.now)
    if standing in UNDECIDED:
        return f"{memory.id} (proposed) {_AWAITS}."
    otherwise = "was rejected. Do not propose it again"
    if standing.state is PromotionState.CONFIRMED:
        otherwise = "was promoted, and lies beyond your grant"
    heirs = [*memory.successors, *(ruling.facts.to for ruling in memory.rulings if ruling.facts.to)]
    see = ", ".join(filter(readable, heirs))
    return f"{memory.id} {_FATES.get(standing, otherwise)}.{f' See {see}.' if see else ''}"


def _account(record: Record) -> list[str]:
    start, end = record.valid_time.start, record.valid_time.end
    links = [
        f"{edge.type.label} {edge.to}" for edge in record.edges if edge.promotion_state is PromotionState.CONFIRMED
    ]
    facts = {
        "Status": f"{record.standing.label}, {'in force' if record.in_force else 'not in force'}",
        "Kind": f"{record.kind.label}; {record.stakes} stakes, {record.confidence} confidence"
        + ", must keep" * record.must_keep,
        "Says": record.content,
        "Scope": record.scope or "everywhere",
        "Proposed by": record.provenance.author,
        "Decided by": record.decided_by,
        "True from": start is not None and iso(start),
        "True until": end is not None and iso(end),
        "Use": record.use_guidance,
        "Revisit": record.reopen_conditions,
        "Superseded by": ", ".join(record.superseded_by),
        "Links": "; ".join(links),
    }
    return [f"Memory {record.id}", *(_line(name, value) for name, value in facts.items() if value)]


def _lineage(memory: Memory, visible: Lookup) -> list[Memory]:
    """Return the versions that it replaces, nearest first, as far back as the agent may read."""
    line = [memory]
    for version in line:
        older = map(visible, version.predecessors)
        line += [each for each in older if each and each not in line and len(line) <= _LONGEST_LINEAGE]
    return line[1:]


def _sources(record: Record) -> list[str]:
    """These lines come last, since evidence can be long, and is what a narrow channel should lose first."""
    given = {"Source": record.provenance.source, "Evidence": record.provenance.evidence}
    return [_line(name, text) for name, text in given.items() if text]


def _line(name: str, text: object) -> str:
    """Further lines are fenced, so that no text can pass for a field."""
    return f"{name}: " + "\n  | ".join(str(text).splitlines())
