"""A clock that ran ahead leaves events dated in the future. This module finds those that this device can mend."""

from muniment.app.actions.workspace import Workspace
from muniment.app.store.read_transaction import ReadTransaction
from muniment.app.store.safety import misdated
from muniment.models.instants import Instant, local


def clock_warning(workspace: Workspace) -> str | None:
    """Return a warning if this device's latest events are dated ahead. It is cheap enough for every command."""
    with workspace.reading() as view:
        ahead = max(misdated.own_heads_ahead(view).values(), default=None)
    return None if ahead is None else f"{_dated(ahead)} See `muniment audit`."


def clock_problem(view: ReadTransaction) -> str | None:
    waiting = misdated.decided_ahead(view)
    decided = (ruling.at for memory in waiting for ruling in memory.rulings)
    ahead = max([*misdated.own_heads_ahead(view).values(), *decided], default=None)
    if ahead is None:
        return None
    ids = ", ".join(each.id for each in waiting[:5]) + (" and more" if len(waiting) > 5 else "")
    effects = f"The decisions on {ids} carry that date" if waiting else "Proposals may lapse early"
    return f"{_dated(ahead)} {effects}."


def _dated(ahead: Instant) -> str:
    return f"This workspace has events dated {local(ahead, '%Y-%m-%d')}, ahead of this computer's clock."
