from pathlib import Path
from typing import Annotated

from typer import Argument, BadParameter, Option, Typer, confirm

from muniment.app.actions.packets.handover import read_trust_root
from muniment.app.actions.review import joining, members
from muniment.app.actions.team import overview
from muniment.app.actions.team.sync import move_mirror, sync
from muniment.app.actions.user_files import read_limited
from muniment.app.actions.workspace import Workspace
from muniment.app.cli.options import Json, NoKeyring, PassphraseFile
from muniment.app.cli.output import answer, can_ask, print_json, print_table, progress_bar, say
from muniment.app.cli.publishing import MIRROR_HELP, publish
from muniment.app.cli.reviewing import passphrase, unlocked
from muniment.app.governance.joining import MAX_REQUEST_BYTES, read_request, require_fingerprint
from muniment.app.governance.joining import fingerprint as fingerprint_of
from muniment.app.keys.home import Home
from muniment.app.packets.envelope import MAX_ENVELOPE_BYTES
from muniment.models.errors import Refused
from muniment.models.instants import local
from muniment.models.team.status import Teammate, TeamStatus
from muniment.models.value import Value
from muniment.models.vocabulary import Level, Role

command = Typer(help="Share one memory through a git remote, an S3 bucket or a folder.", add_completion=False)

Url = Annotated[str, Argument(help=MIRROR_HELP)]


class _Typed(Value):
    role: Role


class _TypedStakes(Value):
    stakes: Level


@command.command()
def create(url: Url, passphrase_file: PassphraseFile = None, as_json: Json = False) -> None:
    """Start a team, and fill its mirror from this workspace."""
    with unlocked(passphrase_file) as owner, progress_bar() as progress:
        url = members.create_team(owner, url)
        sent = sync(owner.workspace, progress=progress).sent
    said = (
        f"The team's mirror is {url}. Events sent: {sent:,}.\nGive teammates a root: `muniment trust export -o FILE`."
    )
    answer({"workspace": owner.workspace.id, "mirror": url, "sent": sent}, said, as_json)


@command.command()
def join(
    url: Url,
    trust: Annotated[Path, Option(help="The team's trust root, from an owner.")],
    output: Annotated[Path, Option("--output", "-o", help="Where to write the request for an owner.")],
    reviewer: Annotated[str | None, Option(help="Your name, as it goes on the record.")] = None,
    server: Annotated[str | None, Option(help="A name for a headless member, which has no reviewer key.")] = None,
    no_keyring: NoKeyring = False,
    passphrase_file: PassphraseFile = None,
    as_json: Json = False,
) -> None:
    """In an empty home, make a workspace and a request to join a team."""
    if (reviewer is None) == (server is None):
        raise BadParameter("Give either --reviewer NAME or --server NAME.")
    root = read_trust_root(read_limited(trust, MAX_ENVELOPE_BYTES))
    secret = None if reviewer is None else passphrase(passphrase_file, new=True)
    joined = joining.join(
        Home.default(), url, root, reviewer or server or "", secret, output, use_keyring=not no_keyring
    )
    said = f"Send {output} to an owner, and tell them this fingerprint another way: {joined.fingerprint}\n"
    if joined.recovery_code:
        said += f"Your recovery code, shown only now: {joined.recovery_code}\n"
    answer(joined, said + "Once they have admitted you, run `muniment sync`.", as_json)


@command.command()
def admit(
    request: Annotated[Path, Argument(help="The file that `team join` wrote.")],
    role: Annotated[str, Option(help=f"One of {', '.join(Role)}.")],
    fingerprint: Annotated[str | None, Option(help="The one that they told you.")] = None,
    scope: Annotated[list[str] | None, Option(help="Let a reviewer decide only here. Repeatable.")] = None,
    passphrase_file: PassphraseFile = None,
    as_json: Json = False,
) -> None:
    """Admit a member, and hand their device the team's keys."""
    wanted = _Typed.parse({"role": role}).role
    applicant = read_request(read_limited(request, MAX_REQUEST_BYTES))
    found = fingerprint_of(applicant)
    if fingerprint is not None:
        require_fingerprint(applicant, fingerprint)
    elif not passphrase_file and can_ask() and not confirm(f"Did {applicant.name} tell you {found}?", err=True):
        raise Refused("Nobody was admitted.", "Ask them for the request and its fingerprint again.")
    with unlocked(passphrase_file) as owner:
        member = members.admit(owner, applicant, wanted, scope or ())
        published = publish(owner.workspace)
    facts = {"name": member.name, "role": member.role, "fingerprint": found, "published": published}
    answer(facts, f"Admitted {member.name} as {member.role}, with fingerprint {found}.", as_json)


@command.command()
def remove(
    name: Annotated[str, Argument(help="A member's name.")],
    passphrase_file: PassphraseFile = None,
    as_json: Json = False,
) -> None:
    """Remove a member, and change the team key. Of their events, only those already on this device go on counting."""
    with unlocked(passphrase_file) as owner:
        member = members.remove(owner, name)
        left = overview.left_behind(owner.workspace, member.id)
        published = publish(owner.workspace)
    lines = [
        f"Removed {member.name}. Now take away their access to the mirror's storage.",
        "Run `muniment trust export` again for everyone who verifies packets: an older root still trusts their device.",
        *(
            f"The token that they gave {agent} has ended. `muniment grant --token` gives another."
            for agent in left.tokens
        ),
        *(f"Their grant to {grant.agent} still holds: {grant.summary}." for grant in left.grants),
        *(f"They signed rule {rule}. `muniment rules revoke {rule}` reopens what it promoted." for rule in left.rules),
    ]
    answer({"name": member.name, "published": published, **left.as_json()}, "\n".join(lines), as_json)


@command.command()
def policy(
    two_person: Annotated[
        str | None, Option(help="Ask for a second reviewer from these stakes up: high, medium, low, or off.")
    ] = None,
    scope: Annotated[list[str] | None, Option(help="Only for what is served here. Repeatable.")] = None,
    passphrase_file: PassphraseFile = None,
    as_json: Json = False,
) -> None:
    """Show the two-person policy or, as an owner, replace it. What is already in force stays in force."""
    if two_person is not None:
        stakes = None if two_person.strip().lower() == "off" else _TypedStakes.parse({"stakes": two_person}).stakes
        with unlocked(passphrase_file) as owner:
            members.set_two_person_policy(owner, stakes, scope or ())
            publish(owner.workspace)
    elif scope:
        raise BadParameter("--scope goes with --two-person.")
    with Workspace.open() as workspace:
        found = overview.status(workspace)
    answer({"two_person": found.two_person}, _policy(found), as_json)


@command.command()
def rotate(passphrase_file: PassphraseFile = None, as_json: Json = False) -> None:
    """Replace your reviewer key, this device's key and the team key. Your other devices are revoked."""
    with Workspace.open() as workspace:
        members.rotate_keys(workspace, passphrase(passphrase_file))
    with Workspace.open() as workspace:
        published = publish(workspace)
    said = "Your keys are replaced. Restart the window and your agents, and make a new backup."
    answer({"device": workspace.device.key, "published": published}, said, as_json)


@command.command()
def move(url: Url, as_json: Json = False) -> None:
    """Reach the team's mirror at another address."""
    with Workspace.open() as workspace:
        url = move_mirror(workspace, url)
    answer({"mirror": url}, f"The team's mirror is now {url}. If it is empty, run `muniment sync --repair`.", as_json)


@command.command()
def status(as_json: Json = False) -> None:
    """Show the members, the last sync and what is not yet mirrored."""
    with Workspace.open() as workspace:
        found = overview.status(workspace)
    if as_json:
        print_json(found)
        return
    last_sync = local(found.last_sync) if found.last_sync else "never"
    say(f"Mirror: {found.mirror or 'none'}. Last sync: {last_sync}. Events not yet mirrored: {found.unmirrored:,}.")
    say(f"Disputes: {found.disputes:,}. Escalated to you: {sum(each.to_you for each in found.escalations):,}.")
    say(_policy(found))
    if found.failure:
        say(f"The last sync failed. {found.failure}")
    for warning in found.warnings:
        say(warning)
    rows = (
        (each.id[:8], each.name, each.proposals, each.decisions, each.packets, _role(each)) for each in found.members
    )
    waiting = f"This device waits to be admitted. Its fingerprint is {found.fingerprint}."
    print_table(("Id", "Member", "Proposals", "Decisions", "Packets", "Role"), rows, waiting)


def _policy(found: TeamStatus) -> str:
    lines = [
        f"Two people must approve a memory of {each.stakes} stakes{'' if each.stakes is Level.HIGH else ' or higher'}, "
        f"in {', '.join(each.scopes) or 'every scope'}."
        for each in found.two_person
    ]
    if lines and found.reviewers < 2:
        lines.append("There is only one reviewer, so such a memory waits until another is admitted.")
    return "\n".join(lines) or "One reviewer's approval is enough."


def _role(member: Teammate) -> str:
    scopes = f" of {', '.join(member.scopes)}" if member.scopes else ""
    return f"{member.role}{scopes}{' (removed)' if member.removed_at else ''}"
