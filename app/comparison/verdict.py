"""A verdict says how a memory is likely to bear on a neighbour. It weighs the rules' finding with the models'.

The contradiction model alone takes any two different things for a conflict, and the rules alone miss whatever is
reworded. So the rules say which pairs could conflict at all, and either may then find that they do. Where neither
does, the nearest neighbour may still be about the same thing.
"""

from bisect import insort
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import product
from operator import neg
from typing import NamedTuple, TypeAlias

from muniment.app.comparison import literals, revision, rules
from muniment.app.comparison.contrast import Contrast
from muniment.app.comparison.notes import Note, Text
from muniment.app.comparison.revision import Closeness
from muniment.models.review.groups import Group
from muniment.models.review.inbox import Likeness
from muniment.models.review.reasons import Finding, Ground, finding
from muniment.models.review.vectors import Inference

Infer: TypeAlias = Callable[[str, str], Inference]

_SHORT = 3
"""Between longer texts, one word in common is chance."""
_LIKELY, _SURE, _CERTAIN = 0.1, 0.9, 0.98
# These are cosines, in thousandths.
_UNRELATED, _WORTH_SHOWING, _WORTH_READING, _SAME_TOPIC, _SAME_CLAIM = 150, 350, 500, 600, 700
_SAME_LABEL = 200
_TIED = 60
"""Neighbours whose scores are this close are equally near."""


class Verdict(NamedTuple):
    relation: Likeness
    finding: Finding
    nearness: int
    """This is in thousandths."""


class Advice(NamedTuple):
    """This holds what the models can add about a memory and its neighbours."""

    cosines: Sequence[int]
    infer: Infer | None = None


def compare(subject: Note, others: Sequence[Note], advice: Advice | None = None) -> list[Verdict | None]:
    """Give a verdict on each of the others, or None where they have too little in common to be shown together."""
    words = _closeness(others, _overlaps(subject, others), 0)
    meanings = _closeness(others, advice.cosines, _UNRELATED) if advice else [None] * len(others)
    return [
        _Comparison(*_proposal_first(subject, other), by_words, by_meaning, advice.infer if advice else None).verdict()
        for other, by_words, by_meaning in zip(others, words, meanings, strict=True)
    ]


def _proposal_first(subject: Note, other: Note) -> tuple[Note, Note]:
    """A memory that has just come into force is the older of the two, though it is compared last."""
    return (other, subject) if other.group is Group.WAITING and subject.group is not Group.WAITING else (subject, other)


def _overlaps(subject: Note, others: Sequence[Note]) -> list[int]:
    """Opening with the same label counts for much, unless several do."""
    overlaps = [subject.overlap(other) for other in others]
    labelled = [at for at, other in enumerate(others) if subject.body.label and other.body.label == subject.body.label]
    if len(labelled) == 1:
        overlaps[labelled[0]] = min(1000, overlaps[labelled[0]] + _SAME_LABEL)
    return overlaps


def _closeness(others: Sequence[Note], scores: Sequence[int], floor: int) -> list[Closeness]:
    """Only the nearest of each group has a lead. It is measured from the third, as a rule may be held twice."""
    ranked = {group: [floor] * 3 for group in Group}
    for other, score in zip(others, scores, strict=True):
        insort(ranked[other.group], score, key=neg)
    found = []
    for other, score in zip(others, scores, strict=True):
        first, _, third, *_ = ranked[other.group]
        crowd = max(third, ranked[Group.IN_FORCE][2])
        found.append(Closeness(score, score - crowd if score >= first - _TIED else None))
    return found


@dataclass(frozen=True)
class _Comparison:
    subject: Note
    other: Note
    words: Closeness
    meaning: Closeness | None
    infer: Infer | None

    @cached_property
    def new(self) -> Text:
        return self.subject.beside(self.other)

    @cached_property
    def old(self) -> Text:
        return self.other.beside(self.subject)

    def verdict(self) -> Verdict | None:
        if self.subject.belongs_elsewhere_than(self.other) or not (self.new.statements and self.old.statements):
            return None
        relation, found = self._relation()
        return Verdict(relation, found, (self.meaning or self.words).score) if found else None

    def _relation(self) -> tuple[Likeness, Finding | None]:
        crux = _crux(self.new, self.old)
        if crux is None and self._has_the_same_literals:
            return Likeness.DUPLICATE, finding(Ground.SAME_WORDS)
        # The lines of one file were written to stand together. An importer declares which line replaces which.
        if self.subject.shares_a_file_with(self.other):
            return Likeness.RELATED, self._relatedness()
        if crux is None:
            return Likeness.REVISES, revision.what_differs(self.new, self.old)
        by_rule = rules.conflict(crux) if self._is_about_the_opening(crux) else None
        if not (by_rule and crux.opposed) and self._model_finds_the_same(crux):
            return Likeness.DUPLICATE, finding(Ground.MODEL_AGREEMENT)
        if found := by_rule or self._model_finds_a_conflict(crux):
            return Likeness.CONFLICT, found
        if found := self._revision(crux):
            return Likeness.REVISES, found
        return Likeness.RELATED, self._relatedness()

    @cached_property
    def _has_the_same_literals(self) -> bool:
        new, old = self.new.content, self.old.content
        return not (literals.missing_from(old, new) or literals.missing_from(new, old))

    def _is_about_the_opening(self, crux: Contrast) -> bool:
        """In a longer text, what a sentence is about may have been said in the first one."""
        ours, theirs = self.new.statements, self.old.statements
        return min(len(ours), len(theirs)) == 1 or crux.one is ours[0] or ours[0].keys == theirs[0].keys

    def _read(self, one: str, other: str, least: int) -> tuple[Inference, Inference] | None:
        """A reading costs as much as hundreds of rules, so none is made of texts that are far apart."""
        if self.infer and self.meaning and self.meaning.score >= least and self.new.is_english and self.old.is_english:
            return self.infer(one, other), self.infer(other, one)
        return None

    def _model_finds_the_same(self, crux: Contrast) -> bool:
        new, old = self.new, self.old
        if not (self.meaning and self.meaning.score >= _SAME_TOPIC and crux.could_repeat):
            return False
        # A word in the place of another may be a synonym, but it may as well be a name that we do not know.
        if new.swaps_a_word_of(old) or new.announced_change != old.announced_change or not self._has_the_same_literals:
            return False
        if (readings := self._read(new.content, old.content, _SAME_TOPIC)) is None:
            return False
        # The model often misses one direction. That is forgiven only where neither text has room to say more.
        weaker, stronger = sorted(readings, key=lambda each: each.entailment)
        brief = abs(len(new.words) - len(old.words)) <= _SHORT and self.meaning.score >= _SAME_CLAIM
        forgiven = brief and weaker.contradiction < _LIKELY
        return stronger.entailment >= _SURE and (weaker.entailment >= _SURE or forgiven)

    def _model_finds_a_conflict(self, crux: Contrast) -> Finding | None:
        # Between two proposals a false alarm costs two rows, and a miss nothing yet.
        wary = self.other.group is Group.WAITING and crux.overlap < 0.5
        if wary or not (crux.could_conflict and self._is_about_the_opening(crux)):
            return None
        if not self.meaning or (readings := self._read(crux.one.text, crux.other.text, _WORTH_READING)) is None:
            return None
        # It is more often wrong the further apart the topics are, and when it is sure in only one direction.
        weaker, stronger = sorted(each.contradiction for each in readings)
        hinted = crux.opposed or bool(crux.amounts) or crux.one.changes or crux.other.changes
        near = self.meaning.score >= _SAME_TOPIC
        sure = weaker >= (_SURE if near or hinted else _CERTAIN) or (hinted and near and stronger >= _CERTAIN)
        apart = self.meaning.stands_out(0, by=revision.FAR_AHEAD) and not self.new.is_labelled_apart_from(self.old)
        return finding(Ground.MODEL_CONTRADICTION) if sure and apart else None

    def _revision(self, crux: Contrast) -> Finding | None:
        new, old, warned = self.new, self.old, self.other.group in (Group.CAUTION, Group.TURNED_DOWN)
        # One agent's notes on one part of a project share many words, and replace nothing.
        notes = self.other.group is Group.WAITING and crux.about_different_things and crux.overlap < 0.5
        numbered_apart = new.serial and old.serial and new.serial != old.serial
        if (
            crux.cannot_be_versions
            or numbered_apart
            or (notes and not (new.announced_change or self._names_the_same_things))
        ):
            return None
        found = revision.by_words(new, old, crux, self.words, warned=warned)
        if self.infer is None:
            found = found or revision.by_hints(new, old, crux, self.words)
        if self.meaning:
            found = found or revision.by_meaning(new, old, self.meaning, self._contradictions, warned=warned)
        return found

    @property
    def _names_the_same_things(self) -> bool:
        """A rewording or a correction keeps most names and code. Two notes on different files each have their own."""
        new, old = self.new.content, self.old.content
        return not (literals.missing_from(old, new) and literals.missing_from(new, old))

    def _contradictions(self) -> list[float]:
        return sorted(each.contradiction for each in self._read(self.new.content, self.old.content, 0) or ())

    def _relatedness(self) -> Finding | None:
        if self.meaning and self.meaning.score >= _WORTH_SHOWING:
            return finding(Ground.NEAR_IN_MEANING)
        ours, theirs = ({key for each in text.statements for key in each.keys} for text in (self.new, self.old))
        enough = 1 if min(len(ours), len(theirs)) <= _SHORT else 2
        return finding(Ground.SHARED_WORDS) if len(ours & theirs) >= enough else None


def _crux(one: Text, other: Text) -> Contrast | None:
    """Return the two most alike sentences of those that are not in both texts, or None if the texts say the same."""
    pairs = [Contrast(*each) for each in product(one.statements, other.statements)]
    agreeing = [pair for pair in pairs if rules.says_the_same(pair)]
    agreed = {id(statement) for pair in agreeing for statement in (pair.one, pair.other)}
    if all(id(statement) in agreed for statement in (*one.statements, *other.statements)):
        return None
    differing = [pair for pair in pairs if agreed.isdisjoint((id(pair.one), id(pair.other)))]
    return max(differing or pairs, key=lambda pair: pair.overlap)
