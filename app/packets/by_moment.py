"""This selection policy decides what goes into a packet at each moment, and what gets the budget first.

An id that is asked for comes first, and must-keep items next. If those cannot all fit, a third of the room still goes
to the purpose. A released policy never changes.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain, groupby

from muniment.app.packets import text
from muniment.app.packets.cards import CardSet
from muniment.app.packets.corpus import Weight
from muniment.app.packets.pool import Pool, pool_of
from muniment.app.packets.ranking import Scores, best
from muniment.app.packets.renderers import Renderer
from muniment.app.packets.selection import (
    IDS_NAMED,
    LONGEST_MEMORY_ID,
    Chosen,
    Cost,
    DistinctSelection,
    place_all,
    too_small,
)
from muniment.app.packets.text import Outline
from muniment.models.packets.moments import Moment
from muniment.models.packets.packet import Basis, Exclusion
from muniment.models.vocabulary import Level, Tier

POLICY = "moments/1"
_OMISSIONS = "must-keep items take short forms; what does not apply yet waits; the rest is shed by rank"

_GENERAL_TOKENS = 1_600
"""At a start, imported statements fill the packet only this far. The rest of the room is for what a person decided."""
_FILES_DROPPED_AT_ONCE = 4


def choose(basis: Basis, renderer: Renderer, cards: CardSet, scores: Scores, ask: str) -> Chosen:
    chooser = _Chooser(basis, renderer, cards, pool_of(basis, cards, ask), scores)
    for attempt in _with_fewer_files(basis):
        if selection := chooser.complete(attempt):
            return chooser.chosen(attempt, selection, fits=True)
    return chooser.chosen(basis, chooser.incomplete(), fits=False)


def _with_fewer_files(basis: Basis) -> Iterator[Basis]:
    """A seed's changed files can be had from git, so they yield where that lets every must-keep item fit."""
    yield basis
    if (seed := basis.seed) and (observed := seed.observed):
        for kept in reversed(range(0, len(observed.files), _FILES_DROPPED_AT_ONCE)):
            yield basis.but(seed=seed.but(observed=observed.but(files=observed.files[:kept])))


@dataclass
class _Chooser:
    basis: Basis
    renderer: Renderer
    cards: CardSet
    pool: Pool
    scores: Scores

    def complete(self, basis: Basis) -> DistinctSelection | None:
        """Return a selection that holds every must-keep item, if there is one."""
        selection = self._empty(basis, fits=True)
        if not (selection.fill(self.pool.named, Tier.SHOULD) and place_all(selection, self._must(selection))):
            return None
        drawn = self.pool.drawn
        selection.fill(drawn.due, Tier.SHOULD)
        if self.basis.request.moment is Moment.ASKED:
            self._place_for_purpose(selection)
        elif self.basis.request.moment is Moment.START:
            self._place_for_start(selection)
        else:
            selection.fill(drawn.ranked, Tier.SHOULD, tokens=drawn.room)
        return selection

    def incomplete(self) -> DistinctSelection:
        request, eligible = self.basis.request, self.cards.corpus.eligible
        selection = self._empty(self.basis, fits=False)
        if not (request.allow_incomplete and Cost().within(selection.room)) or not selection.fill(
            self.pool.named, Tier.SHOULD
        ):
            *_, leanest = _with_fewer_files(self.basis)
            whole = self._empty(leanest, fits=True)
            raise too_small(request, self._must(whole), whole, selection, self.pool.named)
        selection.fill(self._for_purpose(selection), Tier.SHOULD, tokens=selection.room.tokens // 3)
        ordered = sorted(
            self.pool.must,
            key=lambda each: (-eligible[each].stakes, -self.scores.get(each, 0), -eligible[each].decided, each),
        )
        for stakes, level in groupby(ordered, key=lambda each: eligible[each].stakes):
            if stakes < Level.HIGH.rank:
                self._place_conflicts(selection)
            if not selection.fill(level, Tier.MUST):
                break
        return selection

    def chosen(self, basis: Basis, selection: DistinctSelection, *, fits: bool) -> Chosen:
        pool, placed = self.pool, selection.placed.keys()
        shed = len(selection.unsaid(pool.must)) if not fits else 0
        if not shed:
            shed, fits = self._count_shed(selection), True
        named = selection.first_shed() or selection.unsaid(pool.must)[:IDS_NAMED]
        exclusions = self._exclusions(shed, named, len(pool.waiting - placed), len(pool.held - placed), fits=fits)
        return Chosen(basis, selection, tuple(exclusions), fits and pool.whole, _OMISSIONS)

    def _place_for_start(self, selection: DistinctSelection) -> None:
        corpus, drawn, third = self.cards.corpus, self.pool.drawn, selection.room.tokens // 3
        if selection.place_whole(corpus.by_priority):
            selection.fill(drawn.ranked, Tier.SHOULD)
            return
        self._place_conflicts(selection)
        selection.fill(drawn.ranked, Tier.SHOULD, tokens=min(drawn.room, third))
        selection.fill(corpus.decided, Tier.SHOULD, tokens=selection.left() - third // 2)
        general = max(third // 2, _GENERAL_TOKENS - selection.spent.tokens)
        selection.fill(corpus.general, Tier.SHOULD, tokens=general)
        selection.fill(corpus.decided, Tier.SHOULD)

    def _place_for_purpose(self, selection: DistinctSelection) -> None:
        corpus, drawn = self.cards.corpus, self.pool.drawn
        self._place_conflicts(selection)
        selection.fill(drawn.ranked, Tier.SHOULD, tokens=drawn.room)
        relevant = self._relevant(selection)
        warm = (each for each in relevant if corpus.eligible[each].weight != Weight.COOLED)
        governing = (each for each in corpus.by_priority if corpus.eligible[each].weight >= Weight.GOVERNING)
        if selection.fill(chain(warm, corpus.for_commands, governing, drawn.ranked), Tier.SHOULD):
            selection.fill(chain(relevant, corpus.by_priority), Tier.MAY)

    def _place_conflicts(self, selection: DistinctSelection) -> None:
        selection.fill(self._conflicts(), Tier.SHOULD, tokens=selection.room.tokens // 3)

    def _conflicts(self) -> list[str]:
        """Return the sides of confirmed conflicts, with those that bear most on the purpose first."""
        if self.basis.request.moment.follows_start:
            return []
        sides = sorted(self.cards.corpus.contested, key=lambda each: (-self.scores.get(each, 0), each))
        return [each for each in sides[:100] if each not in self.pool.waiting and self.cards[each].rivals]

    def _for_purpose(self, selection: DistinctSelection) -> Iterator[str]:
        """Yield what the moment is about, which must-keep items may not crowd out."""
        corpus, moment = self.cards.corpus, self.basis.request.moment
        yield from self.pool.drawn.ids
        if moment is Moment.ASKED:
            yield from self._relevant(selection)
        elif moment is Moment.START:
            yield from (each for each in corpus.by_priority if corpus.eligible[each].weight != Weight.MUST_KEEP)

    def _relevant(self, selection: DistinctSelection) -> list[str]:
        """A request that names paths gets no memory that waits for other paths, however well its words match."""
        corpus = self.cards.corpus
        elsewhere = self.pool.waiting & corpus.for_paths if self.basis.request.paths else set()
        found = best(self.scores, selection.most_considered() + corpus.count(Weight.COOLED) + len(elsewhere))
        return [each for each in found if each not in elsewhere]

    def _must(self, selection: DistinctSelection) -> list[str]:
        return selection.unsaid(self.pool.must)

    def _count_shed(self, selection: DistinctSelection) -> int:
        pool = self.pool
        if self.basis.request.moment.follows_start:
            return len(selection.unsaid(pool.drawn.due)) + pool.drawn.more
        passed = pool.barred | pool.held | pool.waiting | selection.placed.keys() | selection.repeats
        return len(self.cards.corpus.eligible) - len(passed)

    def _exclusions(self, shed: int, named: list[str], waiting: int, held: int, *, fits: bool) -> list[Exclusion]:
        if self.basis.request.moment.follows_start and fits:
            return [text.more_apply(shed)] if shed else []
        return [
            *([text.over_budget(shed, named, must=not fits)] if shed else []),
            *([text.conditional(waiting)] if waiting and not self.basis.request.moment.follows_start else []),
            *([text.already_held(held)] if held else []),
            *self.pool.exclusions,
        ]

    def _empty(self, basis: Basis, *, fits: bool) -> DistinctSelection:
        """Start a selection for the budget that is left after the longest possible frame."""
        pool, size = self.pool, len(self.cards.corpus.eligible)
        others = size - len(pool.barred) - len(pool.held) - len(pool.waiting) - len(pool.must)
        most_shed = size + pool.drawn.more if others > 0 or not fits else 0
        named = [LONGEST_MEMORY_ID] * IDS_NAMED
        exclusions = self._exclusions(most_shed, named, len(pool.waiting), len(pool.held), fits=fits)
        room = self.renderer.room(Outline(basis, (), exclusions, fits and pool.whole), size)
        return DistinctSelection(self.cards, self.renderer.item, room, pool.barred, pool.held, must=set(pool.must))
