"""What follows a spell of work, off the path of any one write: the heads are anchored, and a day's backup is taken."""

from muniment.app.actions.shelf import Shelf
from muniment.app.keys.anchors import load_anchors, save_anchors
from muniment.app.store.inspection import own_heads
from muniment.app.store.ledger import Ledger
from muniment.models.instants import Instant
from muniment.models.safety import Backup


def keep_safe(shelf: Shelf, wall: Instant) -> Backup | None:
    """Returns the backup, if one was due."""
    anchor(shelf)
    with shelf.database.transaction(write=False) as db:
        now = max(wall, Ledger(db).last_change())
    return shelf.add(now) if shelf.can_back_up and not shelf.has_one_of(now) else None


def anchor(shelf: Shelf) -> None:
    """An anchor that the ledger has lost stays where it is: it is the evidence."""
    anchors = load_anchors(shelf.home) or {}
    with shelf.database.transaction(write=False) as db:
        lost = {chain: head for chain, head in anchors.items() if not Ledger(db).holds(chain, head)}
        heads = own_heads(db) | lost
    if heads != anchors:
        save_anchors(shelf.home, heads)
