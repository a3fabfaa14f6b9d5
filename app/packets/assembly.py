"""A packet as a pure function of its basis and the memory that was eligible at its snapshot."""

from collections.abc import Callable, Iterable, Sequence

from muniment.app.governance.records import to_record
from muniment.app.ledger.encoding import canonical, digest, sparse
from muniment.app.packets import text
from muniment.app.packets.cards import Deck
from muniment.app.packets.corpus import Corpus
from muniment.app.packets.ranking import LEXICAL, RANKERS, Scores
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
from muniment.app.packets.tokens import COUNTER, count_tokens
from muniment.models.errors import BudgetTooSmall, UpgradeNeeded
from muniment.models.instants import FOREVER
from muniment.models.memory import Lookup
from muniment.models.packet import Basis, Exclusion, Item, Manifest, Packet, Versions
from muniment.models.vocabulary import Tier

CURRENT = Versions(policy=POLICY, ranker=LEXICAL, renderer=text.RENDERER, counter=COUNTER)
INVALIDATED_BY = "its expiry, or any later decision in its scope"

_IDS_NAMED = 2
# Room is kept for the dearest spelling of whatever is unknown while selecting, so that it cannot sway the selection.
_DEAREST_PACKET_ID = "p-" + "0" * 16
_DEAREST_MEMORY_ID = "m-" + "q" * 10


def assemble(basis: Basis, corpus: Corpus, lookup: Lookup, salt_of: Callable[[str], bytes], ask: str) -> Packet:
    """`lookup` and `salt_of` answer from signed events. `ask` is who can say more of what is withheld."""
    if basis.versions.ranker not in RANKERS or basis.versions.but(ranker=LEXICAL) != CURRENT:
        raise UpgradeNeeded("This packet")
    deck = Deck(corpus, lookup, basis.valid_at)
    skip = deck.shadowed()
    scores = RANKERS[basis.versions.ranker](basis, corpus)
    must = must_keep(deck, skip)
    total = len(corpus.eligible.keys() - skip) if skip else len(corpus.eligible)
    fixed = [
        *([text.withheld(ask)] if corpus.withheld else []),
        *([text.narrower(corpus.narrower)] if corpus.narrower else []),
    ]

    selection, complete = _select(basis, deck, must, scores, skip, fixed, total)
    exclusions = (*_shed(selection, must, total, complete=complete), *fixed)
    placements = [placement for placement, _ in selection.placed.values()]
    lines = [
        *text.opening(basis, complete=complete),
        *text.sections([line for _, line in selection.placed.values()]),
        *text.ending(basis.request.return_contract, exclusions),
    ]
    body = "".join(line + "\n" for line in lines)
    trace = [(each, scores.get(each, 0)) for each in (*selection.placed, *selection.shed)]
    manifest = Manifest(
        **dict(basis),
        omission_policy=OMISSION_POLICY,
        invalidated_by=INVALIDATED_BY,
        items=tuple(placements),
        exclusions=exclusions,
        complete=complete,
        trace=digest(canonical([len(corpus.eligible), trace])),
        text=text_hash(body, (salt_of(each.id) for each in placements)),
    )
    identity = packet_id(manifest)
    whole = body + text.closing(basis, identity)
    items = tuple(
        Item.model_construct(
            **dict(to_record(deck[each.id].memory, lookup, basis.as_of, basis.valid_at, deck.may_name)), tier=each.tier
        )
        for each in placements
    )
    return Packet(
        id=identity,
        text=whole,
        tokens=count_tokens(whole),
        complete=complete,
        items=items,
        exclusions=exclusions,
        manifest=manifest,
    )


def packet_id(manifest: Manifest) -> str:
    """Sixteen digits of the hash name a packet; its signature is what protects it."""
    return "p-" + digest(canonical(sparse(manifest)))[:16]


def text_hash(body: str, salts: Iterable[bytes]) -> str:
    return digest(*salts, body.encode())


def _select(
    basis: Basis, deck: Deck, must: list[str], scores: Scores, skip: set[str], fixed: list[Exclusion], total: int
) -> tuple[Selection, bool]:
    request = basis.request
    limit = Cost(request.budget, request.max_bytes or FOREVER)

    def framing(*, complete: bool) -> Cost:
        notice = text.over_budget(total, [_DEAREST_MEMORY_ID] * _IDS_NAMED, must=not complete)
        exclusions = [*([notice] if total > len(must) or not complete else []), *fixed]
        ending = text.ending(request.return_contract, exclusions)
        return Cost.of([*text.opening(basis, complete=complete), *ending, text.closing(basis, _DEAREST_PACKET_ID)])

    selection = Selection(deck, text.item, limit.minus(framing(complete=True)))
    if place_all(selection, must):
        place_the_rest(selection, scores, skip)
        return selection, True
    needed = framing(complete=True).plus(selection.cost(selection.forms(must, Tier.MUST, short=True)))
    if request.allow_incomplete and must and framing(complete=False).within(limit):
        selection = Selection(deck, text.item, limit.minus(framing(complete=False)))
        place_what_fits(selection, must, scores, skip)
        return selection, False
    if needed.tokens > limit.tokens:
        raise BudgetTooSmall(needed.tokens, "tokens", "--budget")
    raise BudgetTooSmall(needed.bytes, "bytes", "--max-bytes")


def _shed(selection: Selection, must: Sequence[str], total: int, *, complete: bool) -> list[Exclusion]:
    shed = [each for each in selection.shed if each not in selection.placed][:_IDS_NAMED]
    if not complete:
        return [text.over_budget(len(must) - len(selection.placed), shed, must=True)]
    return [text.over_budget(total - len(selection.placed), shed)] if total > len(selection.placed) else []
