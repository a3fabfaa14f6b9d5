"""A packet is a pure function of its basis and of the memory that was eligible at its snapshot."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cache

from muniment.app.governance.records import to_record
from muniment.app.ledger.encoding import canonical, digest
from muniment.app.packets import by_moment, grouped, ladder, text
from muniment.app.packets.cards import CardSet, SignedSource
from muniment.app.packets.corpus import Corpus
from muniment.app.packets.ranking import LEXICAL, RANKERS
from muniment.app.packets.renderers import renderer_of
from muniment.app.packets.text import Outline
from muniment.app.packets.tokens import COUNTER, count_tokens
from muniment.models.errors import UpgradeNeeded
from muniment.models.packets.moments import Moment
from muniment.models.packets.packet import Basis, Item, Manifest, Packet, Placement, Versions

CURRENT = Versions(policy=by_moment.POLICY, ranker=LEXICAL, renderer=grouped.RENDERER, counter=COUNTER)
INVALIDATED_BY = "its expiry, or any later decision in its scope"

_POLICIES = {ladder.POLICY: ladder.choose, by_moment.POLICY: by_moment.choose}


@dataclass(frozen=True)
class Assembled:
    """This holds all that an agent reads. The items' records are made only when `packet` is called."""

    id: str
    text: str
    manifest: Manifest
    items: Callable[[], tuple[Item, ...]]

    def packet(self) -> Packet:
        """Make the whole packet, which may read further signed events."""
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
    """Select and render a packet. `ask` names the person whom an agent can ask about withheld memory."""
    versions = basis.versions
    if versions.policy not in _POLICIES or versions.ranker not in RANKERS or versions.counter != COUNTER:
        raise UpgradeNeeded("This packet")
    renderer = renderer_of(basis)
    cards = CardSet(corpus, source, basis.valid_at, basis.unanchored)
    # The label of a moment is never a query.
    scores = RANKERS[versions.ranker](basis, corpus) if basis.request.moment is Moment.ASKED else {}
    basis, selection, exclusions, complete, omissions = _POLICIES[versions.policy](basis, renderer, cards, scores, ask)
    placed = sorted(selection.placed.values(), key=lambda pair: pair[1].order)
    placements = [placement for placement, _ in placed]
    items = cache(lambda: tuple(_item(cards, each, basis) for each in placements))
    head, tail = renderer.frame(Outline(basis, items() if renderer.itemised else (), exclusions, complete))
    body = text.joined([*head, *renderer.sections([line for _, line in placed]), *tail])
    trace = [(each, scores.get(each, 0)) for each in (*selection.placed, *selection.shed)]
    manifest = Manifest(
        **dict(basis),
        omission_policy=omissions,
        invalidated_by=INVALIDATED_BY,
        items=tuple(placements),
        exclusions=exclusions,
        complete=complete,
        trace=digest(canonical([len(corpus.eligible), trace])),
        text=text_hash(body, (source.salt(each.id) for each in placements)),
    )
    identity = packet_id(manifest)
    return Assembled(identity, body + renderer.closing(basis, identity, len(placements)), manifest, items)


def packet_id(manifest: Manifest) -> str:
    """Sixteen digits of the hash name a packet; its signature is what protects it."""
    return "p-" + digest(canonical(manifest.as_json()))[:16]


def text_hash(body: str, salts: Iterable[bytes]) -> str:
    return digest(*salts, body.encode())


def _item(cards: CardSet, placement: Placement, basis: Basis) -> Item:
    """An item states the boundary that its reviewer signed, so that a verifier can check it."""
    memory = cards[placement.id].memory
    record = to_record(memory, cards.lookup, basis.as_of, basis.valid_at, cards.may_name)
    return Item(**vars(record) | {"boundary": memory.wording.boundary}, tier=placement.tier)
