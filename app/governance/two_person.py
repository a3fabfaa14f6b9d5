"""Where an owner's policy asks for two people, nothing is served until both have approved it.

Invariants:
- A policy names the heads that its owner held. It governs every approval beyond them, so an approval that was signed
  out of reach of the mirror does not escape it, and what was already in force stays in force.
- People are counted by name, so another device, a new key or a second admission is still the same person.
- A version needs two people if any version that it replaces would, so an edit cannot lower the stakes to escape.
- Private memory is exempt, because no second person can read it.
"""

from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import TypeAlias

from muniment.app.governance.authority import Roster
from muniment.app.governance.succession import reachable
from muniment.app.ledger.encoding import opaque_scope
from muniment.models.instants import FOREVER
from muniment.models.ledger.events import Event
from muniment.models.ledger.facts import Decided
from muniment.models.memories.claim import Claim
from muniment.models.memories.memory import Approver, Lookup, Memory
from muniment.models.record import Record
from muniment.models.scopes import overlaps
from muniment.models.vocabulary import Boundary, Disposition, PromotionState, Relation, Standing

Decision: TypeAlias = tuple[Event, Decided]

_HELD_AS = {Standing.CONFIRMED: Standing.APPROVED_ONCE, Standing.RULED_OUT: Standing.REJECTED}


def policies_over(roster: Roster, event: Event | None = None) -> tuple[str, ...]:
    """Return the ids of the policies that govern an event, or by default those that would govern a new one."""
    earlier = {each: policy for each, policy in roster.policies.items() if not (event and policy.before.covers(event))}
    return tuple(sorted(earlier.keys() - {each for policy in earlier.values() for each in policy.after}))


def covers(roster: Roster, policies: Iterable[str], said: Claim | Record | None) -> bool:
    """Say whether one of the policies asks for two people. A wider scope counts, because it is served there too."""
    if said is None or said.boundary is Boundary.PRIVATE:
        return False
    return any(
        policy.stakes is not None
        and said.stakes.rank >= policy.stakes.rank
        and any(overlaps(each, opaque_scope(roster.workspace, said.scope)) for each in policy.scopes or ("",))
        for policy in map(roster.policies.__getitem__, policies)
    )


def allows_rule(roster: Roster, said: Claim | Record | None, result: Event | None = None) -> bool:
    """Say whether a delegated rule may promote this. A rule is no person, so it never may where two are asked for."""
    return not covers(roster, policies_over(roster, result), said)


def approvers(decisions: Sequence[Decision], roster: Roster, *, ruled_out: bool) -> tuple[Approver, ...]:
    """Return the approvals of one version that no opposite decision has cancelled, in the order of the decisions."""
    opposite = Disposition.PROMOTE if ruled_out else Disposition.REJECT
    cancelled = {each for _, facts in decisions if facts.disposition is opposite for each in facts.after}
    standing = [(event, facts) for event, facts in decisions if event.id not in cancelled]

    def saying(disposition: Disposition) -> list[Decision]:
        return [pair for pair in standing if pair[1].disposition is disposition and pair[1].ruled_out == ruled_out]

    # An import can record a memory as already retired, and that one decision is then its approval.
    chosen = saying(Disposition.REJECT) if ruled_out else saying(Disposition.PROMOTE) or saying(Disposition.RETIRE)
    found: dict[object, Approver] = {}
    for event, facts in chosen:
        name, policies = roster.name_of(event.header.actor), policies_over(roster, event)
        approver = Approver(event=event.id, by=name, at=event.at, needs_second=facts.needs_second, policies=policies)
        found.setdefault((name, facts.needs_second, policies), approver)
    return tuple(found.values())


def suffice(given: Collection[Approver], roster: Roster, versions: Collection[Claim | Record]) -> bool:
    """Say whether two people approved, or one whom nothing asked for a second. `versions` is the memory's lineage."""
    return len({each.by.lower() for each in given}) > 1 or any(
        not each.needs_second and not any(covers(roster, each.policies, version) for version in versions)
        for each in given
    )


def hold_back(memories: dict[str, Memory], roster: Roster) -> dict[str, Memory]:
    """Take out of force each memory that still lacks its second approval."""
    return memories | {each.id: _held(each) for each in memories.values() if _lacks_second(each, memories, roster)}


def asks_for_second(memory: Memory, lookup: Lookup, roster: Roster) -> bool:
    """Say whether a new approval of this memory would need another beside it."""
    policies = policies_over(roster)
    if not policies or memory.claim is None or memory.promoted_at is not None:
        return False
    lineage = _lineage(memory, lookup, (PromotionState.CONFIRMED, PromotionState.PROPOSED))
    # A private ancestor counts as what it has become, so a detour through private escapes nothing.
    return any(covers(roster, policies, version.but(boundary=memory.wording.boundary)) for version in lineage)


def awaits_second(memory: Memory) -> bool:
    """Say whether a promotion, or a ruling out, has been signed by one person and is not yet served."""
    ruled_out_once = memory.standing is Standing.REJECTED and any(each.facts.ruled_out for each in memory.rulings)
    return memory.standing is Standing.APPROVED_ONCE or ruled_out_once


def awaits_another(memory: Memory, lookup: Lookup, roster: Roster, device: str) -> bool:
    """Say whether the person at this device has done all that they can for it, and must wait for someone else."""
    theirs = memory.standing is Standing.APPROVED_ONCE and roster.name_of(device) in memory.approved_by
    return theirs and asks_for_second(memory, lookup, roster)


def adds_approval(memory: Memory, wanted: Decided, name: str) -> bool:
    """Say whether repeating a decision counts: another person makes it, or the policy no longer asks for one."""
    if wanted.disposition is not Disposition.PROMOTE and not wanted.ruled_out:
        return False
    return name not in memory.approved_by or (awaits_second(memory) and not wanted.needs_second)


def _lacks_second(memory: Memory, memories: Mapping[str, Memory], roster: Roster) -> bool:
    if not any(each.needs_second or each.policies for each in memory.approvers):
        return False

    def shared(memory_id: str) -> Memory | None:
        """Every member must reach the same answer, so the walk ends at a version that only one can read."""
        found = memories.get(memory_id)
        return found if found and found.facts.boundary is not Boundary.PRIVATE else None

    return not suffice(memory.approvers, roster, _lineage(memory, shared, (PromotionState.CONFIRMED,)))


def _lineage(memory: Memory, lookup: Lookup, states: Collection[PromotionState]) -> list[Claim]:
    """Return the claims of a memory and its ancestors, by way of supersessions in these states."""

    def replaced(memory_id: str) -> list[str]:
        links = found.outgoing(Relation.SUPERSEDES) if (found := lookup(memory_id)) else ()
        return [link.target for link in links if link.state in states]

    versions = map(lookup, {memory.id, *reachable([memory.id], replaced)})
    return [each.claim for each in versions if each and each.claim]


def _held(memory: Memory) -> Memory:
    standing = _HELD_AS.get(memory.standing, memory.standing)
    return memory.but(standing=standing, promoted_at=None, since=None, until=FOREVER, cooled_at=None, check_from=None)
