"""A process keeps this copy of what packets are made from, and rereads it only when an event changes it."""

import threading
from collections.abc import Iterator
from functools import partial

from muniment.app.governance.authority import ROSTER
from muniment.app.governance.locality import unsettled_by
from muniment.app.governance.state import fold, memories_named
from muniment.app.packets.corpus import Corpus, Entry, Visibility, entry_of
from muniment.app.store.packets.verified_reader import Findings, VerifiedReader, within
from muniment.app.store.projection import BODIES_RESTORED, ENTRIES_REVISION
from muniment.app.store.read_transaction import ReadTransaction
from muniment.models.instants import Instant
from muniment.models.ledger.events import Event, EventType, Heads

_CORPORA_KEPT = 16
_CHECKED_AHEAD = 12_000
"""A checked memory takes about 10 kB, so a larger store is checked only as packets ask for it."""
_FINDINGS_KEPT = 16_000
_EVENTS_WORTH_READING = 200
_EVENTS_WORTH_UNDOING = 5_000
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
        """Return a reader at the latest snapshot. It starts from those earlier findings that still hold."""
        snapshot, restored = view.ledger.snapshot(), view.settings.get(BODIES_RESTORED, 0)
        with self._lock:
            if len(self._findings.memories) > _FINDINGS_KEPT or restored != self._restored:
                self._findings, self._restored = Findings(), restored
            if snapshot != self._snapshot:
                self._findings = _still_holding(self._findings, view, self._snapshot, snapshot)
                self._snapshot = snapshot
            return VerifiedReader(view.ledger, view.roster, snapshot, self._findings)

    def corpora(self) -> list[Corpus]:
        """Return those of the latest requests."""
        with self._lock:
            return list(self._corpora.values())

    def unchecked(self) -> list[str]:
        """Return what was eligible for the latest requests and has not yet been read from its signed events."""
        with self._lock:
            corpora = list(self._corpora.values()) if len(self._entries) <= _CHECKED_AHEAD else []
            checked = self._findings.memories
        return list({each: None for corpus in corpora for each in corpus.eligible if each not in checked})

    def corpus(self, view: ReadTransaction, visibility: Visibility, valid_at: Instant) -> Corpus:
        with self._lock:
            revision = view.settings.get(ENTRIES_REVISION, 0)
            if revision != self._revision:
                self._revision, self._entries, self._corpora = revision, list(_indexed(view)), {}
            corpus = self._corpora.pop(visibility, None)
            if corpus is None or not corpus.stands_at(valid_at):
                corpus = Corpus(self._entries, visibility, valid_at)
            self._corpora = dict([*self._corpora.items(), (visibility, corpus)][-_CORPORA_KEPT:])
            return corpus


def entries_at(view: ReadTransaction, snapshot: Heads) -> list[Entry] | None:
    """Return the index as it stood at a recent snapshot, or None if too much has happened since to work that out."""
    since = _events_between(view, snapshot, view.ledger.snapshot(), _EVENTS_WORTH_UNDOING)
    if since is None or any(map(_reaches_far, since)):
        return None
    lines = view.ledger.lines_of(each for event in since for each in memories_named(event))
    changed = fold(lines, view.roster).keys()
    then = fold((event for event in lines if within(snapshot, event)), view.roster)
    unchanged = (entry for entry in _indexed(view) if entry.id not in changed)
    return [*unchanged, *filter(None, map(entry_of, then.values()))]


def _indexed(view: ReadTransaction) -> Iterator[Entry]:
    return map(_as_entry, view.db.execute(f"SELECT {', '.join(Entry._fields)} FROM entry"))


def _events_between(view: ReadTransaction, then: Heads, now: Heads, most: int) -> list[Event] | None:
    """Return None if there are too many, or if `then` is not in this ledger's past."""
    if not all(view.ledger.holds(chain, head) for chain, head in then.items() if now.get(chain) != head):
        return None
    known = {chain: then[chain].seq if chain in then else 0 for chain, head in now.items() if then.get(chain) != head}
    if sum(now[chain].seq - seq for chain, seq in known.items()) > most:
        return None
    return [event for chain, seq in known.items() for event in view.ledger.chain(chain, seq)]


def _still_holding(findings: Findings, view: ReadTransaction, then: Heads, now: Heads) -> Findings:
    """If a memory has changed, return a copy, since another thread may be checking it at the earlier snapshot."""
    since = _events_between(view, then, now, _EVENTS_WORTH_READING) if findings.memories else None
    if since is None or any(event.type == EventType.MEMORY_ERASED or _reaches_far(event) for event in since):
        return Findings()
    lines = view.ledger.lines_of(each for event in since for each in memories_named(event))
    changed = {each for event in lines for each in memories_named(event)}
    are_new = not any(within(then, event) for event in lines) and findings.memories.keys().isdisjoint(changed)
    return findings if are_new else findings.without(changed)


def _reaches_far(event: Event) -> bool:
    """Say whether it can change memories that it does not name."""
    return ROSTER in event.header.subjects or bool(unsettled_by(event))
