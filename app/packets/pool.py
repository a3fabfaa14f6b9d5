"""Before any budget is spent, each eligible memory is sorted into what must go in, what may, and what may not."""

import re
from dataclasses import dataclass

from muniment.app.packets import text
from muniment.app.packets.cards import CardSet
from muniment.app.packets.corpus import Weight
from muniment.app.packets.selection import must_keep
from muniment.models.packets.moments import Drawn, Moment
from muniment.models.packets.packet import Basis, Exclusion

_MEMORY_ID = re.compile(r"\bm-[a-z]{10}\b")


@dataclass(frozen=True)
class Pool:
    drawn: Drawn
    """It names only what is eligible."""
    named: list[str]
    """The purpose asks for these by their ids."""
    must: list[str]
    barred: set[str]
    held: set[str]
    """The recipient has these, so they go in only as the other side of a conflict."""
    waiting: set[str]
    """These wait for a path, a command or a topic that has not come up."""
    whole: bool
    """It is false if the packet's parent lacks a must-keep item."""
    exclusions: list[Exclusion]
    """These are known before selection."""


def pool_of(basis: Basis, cards: CardSet, ask: str) -> Pool:
    corpus, request, shadowed = cards.corpus, basis.request, cards.shadowed()
    eligible = corpus.eligible
    drawn = basis.drawn or Drawn()
    due, ranked = (tuple(each for each in ids if each in eligible) for ids in (drawn.due, drawn.ranked))
    asked_for = _MEMORY_ID.findall(request.purpose.lower()) if request.moment is Moment.ASKED else []
    named = [each for each in dict.fromkeys(asked_for) if each in eligible]
    held = {each for each in request.skip if each in eligible} - shadowed - set(named)
    beyond = eligible.keys() - set(basis.descent.items) - shadowed - held if basis.descent else set()
    waiting = corpus.conditional - {*due, *ranked, *named}

    candidates = due if request.moment.follows_start else corpus.weighing(Weight.MUST_KEEP)
    flagged = [each for each in candidates if eligible[each].weight == Weight.MUST_KEEP and each not in waiting]
    wanted = [each for each in must_keep(cards, flagged, shadowed) if each not in held or cards[each].rivals]
    must = [each for each in wanted if each not in beyond]
    exclusions = [
        *([text.beyond_parent(len(beyond), len(wanted) - len(must))] if beyond else []),
        *([text.withheld(ask)] if corpus.withheld else []),
        *([text.narrower(corpus.narrower)] if corpus.narrower else []),
    ]
    barred = (shadowed & eligible.keys()) | beyond
    return Pool(
        drawn=drawn.but(due=due, ranked=ranked),
        named=[each for each in named if each not in barred],
        must=must,
        barred=barred,
        held=held - set(must),
        waiting=waiting - set(must) - held - barred,
        whole=must == wanted,
        exclusions=[] if request.moment.follows_start else exclusions,
    )
