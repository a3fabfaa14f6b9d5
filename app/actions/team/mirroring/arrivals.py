"""This module checks a teammate's events, and then adds them to the ledger."""

import re
from collections.abc import Collection, Sequence
from typing import NamedTuple

from muniment.app.actions.safety.erasure import drop_bodies
from muniment.app.actions.team.mirroring import bodies
from muniment.app.governance.authority import ROSTER, Roster
from muniment.app.governance.locality import unsettled_by
from muniment.app.governance.state import memories_named
from muniment.app.ledger.chains import break_between
from muniment.app.ledger.events import admit
from muniment.app.mirror.files import damaged
from muniment.app.store import mirrored
from muniment.app.store.write_transaction import WriteTransaction
from muniment.models.errors import Damaged
from muniment.models.ledger.events import Event, EventType, Head, Lane
from muniment.models.mirror import Harm, Segment

_END_OF_CALENDAR = 253_000_000_000_000


class TooEarly(Exception):
    """The segment continues a chain whose earlier events have not arrived."""


class Taken(NamedTuple):
    stored: list[Event]
    """These are in the ledger, whether they were added now or before."""
    new: int


def checked(segment: Segment, workspace: str) -> list[Event]:
    """Return the events, if each is signed by its actor, has the body that it names, and is of this workspace."""
    try:
        events = [admit(shown) for shown in segment.events]
    except Damaged as damage:
        raise damaged(Harm.CORRUPTED, segment.name, f"holds a bad event ({damage.cause.rstrip('.')})") from None
    for header in (event.header for event in events):
        storable = header.subjects and header.seq > 0 and all(0 <= part < _END_OF_CALENDAR for part in header.clock)
        if header.workspace != workspace or not storable or not re.fullmatch(r"[a-z]-\w{1,64}", header.chain):
            raise damaged(Harm.CORRUPTED, segment.name, "holds an event that is not of this workspace")
    if any(ROSTER in each.header.subjects and each.header.body and not each.body for each in events):
        raise damaged(Harm.CORRUPTED, segment.name, "holds a change of membership without its body")
    return events


def take(change: WriteTransaction, name: str, events: Sequence[Event], sealed: Collection[str] = ()) -> Taken:
    """Add what is new. An event that no member signed is left out, so a stranger cannot even move our clock."""
    before = change.roster
    membership = [event for event in events if ROSTER in event.header.subjects]
    roster = Roster.of(before.root, [*change.ledger.about(ROSTER), *membership]) if membership else before
    heads = change.ledger.heads()
    writers: dict[str, str] = {}
    stored, new = [], []
    for event in events:
        chain, position = event.header.chain, Head(event.header.seq, event.id)
        head = heads.get(chain)
        if not (head and position.seq <= head.seq and change.ledger.holds(chain, position)):
            if not roster.recognises(event):
                continue
            if chain not in writers:
                writers[chain] = _actor_at(change, head) if head else event.header.actor
            _require_next(name, event, head, roster, writers[chain])
            _require_no_rival_rotation(name, event, before)
            change.add(event)
            heads[chain] = position
            new.append(event)
        stored.append(event)
    if membership:
        refold_for_roster(change, before)
    bodies.account_for(change, stored, new, sealed)
    _keep_erased(change, stored)
    return Taken(stored, len(new))


def refold_for_roster(change: WriteTransaction, before: Roster) -> None:
    """Have every memory refolded that rests on an event which the roster now judges differently."""
    after = change.roster
    every = before.policies | after.policies

    def holders(key: str) -> set[str]:
        return {member.id for roster in (before, after) if (member := roster.holder(key))}

    def same_standing(key: str) -> bool:
        return before.holder(key) == after.holder(key) and before.cuts.get(key) == after.cuts.get(key)

    changed = {each for key in before.grounds | after.grounds if not same_standing(key) for each in holders(key)}
    chains = [chain for chain, head in change.ledger.heads().items() if holders(_actor_at(change, head)) & changed]
    for event in (event for chain in chains for event in change.ledger.chain(chain)):
        actor = event.header.actor
        if before.permits(event) != after.permits(event) or before.holder(actor) != after.holder(actor):
            affected = [event, *change.ledger.about(*unsettled_by(event))]
            change.touch([each for other in affected for each in memories_named(other)])
    for policy in (every[each] for each in before.policies.keys() ^ after.policies.keys()):
        governed = mirrored.unmirrored(change, policy.before.heads)
        for chain in (chain for chain in governed if chain[0] != Lane.RECEIPTS):
            events = change.ledger.chain(chain, governed[chain].start - 1)
            change.touch([each for event in events for each in memories_named(event)])
    if before.cuts != after.cuts:
        change.ledger.stop_only_for(after.recognises)


def _actor_at(change: WriteTransaction, head: Head) -> str:
    return change.ledger.event(head.hash).header.actor


def _require_next(name: str, event: Event, head: Head | None, roster: Roster, writer: str) -> None:
    header = event.header
    if header.seq > (head.seq if head else 0) + 1:
        raise TooEarly
    if break_between(head, event) or roster.holder(header.actor) != roster.holder(writer):
        signer = roster.name_of(header.actor)
        detail = f"holds an event {header.seq} of chain {header.chain}, by {signer}, that is not the chain known here"
        raise damaged(Harm.FORKED, name, detail)


def _require_no_rival_rotation(name: str, event: Event, roster: Roster) -> None:
    """Whoever stole a key that was since replaced must not be able to undo the replacement."""
    actor = event.header.actor
    if event.type == EventType.KEY_ROTATED and any(
        each.type == event.type and each.header.actor == actor for each in roster.counted.values()
    ):
        raise damaged(Harm.FORKED, name, f"replaces a key of {roster.name_of(actor)} that was already replaced")


def _keep_erased(change: WriteTransaction, events: Sequence[Event]) -> None:
    """Drop erased bodies in the same transaction, so that none is stored, whether it or its tombstone came first."""
    erased = mirrored.erased_among(change, events)
    if erased:
        drop_bodies(change, erased)
        mirrored.purge_later(change, erased)
