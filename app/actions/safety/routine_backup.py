"""After a spell of work, the heads are anchored and the day's backup is taken. Days go by the wall clock."""

from muniment.app.actions.safety.backup_store import BackupStore
from muniment.app.keys.anchors import load_anchors, save_anchors
from muniment.app.store.ledger import Ledger
from muniment.app.store.safety.inspection import own_heads
from muniment.models.instants import Instant
from muniment.models.ledger.events import Heads


class RoutineBackup:
    def __init__(self, backups: BackupStore) -> None:
        self._backups = backups
        self._anchored: Heads | None = None

    def run(self, wall: Instant) -> None:
        """Until memory changes it leaves the keyring alone, which may have been locked since and would prompt."""
        backups = self._backups
        with backups.database.transaction(write=False) as db:
            snapshot = Ledger(db).snapshot()
        try:
            if snapshot != self._anchored:
                self._anchor()
                self._anchored = snapshot
        finally:
            if backups.can_back_up and not backups.has_one_of(wall):
                backups.add(wall)

    def _anchor(self) -> None:
        """An anchor that the ledger has lost stays where it is: it is the evidence."""
        home = self._backups.home
        anchors = load_anchors(home) or {}
        with self._backups.database.transaction(write=False) as db:
            lost = {chain: head for chain, head in anchors.items() if not Ledger(db).holds(chain, head)}
            heads = own_heads(db) | lost
        if heads != anchors:
            save_anchors(home, heads)
