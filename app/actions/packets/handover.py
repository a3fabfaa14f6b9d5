"""These actions open a packet that someone else sent, and keep the roots against which it is verified."""

import re
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from pydantic import ValidationError

from muniment.app.actions.packets.verify import trust_root, verify
from muniment.app.actions.workspace import Workspace, World
from muniment.app.keys.files import write_private
from muniment.app.keys.home import Home
from muniment.app.ledger import age
from muniment.app.ledger.events import admit, workspace_id
from muniment.app.packets.envelope import ASK_AGAIN, Unverified
from muniment.models.errors import BadInput, Damaged, MunimentError, NotFound, Refused
from muniment.models.instants import DAY, Instant
from muniment.models.memories.memory import Approver
from muniment.models.packets.handover import Approved, Handover
from muniment.models.packets.packet import Item, TrustRoot


class NeedsIdentity(Refused):
    def __init__(self) -> None:
        super().__init__(
            "The packet is encrypted to a key that was not given.", "Give the age identity file with --identity FILE."
        )


class NeedsRoot(NotFound):
    def __init__(self) -> None:
        super().__init__(
            "No trust root is pinned for the workspace that this packet names.",
            "Get one from its owner by another channel than the packet's.",
        )


def inspect(
    file: bytes,
    trust: TrustRoot | Home,
    *,
    recipient: str | None = None,
    identity: bytes | None = None,
    workspace: Workspace | None = None,
) -> Handover:
    """Decrypt if need be, and verify. Given a home, use the workspace's own root, or one that was pinned there."""
    try:
        envelope = _decrypted(file, identity, workspace)
        root = trust if isinstance(trust, TrustRoot) else _pinned(trust, envelope, workspace)
    except Damaged as failure:
        return Handover(authentic=False, current=None, reproducible=None, notes=(str(failure),))
    verified = verify(envelope, root, recipient, workspace)
    if verified.packet is None:
        return Handover(**dict(verified.verdict))
    payload, approvers = verified.packet.payload, verified.packet.approvers
    now = (workspace.world if workspace else World()).clock()
    return Handover(
        **dict(verified.verdict),
        id=payload.id,
        issuer=verified.packet.issuer,
        recipient=payload.manifest.request.recipient,
        purpose=payload.manifest.request.purpose,
        issued_at=payload.issued_at,
        expires_at=payload.expires_at,
        last_sync=payload.manifest.last_sync,
        items=tuple(_approved(item, approvers[item.id], now) for item in payload.items),
        exclusions=payload.manifest.exclusions,
        text=payload.text,
    )


def is_packet(path: Path) -> bool:
    """Say whether a file starts like a DSSE envelope or an age file."""
    if not path.is_file():
        return False
    with path.open("rb") as file:
        start = file.read(200)
    return age.is_encrypted(start) or bool(re.search(rb'^[^{]{0,8}{\s*"(payload|payloadType|signatures)"', start))


def read_trust_root(data: bytes) -> TrustRoot:
    with suppress(ValidationError, Damaged):
        root = TrustRoot.model_validate_json(data.decode("utf-8-sig", errors="replace"))
        if root.workspace == workspace_id(root.root) and all(map(admit, root.events)):
            return root
    raise BadInput("That is not a trust root, or it was changed.", "Make one with `muniment trust export -o FILE`.")


def pin(home: Home, root: TrustRoot) -> None:
    """Remember a root that the user chose. An older export adds to a newer one, so no revocation is forgotten."""
    known = _read_pinned(home, root.workspace)
    events = tuple(dict.fromkeys((*(known.events if known else ()), *root.events)))
    home.path.mkdir(mode=0o700, parents=True, exist_ok=True)
    (home.path / "trusted").mkdir(exist_ok=True)
    write_private(home.path / "trusted" / f"{root.workspace}.json", root.but(events=events).model_dump_json().encode())


def own_recipient(workspace: Workspace) -> str:
    """Return what a sender gives to `packet --encrypt-to`, so that only this device can read the packet."""
    return age.device_recipient(workspace.device.key)


@contextmanager
def workspace_if_any(home: Home | None = None) -> Iterator[Workspace | None]:
    with ExitStack() as stack:
        workspace = None
        with suppress(MunimentError):
            workspace = stack.enter_context(Workspace.open(home, timeout=5))
        yield workspace


def _approved(item: Item, approvers: Sequence[Approver], now: Instant) -> Approved:
    latest = max(each.at for each in approvers)
    return Approved(
        id=item.id,
        content=item.content,
        standing=item.standing,
        approved_by=", ".join(dict.fromkeys(each.by for each in approvers)),
        approved_at=latest,
        age_days=max(0, now - latest) // DAY,
    )


def _decrypted(file: bytes, identity: bytes | None, workspace: Workspace | None) -> bytes:
    if not age.is_encrypted(file):
        return file
    keys = [] if identity is None else age.identities(identity)
    keys += [age.device_identity(workspace.keys.device)] if workspace else []
    try:
        return age.decrypt(file, keys)
    except age.NotForUs:
        raise NeedsIdentity from None
    except ValueError:
        raise Damaged("The encrypted packet is damaged.", ASK_AGAIN) from None


def _pinned(home: Home, envelope: bytes, workspace: Workspace | None) -> TrustRoot:
    named = Unverified(envelope).payload.manifest.workspace
    if workspace and workspace.id == named:
        return trust_root(workspace)
    if root := _read_pinned(home, named):
        return root
    raise NeedsRoot


def _read_pinned(home: Home, workspace: str) -> TrustRoot | None:
    """The name comes from an unverified packet, so it is compared with files, and never made into a path."""
    found = next((path for path in home.path.glob("trusted/*.json") if path.stem == workspace), None)
    return read_trust_root(found.read_bytes()) if found else None
