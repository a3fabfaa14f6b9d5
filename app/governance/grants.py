"""These rules say which grant holds, and how far it reaches. Where anything is in doubt, an agent gets less."""

import unicodedata
from collections.abc import Callable, Iterable, Sequence
from functools import reduce

from muniment.app.governance.authority import Roster
from muniment.app.ledger.encoding import digest, opaque
from muniment.app.ledger.events import body_of, facts_of
from muniment.models.ledger.events import Event
from muniment.models.packets.grant import Grant, Granted
from muniment.models.scopes import overlaps

GRANTS = "grants"
"""This is a subject of every grant event."""


def agent_subject(workspace: str, agent: str) -> str:
    """Names that differ only in case are one agent, so that respelling escapes no revocation."""
    return "g-" + opaque(workspace, "agent " + unicodedata.normalize("NFKC", agent).casefold())


def token_hash(token: str) -> str:
    return digest(token.encode(errors="replace"))


def token_subject(hashed: str) -> str:
    return "t-" + hashed[:20]


def latest(events: Sequence[Event]) -> list[Event]:
    """Return those of one agent's grant events that no other replaces."""
    replaced = {earlier for event in events for earlier in (facts_of(event, Granted) or Granted()).after}
    return sorted((event for event in events if event.id not in replaced), key=lambda event: event.id)


def in_force(agent: str, events: Sequence[Event]) -> Grant:
    """Concurrent grants allow only what all of them do. One whose body is gone allows nothing."""
    grants = [body_of(event, Grant) or Grant(agent=agent, revoked=True) for event in latest(events)]
    return reduce(_common, grants) if grants else Grant(agent=agent)


def overlap(ours: Iterable[str], theirs: Sequence[str]) -> tuple[str, ...]:
    """Return the scopes that lie within both."""
    nested = (max(a, b, key=len) for a in ours for b in theirs if overlaps(a, b))
    return tuple(dict.fromkeys(nested))


def _common(a: Grant, b: Grant) -> Grant:
    both_scoped = bool(a.scopes and b.scopes)
    scopes = overlap(a.scopes, b.scopes) if both_scoped else a.scopes or b.scopes
    return a.but(
        scopes=scopes,
        boundary=min(a.boundary, b.boundary, key=lambda boundary: boundary.rank),
        budget=min(filter(None, (a.budget, b.budget)), default=None),
        rate=min(a.rate, b.rate),
        contract=a.contract.stricter(b.contract),
        revoked=a.revoked or b.revoked or (both_scoped and not scopes),
        token=a.token if a.token == b.token else None,
    )


def token_giver(grant: Grant, about: Callable[[str], Sequence[Event]]) -> str:
    """Return the key that first signed the grant's token. Later changes to the grant only carry the token forward."""
    events = about(token_subject(grant.token)) if grant.token else []
    return min(events, key=lambda event: event.order).header.actor if events else ""


def without_ended_token(grant: Grant, roster: Roster, about: Callable[[str], Sequence[Event]]) -> Grant:
    """A token ends when the member who made it is removed, because they may have kept a copy."""
    giver = roster.holder(token_giver(grant, about)) if roster.removed else None
    return grant.but(token=None) if giver and giver.id in roster.removed else grant
