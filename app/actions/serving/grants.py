"""This module says what one agent may do now.

Every call reads the signed events, so a change reaches running servers.
"""

from dataclasses import dataclass

from muniment.app.actions.workspace import Workspace
from muniment.app.governance import grants
from muniment.app.governance.gate import Proposer
from muniment.app.ledger.events import body_of
from muniment.app.store.packets.verified_reader import check_once
from muniment.app.store.read_transaction import ReadTransaction
from muniment.app.store.write_transaction import WriteTransaction
from muniment.models.errors import Refused
from muniment.models.fields import ActorName, Name, Scope
from muniment.models.instants import HOUR, MINUTE
from muniment.models.ledger.events import Event, EventType, Lane
from muniment.models.memories.claim import Draft
from muniment.models.packets.grant import Grant
from muniment.models.packets.packet import PacketRequest
from muniment.models.scopes import encloses, is_personal
from muniment.models.value import Value

_ASK = "Ask the person you work for; they can change it with `muniment grant`."


class Caller(Value):
    """A caller is an agent, as the door that it came through knows it."""

    agent: ActorName
    scope: Scope | None = None
    """This is the scope that it was started with, if one was named."""
    project: Scope = ""
    """This is the scope of the repository that it works in."""
    subfolder: Scope = ""
    """It is the project's scope followed by the folders below the repository's root in which it works."""
    branch: Name = ""
    run: Name = ""


@dataclass(frozen=True)
class Access:
    grant: Grant
    proposer: Proposer

    @property
    def scope(self) -> str:
        """It reads and proposes here unless it names a narrower scope."""
        return self.proposer.scope

    def narrowed(self, asked: str) -> str:
        """Return the scope to read. An agent reads the personal project only if its user named that for it."""
        scope = self.within_grant(asked)
        if is_personal(scope) and not self.proposer.is_given_personal:
            raise Refused(f"{self.grant.agent} is not served the personal project.", _ASK)
        return scope

    def within_grant(self, asked: str) -> str:
        """Asking for a wider scope gives the agent's own. A refusal is the same whether or not the scope exists."""
        if encloses(asked, self.scope) and not (asked and self._covers(asked)):
            return self.scope
        if within := grants.overlap(self.proposer.scopes, [asked]):
            return within[0]
        allowed = " or ".join(self.proposer.scopes)
        raise Refused(f"{self.grant.agent} may work only within {allowed}.", "Leave scope out, or name one below that.")

    def limited(self, request: PacketRequest) -> PacketRequest:
        """Cut the request down to the grant."""
        grant = self.grant
        return request.but(
            scope=self.narrowed(request.scope),
            boundary=min(request.boundary, grant.boundary, key=lambda boundary: boundary.rank),
            budget=min(request.budget, grant.budget or request.budget),
            return_contract=grant.contract,
            allow_incomplete=True,
        )

    def placed(self, draft: Draft, branch: str = "") -> Draft:
        """Keep a named scope within the grant. The git branch is only recorded: the memory stays shared."""
        draft = draft.but(branch=draft.branch or branch)
        return draft.but(scope=self.within_grant(draft.scope)) if "scope" in draft.model_fields_set else draft

    def _covers(self, scope: str) -> bool:
        return any(encloses(granted, scope) for granted in self.proposer.scopes)


def access_of(view: ReadTransaction, caller: Caller) -> Access:
    """Refuse an agent that is revoked, or that was started outside its grant."""
    grant = grant_of(view, caller.agent)
    if grant.revoked:
        raise Refused(f"The access of {caller.agent} was revoked.", _ASK)
    if caller.scope is None:
        scopes = grant.scopes or (caller.project,)
    elif not (scopes := grants.overlap(grant.scopes or ("",), [caller.scope])):
        raise Refused(f"{caller.agent} was started in {caller.scope}, which is outside its grant.", _ASK)
    here = grants.overlap(scopes, [caller.project]) if caller.scope is None else ()
    author, scope = f"agent:{caller.agent}", (here or scopes)[0]
    return Access(grant, Proposer(author, scopes, grant.boundary, caller.run, sees_unreviewed=False, scope=scope))


def grant_of(view: ReadTransaction, agent: str) -> Grant:
    grant = grants.in_force(agent, grant_events(view, grants.agent_subject(view.roster.workspace, agent)))
    return grants.without_ended_token(grant, view.roster, view.ledger.about)


def granted_agents(view: ReadTransaction, subject: str = grants.GRANTS) -> list[str]:
    bodies = (body_of(event, Grant) for event in grant_events(view, subject))
    return list(dict.fromkeys(grant.agent for grant in bodies if grant))


def grant_events(view: ReadTransaction, subject: str) -> list[Event]:
    return [
        check_once(event)
        for event in view.ledger.about(subject)
        if event.type == EventType.GRANT_SET and event.lane == Lane.REVIEWS
        if subject in event.header.subjects and view.roster.permits(event)
    ]


def bearer_of(workspace: Workspace, token: str) -> str | None:
    """Return the agent whose current token this is."""
    hashed = grants.token_hash(token)
    with workspace.reading() as view:
        held = (grant_of(view, agent) for agent in granted_agents(view, grants.token_subject(hashed)))
        return next((grant.agent for grant in held if grant.token == hashed and not grant.revoked), None)


def charge(change: WriteTransaction, access: Access, proposals: int = 1) -> None:
    """Count proposals against the hourly rate, by the minute. A refusal rolls the whole change back."""
    grant = access.grant
    if not grant.contract.proposals_allowed or not grant.rate:
        raise Refused(f"{grant.agent} may read, and may not propose.", _ASK)
    name = "proposals of " + grants.agent_subject(change.roster.workspace, grant.agent)
    stored: list[tuple[int, int]] = change.settings.get(name, [])
    minute = change.wall // MINUTE
    recent = {at: count for at, count in stored if 0 <= minute - at < HOUR // MINUTE}
    if sum(recent.values()) + proposals > grant.rate:
        wait = min(recent, default=minute) + HOUR // MINUTE - minute
        raise Refused(
            f"{grant.agent} has reached its rate limit of {grant.rate:,} proposals an hour.",
            f"Do not retry for {wait} minutes. {_ASK}",
        )
    change.settings.put(name, list({**recent, minute: recent.get(minute, 0) + proposals}.items()))
