"""This module decides whether a signed packet is authentic. It needs a pinned root and no workspace.

It follows the numbered steps of packaging/verifier/README.md, and every failure raises.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

from muniment.app.governance import delegation, two_person
from muniment.app.governance.authority import Roster
from muniment.app.governance.statement import commit_record
from muniment.app.ledger.encoding import from_base64, opaque_scope
from muniment.app.ledger.events import admit, body_of, facts_of, workspace_id
from muniment.app.packets.assembly import packet_id, text_hash
from muniment.app.packets.envelope import ASK_AGAIN, Unverified
from muniment.app.packets.renderers import renderer_of, says_only
from muniment.models.errors import Damaged, UpgradeNeeded
from muniment.models.ledger.events import KNOWN_TYPES, NEWEST_EVENT_FORMAT, Event, EventType
from muniment.models.ledger.facts import Decided
from muniment.models.memories.memory import Approver
from muniment.models.packets.packet import Approval, Issuance, Item, Payload, TrustRoot
from muniment.models.vocabulary import Standing


@dataclass(frozen=True)
class Authentic:
    payload: Payload
    issuer: str
    approvers: dict[str, tuple[Approver, ...]]
    """They are listed by item id."""
    notes: tuple[str, ...]


def authenticate(
    envelope: bytes,
    root: TrustRoot,
    recipient: str | None,
    receipts: Callable[[str], Iterable[Event]] = lambda packet_id: (),
) -> Authentic:
    """Check a packet against a root. `receipts` gives a workspace's receipts for a packet id, if one is at hand."""
    # 1. The envelope is well formed, and its payload type is ours.
    opened = Unverified(envelope)
    payload, manifest = opened.payload, opened.payload.manifest

    # 2. It is from the pinned workspace.
    _require(manifest.workspace == root.workspace == workspace_id(root.root), "It is from another workspace.")

    # 3. A device that the pinned root leads to signed these very bytes, and did so before any revocation.
    membership = [admit(each) for each in (*payload.authority, *root.events)]
    roster = Roster.of(root.root, membership)
    _understood(membership, roster)
    device = next((key for key in roster.devices if opened.signed_by(key)), "")
    _require(bool(device), "No device that this root trusts signed it.")
    issuer, revoked = roster.name_of(device), device not in roster.live_devices()
    kept = revoked and any(_is_receipt(each, payload, device, roster) for each in receipts(payload.id))
    _require(kept or not revoked, f"The device of {issuer} that signed it has been revoked.")
    notes = (f"The device of {issuer} was revoked after it issued this, and its receipt was kept.",) if kept else ()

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

    # 6. A reviewer with authority over each item signed that item's exact words, and so did a second where needed.
    approvers = {
        item.id: _approvers(item, approval, roster)
        for item, approval in zip(payload.items, payload.approvals, strict=True)
    }

    # 7. The text says those words, and holds no other item.
    _require(says_only(body, payload.items, manifest), "Its text is not what its reviewers approved.")
    return Authentic(payload, issuer, approvers, notes)


def _understood(events: Iterable[Event], roster: Roster) -> list[Event]:
    """Keep the events that a member signed. One from a newer release might revoke a key or ask for more approvals."""
    recognised = [event for event in events if event.header.chain and roster.recognises(event)]
    for header in (event.header for event in recognised):
        if header.format > NEWEST_EVENT_FORMAT or (header.critical and header.type not in KNOWN_TYPES):
            raise UpgradeNeeded("An event in this packet or its trust root")
    return recognised


def _is_receipt(event: Event, payload: Payload, device: str, roster: Roster) -> bool:
    """A revoked device could sign an old packet again with a later expiry, so the times must be the receipt's."""
    issuance = body_of(event, Issuance)
    timely = issuance is not None and (issuance.issued_at, issuance.expires_at) == (
        payload.issued_at,
        payload.expires_at,
    )
    return timely and event.header.actor == device and event.subject == payload.id and roster.permits(event)


def _approvers(item: Item, approval: Approval, roster: Roster) -> tuple[Approver, ...]:
    events = _understood(map(admit, approval.events), roster)
    found = (_reviewers if item.rule is None else _rule)(item, _salt(approval), events, roster)
    named = set(item.approved_by) <= {each.by for each in found}
    _require(bool(found) and named, f"No reviewer approved {item.id} as it stands there.")
    _require(two_person.suffice(found, roster, [item]), f"{item.id} lacks the second approval that it needs.")
    return found


def _reviewers(item: Item, salt: bytes, events: list[Event], roster: Roster) -> tuple[Approver, ...]:
    statement = commit_record(item, salt)
    scope = opaque_scope(roster.workspace, item.scope)
    decisions = [
        (event, facts)
        for event in events
        if event.type == EventType.MEMORY_DECIDED and roster.permits(event, scope) and event.subject == item.id
        if (facts := facts_of(event, Decided)) and facts.statement == statement
    ]
    return two_person.approvers(decisions, roster, ruled_out=item.standing is Standing.RULED_OUT)


def _rule(item: Item, salt: bytes, events: list[Event], roster: Roster) -> tuple[Approver, ...]:
    for result in (event for event in events if event.type == EventType.RULE_APPLIED):
        others = [event for event in events if event.type != EventType.RULE_APPLIED]
        if name := delegation.approver(item, salt, [result, *others], roster):
            return (
                Approver(event=result.id, by=name, at=result.at, policies=two_person.policies_over(roster, result)),
            )
    return ()


def _salt(approval: Approval) -> bytes:
    try:
        return from_base64(approval.salt)
    except ValueError:
        raise Damaged("The packet is not authentic. An approval is malformed.", ASK_AGAIN) from None


def _require(holds: bool, otherwise: str) -> None:
    if not holds:
        raise Damaged(f"The packet is not authentic. {otherwise}", ASK_AGAIN)
