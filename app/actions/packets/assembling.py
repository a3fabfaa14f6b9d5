"""This module turns a request into its basis, and into the packet that the signed events give for that basis."""

from collections.abc import Iterable
from contextlib import suppress
from typing import NamedTuple

from muniment.app.actions.analysis.meaning import affinity
from muniment.app.actions.workspace import Workspace
from muniment.app.governance.lineage import was_raised, with_boundaries
from muniment.app.governance.screening import screen
from muniment.app.packets import ladder
from muniment.app.packets.assembly import CURRENT, Assembled, assemble
from muniment.app.packets.cards import IndexMismatch
from muniment.app.packets.corpus import Corpus, Visibility, entry_of
from muniment.app.packets.descent import narrowed, no_such_packet
from muniment.app.packets.drawing import for_paths
from muniment.app.packets.ranking import with_affinity
from muniment.app.packets.renderers import VERSIONS
from muniment.app.store.memories.rules import may_skip_review
from muniment.app.store.memories.tracked import lost_anchors
from muniment.app.store.packets import receipts
from muniment.app.store.packets.verified_reader import VerifiedReader, memories_at, raised_between, roster_at
from muniment.app.store.read_transaction import ReadTransaction
from muniment.models.fields import MAX_NAME, MAX_NOTE
from muniment.models.packets.moments import Drawn, Notice
from muniment.models.packets.packet import Basis, Descent, Format, Packet, PacketRequest, SeedSetting

LAST_SYNC = "last sync"


class Occasion(NamedTuple):
    """A moment of a session adds this to its request."""

    drawn: Drawn | None = None
    notices: tuple[Notice, ...] = ()


NO_OCCASION = Occasion()


def basis_of(
    workspace: Workspace,
    view: ReadTransaction,
    request: PacketRequest,
    seed: SeedSetting | None,
    occasion: Occasion = NO_OCCASION,
) -> Basis:
    view.ledger.require_understood()
    request, descent = _descend(view, request) if request.parent else (request, None)
    if may_skip_review(view, request.recipient, workspace.device.key):
        request = request.but(return_contract=request.return_contract.but(human_review_required=False))
    as_of = view.now if request.as_of is None else request.as_of
    purpose = screen(request.purpose)[0][:MAX_NOTE].strip()
    paths = tuple(screen(each)[0][:MAX_NAME].strip() for each in request.paths)
    snapshot, latest = view.ledger.snapshot(as_of), view.ledger.snapshot()
    raised = raised_between(view.ledger, workspace.keys.root, snapshot, latest) if snapshot != latest else {}
    return Basis(
        workspace=workspace.id,
        snapshot=snapshot,
        boundaries_at=None if all(map(request.boundary.admits, raised.values())) else latest,
        request=request.but(purpose=purpose, paths=paths),
        as_of=as_of,
        valid_at=as_of if request.valid_at is None else request.valid_at,
        versions=CURRENT.but(renderer=VERSIONS[request.format]),
        last_sync=view.settings.get(LAST_SYNC, None),
        descent=descent,
        seed=seed if request.format is Format.SEED else None,
        drawn=occasion.drawn,
        notices=occasion.notices,
        unanchored=tuple(lost_anchors(view)) if request.as_of is None else (),
    )


def assemble_checked(
    workspace: Workspace, view: ReadTransaction, basis: Basis, *, meaning: bool
) -> tuple[Assembled, VerifiedReader]:
    """The index only proposes candidates. If signed events contradict it, the ledger alone is used."""

    def made_from(corpus: Corpus, reader: VerifiedReader) -> tuple[Assembled, VerifiedReader]:
        near = affinity(workspace, view, basis.request.purpose, corpus) if meaning else None
        ranked = with_affinity(_naming_only(corpus, basis), near)
        if basis.request.paths:
            ranked = ranked.but(drawn=for_paths(corpus, basis.request, near.scores if near else {}))
        return assemble(ranked, corpus, reader, reader.roster.owner.name), reader

    if basis.snapshot == view.ledger.snapshot():
        corpus = workspace.corpus_cache.corpus(view, Visibility.of(workspace.id, basis.request), basis.valid_at)
        with suppress(IndexMismatch):
            return made_from(corpus, workspace.corpus_cache.reader(view))
    return made_from(*from_ledger(workspace, view, basis))


def from_ledger(
    workspace: Workspace, view: ReadTransaction, basis: Basis, *, by_lineage: bool = True
) -> tuple[Corpus, VerifiedReader]:
    """Work out what was eligible at any snapshot, without the index. This reads every event.

    Without `by_lineage` each version keeps its own boundary, as in the first release. Only a replay may ask for that.
    """
    root = workspace.keys.root
    roster = roster_at(view.ledger, root, basis.snapshot)
    memories = memories_at(view.ledger, roster, basis.snapshot)
    boundaries = raised_between(view.ledger, root, basis.snapshot, basis.boundaries_at) if basis.boundaries_at else {}
    if not by_lineage:
        boundaries = {each.id: each.wording.boundary for each in memories.values() if was_raised(each)}
    entries = filter(None, map(entry_of, with_boundaries(memories, boundaries).values()))
    upcoming = basis.versions.policy != ladder.POLICY
    corpus = Corpus(entries, Visibility.of(workspace.id, basis.request), basis.valid_at, upcoming=upcoming)
    return corpus, VerifiedReader(view.ledger, roster, basis.snapshot, boundaries=boundaries)


def assemble_from(basis: Basis, corpus: Corpus, reader: VerifiedReader) -> Packet:
    return assemble(basis, corpus, reader, reader.roster.owner.name).packet()


def _descend(view: ReadTransaction, request: PacketRequest) -> tuple[PacketRequest, Descent]:
    found = receipts.issuance(view, request.parent)
    if found is None:
        raise no_such_packet(request.parent)
    parent = found[1]
    depth = parent.descent.depth + 1 if parent.descent else 1
    return narrowed(request, *found, view.wall), Descent(depth=depth, items=parent.items)


def _naming_only(corpus: Corpus, basis: Basis) -> Basis:
    """The recipient reads the manifest, so its lists may name only what is eligible."""

    def eligible(ids: Iterable[str]) -> tuple[str, ...]:
        return tuple(sorted({each for each in ids if each in corpus.eligible}))

    request, descent = basis.request, basis.descent
    return basis.but(
        unanchored=eligible(basis.unanchored),
        request=request.but(skip=eligible(request.skip)),
        descent=descent and descent.but(items=eligible(descent.items)),
    )
