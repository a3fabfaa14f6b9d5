"""These actions preview a packet, or issue one with its signature and receipt."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from muniment.app.actions.packets import seeds
from muniment.app.actions.packets.assembling import NO_OCCASION, Occasion, assemble_checked, basis_of
from muniment.app.actions.workspace import Workspace
from muniment.app.importers.worktree import observe
from muniment.app.ledger.encoding import to_base64
from muniment.app.ledger.events import exhibit
from muniment.app.packets import envelope
from muniment.app.store.packets import receipts
from muniment.app.store.packets.verified_reader import VerifiedReader
from muniment.app.store.read_transaction import ReadTransaction
from muniment.app.store.write_transaction import WriteTransaction
from muniment.models.ledger.events import EventType, Lane
from muniment.models.ledger.facts import Bounded
from muniment.models.packets.packet import (
    Approval,
    Format,
    Issuance,
    Manifest,
    Packet,
    PacketRequest,
    Payload,
    SeedSetting,
)


@dataclass(frozen=True)
class Issued:
    packet: Packet
    seal: Callable[[], bytes]

    @cached_property
    def envelope(self) -> bytes:
        """The envelope is signed when it is first read."""
        return self.seal()


def preview(
    workspace: Workspace,
    request: PacketRequest,
    *,
    meaning: bool = True,
    repository: Path | None = None,
    seed_folder: Path | None = None,
) -> Packet:
    """Return what `issue` would serve, with no signature, no receipt and no files."""
    seed = _seed_setting(workspace, repository, seed_folder) if request.format is Format.SEED else None
    with workspace.reading() as view:
        return assemble_checked(workspace, view, basis_of(workspace, view, request, seed), meaning=meaning)[0].packet()


def issue(
    workspace: Workspace,
    request: PacketRequest,
    *,
    meaning: bool = True,
    repository: Path | None = None,
    seed_folder: Path | None = None,
) -> Issued:
    """Without `meaning` no model is loaded. `repository` and `seed_folder` matter only to a seed."""
    return issue_together(workspace, [request], meaning=meaning, repository=repository, seed_folder=seed_folder)[0]


def issue_text(
    workspace: Workspace,
    request: PacketRequest,
    *,
    meaning: bool = True,
    repository: Path | None = None,
    occasion: Occasion = NO_OCCASION,
    with_receipt: Callable[[WriteTransaction, Manifest], None] | None = None,
) -> tuple[str, Manifest]:
    """Issue a packet to an agent that reads only its text, whose id the signed receipt holds.

    `with_receipt` writes whatever must be saved together with the receipt.
    """
    seed = _seed_setting(workspace, repository, None) if request.format is Format.SEED else None
    with workspace.reading() as view:
        made, _ = assemble_checked(workspace, view, basis_of(workspace, view, request, seed, occasion), meaning=meaning)
        issuance, packet = _issuance(view, made.manifest), made.packet() if seed else None
    with workspace.writing_promptly() as change:
        if with_receipt:
            with_receipt(change, made.manifest)
        if packet:
            seeds.write_seed(change, packet, issuance.expires_at)
        _sign_receipt(change, made.id, made.manifest, issuance)
    return made.text, made.manifest


def issue_together(
    workspace: Workspace,
    requests: Sequence[PacketRequest],
    *,
    meaning: bool = True,
    repository: Path | None = None,
    seed_folder: Path | None = None,
) -> list[Issued]:
    """Issue all from one snapshot, or none. Nothing is served before its receipt is on the disk."""
    seeded = any(request.format is Format.SEED for request in requests)
    seed = _seed_setting(workspace, repository, seed_folder) if seeded else None
    made = []
    with workspace.reading() as view:
        for request in requests:
            basis = basis_of(workspace, view, request, seed)
            assembled, reader = assemble_checked(workspace, view, basis, meaning=meaning)
            packet, issuance = assembled.packet(), _issuance(view, assembled.manifest)
            made.append((Issued(packet, _sealer(workspace, view, packet, issuance, reader)), issuance))
    with workspace.writing_promptly() as change:
        for issued, issuance in made:
            _sign_receipt(change, issued.packet.id, issued.packet.manifest, issuance)
            if issued.packet.manifest.seed:
                seeds.write_seed(change, issued.packet, issuance.expires_at)
    return [issued for issued, _ in made]


def _issuance(view: ReadTransaction, manifest: Manifest) -> Issuance:
    return Issuance(
        request=manifest.request.but(skip=()),  # It can name hundreds of memories, and the manifest has them.
        items=tuple(each.id for each in manifest.items),
        descent=manifest.descent,
        last_review=view.ledger.last_review(),
        issued_at=view.wall,
        expires_at=view.wall + manifest.request.lifetime,
    )


def _sign_receipt(change: WriteTransaction, packet_id: str, manifest: Manifest, issuance: Issuance) -> None:
    seeds.remove_expired(change)
    facts = Bounded(boundary=issuance.request.boundary)
    change.append(EventType.PACKET_ISSUED, [packet_id], facts, issuance, lane=Lane.RECEIPTS)
    receipts.keep_manifest(change, packet_id, manifest)


def _seed_setting(workspace: Workspace, repository: Path | None, folder: Path | None) -> SeedSetting:
    place = (folder or workspace.home.path / "seeds").absolute()
    return SeedSetting(folder=place.as_posix(), observed=observe(repository) if repository else None)


def _sealer(
    workspace: Workspace, view: ReadTransaction, packet: Packet, issuance: Issuance, reader: VerifiedReader
) -> Callable[[], bytes]:
    """Take what signing needs now, so that it can sign after the transaction has ended."""
    evidence = {item.id: (reader.salt(item.id), reader.rulings(item.id)) for item in packet.items}
    roster = view.roster

    def seal() -> bytes:
        keys = {workspace.device.key, *(event.header.actor for _, events in evidence.values() for event in events)}
        payload = Payload(
            **dict(packet),
            return_contract=packet.manifest.request.return_contract,
            issued_at=issuance.issued_at,
            expires_at=issuance.expires_at,
            approvals=tuple(
                Approval(item=item, salt=to_base64(salt), events=tuple(map(exhibit, events)))
                for item, (salt, events) in evidence.items()
            ),
            authority=tuple(exhibit(event, with_body=True) for event in roster.proof(keys)),
        )
        return envelope.sign(payload, workspace.device)

    return seal
