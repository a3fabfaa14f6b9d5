"""The first release had faults that could expose or drop a memory. This module finds what they did to a workspace.

Each check looks only at what that release wrote. `actions/review/mend.py` carries out the mends.
"""

import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

from muniment.app.governance.gate import SERVED, limit_of
from muniment.app.governance.lineage import heirs, highest, merged_into, was_raised
from muniment.app.governance.merging import merger
from muniment.app.governance.repeats import repeat_state
from muniment.app.governance.state import fold
from muniment.app.store import mirrored
from muniment.app.store.packets import receipts
from muniment.app.store.packets.verified_reader import within
from muniment.app.store.read_transaction import ReadTransaction
from muniment.app.store.safety import first_release
from muniment.models.ledger.events import Event, EventType
from muniment.models.memories.claim import PROSE
from muniment.models.memories.memory import LIVE, Memory
from muniment.models.scopes import encloses
from muniment.models.vocabulary import Boundary, Standing, Word

DEALT_WITH = "past faults dealt with"
"""This setting holds the keys of the faults that a reviewer has mended or accepted."""

_CUT_CODE = re.compile(r"[=:] *\[masked\](?:[)\]]|[\"']\w)")


class Mend(Word):
    REVISE = "revise"
    RECALL = "recall"
    UNDO_MERGE = "undo_merge"
    PROPOSE_AGAIN = "propose_again"
    BY_HAND = "by_hand"


@dataclass(frozen=True)
class PastFault:
    check: str
    memory: Memory
    sentence: str
    """It says what happened and what the mend does, in words that follow the memory's name."""
    mend: Mend
    changes: Mapping[str, Any] = field(default_factory=dict)

    @property
    def key(self) -> str:
        return f"{self.check} {self.memory.id}"

    def __str__(self) -> str:
        """An audit's result is stored, where no erasure would reach it, so it names a memory by its id alone."""
        return f"{self.memory.id} {self.sentence}"


def past_faults(view: ReadTransaction) -> list[PastFault]:
    dealt_with = set(view.settings.get(DEALT_WITH, list[str]()))
    found = (fault for memory in first_release.memories(view) for check in _CHECKS for fault in check(view, memory))
    return [fault for fault in found if fault.key not in dealt_with]


def _promoted_unseen(view: ReadTransaction, memory: Memory) -> Iterator[PastFault]:
    """A bulk promotion showed only the content of each proposal."""
    claim = memory.wording
    unseen = [name for name in SERVED[1:] if getattr(claim, name)]
    if unseen and claim.author.startswith("agent:") and (decision := _old_promotion(view, memory)):
        together = [each for each in view.ledger.about(decision.batch or "") if each.type == EventType.MEMORY_DECIDED]
        if len(together) > 1:
            fields = " and ".join(name.replace("_", " ") for name in unseen)
            sentence = f"was promoted in bulk, and is served with {fields} that no row showed. The mend removes that."
            yield PastFault("unseen", memory, sentence, Mend.REVISE, dict.fromkeys(unseen, ""))


def _left_open(view: ReadTransaction, memory: Memory) -> Iterator[PastFault]:
    """Raising a boundary hid only the earlier versions that had the very same words, and only in some reads."""
    if not was_raised(memory):
        return
    events = [each for each in view.ledger.lines_of([memory.id]) if first_release.wrote(view, each.id)]
    then = fold(events, view.roster)
    if not was_raised(then[memory.id]):
        return
    boundary, ways = then[memory.id].facts.boundary, []
    if all(not each.claim or each.claim.content != memory.wording.content for each in heirs(then[memory.id], then.get)):
        ways.append("open to `explain` and to exports")
    raised_at = min(
        each.recorded_at for each in then.values() if not was_raised(each) and each.facts.boundary is boundary
    )
    later = (each for each in receipts.served(view, memory_id=memory.id) if each.issued_at >= raised_at)
    asked = (receipts.issuance_of(view, each.packet_id) for each in later)
    if agents := sorted(
        {each.request.recipient for each in asked if each and not each.request.boundary.admits(boundary)}
    ):
        ways.append(f"served to {', '.join(agents)}")
    if boundary is Boundary.PRIVATE and within(mirrored.mirror_heads(view), view.ledger.event(memory.event)):
        ways.append("in the team's mirror")
    if ways:
        sentence = (
            f"is an earlier version of a {boundary} memory, and was still {', and '.join(ways)}. It is hidden now. "
            "The mend takes it out of seed files and the mirror; only erasing takes it from teammates' devices."
        )
        yield PastFault("open", memory, sentence, Mend.RECALL)


def _widened(view: ReadTransaction, memory: Memory) -> Iterator[PastFault]:
    """An agent's successor took the door's scope and boundary, and not those of what it replaced."""
    claim = memory.wording
    if not (memory.predecessors and claim.author.startswith("agent:") and _old_promotion(view, memory)):
        return
    olds = [each for each in view.memories(memory.predecessors) if each.claim]
    changes: dict[str, Any] = {}
    if olds and claim.scope != olds[0].wording.scope and encloses(claim.scope, olds[0].wording.scope):
        changes["scope"] = olds[0].wording.scope
    if not claim.boundary.admits(boundary := highest(each.facts.boundary for each in olds)):
        changes["boundary"] = boundary
    if changes:
        had = " and ".join(f"the {name} {value}" for name, value in changes.items())
        sentence = f"reaches further than what it replaced, which had {had}. The mend gives it that."
        yield PastFault("widened", memory, sentence, Mend.REVISE, changes)


def _below_its_packet(view: ReadTransaction, memory: Memory) -> Iterator[PastFault]:
    """A return's claims took the boundary of what it cited, and not of all that the packet carried."""
    claim = memory.wording
    if memory.standing in LIVE and claim.packet_id and (issuance := receipts.issuance_of(view, claim.packet_id)):
        boundary = highest(
            each.claim.boundary if each.claim else each.facts.boundary for each in view.memories(issuance.items)
        )
        if not claim.boundary.admits(boundary):
            sentence = f"is {claim.boundary}, but its packet carried {boundary} memory. The mend raises it."
            yield PastFault("returned", memory, sentence, Mend.REVISE, {"boundary": boundary})


def _lost_in_a_merge(view: ReadTransaction, memory: Memory) -> Iterator[PastFault]:
    """A merge took the duplicate out of force, and gave the survivor nothing."""
    survivor, ruling = view.memory(merged_into(memory) or ""), memory.ruling
    if not (survivor and survivor.claim and ruling and memory.promoted_at and memory.facts.branch is None):
        return
    heir = next(iter(heirs(survivor, view.memory)), survivor)
    if not first_release.wrote(view, ruling.event) or not heir.claim or heir.claim.content != survivor.claim.content:
        return
    before = fold((each for each in view.ledger.lines_of([memory.id]) if each.id != ruling.event), view.roster)
    plan = merger(heir, [before[memory.id]], view.now)
    if heir.promoted_at is None:
        lost = ["being in force"]
    else:
        lost = [*["must-keep"] * (plan.must_keep and not heir.must_keep), *plan.gains, *(e.what for e in plan.losses)]
    if lost and before[memory.id].holds_at(view.now) and (heir.promoted_at is None or heir.standing in LIVE):
        sentence = f"was merged into {survivor.id}, and so lost {', '.join(lost)}. The mend undoes that merge."
        yield PastFault("merged", memory, sentence, Mend.UNDO_MERGE)


def _folded_into_nothing(view: ReadTransaction, memory: Memory) -> Iterator[PastFault]:
    """Merged words counted as known after their survivor had ended."""
    survivor = view.memory(merged_into(memory) or "")
    if not (survivor and survivor.ruling) or survivor.standing in LIVE or repeat_state(memory, view.memory, view.now):
        return
    repeats = (each for each in view.ledger.about(memory.id) if each.type == EventType.MEMORY_REPEATED)
    ended = view.ledger.event(survivor.ruling.event).order
    again = any(each.order > ended and first_release.wrote(view, each.id) for each in repeats)
    if again and not any(each.standing in LIVE for each in view.with_text(memory.wording.content)):
        sentence = "was proposed again and called known, with nothing in force. The mend puts it in the inbox."
        yield PastFault("folded", memory, sentence, Mend.PROPOSE_AGAIN)


def _garbled(view: ReadTransaction, memory: Memory) -> Iterator[PastFault]:
    """Code was masked as a credential, and spelling out hidden characters could carry a text past its limit."""
    claim = memory.wording
    if memory.standing in LIVE and _CUT_CODE.search(claim.content):
        yield PastFault("masked", memory, "seems to have had code masked as a credential. Edit it.", Mend.BY_HAND)
    if any(len(getattr(claim, name)) > limit_of(name) for name in PROSE):
        yield PastFault("long", memory, "is too long for an export of it to be imported. Erase it.", Mend.BY_HAND)


def _in_a_project_named_everywhere(view: ReadTransaction, memory: Memory) -> Iterator[PastFault]:
    if memory.standing in LIVE and memory.wording.scope == "everywhere":
        sentence = "is in a project named everywhere, which no agent is served. The mend makes it apply everywhere."
        yield PastFault("everywhere", memory, sentence, Mend.REVISE, {"scope": ""})


def _old_promotion(view: ReadTransaction, memory: Memory) -> Event | None:
    """Return the first release's decision by which a memory is in force, unless a reviewer has decided since."""
    ruling = memory.ruling
    by_a_person = ruling and memory.standing is Standing.CONFIRMED and not memory.rule
    return (
        view.ledger.event(ruling.event) if ruling and by_a_person and first_release.wrote(view, ruling.event) else None
    )


_CHECKS: tuple[Callable[[ReadTransaction, Memory], Iterator[PastFault]], ...] = (
    _promoted_unseen,
    _left_open,
    _widened,
    _below_its_packet,
    _lost_in_a_merge,
    _folded_into_nothing,
    _garbled,
    _in_a_project_named_everywhere,
)
