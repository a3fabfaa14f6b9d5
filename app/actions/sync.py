"""Exchanging events with the team's mirror. The mirror's libraries are imported only when there is one."""

import shutil
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING

from muniment.app.actions.erasure import scrub
from muniment.app.actions.packets import LAST_SYNC
from muniment.app.actions.workspace import Workspace
from muniment.app.keys.files import alone_in
from muniment.app.mirror.storage import Storage, connect, locate
from muniment.app.store import mirrored
from muniment.models.errors import MunimentError, Refused, Unavailable
from muniment.models.mirror import Bookmarks, MirrorDamaged, Synced
from muniment.models.progress import Progress, silent

if TYPE_CHECKING:
    from muniment.app.actions.mirroring.visit import Visit

RECHECKED_WHEN_ASKED = 16
RECHECKED_IN_BACKGROUND = 2
SECONDS_BETWEEN = 15

_PATIENCE = 120


def mirror_url(workspace: Workspace) -> str | None:
    with workspace.reading() as view:
        return view.settings.get(mirrored.URL, None)


def has_mirror(workspace: Workspace) -> bool:
    return mirror_url(workspace) is not None


def move_mirror(workspace: Workspace, url: str) -> str:
    """Reach the same mirror, or a copy of it, at another address. What was seen there is still remembered."""
    _require_url(workspace)
    return use_mirror(workspace, locate(url))


def use_mirror(workspace: Workspace, url: str) -> str:
    """Store an address from `locate`, once it is seen to answer."""
    with _reaching(workspace, url) as storage:
        storage.create()
        storage.index(workspace.id)
    with workspace.writing() as change:
        change.settings.put(mirrored.URL, url)
    return url


def sync(
    workspace: Workspace,
    *,
    recheck: int | None = RECHECKED_WHEN_ASKED,
    repair: bool = False,
    progress: Progress = silent,
) -> Synced:
    """Receive what is new, then send what the mirror lacks. Nothing is sent to a damaged mirror.

    `recheck` is how many old segments to check again; None reads them all. `repair` fills the mirror anew from here.
    """
    url = _require_url(workspace)
    with _reaching(workspace, url, afresh=recheck is None) as storage:
        try:
            return _exchange(workspace, storage, recheck, repair, progress)
        except MunimentError as failure:
            with suppress(MunimentError), workspace.writing() as change:
                change.settings.put(mirrored.FAILURE, str(failure))
            raise


def keep_in_sync(workspace: Workspace, stop: threading.Event, complain: Callable[[str], None]) -> None:
    """Sync at intervals, soon after each local proposal, and once more on `stop`. Each new failure is said once."""
    said, synced, due = "", None, 0.0
    while True:
        stopping = stop.is_set()
        try:
            if stopping or time.monotonic() >= due or (not said and synced != _snapshot(workspace)):
                due, synced = time.monotonic() + SECONDS_BETWEEN, _snapshot(workspace)
                sync(workspace, recheck=RECHECKED_IN_BACKGROUND)
                said = ""
        except (MunimentError, OSError) as failure:
            if str(failure) != said:
                complain(said := str(failure))
        if stopping:
            return
        stop.wait(1)


@contextmanager
def _reaching(workspace: Workspace, url: str, *, afresh: bool = False) -> Iterator[Storage]:
    """One process of a workspace at a time: they share a writer's name, and a git clone."""
    cache = workspace.home.path / "mirror-cache"
    with alone_in(cache, _PATIENCE):
        if afresh:
            shutil.rmtree(cache / "clone.git", ignore_errors=True)
        yield connect(url, cache / "clone.git")


def _exchange(workspace: Workspace, storage: Storage, recheck: int | None, repair: bool, progress: Progress) -> Synced:
    from muniment.app.actions.mirroring import upkeep
    from muniment.app.actions.mirroring.receive import receive
    from muniment.app.actions.mirroring.send import send, team_key
    from muniment.app.actions.mirroring.visit import Visit

    visit = Visit(workspace, storage, progress)
    at = workspace.world.clock()
    try:
        received = receive(visit)
    finally:
        _scrub_what_arrived(workspace)
    if recheck is None:
        upkeep.check_all(visit)
    else:
        upkeep.recheck(visit, recheck)
    with visit.saving():
        pass
    if visit.problems and (visit.unopened or not repair):
        raise MirrorDamaged(*visit.problems)
    _require_key(visit)
    if repair:
        visit.bookmarks = Bookmarks(generation=visit.bookmarks.generation + 1)
    key = team_key(visit)
    sent = send(visit, key)
    upkeep.purge(visit, key)
    with visit.saving() as change:
        change.settings.put(LAST_SYNC, at)
        change.settings.remove(mirrored.FAILURE)
    return Synced(received=received, sent=sent, at=at)


def _require_key(visit: "Visit") -> None:
    from muniment.app.actions.mirroring.send import announce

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


def _require_url(workspace: Workspace) -> str:
    if url := mirror_url(workspace):
        return url
    raise Refused("This workspace has no mirror.", "Start one with `muniment team create URL`.")


def _snapshot(workspace: Workspace) -> object:
    with workspace.reading() as view:
        return view.ledger.snapshot()
