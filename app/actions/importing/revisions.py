"""A file that is imported again: which of its records changed, and which are gone."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache

from muniment.app.actions.importing.matching import LIVE
from muniment.app.actions.importing.reading import Document, Reading
from muniment.app.governance.records import object_id, version
from muniment.app.governance.succession import newest_versions
from muniment.app.packets.terms import terms
from muniment.app.store.batches import Noted, add_reading, is_undone, readings
from muniment.app.store.view import View
from muniment.models.claim import Claim
from muniment.models.imports import IMPORTER
from muniment.models.memory import Memory
from muniment.models.vocabulary import PromotionState, Relation, Standing

_ALIKE = 0.5
_ALIKE_IN_PLACE = 0.2
_COMPARISONS = 200_000
_ENDED = frozenset({Standing.SUPERSEDED, Standing.RETIRED})


def note_reading(view: View, document: Document, scope: str, batch: str | None, ids: Sequence[str]) -> None:
    """What it only repeats from elsewhere is not this document's to change or retire."""
    before = _earlier(view, document, scope)
    own = [
        each.id
        for each in view.memories(dict.fromkeys(ids))
        if each.id in before or (each.claim and _is_from(each.claim, document.label, scope))
    ]
    if own != before:
        add_reading(view, document.path, Noted(scope, batch, own))


class Changes:
    """Told of each new entry, it pairs them with what they replace."""

    def __init__(self, view: View, reading: Reading) -> None:
        self._view = view
        self._earlier = {each: dict.fromkeys(_earlier(view, each, reading.scope)) for each in reading.documents}
        self._scope = reading.scope
        self._document = {number: each for each in self._earlier for number in each.numbers}
        self._new: dict[int, Claim] = {}
        self._versions: dict[int, Memory] = {}

    def outdates(self, number: int, claim: Claim, known: Memory) -> bool:
        """The same words are news if the document now applies them otherwise, or had dropped them and they ended."""
        document, old = self._document.get(number), known.wording
        if document is None or not _is_from(old, document.label, self._scope):
            return False
        if known.id in self._earlier[document]:
            return (old.use_guidance, old.valid_from) != (claim.use_guidance, claim.valid_from)
        return known.standing in _ENDED and bool(readings(self._view, document.path))

    def note_new(self, number: int, claim: Claim) -> None:
        if number in self._document:
            if self._earlier[self._document[number]]:
                self._new[number] = claim
        elif claim.object_id and (head := self._previous_version(claim)):
            self._versions[number] = head

    def settle(self, still_said: set[str]) -> tuple[dict[int, Memory], list[tuple[str, Memory]]]:
        """What each changed entry replaces, and what each document no longer says."""
        replaces = {number: head for number, head in self._versions.items() if head.id not in still_said}
        removed: list[tuple[str, Memory]] = []
        for document, earlier in self._earlier.items():
            gone = [each for each in self._view.memories(earlier) if each.id not in still_said and each.claim]
            new = [(number, self._new[number]) for number in document.numbers if number in self._new]
            pairs = dict(_pairs(gone, new))
            for old in gone:
                head = newest_versions(old, self._view.memory)[0]
                if head.standing not in LIVE or head.claim is None or head.id in still_said:
                    continue
                if old.id in pairs:
                    replaces[pairs[old.id]] = head
                elif head.id == old.id:  # Once someone has rewritten it here, the file has no say.
                    removed.append((document.label, old))
        return replaces, removed

    def _previous_version(self, claim: Claim) -> Memory | None:
        """A record that names a lineage continues it, unless it says what it supersedes or is an older version."""
        links = any(each.type is Relation.SUPERSEDES for each in claim.unresolved)
        if links or claim.claimed.id or claim.claimed.promotion_state not in (None, PromotionState.CONFIRMED):
            return None
        live = [each for each in self._view.versions(claim.object_id) if each.standing in LIVE and each.claim]
        head = next((each for each in reversed(live) if each.wording.scope == claim.scope), None)
        return (
            head
            if head and (not claim.version or version_number(claim.version) >= version_number(version(head)))
            else None
        )


def _pairs(gone: Sequence[Memory], new: Sequence[tuple[int, Claim]]) -> Iterator[tuple[str, int]]:
    """Most alike first. In a long rewrite only those at about the same place are compared."""
    reach = _COMPARISONS // (2 * len(gone) + 1) + 1
    scored = []
    for place, old in enumerate(gone):
        middle = place * len(new) // len(gone)
        for number, claim in new[max(0, middle - reach) : middle + reach]:
            likeness = 1.0 if claim.object_id == object_id(old) else _likeness(old.wording.content, claim.content)
            if likeness >= (_ALIKE_IN_PLACE if claim.source == old.wording.source else _ALIKE):
                scored.append((-likeness, number, old.id))
    taken: set[object] = set()
    for _, number, old_id in sorted(scored):
        if taken.isdisjoint((number, old_id)):
            taken.update((number, old_id))
            yield old_id, number


def _likeness(one: str, other: str) -> float:
    """Lines under one heading share it, which says nothing of whether one is the other rewritten."""
    heading = one[: one.find(": ") + 1]
    shared = len(heading) if other.startswith(heading) else 0
    these, those = _words(one[shared:]), _words(other[shared:])
    return 2 * len(these & those) / (len(these) + len(those) or 1)


@lru_cache(maxsize=4096)
def _words(text: str) -> frozenset[str]:
    return frozenset(terms(text))


def version_number(label: str) -> list[int]:
    return [int(digits[:9]) for digits in re.findall(r"\d+", label)]


def _is_from(claim: Claim, label: str, scope: str) -> bool:
    name = claim.source.rpartition(":")[0].rpartition("/")[2]
    return claim.author == IMPORTER and claim.scope == scope and name == label.rpartition("/")[2]


def _earlier(view: View, document: Document, scope: str) -> list[str]:
    standing = (each for each in reversed(readings(view, document.path)) if each.scope == scope)
    return next((each.ids for each in standing if not (each.batch and is_undone(view, each.batch))), [])
