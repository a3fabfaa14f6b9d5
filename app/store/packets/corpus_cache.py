"""A process's copy of what packets are made from, reread only when an event changes it."""

import threading
from functools import partial

from muniment.app.packets.corpus import Corpus, Entry, Visibility
from muniment.app.store.packets.verified_reader import Findings, VerifiedReader
from muniment.app.store.projection import BODIES_RESTORED, ENTRIES_REVISION
from muniment.app.store.read_transaction import ReadTransaction
from muniment.models.instants import Instant
from muniment.models.ledger.events import Heads

_CORPORA_KEPT = 16
_FINDINGS_KEPT = 4_000
_EVENTS_WORTH_READING = 200
_as_entry = partial(tuple.__new__, Entry)  # `Entry._make` without a Python call for each of a million rows.


class CorpusCache:
    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._revision = -1
        self._entries: list[Entry] = []
        self._corpora: dict[Visibility, Corpus] = {}
        self._snapshot: Heads = {}
        self._restored = 0
        self._findings = Findings()

    def reader(self, view: ReadTransaction) -> VerifiedReader:
        """At the view's latest snapshot, starting from what earlier witnesses found, where that still holds."""
        snapshot, restored = view.ledger.snapshot(), view.settings.get(BODIES_RESTORED, 0)
        with self._lock:
            if len(self._findings.memories) > _FINDINGS_KEPT or restored != self._restored:
                self._findings, self._restored = Findings(), restored
            if snapshot != self._snapshot:
                # A copy, since another thread may still be adding to it at the earlier snapshot.
                findings = self._findings.copy()
                self._findings = findings if _still_hold(findings, view, self._snapshot, snapshot) else Findings()
                self._snapshot = snapshot
            return VerifiedReader(view.ledger, view.roster, snapshot, self._findings)

    def corpus(self, view: ReadTransaction, visibility: Visibility, valid_at: Instant) -> Corpus:
        with self._lock:
            revision = view.settings.get(ENTRIES_REVISION, 0)
            if revision != self._revision:
                rows = view.db.execute(f"SELECT {', '.join(Entry._fields)} FROM entry")
                self._revision, self._entries, self._corpora = revision, list(map(_as_entry, rows)), {}
            corpus = self._corpora.pop(visibility, None)
            if corpus is None or not corpus.stands_at(valid_at):
                corpus = Corpus(self._entries, visibility, valid_at)
            self._corpora = dict([*self._corpora.items(), (visibility, corpus)][-_CORPORA_KEPT:])
            return corpus


def _still_hold(findings: Findings, view: ReadTransaction, then: Heads, now: Heads) -> bool:
    if not all(view.ledger.holds(chain, head) for chain, head in then.items() if now.get(chain) != head):
        return False
    known = {chain: then[chain].seq if chain in then else 0 for chain, head in now.items() if then.get(chain) != head}
    if sum(now[chain].seq - seq for chain, seq in known.items()) > _EVENTS_WORTH_READING:
        return False
    return all(findings.unaffected_by(event) for chain, seq in known.items() for event in view.ledger.chain(chain, seq))
