"""Whether a signed packet is authentic. It needs a pinned root and no workspace. Every failure raises."""

from dataclasses import dataclass
from typing import NamedTuple

from muniment.app.governance import delegation
from muniment.app.governance.authority import Roster
from muniment.app.governance.statement import commit_record
from muniment.app.ledger.encoding import from_base64, opaque_scope
from muniment.app.ledger.events import admit, facts_of, workspace_id
from muniment.app.packets.assembly import packet_id, text_hash
from muniment.app.packets.envelope import ASK_AGAIN, Unverified
from muniment.app.packets.renderers import renderer_of, says_only
from muniment.models.errors import Damaged
from muniment.models.instants import Instant
from muniment.models.ledger.events import Event, EventType
from muniment.models.ledger.facts import Decided
from muniment.models.packets.packet import Approval, Item, Payload, TrustRoot
from muniment.models.vocabulary import Disposition, Standing


class Approver(NamedTuple):
    name: str
    at: Instant


@dataclass(frozen=True)
class Authentic:
    payload: Payload
    issuer: str
    approvers: dict[str, Approver]
    """By item id."""


def authenticate(envelope: bytes, root: TrustRoot, recipient: str | None) -> Authentic:
    # 1. The envelope is well formed, and its payload type is ours.
    opened = Unverified(envelope)
    payload, manifest = opened.payload, opened.payload.manifest

    # 2. It is from the pinned workspace.
    _require(manifest.workspace == root.workspace == workspace_id(root.root), "It is from another workspace.")

    # 3. A device that the pinned root leads to, and that is not revoked, signed these very bytes.
    roster = Roster.of(root.root, [admit(each) for each in (*payload.authority, *root.events)])
    device = next((key for key in roster.devices if opened.signed_by(key)), "")
    _require(bool(device), "No device that this root trusts signed it.")
    issuer = roster.name_of(device)
    _require(device in roster.live_devices(), f"The device of {issuer} that signed it has been revoked.")

    # 4. It is meant for this recipient.
    meant_for = manifest.request.recipient
    _require(recipient in (None, meant_for), f"It was issued to {meant_for}, not {recipient}.")

    # 5. Its id, items and text are the ones that its manifest names.
    ids = [placement.id for placement in manifest.items]
    _require(payload.id == packet_id(manifest), "Its id is not the hash of its manifest.")
    listed = ids == [item.id for item in payload.items] == [approval.item for approval in payload.approvals]
    _require(listed, "Its items are not the ones in its manifest.")
    last_line = renderer_of(manifest).closing(manifest, payload.id, len(ids))
    _require(payload.text.endswith(f"\n{last_line}"), "Its closing line is not the one that its manifest gives.")
    body = payload.text.removesuffix(last_line)
    salts = [_salt(approval) for approval in payload.approvals]
    _require(text_hash(body, salts) == manifest.text, "Its text is not the one in its manifest.")

    # 6. A reviewer with authority over each item signed that item's exact words.
    approvers = {
        item.id: _approver(item, approval, roster)
        for item, approval in zip(payload.items, payload.approvals, strict=True)
    }

    # 7. The text says those words, and holds no other item.
    _require(says_only(body, payload.items, manifest), "Its text is not what its reviewers approved.")
    return Authentic(payload, issuer, approvers)


def _approver(item: Item, approval: Approval, roster: Roster) -> Approver:
    # Anyone can sign an event. Only those that a member signed are looked at.
    events = [event for event in map(admit, approval.events) if roster.recognises(event) and event.header.chain]
    approver = (_reviewer if item.rule is None else _rule)(item, _salt(approval), events, roster)
    if approver is None:
        raise Damaged(f"The packet is not authentic. No reviewer approved {item.id} as it stands there.", ASK_AGAIN)
    return approver


def _reviewer(item: Item, salt: bytes, events: list[Event], roster: Roster) -> Approver | None:
    statement = commit_record(item, salt)
    scope = opaque_scope(roster.workspace, item.scope)
    for event in events:
        facts = facts_of(event, Decided) if event.type == EventType.MEMORY_DECIDED else None
        if facts and roster.permits(event, scope) and event.subject == item.id and facts.statement == statement:
            approving = facts.disposition in (Disposition.PROMOTE, Disposition.RETIRE)
            if facts.ruled_out if item.standing is Standing.RULED_OUT else approving:
                return Approver(roster.name_of(event.header.actor), event.at)
    return None


def _rule(item: Item, salt: bytes, events: list[Event], roster: Roster) -> Approver | None:
    name = delegation.approver(item, salt, events, roster)
    return Approver(name, max(each.at for each in events if each.type == EventType.RULE_APPLIED)) if name else None


def _salt(approval: Approval) -> bytes:
    try:
        return from_base64(approval.salt)
    except ValueError:
        raise Damaged("The packet is not authentic. An approval is malformed.", ASK_AGAIN) from None


def _require(holds: bool, otherwise: str) -> None:
    if not holds:
        raise Damaged(f"The packet is not authentic. {otherwise}", ASK_AGAIN)
