"""The steps of one sync, in order."""

from muniment.app.actions.packets.assembling import LAST_SYNC
from muniment.app.actions.safety.erasure import scrub
from muniment.app.actions.team.mirroring import bodies, old_segments
from muniment.app.actions.team.mirroring.receive import receive
from muniment.app.actions.team.mirroring.send import announce, exchange_bodies, send, send_private, team_key
from muniment.app.actions.team.mirroring.visit import Visit
from muniment.app.actions.workspace import Workspace
from muniment.app.mirror.storage import Storage
from muniment.app.store import mirrored
from muniment.models.errors import Refused, Unavailable
from muniment.models.mirror import Bookmarks, MirrorDamaged, Synced
from muniment.models.progress import Progress


def exchange(workspace: Workspace, storage: Storage, recheck: int | None, repair: bool, progress: Progress) -> Synced:
    visit, at = Visit(workspace, storage, progress), workspace.world.clock()
    try:
        received = receive(visit)
    finally:
        _scrub_what_arrived(workspace)
    with workspace.reading() as view:
        view.ledger.require_understood()
    if recheck is None:
        old_segments.check_all(visit)
    else:
        old_segments.recheck(visit, recheck)
    with visit.saving() as change:
        bodies.stop_asking_for_the_explained(change)

    # A repair from a device that cannot open the newest files would be written under a key that may not be safe.
    if visit.problems and (visit.unopened or not repair):
        raise MirrorDamaged(*visit.problems)
    _require_key(visit)
    if repair:
        visit.bookmarks = Bookmarks(generation=visit.bookmarks.generation + 1)

    key = team_key(visit)
    sent = send(visit, key)
    exchange_bodies(visit, key)
    send_private(visit, key)
    old_segments.purge(visit, key)
    with visit.saving() as change:
        change.settings.put(LAST_SYNC, at)
        change.settings.remove(mirrored.FAILURE)
    return Synced(received=received, sent=sent, at=at)


def _require_key(visit: Visit) -> None:
    with visit.workspace.reading() as view:
        admitted = visit.workspace.device.key in view.roster.devices
    if not admitted:
        raise Refused("This device has not been admitted yet.", "Give your join request to an owner, then sync again.")
    if visit.unopened:
        announce(visit)
        raise Unavailable(
            "This device has no key to the team's newest files, so no memory was sent. You may have been removed.",
            "Ask an owner. After a restore or new keys, sync again once a teammate has synced.",
        )


def _scrub_what_arrived(workspace: Workspace) -> None:
    with workspace.reading() as view:
        erased: list[str] = view.settings.get(mirrored.TO_PURGE, [])
    if erased:
        scrub(workspace, erased)
