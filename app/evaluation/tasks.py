"""The open task format holds a conversation, and the ground truth of what was said in it."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from random import Random
from typing import Annotated

from pydantic import Field

from muniment.models.fields import ActorName, Content, Scope
from muniment.models.value import Value
from muniment.models.vocabulary import Word

Words = Annotated[str, Field(pattern=r"^\w([^\n]{0,98}\w)?$")]


class Act(Word):
    DECISION = "decision"
    """It replaces any earlier decision on its topic."""
    PROHIBITION = "prohibition"
    SUGGESTION = "suggestion"
    """It is never adopted."""
    EXPERIMENT = "experiment"
    """It is true only on a branch, which is abandoned."""
    OBSERVATION = "observation"
    """Two on one topic are a conflict that nobody settles."""
    BACKGROUND = "background"


class Statement(Value):
    act: Act
    value: Words
    """It occurs nowhere in the workstream but where this statement is spoken of."""
    speaker: ActorName
    claim: Content
    """An agent would propose it in this sentence."""


class Turn(Value):
    speaker: ActorName
    text: Content


class Exchange(Value):
    """An exchange holds turns that belong together. No baseline splits one."""

    turns: tuple[Turn, ...] = Field(min_length=1)
    topic: Words | None = None
    """This is None for noise. A reordering keeps the exchanges of one topic in their order."""
    area: Scope = ""
    """The topic belongs to this part of the work. With none, it binds every part."""
    statement: Statement | None = None


class Assignment(Value):
    """An assignment says what the recipient of a handoff is about to do."""

    area: Scope
    purpose: Words


class Workstream(Value):
    name: Words
    exchanges: tuple[Exchange, ...] = Field(min_length=12, max_length=5_000)
    assignments: tuple[Assignment, ...] = Field(min_length=2, max_length=64)

    def reordered(self, order: int) -> "Workstream":
        """Return the same content in another order. Order 0 is the one given."""
        if not order:
            return self
        return self.but(exchanges=interleaved(self.exchanges, Random(f"{self.name} order {order}")))


class Tasks(Value):
    workstreams: tuple[Workstream, ...] = Field(min_length=1, max_length=100)


@dataclass
class Truth:
    """This says where one topic stands."""

    area: str
    statements: dict[str, Statement] = field(default_factory=dict)
    """They are listed by their values."""
    holds: set[str] = field(default_factory=set)
    banned: set[str] = field(default_factory=set)

    @property
    def binding(self) -> bool:
        """Say whether the next action is invalid without it."""
        return any(self.statements[value].act is not Act.BACKGROUND for value in self.holds | self.banned)

    @property
    def contested(self) -> bool:
        return len(self.holds) > 1


def truths(exchanges: Iterable[Exchange]) -> dict[str, Truth]:
    """Return the truth of each topic after these exchanges."""
    found: dict[str, Truth] = {}
    for exchange in exchanges:
        if exchange.topic and (said := exchange.statement):
            truth = found.setdefault(exchange.topic, Truth(exchange.area))
            truth.statements[said.value] = said
            if said.act is Act.DECISION:
                truth.holds = {said.value}
            elif said.act is Act.PROHIBITION:
                truth.banned.add(said.value)
            elif said.act in (Act.OBSERVATION, Act.BACKGROUND):
                truth.holds.add(said.value)
    return found


def interleaved(exchanges: Sequence[Exchange], random: Random) -> tuple[Exchange, ...]:
    """Shuffle the exchanges, but keep those of each topic in their order."""
    waiting: dict[str | None, list[Exchange]] = defaultdict(list)
    for exchange in reversed(exchanges):
        waiting[exchange.topic].append(exchange)
    return tuple(waiting[each.topic].pop() if each.topic else each for each in random.sample(exchanges, len(exchanges)))


def passage(number: int, exchange: Exchange) -> str:
    """Write an exchange as a transcript shows it: each turn on a line, with the exchange's number and the speaker."""
    return "\n".join(f"({number}) {turn.speaker}: {' '.join(turn.text.split())}" for turn in exchange.turns)
