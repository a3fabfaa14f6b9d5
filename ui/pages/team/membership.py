"""These dialogs start a team, set its policy, and invite, admit and remove its members."""

from collections.abc import Callable
from pathlib import Path

from muniment.app.actions.packets.verify import export_trust_root
from muniment.app.actions.review import members
from muniment.app.actions.review.reviewer import Reviewer
from muniment.app.actions.team.overview import left_behind
from muniment.app.actions.team.sync import mirror_url
from muniment.app.actions.user_files import read_limited
from muniment.app.governance.joining import MAX_REQUEST_BYTES, read_request, require_fingerprint
from muniment.models.team.membership import Applicant
from muniment.models.team.status import LeftBehind, Teammate, TeamStatus
from muniment.models.vocabulary import Level, Role
from muniment.ui.page_context import PageContext
from muniment.ui.pages.team.mirror import sync_now
from muniment.ui.widgets.dialog import Dialog, choose_path, inform
from muniment.ui.widgets.fields import Choice, line
from muniment.ui.words import tr

ADDRESS_HINT = tr("git@host:team/memory.git, s3://bucket/prefix, or a folder")

TWO_PERSON_STAKES: dict[Level | None, str] = {
    Level.HIGH: tr("High stakes"),
    Level.MEDIUM: tr("Medium and high stakes"),
    Level.LOW: tr("Every memory"),
    None: tr("Nothing: one person is enough"),
}

_ROLES = {
    Role.REVIEWER: tr("Reviewer: decides"),
    Role.PROPOSER: tr("Proposer: reads and proposes"),
    Role.READER: tr("Reader: only reads"),
    Role.OWNER: tr("Owner: decides, admits and removes"),
}
_SERVER = {Role.SERVER: tr("Server: serves packets and takes proposals")}


def ask_to_create(context: PageContext) -> None:
    text = tr("Everything but private memory is encrypted and copied there, for the members whom you admit.")
    dialog = Dialog(context.window, tr("Start a team"), tr("Start"), text)
    address = dialog.field(tr("Mirror"), line(ADDRESS_HINT))

    def submit() -> None:
        url, done = address.text(), _publishing(context, dialog, tr("The team is started. Next, invite someone."))
        context.decide(lambda owner, _: members.create_team(owner, url), done, failed=dialog.refuse)

    dialog.ask(submit)


def ask_to_invite(context: PageContext) -> None:
    steps = tr(
        "1. Send them the trust root and the mirror's address. Neither is secret.\n"
        "2. They open Muniment for the first time, choose “Join a team”, and send you a request.\n"
        "3. You open the request here, with Admit."
    )

    def ask(url: str | None) -> None:
        dialog = Dialog(context.window, tr("Invite a teammate"), tr("Save the trust root…"), steps)
        dialog.setMinimumWidth(620)
        dialog.field(tr("Mirror"), line(text=url or "")).setReadOnly(True)
        dialog.accepted.connect(lambda: save_trust_root(context))
        dialog.ask()

    context.read(mirror_url, ask)


def ask_to_admit(context: PageContext) -> None:
    choose_path(context.window, tr("Open the request that they sent"), lambda path: open_request(context, path))


def open_request(context: PageContext, path: Path) -> None:
    context.read(lambda _: read_request(read_limited(path, MAX_REQUEST_BYTES)), lambda found: _admit(context, found))


def ask_to_remove(context: PageContext, member: Teammate) -> None:
    text = tr(
        "What this device has of theirs goes on counting; anything else of theirs will not. The team key changes, so "
        "they can read nothing new. They keep what they already have. This has no undo."
    )
    dialog = Dialog(context.window, tr("Remove {name}?").format(name=member.name), tr("Remove"), text, danger=True)
    removed = tr("Removed {name}.").format(name=member.name)

    def remove(owner: Reviewer, _: object) -> LeftBehind:
        return left_behind(owner.workspace, members.remove(owner, member.id).id)

    def done(left: LeftBehind) -> None:
        _publishing(context, dialog, removed)(None)
        inform(context.window, removed, "\n\n".join(_left_to_do(left)))

    dialog.ask(lambda: context.decide(remove, done, failed=dialog.refuse))


def ask_for_policy(context: PageContext, status: TeamStatus) -> None:
    text = tr(
        "Choose which memories need two approvals. After the first, one waits in the other reviewers' Needs you, "
        "and no agent is served it. What is in force now stays. Members on an older Muniment must upgrade."
    )
    present = next(iter(status.two_person), None)
    dialog = Dialog(context.window, tr("Ask for two people"), tr("Sign the policy"), text)
    stakes = dialog.field(tr("For"), Choice(TWO_PERSON_STAKES, present.stakes if present else Level.HIGH))
    named = ", ".join(present.scopes) if present else ""
    scopes = dialog.field(tr("In"), line(tr("Everywhere, or projects between commas"), named))

    def submit() -> None:
        chosen, within = stakes.value, [each for each in scopes.text().split(",") if each.strip()]
        done = _publishing(context, dialog, tr("The policy is signed."))
        context.decide(
            lambda owner, _: members.set_two_person_policy(owner, chosen, within), done, failed=dialog.refuse
        )

    dialog.ask(submit)


def save_trust_root(context: PageContext) -> None:
    def save(path: Path) -> None:
        said = tr("With {path} a teammate can ask to join, and anyone can verify your packets.").format(path=path)
        context.write(lambda workspace, _: export_trust_root(workspace, path), lambda _: context.say(said))

    choose_path(context.window, tr("Save the trust root"), save, save_as="trust-root.json")


def _admit(context: PageContext, applicant: Applicant) -> None:
    text = tr("Every member can read all memory that is not private. Ask for the fingerprint by voice or in person.")
    dialog = Dialog(context.window, tr("Admit {name}?").format(name=applicant.name), tr("Admit"), text)
    typed = dialog.field(tr("Fingerprint"), line(tr("The six groups of letters that they tell you")))
    role = dialog.field(tr("Role"), Choice(_ROLES if applicant.key else _SERVER))
    scopes = dialog.field(tr("Decides in"), line(tr("Everywhere, or projects between commas")))
    scopes.setEnabled(role.value is Role.REVIEWER)
    role.currentIndexChanged.connect(lambda: scopes.setEnabled(role.value is Role.REVIEWER))

    def submit() -> None:
        require_fingerprint(applicant, typed.text())
        chosen, within = role.value, [each for each in scopes.text().split(",") if each.strip() and scopes.isEnabled()]
        done = _publishing(context, dialog, tr("Admitted {name}.").format(name=applicant.name))
        context.decide(lambda owner, _: members.admit(owner, applicant, chosen, within), done, failed=dialog.refuse)

    dialog.ask(submit)


def _left_to_do(left: LeftBehind) -> list[str]:
    listed = {
        tr("The tokens that they made have ended, for: {names}."): left.tokens,
        tr("Their grants still hold, under Agents, for: {names}."): [grant.agent for grant in left.grants],
        tr("What their rules promoted stays in force until you revoke them, under Rules: {names}."): left.rules,
    }
    return [
        tr("Take away their access to the mirror's storage."),
        tr("Give whoever verifies packets a new trust root, from Invite. An older one still trusts their device."),
        *(words.format(names=", ".join(names)) for words, names in listed.items() if names),
    ]


def _publishing(context: PageContext, dialog: Dialog, said: str) -> Callable[[object], None]:
    def done(_: object) -> None:
        dialog.accept()
        sync_now(context, said=said)

    return done
