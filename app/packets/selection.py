"""The ladder: what goes into a packet under its budget.

Invariants:
- The lines chosen never cost more than the room given.
- An item and the other side of its confirmed conflicts go in together or not at all.
- Nothing on a lower rung goes in once something on a higher one was shed.
"""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from itertools import chain, groupby, islice
from typing import NamedTuple

from muniment.app.governance.succession import reachable
from muniment.app.packets.cards import Card, CardSet
from muniment.app.packets.corpus import Weight
from muniment.app.packets.ranking import Scores, best
from muniment.app.packets.tokens import count_tokens
from muniment.models.packets.packet import Placement
from muniment.models.vocabulary import Tier

POLICY = "ladder/1"
OMISSION_POLICY = "must-keep items take short forms; background is shed first, then the rest by rank"

_PATIENCE = 6
"""How many items may fail to fit before the packet counts as full."""
_CHEAPEST_ITEM = 8
_AMPLE_ITEM = 50
"""Tokens. It decides how far to read ahead, and nothing about the result."""


class Cost(NamedTuple):
    tokens: int = 0
    bytes: int = 0

    @classmethod
    def of(cls, lines: Iterable[str]) -> "Cost":
        text = "".join(line + "\n" for line in lines)
        return cls(count_tokens(text), len(text.encode()))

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
    """What the item adds to the frame. Each is charged as a line."""


Render = Callable[[Card, Placement], Line]


@dataclass
class Selection:
    cards: CardSet
    render: Render
    room: Cost
    barred: set[str]
    """Never placed."""
    held: set[str]
    """Placed only as the other side of a conflict."""
    placed: dict[str, tuple[Placement, Line]] = field(default_factory=dict)
    shed: list[str] = field(default_factory=list)
    """The first few that did not fit, best first."""
    spent: Cost = field(default_factory=Cost)
    _headings: set[str] = field(default_factory=set)
    _lines: dict[tuple[str, Tier, bool], Line] = field(default_factory=dict)

    def cost(self, placements: Iterable[Placement]) -> Cost:
        lines = list(map(self._line, placements))
        headings = {line.heading for line in lines} - self._headings
        return Cost.of([*headings, *(each for line in lines for each in (line.text, *line.echoes))])

    def place(self, placements: list[Placement]) -> bool:
        """All of them, or none."""
        spent = self.spent.plus(self.cost(placements))
        if not spent.within(self.room):
            return False
        self.spent = spent
        for each in placements:
            line = self._line(each)
            self.placed[each.id] = each, line
            self._headings.add(line.heading)
        return True

    def fill(self, ids: Iterable[str], tier: Tier) -> bool:
        """Place these in order, each with its rivals. False if any was shed."""
        misses = 0
        for memory_id in self._reading_ahead(ids):
            if memory_id in self.placed or memory_id in self.barred or memory_id in self.held or memory_id in self.shed:
                continue
            rivals = reachable([memory_id], lambda each: self.cards[each].rivals) - {memory_id} - self.barred
            group = [memory_id, *sorted(rivals - self.placed.keys())]
            if not any(self.place(self.forms(group, tier, short=short)) for short in (False, True)):
                self.shed.append(memory_id)
                misses += 1
                if misses == _PATIENCE:
                    break
        return not misses

    def forms(self, ids: Iterable[str], tier: Tier, *, short: bool) -> list[Placement]:
        return [Placement(id=each, tier=tier, short=short and self._shrinks(each, tier)) for each in ids]

    def _reading_ahead(self, ids: Iterable[str]) -> Iterator[str]:
        waiting = iter(ids)
        while run := list(islice(waiting, _PATIENCE + (self.room.tokens - self.spent.tokens) // _AMPLE_ITEM)):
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


def must_keep(cards: CardSet, shadowed: set[str]) -> list[str]:
    """Must-keep items, what they depend on and what they conflict with; highest stakes first, then by id."""
    eligible = cards.corpus.eligible
    kept = set(cards.corpus.weighing(Weight.MUST_KEEP)) - shadowed
    cards.prepare(kept)
    kept |= reachable(kept, lambda each: cards[each].needs + cards[each].rivals) - shadowed
    return sorted(kept, key=lambda each: (-eligible[each].stakes, each))


def place_all(selection: Selection, must: list[str]) -> bool:
    """Place every must-keep item, shortening from the lowest stakes up and no further than needed."""
    forms = selection.forms(must, Tier.MUST, short=False)
    cost = selection.cost(forms)
    for index in reversed(range(len(must))):
        if cost.within(selection.room):
            break
        (short,) = selection.forms([must[index]], Tier.MUST, short=True)
        if short.short:
            cost = cost.minus(selection.cost([forms[index]])).plus(selection.cost([short]))
            forms[index] = short
    return selection.place(forms)


def place_what_fits(selection: Selection, must: list[str], scores: Scores) -> None:
    """When the must-keep items cannot all fit, the lowest stakes go first."""
    eligible = selection.cards.corpus.eligible
    for _, level in groupby(must, key=lambda each: eligible[each].stakes):
        if not selection.fill(sorted(level, key=lambda each: (-scores.get(each, 0), each)), Tier.MUST):
            return


def place_the_rest(selection: Selection, scores: Scores) -> None:
    corpus = selection.cards.corpus
    passed = len(selection.placed) + len(selection.barred) + len(selection.held)
    reach = passed + selection.room.tokens // _CHEAPEST_ITEM + _PATIENCE
    relevant = best(scores, reach + corpus.count(Weight.COOLED))
    warm = (each for each in relevant if corpus.eligible[each].weight != Weight.COOLED)
    if selection.fill(chain(warm, corpus.weighing(Weight.GOVERNING)), Tier.SHOULD):
        selection.fill(chain(relevant, corpus.weighing(Weight.BACKGROUND), corpus.weighing(Weight.COOLED)), Tier.MAY)
