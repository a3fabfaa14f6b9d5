"""This module runs the steps of one sync in order."""

from muniment.app.actions.packets.assembling import LAST_SYNC
from muniment.app.actions.safety.erasure import scrub
from muniment.app.actions.team.mirroring import bodies, old_segments
from muniment.app.actions.team.mirroring.receive import receive
from muniment.app.actions.team.mirroring.send import announce, exchange_bodies, send, send_private, team_key
from muniment.app.actions.team.mirroring.session import SyncSession
from muniment.app.actions.workspace import Workspace
from muniment.app.mirror.storage import Storage
from muniment.app.store import mirrored
from muniment.models.errors import Refused, Unavailable
from muniment.models.mirror import Bookmarks, MirrorDamaged, Synced
from muniment.models.progress import Progress


def exchange(workspace: Workspace, storage: Storage, recheck: int | None, repair: bool, progress: Progress) -> Synced:
    session, at = SyncSession(workspace, storage, progress), workspace.world.clock()
    try:
        received = receive(session)
    finally:
        _scrub_what_arrived(workspace)
    with workspace.reading() as view:
        view.ledger.require_understood()
    if recheck is None:
        old_segments.check_all(session)
    else:
        old_segments.recheck(session, recheck)
    with session.saving() as change:
        bodies.stop_asking_for_the_explained(change)

    # A repair from a device that cannot open the newest files would be written under a key that may not be safe.
    if session.problems and (session.unopened or not repair):
        raise MirrorDamaged(*session.problems)
    _require_key(session)
    if repair:
        session.bookmarks = Bookmarks(generation=session.bookmarks.generation + 1)

    key = team_key(session)
    sent = send(session, key)
    exchange_bodies(session, key)
    send_private(session, key)
    old_segments.purge(session, key)
    with session.saving() as change:
        change.settings.put(LAST_SYNC, at)
        change.settings.remove(mirrored.FAILURE)
    return Synced(received=received, sent=sent, at=at)


def _require_key(session: SyncSession) -> None:
    with session.workspace.reading() as view:
        admitted = session.workspace.device.key in view.roster.devices
    if not admitted:
        raise Refused("This device has not been admitted yet.", "Give your join request to an owner, then sync again.")
    if session.unopened:
        announce(session)
        raise Unavailable(
            "This device has no key to the team's newest files, so no memory was sent. You may have been removed.",
            "Ask an owner. After a restore or new keys, sync again once a teammate has synced.",
        )


def _scrub_what_arrived(workspace: Workspace) -> None:
    with workspace.reading() as view:
        erased: list[str] = view.settings.get(mirrored.TO_PURGE, [])
    if erased:
        scrub(workspace, erased)
