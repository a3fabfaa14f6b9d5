"""A selection holds the items that a policy has chosen so far, and what they cost.

Invariants:
- The lines chosen never cost more than the room given.
- An item and the other side of its confirmed conflicts go in together or not at all.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice
from typing import NamedTuple

from muniment.app.governance.succession import reachable
from muniment.app.packets.cards import Card, CardSet
from muniment.app.packets.corpus import Entry, Weight
from muniment.app.packets.tokens import count_tokens
from muniment.models.errors import BudgetTooSmall
from muniment.models.instants import FOREVER
from muniment.models.packets.packet import Basis, Exclusion, PacketRequest, Placement
from muniment.models.vocabulary import Tier

IDS_NAMED = 2
"""A packet names so many of the items that it left out."""
LONGEST_MEMORY_ID = "m-" + "q" * 10

_MISSES_ALLOWED = 6
"""When so many items have failed to fit, the packet counts as full."""
_CHEAPEST_ITEM = 8
_LONGEST_TOKEN = 10
"""No text averages more characters a token than this."""
_AMPLE_ITEM = 50
"""It is in tokens. It decides how far to read ahead, and nothing about the result."""


class Cost(NamedTuple):
    tokens: int = 0
    bytes: int = 0

    @classmethod
    def of(cls, lines: Iterable[str]) -> "Cost":
        text = "".join(line + "\n" for line in lines)
        return cls(count_tokens(text), len(text.encode()))

    @classmethod
    def limit(cls, request: PacketRequest) -> "Cost":
        return cls(request.budget, request.max_bytes or FOREVER)

    def plus(self, other: "Cost") -> "Cost":
        return Cost(self.tokens + other.tokens, self.bytes + other.bytes)

    def minus(self, other: "Cost") -> "Cost":
        return Cost(self.tokens - other.tokens, self.bytes - other.bytes)

    def within(self, room: "Cost") -> bool:
        return self.tokens <= room.tokens and self.bytes <= room.bytes


class Line(NamedTuple):
    heading: str
    text: str
    order: tuple[int | str, ...] = ()
    echoes: tuple[str, ...] = ()
    """The item adds these to the frame. Each is charged as a line."""
    under: tuple[str, ...] = ()
    """It stands under these further lines, which are said and charged once for all the items that share them."""
    alone: str = ""
    """This stands for the text and the last of those lines, if no other item shares it. It never costs more."""

    def headings(self) -> list[tuple[str, ...]]:
        """Return each line above the item, as the path of lines that leads to it."""
        return [(self.heading, *self.under[:depth]) for depth in range(len(self.under) + 1)]


Render = Callable[[Card, Placement], Line]


@dataclass
class Selection:
    cards: CardSet
    render: Render
    room: Cost
    barred: set[str]
    """These are never placed."""
    held: set[str]
    """These are placed only as the other side of a conflict."""
    placed: dict[str, tuple[Placement, Line]] = field(default_factory=dict)
    shed: list[str] = field(default_factory=list)
    """These are the first few that did not fit, best first."""
    spent: Cost = field(default_factory=Cost)
    _headings: set[tuple[str, ...]] = field(default_factory=set)
    _lines: dict[tuple[str, Tier, bool], Line] = field(default_factory=dict)

    def cost(self, placements: Iterable[Placement]) -> Cost:
        lines = list(map(self._line, placements))
        headings = {path for line in lines for path in line.headings()} - self._headings
        return Cost.of(
            [*(path[-1] for path in headings), *(each for line in lines for each in (line.text, *line.echoes))]
        )

    def place(self, placements: list[Placement]) -> bool:
        """Place all of them, or none."""
        spent = self.spent.plus(self.cost(placements))
        if not spent.within(self.room):
            return False
        self.spent = spent
        for each in placements:
            line = self._line(each)
            self.placed[each.id] = each, line
            self._headings.update(line.headings())
        return True

    def fill(self, ids: Iterable[str], tier: Tier) -> bool:
        """Place these in order, each with its rivals. Return false if any was shed."""
        misses = 0
        for memory_id in self._reading_ahead(ids):
            if self.passes_over(memory_id) or memory_id in self.shed:
                continue
            rivals = reachable([memory_id], lambda each: self.cards[each].rivals) - {memory_id} - self.barred
            group = [memory_id, *sorted(rivals - self.placed.keys())]
            if not any(self.place(self.forms(group, tier, short=short)) for short in (False, True)):
                self.shed.append(memory_id)
                misses += 1
                if misses == _MISSES_ALLOWED:
                    break
        return not misses

    def passes_over(self, memory_id: str) -> bool:
        return memory_id in self.placed or memory_id in self.barred or memory_id in self.held

    def forms(self, ids: Iterable[str], tier: Tier, *, short: bool) -> list[Placement]:
        return [Placement(id=each, tier=tier, short=short and self._shrinks(each, tier)) for each in ids]

    def left(self) -> int:
        return self.room.tokens - self.spent.tokens

    def most_considered(self) -> int:
        """Return how far down a ranking this selection could possibly get."""
        passed = len(self.placed) + len(self.barred) + len(self.held)
        return passed + self.room.tokens // _CHEAPEST_ITEM + _MISSES_ALLOWED

    def first_shed(self) -> list[str]:
        return [each for each in self.shed if each not in self.placed][:IDS_NAMED]

    def _reading_ahead(self, ids: Iterable[str]) -> Iterator[str]:
        waiting = iter(ids)
        while run := list(islice(waiting, _MISSES_ALLOWED + max(0, self.left()) // _AMPLE_ITEM)):
            self.cards.prepare(run)
            yield from run

    def _line(self, placement: Placement) -> Line:
        key = placement.id, placement.tier, placement.short
        if key not in self._lines:
            self._lines[key] = self.render(self.cards[placement.id], placement)
        return self._lines[key]

    def _shrinks(self, memory_id: str, tier: Tier) -> bool:
        if not self.cards[memory_id].memory.wording.short_form:
            return False
        short, full = (self.cost([Placement(id=memory_id, tier=tier, short=each)]) for each in (True, False))
        return short != full and short.within(full)


@dataclass
class DistinctSelection(Selection):
    """It also passes over whatever only repeats an item that is placed or held, and can fill a part of its room."""

    must: set[str] = field(default_factory=set)
    """These keep their tier, for whatever reason they are placed."""
    repeats: set[str] = field(default_factory=set)
    _said: dict[str | None, list[Entry]] = field(default_factory=dict)
    _overflow: list[str] = field(default_factory=list)

    def __post_init__(self) -> None:
        self._note(self.held, self._said)

    def fill(self, ids: Iterable[str], tier: Tier, tokens: int | None = None) -> bool:
        """With `tokens`, spend no more than that. What does not fit within them may still be placed later."""
        wanted = (each for each in ids if not self.passes_over(each))
        if tokens is None:
            return super().fill(wanted, tier)
        room, shed = self.room, self.shed
        self.room, self.shed = room._replace(tokens=min(room.tokens, self.spent.tokens + tokens)), []
        whole = super().fill(wanted, tier)
        self._overflow += self.shed
        self.room, self.shed = room, shed
        return whole

    def place_whole(self, ids: Sequence[str]) -> bool:
        """Place every one of these, if they all fit."""
        if len(ids) > self.most_considered():
            return False
        wanted = self.unsaid(each for each in ids if not self.passes_over(each))
        eligible, left = self.cards.corpus.eligible, self.room.minus(self.spent)
        if sum(eligible[each].size for each in wanted) > _LONGEST_TOKEN * left.tokens:
            return False
        self.cards.prepare(wanted)
        fits = self.cost(self.forms(wanted, Tier.SHOULD, short=False)).within(left)
        return fits and self.fill(ids, Tier.SHOULD)

    def place(self, placements: list[Placement]) -> bool:
        placed = super().place(placements)
        if placed:
            self._note((each.id for each in placements), self._said)
        return placed

    def passes_over(self, memory_id: str) -> bool:
        if super().passes_over(memory_id):
            return True
        if self._repeats(memory_id, self._said):
            self.repeats.add(memory_id)
        return memory_id in self.repeats

    def unsaid(self, ids: Iterable[str]) -> list[str]:
        """Return those that are not placed, and that repeat neither what is nor one another."""
        earlier: dict[str | None, list[Entry]] = {}
        found = []
        for each in (each for each in ids if each not in self.placed):
            if self._repeats(each, self._said) or self._repeats(each, earlier):
                self.repeats.add(each)
            else:
                found.append(each)
                self._note([each], earlier)
        return found

    def forms(self, ids: Iterable[str], tier: Tier, *, short: bool) -> list[Placement]:
        forms = super().forms
        return [form for each in ids for form in forms([each], self._tier(each, tier), short=short)]

    def first_shed(self) -> list[str]:
        return [each for each in dict.fromkeys(self.shed + self._overflow) if each not in self.placed][:IDS_NAMED]

    def _tier(self, memory_id: str, tier: Tier) -> Tier:
        cooled = self.cards.corpus.eligible[memory_id].weight == Weight.COOLED
        return Tier.MUST if memory_id in self.must else Tier.MAY if cooled else tier

    def _repeats(self, memory_id: str, said: dict[str | None, list[Entry]]) -> bool:
        entry = self.cards.corpus.eligible[memory_id]
        return any(map(entry.repeats, said.get(entry.says, ())))

    def _note(self, ids: Iterable[str], said: dict[str | None, list[Entry]]) -> None:
        for entry in map(self.cards.corpus.eligible.__getitem__, ids):
            said.setdefault(entry.says, []).append(entry)


class Chosen(NamedTuple):
    """A policy returns this. Its basis may list fewer of a seed's files than the one that it was given."""

    basis: Basis
    selection: Selection
    exclusions: tuple[Exclusion, ...]
    complete: bool
    omission_policy: str


def must_keep(cards: CardSet, flagged: Iterable[str], shadowed: set[str]) -> list[str]:
    """Return these, what they depend on and what they conflict with, with the highest stakes first and then by id."""
    eligible = cards.corpus.eligible
    kept = set(flagged) - shadowed
    cards.prepare(kept)
    kept |= reachable(kept, lambda each: cards[each].needs + cards[each].rivals) - shadowed
    return sorted(kept, key=lambda each: (-eligible[each].stakes, each))


def place_all(selection: Selection, must: list[str]) -> bool:
    """Place every must-keep item, shortening from the lowest stakes up and no further than needed."""
    forms = selection.forms(must, Tier.MUST, short=False)
    cost = selection.spent.plus(selection.cost(forms))
    for index in reversed(range(len(must))):
        if cost.within(selection.room):
            break
        (short,) = selection.forms([must[index]], Tier.MUST, short=True)
        if short.short:
            cost = cost.minus(selection.cost([forms[index]])).plus(selection.cost([short]))
            forms[index] = short
    return selection.place(forms)


def too_small(
    request: PacketRequest, must: list[str], whole: Selection, partial: Selection, named: Sequence[str] = ()
) -> BudgetTooSmall:
    """Name the smallest budget that works, given the room of a complete (`whole`) and an incomplete packet."""
    limit = Cost.limit(request)
    asked = whole.forms(named, Tier.SHOULD, short=False)
    kept = whole.forms((each for each in must if each not in named), Tier.MUST, short=True)
    needed = limit.minus(whole.room).plus(whole.cost([*asked, *kept]))
    if request.allow_incomplete and must:
        needed = min(needed, limit.minus(partial.room).plus(whole.cost(asked)))
    if needed.tokens > limit.tokens:
        return BudgetTooSmall(needed.tokens, "tokens", "--budget")
    return BudgetTooSmall(needed.bytes, "bytes", "--max-bytes")
