"""This module works out which records of a file have changed, and which are gone, when it is imported again."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import lru_cache
from os.path import commonprefix
from typing import NamedTuple

from muniment.app.actions.importing.reading import Document, Entry, Reading
from muniment.app.governance.records import object_id
from muniment.app.governance.succession import newest_versions
from muniment.app.importers.conditions import condition_in_guidance
from muniment.app.packets.terms import terms
from muniment.app.store.memories.batches import Noted, add_reading, is_undone, readings
from muniment.app.store.read_transaction import ReadTransaction
from muniment.models.files.imports import IMPORTER
from muniment.models.memories.claim import Claim
from muniment.models.memories.conditions import ALWAYS, AppliesWhen
from muniment.models.memories.headings import parted, place_in_file
from muniment.models.memories.memory import LIVE, UNDECIDED, Memory
from muniment.models.vocabulary import PromotionState, Relation, Standing

_ALIKE = 0.35
_ALIKE_IN_PLACE = 0.2
_ALIKE_ELSEWHERE = 0.7
_VALUE_WORDS = 2
_HEADINGS = re.compile(r"(?:[^:›]*› )*(?:[^:›]*: )?")
_REACH = ("applies_when", "use_guidance", "valid_from")
_COMPARISONS = 200_000


class Revision(NamedTuple):
    replaces: dict[int, Memory]
    """This maps the number of each new entry that changes an earlier import to the memory that it changes."""
    removed: list[tuple[str, Memory]]
    """Each file, named by its label, no longer says these."""
    notices: list[str]
    """An earlier import of these files proposed these retirements, which still wait."""
    conditions: dict[int, AppliesWhen]
    """A reviewer gave these conditions to what the numbered entries replace. Their files cannot state them."""


class _Past(NamedTuple):
    """These are the ids that a document gave. It may not change or retire what it only repeated from elsewhere."""

    last: dict[str, None]
    ever: frozenset[str]
    by_first_release: frozenset[str]

    @classmethod
    def of(cls, view: ReadTransaction, document: Document, scope: str) -> "_Past":
        noted = [each for each in readings(view, document.path) if each.scope == (document.scope or scope)]
        last = next((each.ids for each in reversed(noted) if not (each.batch and is_undone(view, each.batch))), [])
        ever = frozenset(memory_id for each in noted for memory_id in each.ids)
        oldest = frozenset(memory_id for each in noted if not each.with_conditions for memory_id in each.ids)
        return cls(dict.fromkeys(last), ever, oldest)


def note_reading(
    view: ReadTransaction, document: Document, scope: str, batch: str | None, ids: Mapping[str, bool]
) -> None:
    """`ids` says of each of the document's memories whether this import added it."""
    past = _Past.of(view, document, scope)
    own = [memory_id for memory_id, added in ids.items() if added or memory_id in past.ever]
    if own != list(past.last):
        add_reading(view, document.path, Noted(document.scope or scope, batch, own))


class Changes:
    """It is told of each entry in turn, and then pairs the new ones with what they replace."""

    def __init__(self, view: ReadTransaction, reading: Reading) -> None:
        self._view = view
        pasts = {each: _Past.of(view, each, reading.scope) for each in reading.documents}
        self._pasts = {document: past for document, past in pasts.items() if past.ever}
        self._past_of = {number: past for document, past in self._pasts.items() for number in document.numbers}
        self._dropped, self._returned = reading.dropped, reading.returned
        self._new: dict[int, Claim] = {}
        self._still_said: set[str] = set()

    def outdates(self, number: int, claim: Claim, known: Memory) -> bool:
        """The same words are news if the document now applies them otherwise, or had dropped them and they ended."""
        past, old = self._past_of.get(number), known.wording
        has_ended = known.standing in (Standing.SUPERSEDED, Standing.RETIRED)
        if past is None or known.id not in past.ever:
            return has_ended and claim.content in self._returned
        if known.id not in past.last and has_ended:
            return True
        if claim.valid_from is None and known.predecessors:
            old = old.but(valid_from=None)  # A version that only restates another is dated back to its start.
        return any(getattr(old, name) != getattr(claim, name) for name in _REACH)

    def as_in_file(self, number: int, claim: Claim, known: Memory) -> Memory:
        """Restate a line that the document gave last with the file's condition, in place of a reviewer's."""
        differs = known.wording.applies_when != claim.applies_when and self.gave_last(number, known)
        if differs and has_reviewers_condition(self._view, known):
            return known.but(claim=known.wording.but(applies_when=claim.applies_when))
        return known

    def lacks_condition(self, number: int, claim: Claim, known: Memory) -> bool:
        """Say whether the first release imported this very line, and missed the condition that its file gives it."""
        imported_then = self.gave_last(number, known) and known.id in self._past_of[number].by_first_release
        return imported_then and bool(claim.applies_when) and known.wording.applies_when != claim.applies_when

    def gave_last(self, number: int, known: Memory) -> bool:
        """Say whether this entry's document gave the memory when it was last imported."""
        return number in self._past_of and known.id in self._past_of[number].last

    def note_known(self, number: int, entry: Entry, known: Memory) -> None:
        """A decision record that now calls itself deprecated, with no successor, no longer says what it said."""
        ended = entry.claim.claimed.promotion_state is PromotionState.SUPERSEDED and not entry.successors
        if not (ended and number in self._past_of and known.standing is Standing.CONFIRMED):
            self._still_said.add(known.id)

    def note_new(self, number: int, claim: Claim) -> None:
        if number in self._past_of or (self._pasts and place_in_file(claim.source)):
            self._new[number] = claim

    def settle(self) -> Revision:
        view, still_said = self._view, self._still_said
        revision = Revision({}, [], [], {})
        revision.removed.extend((label, view.get(memory_id)) for label, memory_id in self._dropped)
        gone = {
            document: [each for each in view.memories(past.last) if each.id not in still_said and each.claim]
            for document, past in self._pasts.items()
        }
        pairs = self._pairs(gone)
        for document, past in self._pasts.items():
            for old in gone[document]:
                head = newest_versions(old, view.memory)[0]
                if old.id in pairs and head.claim and head.standing in LIVE and head.id not in still_said:
                    revision.replaces[pairs[old.id]] = head
                    if has_reviewers_condition(view, head):
                        revision.conditions[pairs[old.id]] = as_read_today(head).wording.applies_when
                elif not retirement_notices(view, old):
                    revision.removed.append((document.label, old))
            for old in view.memories(sorted(past.ever - still_said)):
                revision.notices.extend(each.id for each in retirement_notices(view, old) if each.standing in UNDECIDED)
        return revision._replace(removed=[each for each in revision.removed if each[1].standing in LIVE])

    def _pairs(self, gone: Mapping[Document, Sequence[Memory]]) -> dict[str, int]:
        """Pair what is gone with its rewrite in the same file, or else with a line that is new in another."""
        pairs: dict[str, int] = {}
        for document, olds in gone.items():
            pairs |= pair_rewrites(olds, [(each, self._new[each]) for each in document.numbers if each in self._new])
        taken = set(pairs.values())
        left = [each for olds in gone.values() for each in olds if each.id not in pairs]
        arrived = [(number, claim) for number, claim in self._new.items() if number not in taken]
        return pairs | dict(pair_rewrites(left, arrived, _likeness_after_a_move))


def retirement_notices(view: ReadTransaction, memory: Memory) -> list[Memory]:
    sources = view.memories(link.source for link in memory.incoming(Relation.SUPERSEDES))
    return [each for each in sources if each.claim and each.claim.retires and each.standing is not Standing.WITHDRAWN]


def as_read_today(memory: Memory) -> Memory:
    """Restate a memory that the first release imported, whose condition is a sentence of use guidance."""
    claim = memory.claim
    condition = condition_in_guidance(claim.use_guidance) if claim and not claim.applies_when else None
    if claim is None or condition is None:
        return memory
    return memory.but(claim=claim.but(applies_when=condition, use_guidance=""))


def has_reviewers_condition(view: ReadTransaction, memory: Memory) -> bool:
    """Say whether its condition is another than its file gave it. That one then outlasts every change to the file."""
    return as_read_today(memory).wording.applies_when != _last_imported_condition(view, memory)


def _last_imported_condition(view: ReadTransaction, memory: Memory) -> AppliesWhen:
    """A version that only took over the condition of the one before it does not count."""
    seen = set()
    while memory.claim and memory.id not in seen:
        seen.add(memory.id)
        condition = as_read_today(memory).wording.applies_when
        links = (link for link in memory.outgoing(Relation.SUPERSEDES) if link.state is not PromotionState.REJECTED)
        earlier = next((each for each in view.memories(link.target for link in links) if each.claim), None)
        changed_it = earlier is None or as_read_today(earlier).wording.applies_when != condition
        if memory.claim.author == IMPORTER and changed_it:
            return condition
        memory = earlier or memory
    return ALWAYS


def pair_rewrites(
    gone: Sequence[Memory], new: Sequence[tuple[int, Claim]], alike: Callable[[Claim, Claim], float] | None = None
) -> Iterator[tuple[str, int]]:
    """Yield the id of each memory that is gone, with the number of the new entry that is most likely its rewrite.

    In a long rewrite, only those at about the same place are compared.
    """
    reach = _COMPARISONS // (2 * len(gone) + 1) + 1
    scored = []
    for place, old in enumerate(gone):
        middle = place * len(new) // len(gone)
        for number, claim in new[max(0, middle - reach) : middle + reach]:
            likeness = 1.0 if claim.object_id == object_id(old) else (alike or _likeness)(old.wording, claim)
            if likeness >= (_ALIKE_IN_PLACE if claim.source == old.wording.source else _ALIKE):
                scored.append((-likeness, number, old.id))
    taken: set[object] = set()
    for _, number, old_id in sorted(scored):
        if taken.isdisjoint((number, old_id)):
            taken.update((number, old_id))
            yield old_id, number


def _likeness(old: Claim, new: Claim) -> float:
    """Lines under one heading share it, which says nothing of whether one is the other rewritten."""
    shared = _HEADINGS.match(commonprefix([old.content, new.content]))  # noqa: RUF071  # They are not paths.
    start = shared.end() if shared else 0
    these, those = _words(old.content[start:]), _words(new.content[start:])
    likeness = _overlap(these, those)
    if old.source != new.source:
        return likeness
    only_a_value = start and max(len(these), len(those)) <= _VALUE_WORDS  # As in "Port: 8080".
    return max(likeness, _ALIKE_IN_PLACE) if only_a_value else likeness


def _likeness_after_a_move(old: Claim, new: Claim) -> float:
    """Another file has other headings, and many lines, so only a close match of the words below them counts."""
    these, those = (_words(parted(each.content, each.source).text) for each in (old, new))
    likeness = _overlap(these, those)
    comparable = old.scope == new.scope and place_in_file(old.source) and len(these) > _VALUE_WORDS
    return likeness if comparable and likeness >= _ALIKE_ELSEWHERE else 0


def _overlap(these: frozenset[str], those: frozenset[str]) -> float:
    return 2 * len(these & those) / (len(these) + len(those) or 1)


@lru_cache(maxsize=4096)
def _words(text: str) -> frozenset[str]:
    return frozenset(terms(text))
