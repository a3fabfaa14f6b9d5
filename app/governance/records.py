"""This module gives a memory as it reads at one time, to one reader."""

from collections.abc import Callable, Iterator

from muniment.app.governance import policy
from muniment.app.governance.gate import lapsed
from muniment.app.governance.succession import newest_versions, reachable
from muniment.models.instants import DAWN, Instant, iso
from muniment.models.memories.claim import Claim, Reference
from muniment.models.memories.memory import AWAITING_REVIEW, UNDECIDED, Lookup, Memory
from muniment.models.record import Provenance, Record, TransactionTime, ValidTime
from muniment.models.vocabulary import EpistemicStatus, Flag, PromotionState, Relation, Standing

_NO_TEXT = Claim(content="", author="")


def object_id(memory: Memory) -> str:
    return (memory.claim and memory.claim.object_id) or "o" + memory.id[1:]


def version(memory: Memory) -> str:
    return (memory.claim and memory.claim.version) or "v1"


def opponents(memory: Memory, lookup: Lookup, valid_at: Instant) -> Iterator[Memory]:
    """Yield the other side of each confirmed conflict, where it holds."""
    for link in memory.links:
        if link.relation is Relation.CONTRADICTS and link.confirmed:
            other = lookup(link.other(memory.id))
            if other and other.holds_at(valid_at) and other.facts.branch in (None, memory.facts.branch):
                yield other


def challenged(memory: Memory, lookup: Lookup) -> bool:
    """Say whether a proposal that awaits review says that this is wrong or out of date."""
    for link in memory.incoming():
        if link.relation in (Relation.CONTRADICTS, Relation.SUPERSEDES) and link.state is PromotionState.PROPOSED:
            source = lookup(link.source)
            if source and source.standing in AWAITING_REVIEW and not source.erased:
                return True
    return False


def changed_targets(memory: Memory, lookup: Lookup) -> dict[str, list[Memory]]:
    """Map each version that a proposal means to replace, and that is already replaced, to what stands there now."""
    changed = {}
    for link in memory.outgoing(Relation.SUPERSEDES):
        target = lookup(link.target) if link.state is PromotionState.PROPOSED else None
        if target and target.successors:
            changed[target.id] = [each for each in newest_versions(target, lookup) if each.id != memory.id]
    return {target: newest for target, newest in changed.items() if newest}


def displaced(memory: Memory, lookup: Lookup) -> list[Memory]:
    """Return the canonical memories that a branch's memory replaces there, itself or through its earlier versions."""

    def replaced(memory_id: str) -> list[str]:
        version = lookup(memory_id)
        if version is None or version.facts.branch is None:
            return []
        state = PromotionState.PROPOSED if version.standing in UNDECIDED else PromotionState.CONFIRMED
        return [link.target for link in version.outgoing(Relation.SUPERSEDES) if link.confirmed or link.state is state]

    ancestors = map(lookup, sorted(reachable([memory.id], replaced)))
    return [each for each in ancestors if each and each.facts.branch is None]


def flags(memory: Memory, lookup: Lookup) -> tuple[Flag, ...]:
    stale = memory.standing in UNDECIDED and changed_targets(memory, lookup)
    return (*(memory.claim or _NO_TEXT).flags, *([Flag.TARGET_CHANGED] if stale else []))


def standing_at(memory: Memory, as_of: Instant, valid_at: Instant) -> Standing:
    if memory.erased:
        return Standing.ERASED
    if lapsed(memory, as_of):
        return Standing.LAPSED
    if memory.standing is Standing.CONFIRMED and memory.since is not None and not memory.holds_at(valid_at):
        return Standing.SCHEDULED if valid_at < memory.since else Standing.EXPIRED
    return memory.standing


def to_record(
    memory: Memory,
    lookup: Lookup,
    as_of: Instant,
    valid_at: Instant,
    may_name: Callable[[str], bool] = lambda memory_id: True,
) -> Record:
    """`may_name` says which other memories the reader may learn the ids of."""
    claim = memory.claim or _NO_TEXT
    ruling = memory.ruling
    review_by = ruling.facts.review_by if ruling else None
    standing = standing_at(memory, as_of, valid_at)
    links = [link for link in memory.outgoing() if may_name(link.target)]
    return Record(
        id=memory.id,
        object_id=object_id(memory),
        version=version(memory),
        content=claim.content,
        short_form=claim.short_form,
        kind=claim.kind,
        truth_class=policy.truth_class(claim),
        epistemic_status=_epistemic_status(memory, lookup, valid_at),
        promotion_state=standing.state,
        confidence=claim.confidence,
        stakes=claim.stakes,
        must_keep=memory.must_keep,
        in_force=memory.in_force(valid_at),
        standing=standing,
        scope=claim.scope,
        boundary=memory.facts.boundary,
        branch=claim.branch,
        branch_status=(ruling and ruling.facts.branch_status) or claim.branch_status,
        provenance=Provenance(
            source=claim.source,
            author=claim.author,
            recorded_at=memory.recorded_at,
            trust=claim.trust,
            evidence=claim.evidence,
            packet_id=claim.packet_id or None,
            heard=claim.heard,
        ),
        valid_time=_valid_time(memory),
        transaction_time=TransactionTime(recorded_at=memory.recorded_at, promoted_at=memory.promoted_at),
        supersedes=tuple(
            link.target
            for link in links
            if link.relation is Relation.SUPERSEDES and link.state is not PromotionState.REJECTED
        ),
        superseded_by=tuple(filter(may_name, memory.successors)),
        edges=tuple(Reference(type=link.relation, to=link.target, promotion_state=link.state) for link in links),
        unresolved=claim.unresolved,
        reopen_conditions=f"Review by {iso(review_by)[:10]}." if review_by else claim.reopen_conditions,
        review_by=review_by,
        use_guidance=claim.use_guidance,
        applies_when=claim.applies_when,
        guard=memory.guard,
        tags=claim.tags,
        flags=flags(memory, lookup),
        repeats=memory.repeats,
        decided_by=ruling.by if ruling else None,
        approved_by=memory.approved_by,
        rule=memory.rule,
        cooled=memory.cooled_at is not None,
        claimed=claim.claimed,
    )


def _epistemic_status(memory: Memory, lookup: Lookup, valid_at: Instant) -> EpistemicStatus:
    if memory.standing is Standing.SUPERSEDED and not memory.holds_at(valid_at):
        return EpistemicStatus.SUPERSEDED
    if memory.standing is Standing.DISPUTED or any(opponents(memory, lookup, valid_at)):
        return EpistemicStatus.CONTESTED
    return policy.epistemic_status(memory.claim or _NO_TEXT)


def _valid_time(memory: Memory) -> ValidTime:
    """Return the time in which it holds once promoted, and until then the time that it claims."""
    if memory.since is None:
        return ValidTime(start=memory.facts.valid_from, end=memory.facts.valid_to)
    ends = memory.successors or memory.standing is Standing.RETIRED
    start = None if memory.since == DAWN else memory.since
    return ValidTime(start=start, end=max(memory.since, memory.until - 1) if ends else memory.facts.valid_to)
