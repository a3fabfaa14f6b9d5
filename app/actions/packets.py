"""Making packets: a preview, or an issued one with its signature and receipt."""

from dataclasses import dataclass

from muniment.app.actions.workspace import Workspace
from muniment.app.governance.screening import screen
from muniment.app.ledger.encoding import to_base64
from muniment.app.ledger.events import exhibit
from muniment.app.packets import envelope
from muniment.app.packets.assembly import CURRENT, assemble
from muniment.app.packets.cards import IndexMismatch
from muniment.app.packets.corpus import Corpus, Vantage, entry_of
from muniment.app.store.view import View
from muniment.app.store.witness import Witness, memories_at, roster_at
from muniment.models.events import EventType, Lane
from muniment.models.fields import MAX_NOTE
from muniment.models.packet import Approval, Basis, Issuance, Packet, PacketRequest, Payload

LAST_SYNC = "last sync"


@dataclass(frozen=True)
class Issued:
    packet: Packet
    envelope: bytes


def preview(workspace: Workspace, request: PacketRequest) -> Packet:
    """What `issue` would serve, with no signature and no receipt."""
    with workspace.reading() as view:
        return _assemble(workspace, view, _basis(workspace, view, request))[0]


def issue(workspace: Workspace, request: PacketRequest) -> Issued:
    """Nothing is served before its receipt is on the disk."""
    with workspace.reading() as view:
        packet, witness = _assemble(workspace, view, _basis(workspace, view, request))
        issuance = Issuance(manifest=packet.manifest, issued_at=view.wall, expires_at=view.wall + request.lifetime)
        signed = envelope.sign(_payload(workspace, view, packet, issuance, witness), workspace.device)
    with workspace.writing() as change:
        change.append(EventType.PACKET_ISSUED, [packet.id], body=issuance, lane=Lane.RECEIPTS)
    return Issued(packet, signed)


def from_ledger(workspace: Workspace, view: View, basis: Basis) -> tuple[Corpus, Witness]:
    """What was eligible at any snapshot, without the index. This reads every event."""
    roster = roster_at(view.ledger, workspace.keys.root, basis.snapshot)
    entries = filter(None, map(entry_of, memories_at(view.ledger, roster, basis.snapshot).values()))
    corpus = Corpus(entries, Vantage.of(workspace.id, basis.request), basis.valid_at)
    return corpus, Witness(view.ledger, roster, basis.snapshot)


def assemble_from(basis: Basis, corpus: Corpus, witness: Witness) -> Packet:
    return assemble(basis, corpus, witness.memory, witness.salt, witness.roster.owner.name)


def _basis(workspace: Workspace, view: View, request: PacketRequest) -> Basis:
    view.ledger.require_understood()
    as_of = view.now if request.as_of is None else request.as_of
    return Basis(
        workspace=workspace.id,
        snapshot=view.ledger.snapshot(as_of),
        request=request.but(purpose=screen(request.purpose)[0][:MAX_NOTE].strip()),
        as_of=as_of,
        valid_at=as_of if request.valid_at is None else request.valid_at,
        versions=CURRENT,
        last_sync=view.settings.get(LAST_SYNC, None),
    )


def _assemble(workspace: Workspace, view: View, basis: Basis) -> tuple[Packet, Witness]:
    """The index only proposes candidates. If signed events contradict it, the ledger alone is used."""
    if basis.snapshot == view.ledger.snapshot():
        corpus = workspace.catalogue.corpus(view, Vantage.of(workspace.id, basis.request), basis.valid_at)
        witness = Witness(view.ledger, view.roster, basis.snapshot)
        try:
            return assemble_from(basis, corpus, witness), witness
        except IndexMismatch:
            pass
    corpus, witness = from_ledger(workspace, view, basis)
    return assemble_from(basis, corpus, witness), witness


def _payload(workspace: Workspace, view: View, packet: Packet, issuance: Issuance, witness: Witness) -> Payload:
    rulings = {item.id: witness.rulings(item.id) for item in packet.items}
    keys = {workspace.device.key, *(event.header.actor for events in rulings.values() for event in events)}
    return Payload(
        **dict(packet),
        return_contract=packet.manifest.request.return_contract,
        issued_at=issuance.issued_at,
        expires_at=issuance.expires_at,
        approvals=tuple(
            Approval(item=item, salt=to_base64(witness.salt(item)), events=tuple(map(exhibit, events)))
            for item, events in rulings.items()
        ),
        authority=tuple(exhibit(event, with_body=True) for event in view.roster.proof(keys)),
    )
