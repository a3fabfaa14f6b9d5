"""These actions show a person each agent: its grant, its last contact, what it was served and what it proposed."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from muniment.app.actions.serving.grants import grant_of, granted_agents
from muniment.app.actions.workspace import Workspace
from muniment.app.store.memories.finding import find_ids
from muniment.app.store.packets import activity
from muniment.app.store.packets.receipts import Served, served
from muniment.models.instants import Instant, StartTime
from muniment.models.memories.filter import MemoryFilter
from muniment.models.packets.grant import Grant
from muniment.models.record import Record
from muniment.models.value import Value
from muniment.models.vocabulary import PromotionState

__all__ = ["Agent", "AgentActivity", "Served", "agent_activity", "agents"]

_RECENT = 100


class Agent(Value):
    name: str
    grant: Grant
    last_contact: StartTime
    """This is the time of its latest packet or new proposal."""
    packets: int
    proposals: dict[PromotionState, int]


@dataclass(frozen=True)
class AgentActivity:
    """This holds an agent's latest packets and proposals, newest first."""

    packets: list[Served]
    proposals: list[Record]


def agents(workspace: Workspace, also: Iterable[str] = ()) -> list[Agent]:
    """List every agent with a grant, a packet or a proposal, and those in `also`, by their latest contact."""
    packets: Counter[str] = Counter()
    proposals: dict[str, Counter[PromotionState]] = defaultdict(Counter)
    contact: dict[str, Instant] = {}
    with workspace.reading() as view:
        for name, count, at in activity.packets_by_recipient(view):
            packets[name], contact[name] = count, at
        for name, standing, count, at in activity.proposals_by_agent(view):
            proposals[name][standing.state] += count
            contact[name] = max(at, contact.get(name, at))
        names = dict.fromkeys([*sorted(contact, key=lambda name: -contact[name]), *granted_agents(view), *also])
        return [
            Agent(
                name=name,
                grant=grant_of(view, name),
                last_contact=contact.get(name),
                packets=packets[name],
                proposals=proposals[name],
            )
            for name in names
        ]


def agent_activity(workspace: Workspace, agent: str) -> AgentActivity:
    with workspace.reading() as view:
        proposed = view.memories(find_ids(view, MemoryFilter(author=f"agent:{agent}"), _RECENT))
        return AgentActivity(
            served(view, recipient=agent, limit=_RECENT),
            [view.record(memory) for memory in proposed],
        )
