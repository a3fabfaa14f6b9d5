"""A `Memory` is one version of a memory, as the ledger's events leave it."""

from collections.abc import Callable, Iterator
from typing import TypeAlias

from muniment.models.errors import Refused
from muniment.models.instants import FOREVER, Instant
from muniment.models.ledger.facts import Decided, Proposed
from muniment.models.memories.claim import Claim
from muniment.models.value import Value
from muniment.models.vocabulary import Guard, PromotionState, Relation, Standing

AWAITING_REVIEW = frozenset(
    {Standing.PENDING, Standing.ESCALATED, Standing.DEFERRED, Standing.DISPUTED, Standing.APPROVED_ONCE}
)
UNDECIDED = AWAITING_REVIEW | {Standing.DERIVED}
LIVE = UNDECIDED | {Standing.CONFIRMED}
"""A memory with one of these standings was not turned down, and has not ended."""
TURNED_DOWN = frozenset({Standing.REJECTED, Standing.RULED_OUT, Standing.RETRACTED})
CARRIED_LINKS = (Relation.CONTRADICTS, Relation.DEPENDS_ON)
"""These links shape packets, so they pass to whatever takes a memory's place."""


class Link(Value):
    relation: Relation
    source: str
    target: str
    state: PromotionState
    """It is proposed, confirmed or rejected."""
    decisions: tuple[str, ...] = ()
    alongside: tuple[str, ...] = ()

    @property
    def confirmed(self) -> bool:
        return self.state is PromotionState.CONFIRMED

    def other(self, memory_id: str) -> str:
        return self.target if self.source == memory_id else self.source


class Ruling(Value):
    """A ruling is a decision that no later one has replaced."""

    event: str
    by: str
    at: Instant
    facts: Decided
    reason: str = ""
    rule: str | None = None
    """This is set if no person saw the memory: a device promoted it under this rule."""
    warrant: str | None = None
    """A reviewer turned that rule on by this event."""
    sampled: bool = False


class Approver(Value):
    """This is one person's approval of a version. Someone else's later approval adds to it, and does not replace it."""

    event: str
    by: str
    at: Instant
    needs_second: bool = False
    policies: tuple[str, ...] = ()
    """These are the two-person policies under which it was signed."""


class Memory(Value):
    """Nothing here depends on the time of reading, nor on any memory outside this one's line of succession."""

    id: str
    event: str
    recorded_at: Instant
    tick: int = 0
    """This orders memories that were recorded in one millisecond."""
    facts: Proposed
    claim: Claim | None
    """It is None once erased, and on devices that a private body never reached."""
    standing: Standing
    batch: str | None = None
    erased: bool = False
    rulings: tuple[Ruling, ...] = ()
    """There is more than one only when reviewers decided concurrently."""
    approvers: tuple[Approver, ...] = ()
    decisions: tuple[str, ...] = ()
    links: tuple[Link, ...] = ()
    successors: tuple[str, ...] = ()
    rivals: tuple[str, ...] = ()
    """These are the other versions in its dispute."""
    dispute: str = ""
    promoted_at: Instant | None = None
    since: Instant | None = None
    """It holds from `since` up to, and not including, `until`. `since` is None if it holds at no time."""
    until: Instant = FOREVER
    must_keep: bool = False
    repeats: int = 0
    witnesses: tuple[str, ...] = ()
    """These authors, other than the first, said it without having been told it."""
    reopened_at: Instant | None = None
    """The rule that had promoted it ceased to count at this time."""
    cooled_at: Instant | None = None
    warmed_at: Instant | None = None
    checked: tuple[str, ...] = ()
    check_from: Instant | None = None
    """It cannot be due for a check before this."""

    @property
    def wording(self) -> Claim:
        if self.claim is None:
            raise Refused(f"The text of {self.id} was erased or is private to a teammate.", "Choose another memory.")
        return self.claim

    @property
    def ruling(self) -> Ruling | None:
        return self.rulings[-1] if self.rulings else None

    @property
    def approved_by(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(each.by for each in self.approvers))

    @property
    def rule(self) -> str | None:
        """Return the rule by which it is in force, unless a person has since decided."""
        return self.rulings[-1].rule if self.rulings else None

    @property
    def guard(self) -> Guard:
        """Where reviewers decided at the same time, the strictest choice holds."""
        return max((ruling.facts.guard for ruling in self.rulings), key=lambda each: each.rank, default=Guard.REMIND)

    @property
    def waiting_since(self) -> Instant:
        return self.reopened_at or self.recorded_at

    @property
    def predecessors(self) -> list[str]:
        """Return what a reviewer confirmed that it supersedes."""
        return [link.target for link in self.outgoing(Relation.SUPERSEDES) if link.confirmed]

    def holds_at(self, valid_at: Instant) -> bool:
        """Say whether it holds then, on its own branch if it has one."""
        return self.since is not None and self.since <= valid_at < self.until and not self.erased

    def in_force(self, valid_at: Instant) -> bool:
        return self.facts.branch is None and self.holds_at(valid_at)

    def outgoing(self, relation: Relation | None = None) -> Iterator[Link]:
        return (link for link in self.links if link.source == self.id and relation in (None, link.relation))

    def incoming(self, relation: Relation | None = None) -> Iterator[Link]:
        return (link for link in self.links if link.target == self.id and relation in (None, link.relation))


Lookup: TypeAlias = Callable[[str], Memory | None]
