"""These rules say how one memory differs between two readings of the ledger."""

from collections.abc import Iterator
from typing import NamedTuple

from muniment.app.governance.records import object_id
from muniment.app.governance.succession import accepted
from muniment.models.instants import Instant
from muniment.models.memories.difference import ChangeType, Difference
from muniment.models.memories.memory import Lookup, Memory
from muniment.models.vocabulary import Relation, Standing

_HOLDING = (Standing.CONFIRMED, Standing.SUPERSEDED)


class Reading(NamedTuple):
    """This is memory as it was known at one time."""

    memory: Lookup
    at: Instant


def difference(kind: ChangeType, memory: Memory, **details: object) -> Difference:
    found = Difference(type=kind, id=memory.id, object_id=object_id(memory)).but(**details)
    if (claim := memory.claim) is None:
        return found
    return found.but(
        content=claim.content,
        source=claim.source,
        scope=claim.scope,
        branch=claim.branch if memory.facts.branch else "",
    )


def changes(memory_id: str, before: Reading, after: Reading) -> Iterator[Difference]:
    """Give the net effect. What was done and undone in between leaves no change."""
    old, new = before.memory(memory_id), after.memory(memory_id)
    if new is None or (old is None and new.standing is Standing.WITHDRAWN):
        return
    if new.erased:
        yield from [] if old and old.erased else [difference(ChangeType.ERASED, new)]
        return
    yield from _of_standing(old, new, after)
    yield from _of_links(old, new)
    if old and old.standing is new.standing is Standing.CONFIRMED:
        yield from _of_must_keep_and_cooling(old, new)
    elif new.cooled_at and new.standing is Standing.CONFIRMED:
        yield difference(ChangeType.COOLED, new, at=new.cooled_at)
    if new.standing in _HOLDING and new.since is not None and new.since < new.until:
        if max(before.at, new.promoted_at or 0) < new.since <= after.at:
            yield difference(ChangeType.TOOK_EFFECT, new, at=new.since)
        newly_replaced = new.successors and not (old and old.successors)
        if max(before.at, new.promoted_at or 0) < new.until <= after.at and not newly_replaced:
            yield difference(ChangeType.EXPIRED, new, at=new.until)


def _decided(kind: ChangeType, memory: Memory) -> Difference:
    ruling = memory.ruling
    if ruling is None:
        return difference(kind, memory, at=memory.reopened_at)
    merged_into = ruling.facts.to if kind is ChangeType.MERGED else None
    return difference(kind, memory, at=ruling.at, by=ruling.by, other=merged_into, why=ruling.reason)


def _of_standing(old: Memory | None, new: Memory, after: Reading) -> Iterator[Difference]:
    was_accepted = old is not None and accepted(old)
    if accepted(new) and not was_accepted:
        promotion = _decided(ChangeType.PROMOTED, new)
        still_the_ruling = new.standing in _HOLDING
        yield (
            promotion.but(at=new.promoted_at)
            if still_the_ruling
            else promotion.but(at=new.promoted_at, by=None, why="")
        )
    if old and old.standing is new.standing:
        return
    match new.standing:
        case Standing.PENDING | Standing.DERIVED if old is None or old.standing in (
            Standing.DERIVED,
            Standing.WITHDRAWN,
        ):
            yield difference(ChangeType.PROPOSED, new, at=new.recorded_at, by=new.claim and new.claim.author)
        case Standing.PENDING | Standing.DERIVED:
            yield _decided(ChangeType.REOPENED, new).but(why="Its rule no longer counts." if new.reopened_at else "")
        case Standing.CONFIRMED:
            yield from [difference(ChangeType.RESTORED, new)] if was_accepted else []
        case Standing.SUPERSEDED:
            successor = after.memory(new.successors[0]) or new
            made = _decided(ChangeType.SUPERSEDED, successor)
            yield difference(made.type, new, at=made.at, by=made.by, other=successor.id, why=made.why)
        case standing:
            yield _decided(ChangeType(standing.value), new)


def _of_must_keep_and_cooling(old: Memory, new: Memory) -> Iterator[Difference]:
    if old.must_keep != new.must_keep:
        yield _decided(ChangeType.MUST_KEEP_SET if new.must_keep else ChangeType.MUST_KEEP_CLEARED, new)
    elif set(new.decisions) - set(old.decisions):
        yield _decided(ChangeType.RENEWED, new)
    if bool(old.cooled_at) != bool(new.cooled_at):
        yield difference(
            ChangeType.COOLED if new.cooled_at else ChangeType.WARMED, new, at=new.cooled_at or new.warmed_at
        )


def _of_links(old: Memory | None, new: Memory) -> Iterator[Difference]:
    def confirmed(memory: Memory | None) -> set[tuple[Relation, str]]:
        links = memory.outgoing() if memory else ()
        return {
            (link.relation, link.target) for link in links if link.confirmed and link.relation != Relation.SUPERSEDES
        }

    had, has = confirmed(old), confirmed(new)
    for relation, target in sorted(had ^ has):
        kind = ChangeType.LINKED if (relation, target) in has else ChangeType.UNLINKED
        yield difference(kind, new, other=target, why=f"{relation.label} {target}")
