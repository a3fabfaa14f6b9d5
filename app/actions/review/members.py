"""These actions start a team, and change who and which keys belong to it. The next sync publishes each change."""

from collections.abc import Sequence
from contextlib import closing

from muniment.app.actions.review import dispositions
from muniment.app.actions.review.reviewer import Reviewer, next_vault, unlock
from muniment.app.actions.review.transaction import Outcome
from muniment.app.actions.team.mirroring.arrivals import refold_for_roster
from muniment.app.actions.team.overview import find_member
from muniment.app.actions.team.sync import mirror_url, use_mirror
from muniment.app.actions.workspace import Workspace
from muniment.app.governance.authority import ROSTER
from muniment.app.governance.joining import consents
from muniment.app.governance.roles import Member
from muniment.app.governance.two_person import policies_over
from muniment.app.keys.device import load_marker, save_keys
from muniment.app.keys.files import write_private
from muniment.app.keys.vault import Vault
from muniment.app.ledger.encoding import opaque_scope
from muniment.app.ledger.signatures import Signer
from muniment.app.mirror.storage import locate
from muniment.app.store.memories.contributions import chains_signed_by
from muniment.app.store.read_transaction import ReadTransaction
from muniment.app.store.write_transaction import WriteTransaction
from muniment.models.errors import BadInput, Refused
from muniment.models.ledger.events import EventType, Head
from muniment.models.ledger.facts import Named
from muniment.models.scopes import parse_scope
from muniment.models.team.membership import Admitted, Applicant, Cut, Removed, Rotated, TwoPersonPolicy
from muniment.models.value import Value
from muniment.models.vocabulary import Level, Role


def create_team(owner: Reviewer, url: str) -> str:
    """Choose the mirror, once it is seen to answer, and return its address as stored."""
    workspace, url = owner.workspace, locate(url)
    with workspace.reading() as view:
        _require_owner(view, owner)
    if mirror_url(workspace) not in (None, url):
        raise Refused(f"The team's mirror is {mirror_url(workspace)}.", "To change it, run `muniment team move URL`.")
    return use_mirror(workspace, url)


def admit(owner: Reviewer, applicant: Applicant, role: Role, scopes: Sequence[str] = ()) -> Member:
    """Admitting someone again on the same terms changes nothing."""
    workspace = owner.workspace
    opaque = _opaque_scopes(workspace.id, scopes)
    admitted = Admitted(key=applicant.key, device=applicant.device, role=role, scopes=opaque)
    _require_fitting(applicant, admitted, workspace.id)
    with workspace.writing() as change:
        _require_owner(change, owner)
        roster = change.roster
        if known := roster.holder(admitted.member) or roster.holder(admitted.device):
            if known.id in roster.removed or (known.id, known.role, known.scopes) != (admitted.member, role, opaque):
                became = "was removed" if known.id in roster.removed else f"is already a {known.role}"
                raise Refused(f"{known.name} {became}.", "New terms need a removal and a new request.")
            return known
        if any(member.name.casefold() == applicant.name.casefold() for member in roster.present()):
            raise Refused(f"A member is already named {applicant.name}.", "Remove them, or join under another name.")
        record_membership(change, owner, EventType.MEMBER_ADMITTED, admitted, Named(name=applicant.name))
        return change.roster.devices[admitted.device]


def remove(owner: Reviewer, name: str) -> Member:
    """What this device has of theirs goes on counting. Anything else that they signed, or will, counts for nothing."""
    with owner.workspace.writing(despite_newer=True) as change:
        _require_owner(change, owner)
        member = find_member(change.roster, name)
        record_membership(change, owner, EventType.MEMBER_REMOVED, Removed(member=member.id, cut=_cut(change, member)))
        if member.id not in change.roster.removed:
            raise Refused(
                f"You cannot remove {member.name}: an owner can remove only those owners who are junior to them.",
                "Ask a more senior owner. The founder stays, and can replace their keys with `muniment team rotate`.",
            )
        change.ledger.require_understood()
        return member


def set_two_person_policy(owner: Reviewer, stakes: Level | None, scopes: Sequence[str] = ()) -> None:
    """Ask for two approvals of these stakes and higher from now on, or with None stop asking."""
    opaque = _opaque_scopes(owner.workspace.id, scopes) if stakes else ()
    with owner.workspace.writing() as change:
        _require_owner(change, owner)
        roster = change.roster
        present = {(roster.policies[each].stakes, roster.policies[each].scopes) for each in policies_over(roster)}
        if (present or {(None, ())}) != {(stakes, opaque)}:
            held = Cut(heads=change.ledger.snapshot())
            policy = TwoPersonPolicy(stakes=stakes, scopes=opaque, before=held, after=tuple(sorted(roster.policies)))
            record_membership(change, owner, EventType.TWO_PERSON_SET, policy)


def rotate_keys(workspace: Workspace, passphrase: str) -> None:
    """Replace the reviewer key and the device key, and revoke all earlier ones. Reopen the workspace afterwards."""
    reviewer, home = unlock(workspace, passphrase), workspace.home
    with workspace.reading() as view:
        member = _require_live(view, reviewer)
    seed = workspace.world.entropy(32)
    vault = Vault.load(home)
    vault = vault.with_contents(passphrase, vault.open(passphrase).but(reviewer=seed.hex()))
    keys, entry = workspace.keys.but(device=workspace.world.entropy(32).hex()), load_marker(home).keyring_entry

    write_private(next_vault(home), vault.text().encode())
    with closing(Workspace(home, keys, workspace.world)) as renewed, renewed.writing() as change:
        key, device = Signer(seed), renewed.device
        given = consents(reviewer.signer.key, key, device)
        rotated = Rotated(key=key.key, device=device.key, consents=given, cut=_cut(change, member))
        record_membership(change, reviewer, EventType.KEY_ROTATED, rotated)
        save_keys(home, keys, entry)  # Inside the transaction: if the keyring refuses, nothing is revoked.
    next_vault(home).replace(home.vault)


def escalate_to(reviewer: Reviewer, ids: Sequence[str], name: str, *, reason: str = "") -> Outcome:
    with reviewer.workspace.reading() as view:
        member = find_member(view.roster, name)
        beyond = [memory.id for memory in map(view.get, ids) if not member.decides_in(memory.facts.scope)]
    if beyond:
        raise Refused(f"{member.name} cannot decide on {beyond[0]}.", "Name an owner, or a reviewer of its scope.")
    return dispositions.escalate(reviewer, ids, to=member.id, reason=reason)


def record_membership(
    change: WriteTransaction, signer: Reviewer, kind: EventType, facts: Value, body: Value | None = None
) -> None:
    before = change.roster
    change.append(kind, [ROSTER], facts, body, reviewer=signer.signer)
    refold_for_roster(change, before)


def _opaque_scopes(workspace: str, scopes: Sequence[str]) -> tuple[str, ...]:
    paths = {parse_scope(scope) for scope in scopes}
    return () if "" in paths else tuple(sorted(opaque_scope(workspace, path) for path in paths))


def _cut(view: ReadTransaction, member: Member) -> Cut:
    """Keep all that this device has of theirs, up to any event that it cannot understand and that stops everyone."""
    roster = view.roster
    heads = chains_signed_by(view, roster.keys_of(member))
    for header in reversed([event.header for event in view.ledger.not_understood()]):
        if header.chain in heads:
            heads[header.chain] = Head(header.seq - 1, header.prev or "")
    theirs = (event for event in roster.counted.values() if roster.holder(event.header.actor) == member)
    return Cut(heads=heads, kept=tuple(sorted(event.id for event in theirs)))


def _require_fitting(applicant: Applicant, admitted: Admitted, workspace: str) -> None:
    if applicant.workspace != workspace:
        raise Refused("The request is to join another workspace.", "Have them join again with your trust root.")
    if applicant.key is None and admitted.role is not Role.SERVER:
        raise Refused(f"{applicant.name} joined as a server, and has no reviewer key.", "Admit it with --role server.")
    if admitted.scopes and admitted.role is not Role.REVIEWER:
        raise BadInput("Only a reviewer can be limited to scopes.", "Leave the scopes out, or use --role reviewer.")


def _require_live(view: ReadTransaction, reviewer: Reviewer) -> Member:
    if reviewer.signer.key in view.roster.cuts:
        raise Refused("Your key has been removed from the team, or replaced.", "Ask an owner about joining again.")
    return view.roster.members[reviewer.signer.key]


def _require_owner(view: ReadTransaction, reviewer: Reviewer) -> None:
    member = _require_live(view, reviewer)
    if member.role is not Role.OWNER:
        raise Refused(f"Only an owner can do that, and you are a {member.role}.", f"Ask {view.roster.owner.name}.")
