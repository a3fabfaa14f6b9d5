"""This is the first release's selection policy. It is kept so that its packets replay, and it never changes.

Nothing on a lower rung goes in once something on a higher one was shed.
"""

from dataclasses import dataclass
from itertools import chain, groupby

from muniment.app.packets import text
from muniment.app.packets.cards import CardSet
from muniment.app.packets.corpus import Weight
from muniment.app.packets.ranking import Scores, best
from muniment.app.packets.renderers import Renderer
from muniment.app.packets.selection import (
    IDS_NAMED,
    LONGEST_MEMORY_ID,
    Chosen,
    Cost,
    Selection,
    must_keep,
    place_all,
    too_small,
)
from muniment.app.packets.text import Outline
from muniment.models.packets.packet import Basis, Exclusion
from muniment.models.vocabulary import Tier

POLICY = "ladder/1"
_OMISSIONS = "must-keep items take short forms; background is shed first, then the rest by rank"


@dataclass(frozen=True)
class _Pool:
    """It holds what selection draws on, and what is left out whatever the budget."""

    must: list[str]
    barred: set[str]
    held: set[str]
    size: int
    """This counts the memories that are neither barred nor held."""
    whole: bool
    """It is false if the packet's parent lacks a must-keep item."""
    exclusions: list[Exclusion]


def choose(basis: Basis, renderer: Renderer, cards: CardSet, scores: Scores, ask: str) -> Chosen:
    pool = _pool(basis, cards, ask)
    basis = _making_room(basis, renderer, cards, pool)
    selection, fits = _select(basis, renderer, cards, pool, scores)
    exclusions = (*_left_out(selection, pool, fits=fits), *pool.exclusions)
    return Chosen(basis, selection, exclusions, fits and pool.whole, _OMISSIONS)


def _pool(basis: Basis, cards: CardSet, ask: str) -> _Pool:
    corpus, shadowed = cards.corpus, cards.shadowed()
    held = {each for each in basis.request.skip if each in corpus.eligible} - shadowed
    beyond = corpus.eligible.keys() - set(basis.descent.items) - shadowed - held if basis.descent else set()
    kept = must_keep(cards, corpus.weighing(Weight.MUST_KEEP), shadowed)
    wanted = [each for each in kept if each not in held or cards[each].rivals]
    must = [each for each in wanted if each not in beyond]
    exclusions = [
        *([text.beyond_parent(len(beyond), len(wanted) - len(must))] if beyond else []),
        *([text.withheld(ask)] if corpus.withheld else []),
        *([text.narrower(corpus.narrower)] if corpus.narrower else []),
    ]
    barred, held = (shadowed & corpus.eligible.keys()) | beyond, held - set(must)
    return _Pool(must, barred, held, len(corpus.eligible) - len(barred) - len(held), must == wanted, exclusions)


def _making_room(basis: Basis, renderer: Renderer, cards: CardSet, pool: _Pool) -> Basis:
    """A seed's list of changed files is unreviewed and can be had from git, so it yields to must-keep items."""
    seed = basis.seed
    if not (seed and seed.observed) or place_all(_empty(basis, renderer, cards, pool, fits=True), pool.must):
        return basis
    return basis.but(seed=seed.but(observed=seed.observed.but(files=())))


def _select(basis: Basis, renderer: Renderer, cards: CardSet, pool: _Pool, scores: Scores) -> tuple[Selection, bool]:
    """Return the selection, and whether every must-keep item fitted."""
    selection = _empty(basis, renderer, cards, pool, fits=True)
    if place_all(selection, pool.must):
        _place_the_rest(selection, scores)
        return selection, True
    partial = _empty(basis, renderer, cards, pool, fits=False)
    if basis.request.allow_incomplete and pool.must and Cost().within(partial.room):
        _place_what_fits(partial, pool.must, scores)
        return partial, False
    raise too_small(basis.request, pool.must, selection, partial)


def _empty(basis: Basis, renderer: Renderer, cards: CardSet, pool: _Pool, *, fits: bool) -> Selection:
    """Start a selection for the budget that is left after the longest possible frame."""
    notice = text.over_budget(pool.size, [LONGEST_MEMORY_ID] * IDS_NAMED, must=not fits)
    exclusions = [
        *([notice] if pool.size > len(pool.must) or not fits else []),
        *([text.already_held(len(pool.held))] if pool.held else []),
        *pool.exclusions,
    ]
    room = renderer.room(Outline(basis, (), exclusions, fits and pool.whole), len(cards.corpus.eligible))
    return Selection(cards, renderer.item, room, pool.barred, pool.held)


def _place_what_fits(selection: Selection, must: list[str], scores: Scores) -> None:
    """When the must-keep items cannot all fit, the lowest stakes are shed first."""
    eligible = selection.cards.corpus.eligible
    for _, level in groupby(must, key=lambda each: eligible[each].stakes):
        if not selection.fill(sorted(level, key=lambda each: (-scores.get(each, 0), each)), Tier.MUST):
            return


def _place_the_rest(selection: Selection, scores: Scores) -> None:
    corpus = selection.cards.corpus
    relevant = best(scores, selection.most_considered() + corpus.count(Weight.COOLED))
    warm = (each for each in relevant if corpus.eligible[each].weight != Weight.COOLED)
    if selection.fill(chain(warm, corpus.weighing(Weight.GOVERNING)), Tier.SHOULD):
        selection.fill(chain(relevant, corpus.weighing(Weight.BACKGROUND), corpus.weighing(Weight.COOLED)), Tier.MAY)


def _left_out(selection: Selection, pool: _Pool, *, fits: bool) -> list[Exclusion]:
    shed = (pool.size if fits else len(pool.must)) - len(selection.placed.keys() - pool.held)
    held = len(pool.held - selection.placed.keys())
    return [
        *([text.over_budget(shed, selection.first_shed(), must=not fits)] if shed else []),
        *([text.already_held(held)] if held else []),
    ]
