"""These values tell an auditor what one agent was served, who approved it, and what has become of it."""

from typing import Self

from pydantic import field_validator, model_validator

from muniment.models.fields import ActorName
from muniment.models.instants import EndTime, StartTime, Time
from muniment.models.value import Value
from muniment.models.vocabulary import Standing


class Inquiry(Value):
    agent: ActorName
    start: StartTime = None
    end: EndTime = None

    @field_validator("agent", mode="before")
    @classmethod
    def _bare_name(cls, agent: object) -> object:
        return agent.strip().removeprefix("agent:") if isinstance(agent, str) else agent

    @model_validator(mode="after")
    def _ends_after_it_starts(self) -> Self:
        if self.start is not None and self.end is not None and self.end < self.start:
            raise ValueError("the period ends before it starts")
        return self


class Signature(Value):
    by: str
    at: Time


class Fate(Value):
    """It says how a memory has ceased to be in force since it was served."""

    standing: Standing
    at: Time | None = None
    by: str = ""
    reason: str = ""


class ServedItem(Value):
    id: str
    content: str
    """It is empty if the text has been erased, or is private to a teammate."""
    further_words: dict[str, str]
    """These are the other fields whose words could be served with it, by name."""
    approved_by: tuple[str, ...]
    approvals: tuple[Signature, ...]
    """These stood when it was served, whatever has been undone since."""
    since: Fate | None
    """It is None while the memory stands as it did."""

    @property
    def words(self) -> str:
        further = (f"{name.replace('_', ' ').capitalize()}: {text}" for name, text in self.further_words.items())
        return "\n".join([self.content or "(Its text was erased, or is private to a teammate.)", *further])


class Serving(Value):
    at: Time
    packet_id: str
    agent: str
    how: str
    """It is `asked`, a hook's moment (`start`, `prompt`, `tool` or `guard`), `explain` or `drop-in`."""
    purpose: str
    scope: str
    issued_by: str
    items: tuple[ServedItem, ...]


class ShownPacket(Serving):
    id: str
    text: str | None
    """It is None if the packet had no text, or cannot be made again here. `note` then says why."""
    note: str = ""


class ServedMemory(Value):
    """It gathers all the servings of one memory within a report."""

    item: ServedItem
    first: Time
    last: Time
    packets: tuple[str, ...]
