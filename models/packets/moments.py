"""A session gets memory at several moments. These values record what a moment gave that the ledger cannot give back."""

from muniment.models.value import Value
from muniment.models.vocabulary import Guard, Word

GUARD_LABELS = {Guard.ASK: "A guard asked", Guard.BLOCK: "A guard blocked"}
"""A guard's packet has one of these as its purpose, by which its firings are counted."""


class Moment(Word):
    ASKED = "asked"
    """An agent or a person asked for a packet, and gave a purpose."""
    START = "start"
    """A session or a subagent started, or a context was compacted."""
    PROMPT = "prompt"
    TOOL = "tool"
    """A file is read or edited, or a command is run."""
    GUARD = "guard"
    """A guard holds a tool call back, and the packet is its reason."""

    @property
    def follows_start(self) -> bool:
        """The context already holds a packet, so this one adds to it and repeats none of its framing."""
        return self in (Moment.PROMPT, Moment.TOOL, Moment.GUARD)


class Drawn(Value):
    """Ranking drew these memories from a prompt, a path or a command, none of which is ever stored."""

    due: tuple[str, ...] = ()
    """These go in whatever their rank, because they are news or a person meant them for exactly this."""
    ranked: tuple[str, ...] = ()
    """These go in, best first, as far as `room` allows."""
    room: int = 0
    """It is counted in tokens."""
    more: int = 0
    """So many others apply here, and rank too low to be listed."""

    @property
    def ids(self) -> tuple[str, ...]:
        return self.due + self.ranked


class Ending(Word):
    """It says how a memory that the recipient holds ceased to be in force."""

    REPLACED = "replaced"
    RETIRED = "retired"
    RETRACTED = "retracted"
    OTHER = "other"


class Notice(Value):
    """It tells the recipient that something which it holds is no longer in force, without repeating the words."""

    id: str
    ending: Ending
    where: str = ""
    """It names the file and line, if the recipient has the memory from an instruction file and so knows no id."""
