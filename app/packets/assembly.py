"""A packet as a pure function of its basis and the memory that was eligible at its snapshot."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cache

from muniment.app.governance.records import to_record
from muniment.app.ledger.encoding import canonical, digest
from muniment.app.packets import text
from muniment.app.packets.cards import CardSet, SignedSource
from muniment.app.packets.corpus import Corpus
from muniment.app.packets.ranking import LEXICAL, RANKERS, Scores
from muniment.app.packets.renderers import Renderer, renderer_of
from muniment.app.packets.selection import (
    OMISSION_POLICY,
    POLICY,
    Cost,
    Selection,
    must_keep,
    place_all,
    place_the_rest,
    place_what_fits,
)
from muniment.app.packets.text import Outline
from muniment.app.packets.tokens import COUNTER, count_tokens
from muniment.models.errors import BudgetTooSmall, UpgradeNeeded
from muniment.models.instants import FOREVER
from muniment.models.packets.packet import Basis, Exclusion, Item, Manifest, Packet, Placement, Versions
from muniment.models.vocabulary import Tier

CURRENT = Versions(policy=POLICY, ranker=LEXICAL, renderer=text.RENDERER, counter=COUNTER)
INVALIDATED_BY = "its expiry, or any later decision in its scope"

_IDS_NAMED = 2
# Room is kept for the dearest spelling of whatever is unknown while selecting, so that it cannot sway the selection.
_DEAREST_PACKET_ID = "p-" + "a0" * 8
_DEAREST_MEMORY_ID = "m-" + "q" * 10


@dataclass(frozen=True)
class _Pool:
    """What selection draws on, and what is left out whatever the budget."""

    must: list[str]
    barred: set[str]
    held: set[str]
    size: int
    """How many are neither barred nor held."""
    whole: bool
    """False if its parent lacks a must-keep item."""
    exclusions: list[Exclusion]


@dataclass(frozen=True)
class Assembled:
    """All of a packet that an agent reads. The items' records are made only for whoever asks for `packet`."""

    id: str
    text: str
    manifest: Manifest
    items: Callable[[], tuple[Item, ...]]

    def packet(self) -> Packet:
        """It may still consult the testimony."""
        return Packet(
            id=self.id,
            text=self.text,
            tokens=count_tokens(self.text),
            complete=self.manifest.complete,
            items=self.items(),
            exclusions=self.manifest.exclusions,
            manifest=self.manifest,
        )


def assemble(basis: Basis, corpus: Corpus, source: SignedSource, ask: str) -> Assembled:
    """`ask` is who can say more of what is withheld."""
    if basis.versions.ranker not in RANKERS or basis.versions.but(ranker=LEXICAL, renderer=text.RENDERER) != CURRENT:
        raise UpgradeNeeded("This packet")
    renderer = renderer_of(basis)
    cards = CardSet(corpus, source, basis.valid_at)
    pool = _pool(basis, cards, ask)
    scores = RANKERS[basis.versions.ranker](basis, corpus)

    basis = _making_room(basis, renderer, cards, pool)
    selection, fits = _select(basis, renderer, cards, pool, scores)
    complete = fits and pool.whole
    exclusions = (*_left_out(selection, pool, fits=fits), *pool.exclusions)
    placed = sorted(selection.placed.values(), key=lambda pair: pair[1].order)
    placements = [placement for placement, _ in placed]
    items = cache(lambda: tuple(_item(cards, each, basis) for each in placements))
    head, tail = renderer.frame(Outline(basis, items() if renderer.itemised else (), exclusions, complete))
    body = text.joined([*head, *text.sections([line for _, line in placed]), *tail])
    trace = [(each, scores.get(each, 0)) for each in (*selection.placed, *selection.shed)]
    manifest = Manifest(
        **dict(basis),
        omission_policy=OMISSION_POLICY,
        invalidated_by=INVALIDATED_BY,
        items=tuple(placements),
        exclusions=exclusions,
        complete=complete,
        trace=digest(canonical([len(corpus.eligible), trace])),
        text=text_hash(body, (source.salt(each.id) for each in placements)),
    )
    identity = packet_id(manifest)
    return Assembled(identity, body + text.closing(basis, identity, len(placements)), manifest, items)


def packet_id(manifest: Manifest) -> str:
    """Sixteen digits of the hash name a packet; its signature is what protects it."""
    return "p-" + digest(canonical(manifest.as_json()))[:16]


def text_hash(body: str, salts: Iterable[bytes]) -> str:
    return digest(*salts, body.encode())


def _item(cards: CardSet, placement: Placement, basis: Basis) -> Item:
    record = to_record(cards[placement.id].memory, cards.lookup, basis.as_of, basis.valid_at, cards.may_name)
    return Item(**vars(record), tier=placement.tier)


def _pool(basis: Basis, cards: CardSet, ask: str) -> _Pool:
    corpus, shadowed = cards.corpus, cards.shadowed()
    held = {each for each in basis.request.skip if each in corpus.eligible} - shadowed
    beyond = corpus.eligible.keys() - set(basis.descent.items) - shadowed - held if basis.descent else set()
    wanted = [each for each in must_keep(cards, shadowed) if each not in held or cards[each].rivals]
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
    """The selection, and whether every must-keep item fitted."""
    selection = _empty(basis, renderer, cards, pool, fits=True)
    if place_all(selection, pool.must):
        place_the_rest(selection, scores)
        return selection, True
    partial = _empty(basis, renderer, cards, pool, fits=False)
    if basis.request.allow_incomplete and pool.must and Cost().within(partial.room):
        place_what_fits(partial, pool.must, scores)
        return partial, False
    limit = _limit(basis)
    needed = limit.minus(selection.room).plus(selection.cost(selection.forms(pool.must, Tier.MUST, short=True)))
    if basis.request.allow_incomplete and pool.must:
        needed = min(needed, limit.minus(partial.room))
    if needed.tokens > limit.tokens:
        raise BudgetTooSmall(needed.tokens, "tokens", "--budget")
    raise BudgetTooSmall(needed.bytes, "bytes", "--max-bytes")


def _empty(basis: Basis, renderer: Renderer, cards: CardSet, pool: _Pool, *, fits: bool) -> Selection:
    """With the room that the dearest framing leaves."""
    notice = text.over_budget(pool.size, [_DEAREST_MEMORY_ID] * _IDS_NAMED, must=not fits)
    exclusions = [
        *([notice] if pool.size > len(pool.must) or not fits else []),
        *([text.already_held(len(pool.held))] if pool.held else []),
        *pool.exclusions,
    ]
    head, tail = renderer.reserve(Outline(basis, (), exclusions, fits and pool.whole))
    most_items = max(2, len(cards.corpus.eligible))
    framing = Cost.of([*head, *tail, text.closing(basis, _DEAREST_PACKET_ID, most_items)])
    return Selection(cards, renderer.item, _limit(basis).minus(framing), pool.barred, pool.held)


def _limit(basis: Basis) -> Cost:
    return Cost(basis.request.budget, basis.request.max_bytes or FOREVER)


def _left_out(selection: Selection, pool: _Pool, *, fits: bool) -> list[Exclusion]:
    named = [each for each in selection.shed if each not in selection.placed][:_IDS_NAMED]
    shed = (pool.size if fits else len(pool.must)) - len(selection.placed.keys() - pool.held)
    held = len(pool.held - selection.placed.keys())
    return [
        *([text.over_budget(shed, named, must=not fits)] if shed else []),
        *([text.already_held(held)] if held else []),
    ]
