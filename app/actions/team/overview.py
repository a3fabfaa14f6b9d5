"""These actions read the team's members, mirror, disputes and escalations. None of them uses the network."""

from collections.abc import Iterator, Sequence

from muniment.app.actions.library.log import log_entry
from muniment.app.actions.packets.assembling import LAST_SYNC
from muniment.app.actions.serving.grants import grant_events, grant_of, granted_agents
from muniment.app.actions.team.devices import SHORT_ID, answering_to
from muniment.app.actions.workspace import Workspace
from muniment.app.governance import grants
from muniment.app.governance.authority import Roster
from muniment.app.governance.delegation import RULES
from muniment.app.governance.roles import Member
from muniment.app.governance.two_person import policies_over
from muniment.app.ledger.encoding import opaque_scope
from muniment.app.store import mirrored
from muniment.app.store.memories import by_scope, contributions
from muniment.app.store.memories.finding import OLDEST_THEN_BY_ID, find_ids
from muniment.app.store.memories.rules import rules_in
from muniment.app.store.read_transaction import ReadTransaction
from muniment.app.store.safety import misdated
from muniment.models.errors import BadInput, NotFound, UpgradeNeeded
from muniment.models.instants import local
from muniment.models.ledger.events import Event, EventType
from muniment.models.memories.filter import MemoryFilter
from muniment.models.memories.memory import Ruling
from muniment.models.review.delegation import RuleMode
from muniment.models.scopes import enclosing
from muniment.models.team.status import (
    Contribution,
    Dispute,
    Escalation,
    LeftBehind,
    MirrorStatus,
    SecondReviewer,
    Side,
    Teammate,
    TeamStatus,
)
from muniment.models.vocabulary import Standing

FINGERPRINT = "join fingerprint"

_UNNAMED_SCOPE = "(a scope with no memory yet)"


def mirror_status(workspace: Workspace) -> MirrorStatus:
    """Say how the mirror stands. This is cheap enough to poll."""
    with workspace.reading() as view:
        admitted = workspace.device.key in view.roster.devices
        return MirrorStatus(
            mirror=view.settings.get(mirrored.URL, None),
            last_sync=view.settings.get(LAST_SYNC, None),
            failure=view.settings.get(mirrored.FAILURE, None),
            unmirrored=sum(map(len, mirrored.unmirrored(view, mirrored.mirror_heads(view)).values())),
            fingerprint=None if admitted else view.settings.get(FINGERPRINT, None),
            warnings=tuple(dict.fromkeys(_warnings(view))),
        )


def status(workspace: Workspace) -> TeamStatus:
    mirror = mirror_status(workspace)
    with workspace.reading() as view:
        me = view.roster.devices.get(workspace.device.key)
        return TeamStatus(
            **dict(mirror.but(warnings=(*mirror.warnings, *_postponed(view)))),
            workspace=workspace.id,
            members=_teammates(view, me),
            disputes=len(_disputes(view)),
            escalations=_escalations(view, me),
            two_person=_second_reviewers(view),
        )


def disputes(workspace: Workspace) -> list[Dispute]:
    """List the disputes, oldest first."""
    with workspace.reading() as view:
        return _disputes(view)


def contributed(workspace: Workspace, member_id: str, limit: int = 50) -> list[Contribution]:
    """List a member's latest events that count."""
    with workspace.reading() as view:
        member = view.roster.holder(member_id)
        events = contributions.signed_lately(view, view.roster.keys_of(member), limit) if member else []
        return [_contribution(view, event) for event in events if view.roster.permits(event)]


def left_behind(workspace: Workspace, member_id: str) -> LeftBehind:
    """List the tokens, grants and rules of a member who has been removed."""
    with workspace.reading() as view:
        roster = view.roster
        theirs = roster.keys_of(member) if (member := roster.holder(member_id)) else []
        tokens, held = [], []
        for agent in granted_agents(view):
            events = grant_events(view, grants.agent_subject(workspace.id, agent))
            if grants.token_giver(grants.in_force(agent, events), view.ledger.about) in theirs:
                tokens.append(agent)
            if any(event.header.actor in theirs for event in grants.latest(events)):
                held.append(grant_of(view, agent))
        signed = {event.subject for event in view.ledger.about(RULES) if event.header.actor in theirs}
        rules = [rule.id for rule in rules_in(view) if rule.id in signed and rule.mode is not RuleMode.REVOKED]
    standing = tuple(grant for grant in held if not grant.revoked)
    return LeftBehind(tokens=tuple(tokens), grants=standing, rules=tuple(rules))


def other_reviewers(workspace: Workspace, memory_ids: Sequence[str]) -> dict[str, str]:
    """Map the id of each teammate who could decide on all of these memories to their name."""
    with workspace.reading() as view:
        me, scopes = view.roster.devices.get(workspace.device.key), [view.get(each).facts.scope for each in memory_ids]
        return {
            each.id: each.name for each in view.roster.present() if each != me and all(map(each.decides_in, scopes))
        }


def find_member(roster: Roster, name: str) -> Member:
    """Find a present member by name, in any letter case, or by the start of their id."""
    found = answering_to(name, roster.present())
    if len(found) > 1:
        ids = ", ".join(member.id[:SHORT_ID] for member in found)
        raise BadInput(f"More than one member is named {found[0].name}.", f"Give one of their ids: {ids}.")
    if not found:
        raise NotFound(f"No present member is named {name[:80]!r}.", "See `muniment team status`.")
    return found[0]


def _warnings(view: ReadTransaction) -> Iterator[str]:
    try:
        view.ledger.require_understood()
    except UpgradeNeeded:
        newer = (event for event in view.ledger.not_understood() if view.roster.recognises(event))
        names = ", ".join(sorted({view.roster.name_of(event.header.actor) for event in newer}))
        yield (
            f"Writes and packets have stopped at an event from a newer Muniment, signed by {names or 'nobody'}. "
            "Upgrade. If no such release exists, an owner can remove that member, which voids the event."
        )
    if lacking := mirrored.lacking(view):
        yield (
            f"Events that reached this device without their text: {len(lacking):,}. "
            "It comes back once a member who has it syncs."
        )
    for event in misdated.heads(view):
        yield (
            f"A clock of {view.roster.name_of(event.header.actor)} wrote the date {local(event.at, '%Y-%m-%d')}. "
            "Have it set right. `muniment team status` lists any decisions that wait for such a date."
        )


def _postponed(view: ReadTransaction) -> Iterator[str]:
    for event in {event.batch: event for event in misdated.postponed(view)}.values():
        yield (
            f"A decision by {view.roster.name_of(event.header.actor)} is dated {local(event.at, '%Y-%m-%d')}, "
            f"and waits until then. Run `muniment undo {event.id[:12]}`, and decide again."
        )


def _scope_names(view: ReadTransaction) -> dict[str, str]:
    """Map the opaque id of each scope that is in use to its name."""
    scopes = {step for scope in by_scope.scopes_in_use(view) for step in enclosing(scope)}
    return {opaque_scope(view.roster.workspace, scope): scope for scope in scopes}


def _second_reviewers(view: ReadTransaction) -> tuple[SecondReviewer, ...]:
    names = _scope_names(view)
    return tuple(
        SecondReviewer(stakes=policy.stakes, scopes=tuple(names.get(each, _UNNAMED_SCOPE) for each in policy.scopes))
        for policy in (view.roster.policies[each] for each in policies_over(view.roster))
        if policy.stakes
    )


def _teammates(view: ReadTransaction, me: Member | None) -> tuple[Teammate, ...]:
    roster = view.roster
    names = _scope_names(view)
    tallies = contributions.tallies(view)

    def teammate(member: Member) -> Teammate:
        theirs = [tally for tally in tallies if roster.holder(tally.actor) == member]
        removal = roster.removed.get(member.id)
        return Teammate(
            id=member.id,
            name=member.name,
            role=member.role,
            scopes=tuple(names.get(scope, _UNNAMED_SCOPE) for scope in member.scopes),
            since=member.since,
            removed_at=removal.at if removal else None,
            you=member == me,
            proposals=sum(tally.events for tally in theirs if tally.type == EventType.MEMORY_PROPOSED),
            decisions=sum(tally.events for tally in theirs if tally.type == EventType.MEMORY_DECIDED),
            packets=sum(tally.events for tally in theirs if tally.type == EventType.PACKET_ISSUED),
            last_active=max((tally.latest for tally in theirs), default=None),
        )

    return tuple(map(teammate, roster.everyone()))


def _contribution(view: ReadTransaction, event: Event) -> Contribution:
    memory = view.memory(event.subject)
    content = memory.claim.content if memory and memory.claim else ""
    return Contribution(at=event.at, what=log_entry(view, event).what, content=content)


def _disputes(view: ReadTransaction) -> list[Dispute]:
    found: dict[tuple[str, ...], Dispute] = {}
    for memory in view.memories(find_ids(view, MemoryFilter(standing=Standing.DISPUTED), order=OLDEST_THEN_BY_ID)):
        ids = tuple(sorted({memory.id, *memory.rivals}))
        if ids not in found:
            versions = view.memories(ids)
            sides = (_side(each.id, ruling) for each in versions for ruling in each.rulings)
            records = (view.record(each) for each in versions)
            found[ids] = Dispute(ids=ids, why=memory.dispute, sides=tuple(sides), records=tuple(records))
    return list(found.values())


def _side(memory_id: str, ruling: Ruling) -> Side:
    did, into = ruling.facts.disposition, ruling.facts.to
    return Side(id=memory_id, by=ruling.by, at=ruling.at, disposition=did, reason=ruling.reason, merged_into=into)


def _escalations(view: ReadTransaction, me: Member | None) -> tuple[Escalation, ...]:
    return tuple(
        Escalation(
            id=memory.id,
            content=memory.claim.content,
            by=memory.ruling.by,
            to=view.roster.name_of(to) if (to := memory.ruling.facts.to) else None,
            to_you=me is not None and to == me.id,
        )
        for memory in view.memories(find_ids(view, MemoryFilter(standing=Standing.ESCALATED), order=OLDEST_THEN_BY_ID))
        if memory.claim and memory.ruling
    )
