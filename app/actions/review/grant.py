"""These actions grant and revoke an agent's access."""

from collections.abc import Mapping
from dataclasses import dataclass

from muniment.app.actions.review.reviewer import Reviewer
from muniment.app.actions.review.transaction import review_transaction
from muniment.app.actions.serving.grants import grant_events
from muniment.app.governance import grants
from muniment.models.ledger.events import EventType
from muniment.models.packets.grant import Grant, Granted
from muniment.models.packets.packet import ReturnContract

TOKEN_PREFIX = "mun_"
"""The gate masks anything that starts with this, should an agent ever quote its token."""


@dataclass(frozen=True)
class Granting:
    grant: Grant
    token: str | None
    """It is shown once, since only its hash is kept."""


def set_grant(
    reviewer: Reviewer,
    agent: str,
    changes: Mapping[str, object],
    *,
    reset: bool = False,
    new_token: bool = False,
    revoke: bool = False,
) -> Granting:
    """Change the named fields of the grant and of its contract, and keep the rest unless told to reset it.

    Revoking ends the token for good, and granting again lifts a revocation.
    """
    agent = Grant.parse({"agent": agent}).agent
    workspace = reviewer.workspace
    subject = grants.agent_subject(workspace.id, agent)
    token = TOKEN_PREFIX + workspace.world.entropy(32).hex() if new_token and not revoke else None
    with review_transaction(reviewer) as review:
        events = grant_events(review.change, subject)
        had = grants.in_force(agent, events)
        hashed = grants.token_hash(token) if token else None if revoke or had.revoked else had.token
        kept = Grant(agent=had.agent) if reset else had
        contract = ReturnContract.parse({**dict(kept.contract), **changes})
        grant = Grant.parse({**dict(kept), **changes, "contract": contract, "revoked": revoke, "token": hashed})
        replaced = grants.latest(events)
        if grant != had or len(replaced) != 1:
            subjects = [subject, grants.GRANTS, *([grants.token_subject(hashed)] if hashed else [])]
            review.sign(EventType.GRANT_SET, subjects, Granted(after=tuple(event.id for event in replaced)), grant)
    return Granting(grant, token)
