"""These actions check a packet after the fact. They give its trust root, its verdict and its replay."""

from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from muniment.app.actions.packets.assembling import assemble_from, from_ledger
from muniment.app.actions.workspace import Workspace, World
from muniment.app.governance.authority import ROSTER
from muniment.app.ledger.events import exhibit
from muniment.app.ledger.signatures import as_pem
from muniment.app.packets.corpus import Corpus, Visibility, entry_of
from muniment.app.packets.envelope import Unverified
from muniment.app.packets.ladder import POLICY as FIRST_POLICY
from muniment.app.packets.verifier import Authentic, authenticate
from muniment.app.store.packets.corpus_cache import entries_at
from muniment.app.store.packets.receipts import manifest_of
from muniment.app.store.packets.verified_reader import VerifiedReader, check_once
from muniment.app.store.read_transaction import ReadTransaction
from muniment.models.errors import BudgetTooSmall, Damaged, MunimentError, NotFound, UpgradeNeeded
from muniment.models.instants import iso
from muniment.models.ledger.events import Event, EventType
from muniment.models.packets.packet import Manifest, Payload, Replay, ReplayResult, TrustRoot, Verdict


@dataclass(frozen=True)
class Verified:
    verdict: Verdict
    packet: Authentic | None
    """It is None unless the packet is authentic."""


def trust_root(workspace: Workspace) -> TrustRoot:
    with workspace.reading() as view:
        events = tuple(exhibit(event, with_body=True) for event in view.ledger.about(ROSTER))
    return TrustRoot(workspace=workspace.id, root=workspace.keys.root, events=events)


def export_trust_root(workspace: Workspace, path: Path) -> None:
    path.write_text(trust_root(workspace).model_dump_json(), encoding="utf-8")


def device_pem(workspace: Workspace) -> str:
    return as_pem(workspace.device.key)


def verify(
    envelope: bytes, root: TrustRoot, recipient: str | None = None, workspace: Workspace | None = None
) -> Verified:
    """Without the packet's own workspace, what only that could tell is unknown."""
    ours = workspace if workspace and workspace.id == root.workspace else None
    if ours:
        root = root.but(events=root.events + trust_root(ours).events)
    try:
        packet = authenticate(envelope, root, recipient, partial(_receipts, ours))
    except Damaged as failure:
        return Verified(Verdict(authentic=False, current=None, reproducible=None, notes=(str(failure),)), None)
    payload = packet.payload
    expired = (ours.world if ours else World()).clock() >= payload.expires_at
    stale = [f"It expired at {iso(payload.expires_at)}."] if expired else []

    def unknown(why: str) -> Verified:
        verdict = Verdict(
            authentic=True, current=False if stale else None, reproducible=None, notes=(*packet.notes, *stale, why)
        )
        return Verified(verdict, packet)

    if ours is None:
        return unknown("Without its workspace, later decisions and reproducibility are unknown.")
    with ours.reading() as view:
        if not _has_snapshot(view, payload.manifest):
            return unknown("This workspace has not yet received all that the packet was made from.")
        stale += _overtaken(view, payload)
        quickly = _is_remade_from_the_index(ours, view, payload)
        replayed = (
            Replay(result=ReplayResult.IDENTICAL) if quickly else _replay(ours, view, payload.manifest, payload.text)
        )
    reproducible = {ReplayResult.IDENTICAL: True, ReplayResult.DIVERGED: False}.get(replayed.result)
    notes = (*packet.notes, *stale, *replayed.causes)
    return Verified(Verdict(authentic=True, current=not stale, reproducible=reproducible, notes=notes), packet)


def replay(workspace: Workspace, packet: bytes | str) -> Replay:
    """Make a packet again, from its envelope or from the receipt with its id, and compare."""
    with workspace.reading() as view:
        if isinstance(packet, bytes):
            opened = Unverified(packet)
            replayed = _replay(workspace, view, opened.payload.manifest, opened.payload.text)
            if replayed.result is ReplayResult.IDENTICAL and not any(map(opened.signed_by, view.roster.devices)):
                return _diverged("No device of this workspace signed the file as it stands.")
            return replayed
        if found := manifest_of(view, packet):
            return _replay(workspace, view, found, None)
    raise NotFound(f"No packet or file is named {packet[:80]!r}.", "Give its file, or the id in its closing line.")


def remade(workspace: Workspace, view: ReadTransaction, packet_id: str) -> tuple[str | None, str]:
    """Return the exact text of a packet that was issued here, or else None and the reason."""
    try:
        manifest = manifest_of(view, packet_id)
        again = manifest and assemble_from(manifest.basis, *from_ledger(workspace, view, manifest.basis))
    except MunimentError as failure:
        return None, failure.cause
    if again and again.manifest == manifest:
        return again.text, ""
    return None, f"Its text cannot be made again. `muniment replay {packet_id}` says why."


def _receipts(workspace: Workspace | None, packet_id: str) -> list[Event]:
    if workspace is None:
        return []
    with workspace.reading() as view:
        return [check_once(event) for event in view.ledger.about(packet_id) if event.type == EventType.PACKET_ISSUED]


def _is_remade_from_the_index(workspace: Workspace, view: ReadTransaction, payload: Payload) -> bool:
    """Remake a recent packet as it was issued: candidates come from the index, and items from signed events.

    The cost does not grow with history. Any doubt is left to `_replay`, which uses the ledger alone.
    """
    basis = payload.manifest.basis
    if basis.boundaries_at or (entries := entries_at(view, basis.snapshot)) is None:
        return False
    corpus = Corpus(entries, Visibility.of(workspace.id, basis.request), basis.valid_at)
    with suppress(BudgetTooSmall, UpgradeNeeded, Damaged):
        again = assemble_from(basis, corpus, VerifiedReader(view.ledger, view.roster, basis.snapshot))
        return again.manifest == payload.manifest and again.text == payload.text
    return False


def _replay(workspace: Workspace, view: ReadTransaction, manifest: Manifest, text: str | None) -> Replay:
    if manifest.workspace != workspace.id:
        return _diverged("It is from another workspace.")
    if not _has_snapshot(view, manifest):
        return _diverged("This ledger lacks events that the packet was made from.")
    replayed = _remade(workspace, view, manifest, text, by_lineage=True)
    if replayed.result is ReplayResult.DIVERGED and manifest.versions.policy == FIRST_POLICY:
        return _remade(workspace, view, manifest, text, by_lineage=False)
    return replayed


def _remade(
    workspace: Workspace, view: ReadTransaction, manifest: Manifest, text: str | None, *, by_lineage: bool
) -> Replay:
    basis = manifest.basis
    corpus, reader = from_ledger(workspace, view, basis, by_lineage=by_lineage)
    named = {link.target for each in manifest.items if (item := reader.memory(each.id)) for link in item.outgoing()}
    try:
        again = assemble_from(basis, corpus, reader)
        if again.manifest == manifest and text in (None, again.text):
            return Replay(result=ReplayResult.IDENTICAL)
        differing = [name for name in Manifest.model_fields if getattr(again.manifest, name) != getattr(manifest, name)]
        cause = f"It differs in: {', '.join(differing or ['text'])}."
    except (BudgetTooSmall, UpgradeNeeded, Damaged) as failure:
        cause = failure.cause
    gaps = sorted({*corpus.missing, *(each.id for each in view.memories(named) if each.erased)})
    if gaps:
        causes = tuple(f"The text of {each} has been erased, or is not on this device." for each in gaps)
        return Replay(result=ReplayResult.REDACTED, causes=causes)
    return _diverged(cause)


def _overtaken(view: ReadTransaction, payload: Payload) -> list[str]:
    """Name the items that later decisions have taken out of force."""
    reader = VerifiedReader(view.ledger, view.roster, view.ledger.snapshot())
    asked_about = payload.manifest.request.valid_at
    valid_at = view.now if asked_about is None else asked_about
    notes = []
    for item in payload.items:
        memory = reader.memory(item.id)
        entry = entry_of(memory) if memory else None
        if entry is None or not (entry.announced or entry.since) <= valid_at < entry.until:
            became = "erased" if memory is None or memory.erased else memory.standing.label
            notes.append(f"{item.id} no longer holds; it is now {became}.")
        elif memory and not payload.manifest.request.boundary.admits(memory.facts.boundary):
            notes.append(f"{item.id} is now {memory.facts.boundary}.")
        elif memory and memory.standing.state is not item.promotion_state and asked_about is None:
            notes.append(f"{item.id} is now {memory.standing.label}.")
    return notes


def _has_snapshot(view: ReadTransaction, manifest: Manifest) -> bool:
    return all(view.ledger.holds(chain, head) for chain, head in (manifest.boundaries_at or manifest.snapshot).items())


def _diverged(cause: str) -> Replay:
    return Replay(result=ReplayResult.DIVERGED, causes=(cause,))
