"""A process's copy of what packets choose from, reread only when a decision changes it."""

import threading

from muniment.app.packets.corpus import Corpus, Entry, Vantage
from muniment.app.store.projection import ENTRIES_REVISION
from muniment.app.store.view import View
from muniment.models.instants import Instant

_VANTAGES_KEPT = 16


class Catalogue:
    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._revision = -1
        self._entries: list[Entry] = []
        self._corpora: dict[Vantage, Corpus] = {}

    def corpus(self, view: View, vantage: Vantage, valid_at: Instant) -> Corpus:
        with self._lock:
            revision = view.settings.get(ENTRIES_REVISION, 0)
            if revision != self._revision:
                rows = view.db.execute(f"SELECT {', '.join(Entry._fields)} FROM entry")
                self._revision, self._entries, self._corpora = revision, list(map(Entry._make, rows)), {}
            corpus = self._corpora.pop(vantage, None)
            if corpus is None or not corpus.stands_at(valid_at):
                corpus = Corpus(self._entries, vantage, valid_at)
            self._corpora = dict([*self._corpora.items(), (vantage, corpus)][-_VANTAGES_KEPT:])
            return corpus
