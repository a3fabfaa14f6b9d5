"""This action keeps a packet in a marked block of AGENTS.md or CLAUDE.md, for clients that read only files."""

import re
from pathlib import Path

from muniment.app.actions.importing import proposing
from muniment.app.actions.importing.reading import Reading
from muniment.app.actions.packets import issuing
from muniment.app.actions.packets.assembling import assemble_from, from_ledger
from muniment.app.actions.workspace import Workspace
from muniment.app.importers.marked_block import find_block, with_block
from muniment.app.importers.notes import drafts_of
from muniment.app.importers.outline import statements
from muniment.app.importers.sources import on_disk
from muniment.app.keys.files import rewriting, write_private
from muniment.app.ledger.encoding import letters
from muniment.app.store.packets.receipts import manifest_of
from muniment.app.store.read_transaction import ReadTransaction
from muniment.models.errors import BadInput, Refused
from muniment.models.files.exports import KeptBlock
from muniment.models.files.imports import Found, ImportOptions, ImportReport
from muniment.models.instants import DAY
from muniment.models.memories.claim import Draft, Wording
from muniment.models.memories.memory import Memory
from muniment.models.packets.packet import PacketRequest
from muniment.models.vocabulary import Relation

_LIFETIME = 30 * DAY
_ITEM = re.compile(r"(?m)^\[(m-\w+)[^\]\n]*\] ?(.*(?:\n  \|.*)*)")
_OF_ONE_VERSION = ("content", "short_form", "source", "evidence", "object_id", "version", "packet_id", "valid_from")
_CARRIED_OVER = Wording.model_fields.keys() - {*_OF_ONE_VERSION, "claimed"}


def block_request(path: Path, **fields: object) -> PacketRequest:
    purpose = f"Standing guidance, kept in {path.name}"
    return PacketRequest.parse({"purpose": purpose, "recipient": "instruction file", "lifetime": _LIFETIME, **fields})


def keep_in_file(workspace: Workspace, path: Path, request: PacketRequest) -> KeptBlock:
    """A hand edit of the block becomes proposals before it is replaced. No byte outside the block changes."""
    path = path.expanduser().resolve()
    before = path.read_bytes() if path.exists() else b""
    if b"\0" in before:
        raise BadInput(f"{path} is not UTF-8 text.", "Save it as UTF-8.")
    document = before.decode(errors="surrogateescape")
    old = find_block(document)
    proposed = _propose_edits(workspace, path, old.packet_id, old.text) if old and old.edited else ImportReport()
    packet = issuing.issue(workspace, request, meaning=False).packet
    after = with_block(document, packet.text, packet.id).encode(errors="surrogateescape")
    backup = _back_up(workspace, path, document) if before else None
    with rewriting(path, mode_if_new=0o644) as file:
        if (path.read_bytes() if path.exists() else b"") != before:
            raise Refused(f"{path} changed while its block was being made.", "Run the export again.")
        file.write(after)
    return KeptBlock(
        file=str(path),
        packet_id=packet.id,
        records=len(packet.items),
        proposed=proposed.added + proposed.retirements,
        backup=backup and str(backup),
    )


def _back_up(workspace: Workspace, path: Path, document: str) -> Path:
    """Copy the file out of the repository. Its block is emptied, so that no memory lingers in plain text."""
    backup = workspace.home.file_backups / f"{letters(bytes(path))}-{path.name}"
    backup.parent.mkdir(mode=0o700, exist_ok=True)
    emptied = with_block(document, "", "") if find_block(document) else document
    write_private(backup, emptied.encode(errors="surrogateescape"))
    return backup


def _propose_edits(workspace: Workspace, path: Path, packet_id: str, edited: str) -> ImportReport:
    """A changed item is a new version, a removed one is to be retired, and any other new line is a new memory."""
    label = on_disk(path, path.parent, ImportOptions()).label
    with workspace.reading() as view:
        written, scope = _as_written(workspace, view, path, packet_id)
        reading = Reading(f"edit of {path.name}")
        was, now = (dict(_ITEM.findall(text)) for text in (written, edited))
        for memory in view.memories(was):
            if memory.claim and not now.get(memory.id, "").strip():
                reading.dropped.append((label, memory.id))
            elif memory.claim and now[memory.id].split() != was[memory.id].split():
                reading.add(Found(label, _new_version(memory, was[memory.id], now[memory.id], label), own=True))
    framing = {line.strip() for line in written.split("\n")}
    outside_items = _ITEM.sub(lambda item: "" if item[1] in was else f"\n{item[2]}\n", edited)
    added = "\n".join("" if line.strip() in framing else line for line in outside_items.split("\n"))
    for statement in statements(added):
        for draft in drafts_of(statement, {"scope": scope, "source": label}):
            reading.add(Found(label, draft, own=True))
    return proposing.import_reading(workspace, reading)


def _as_written(workspace: Workspace, view: ReadTransaction, path: Path, packet_id: str) -> tuple[str, str]:
    """Return the packet's text and scope. The text is made again from the ledger, since no copy is kept."""
    found = manifest_of(view, packet_id) if packet_id else None
    if found is None:
        raise Refused(
            f"The block in {path} was edited by hand, and this workspace did not write it.",
            "Move your own lines out of the block, delete the rest of it, and export again.",
        )
    basis = found.basis
    return assemble_from(basis, *from_ledger(workspace, view, basis)).text, basis.request.scope


def _new_version(old: Memory, was: str, now: str, label: str) -> Draft:
    """What the packet put after the text, such as its guidance, is no part of the text."""
    claim = old.wording
    was, now = (re.sub(r"\n  \| ?", "\n", text) for text in (was, now))
    appended = was.removeprefix(claim.content) if was.startswith(claim.content) else was.removeprefix(claim.short_form)
    kept = {name: getattr(claim, name) for name in _CARRIED_OVER}
    draft = Draft.parse({**kept, "content": now.removesuffix(appended), "source": label})
    return draft.linked(Relation.SUPERSEDES, old.id)
