"""What the words alone show of two statements. Each rule that finds a conflict gives its reason."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby

from muniment.app.comparison import lexicon
from muniment.app.comparison.statements import Role, Statement, Term

_LONGEST_NAME = 3
_LONGEST_QUOTE = 40


@dataclass(frozen=True)
class Contrast:
    one: Statement
    other: Statement

    @cached_property
    def shared(self) -> frozenset[str]:
        return self.one.keys & self.other.keys

    @cached_property
    def own(self) -> tuple[list[Term], list[Term]]:
        """The terms of each that the other lacks."""
        first, second = (
            [term for term in each.terms if term.key not in self.shared] for each in (self.one, self.other)
        )
        return first, second

    def apart(self, wanted: Callable[[Term], bool]) -> tuple[list[Term], list[Term]] | None:
        """Their own terms of some sort, if both have any."""
        first, second = ([term for term in terms if wanted(term)] for terms in self.own)
        return (first, second) if first and second else None

    @cached_property
    def families(self) -> list[set[str]]:
        return [{term.dimension for term in terms if term.dimension and not term.is_amount} for terms in self.own]

    @cached_property
    def amounts(self) -> tuple[list[Term], list[Term]] | None:
        """Those that measure one thing and disagree."""
        first, second = ({term.dimension for term in terms if term.role is Role.VALUE} for terms in self.own)
        return self.apart(lambda term: term.is_amount and term.dimension in first & second)

    @property
    def overlap(self) -> float:
        return 2 * len(self.shared) / (len(self.one.keys) + len(self.other.keys) or 1)

    @property
    def opposed(self) -> bool:
        return self.one.negated != self.other.negated

    @cached_property
    def about_different_things(self) -> bool:
        """Whatever else differs, both can then be true."""
        return self._subjects_differ or self._differ_twice or bool(self.apart(lambda term: term.role is Role.CONDITION))

    @property
    def could_conflict(self) -> bool:
        """Whether it is worth asking a model."""
        unrelated = self.one.happened != self.other.happened and self.overlap < 0.5
        same_things = self._may_be_reworded or not self.about_different_things
        return same_things and not (self.asks or self.can_add_up or unrelated)

    @property
    def could_repeat(self) -> bool:
        return not (self.asks or self.amounts or self._differ_twice)

    @property
    def _may_be_reworded(self) -> bool:
        """As with "the seat price is $12" and "a seat costs $15": the subjects touch, and the grammar differs."""
        subjects = (term.key for each in (self.one, self.other) for term in each.having(Role.SUBJECT)[:2])
        rebuilt = self.amounts is not None and self.amounts[0][0].after != self.amounts[1][0].after
        return (
            rebuilt
            and not self.shared.isdisjoint(subjects)
            and not self.apart(lambda term: term.role is Role.CONDITION)
        )

    @property
    def asks(self) -> bool:
        return any(each.text.endswith(("?", "？")) for each in (self.one, self.other))

    @property
    def can_add_up(self) -> bool:
        """Two prohibitions, or two things that one subject supports, stand together whatever they name."""
        unlike = all(self.families) and self.families[0].isdisjoint(self.families[1])
        return not self.opposed and (unlike or self.one.negated or not (self.one.exclusive or self.other.exclusive))

    @property
    def _subjects_differ(self) -> bool:
        subjects = ([term.key for term in each.having(Role.SUBJECT)] for each in (self.one, self.other))
        shorter, longer = sorted(subjects, key=len)
        # "The launch rehearsal" is not "the launch".
        extends = bool(shorter) and longer[: len(shorter)] == shorter and longer[-1] not in self.shared
        return extends or bool(self.apart(lambda term: term.role is Role.SUBJECT))

    @property
    def _differ_twice(self) -> bool:
        """One pattern filled in twice over, as with tabs in Go files and spaces in Python files."""
        first, second = (
            [
                key
                for key, _ in groupby(
                    term.key if term.key in self.shared else "" for term in each.terms if term.role is not Role.VERB
                )
            ]
            for each in (self.one, self.other)
        )
        return first == second and first.count("") > 1


def says_the_same(pair: Contrast) -> bool:
    if pair.opposed or any(pair.own) or not pair.shared or pair.asks or pair.one.given_up != pair.other.given_up:
        return False
    if (not pair.one.negated and pair.one.turning != pair.other.turning) or _opposites(pair):
        return False
    # "A calls B" is not "B calls A", though it is "B is called by A".
    order = [[term.key for term in each.terms if term.role is not Role.VERB] for each in (pair.one, pair.other)]
    joined = [[term.after for term in each.terms] for each in (pair.one, pair.other)]
    return order[0] == order[1] or joined[0] != joined[1] or "is" in joined[0]


def conflict(pair: Contrast) -> str | None:
    if pair.asks or pair.about_different_things:
        return None
    return _replacement(pair) or (
        _negation(pair) if pair.opposed else _opposites(pair) or _amounts(pair) or _names(pair)
    )


def _negation(pair: Contrast) -> str | None:
    if all(pair.own) or len(pair.shared) < max(1, *map(len, pair.own)):
        return None
    denying = pair.one if pair.one.negated else pair.other
    return f"only one of them says “{denying.denials[0]}”."


def _opposites(pair: Contrast) -> str | None:
    only = pair.one.turning - pair.other.turning, pair.other.turning - pair.one.turning
    for words in lexicon.OPPOSITES if not any(pair.own) else ():
        if all(not each.isdisjoint(words) for each in only):
            return f"one says “{words[0]}” and the other “{words[1]}”."
    return None


def _replacement(pair: Contrast) -> str | None:
    for new, old in ((pair.one, pair.other), (pair.other, pair.one)):
        left = [term for term in new.given_up if term.key not in new.keys]
        named = any(term.label == "name" for term in left)
        if left and not old.negated and all(term.key in old.keys for term in left) and (pair.shared or named):
            return f"one relies on {_quoted(left)}, which the other gives up."
    return None


def _amounts(pair: Contrast) -> str | None:
    found = pair.amounts
    # Where a sum and a date both differ, they are two facts rather than two versions of one.
    if not found or not pair.shared or len({term.label for term in found[0]}) > 1:
        return None
    label = found[0][0].label
    if pair.apart(lambda term: not term.is_amount) or len(pair.shared) < max(map(len, pair.own)) - 2:
        return None
    if pair.can_add_up and label in ("date", "time"):
        return None
    return f"the {label}s differ: {_quoted(found[0])} and {_quoted(found[1])}."


def _names(pair: Contrast) -> str | None:
    found = pair.apart(lambda term: term.role is Role.VALUE and not term.is_amount)
    if not found or not pair.shared or pair.can_add_up or pair.apart(lambda term: term.role is Role.VERB):
        return None
    first, second = found
    changes = pair.one.changes or pair.other.changes
    if max(map(len, pair.own)) > _LONGEST_NAME:
        return None
    if not (changes or all(pair.families)) and any(term.role is Role.VERB for terms in pair.own for term in terms):
        return None
    named = all(terms[-1].label == "name" or terms[0].label == "name" for terms in found)
    same_place = first[0].after == second[0].after
    if all(pair.families) or (
        named and (same_place or changes or _is_filled_once(pair, first[0]) or _is_filled_once(pair, second[0]))
    ):
        return f"they name different things: {_quoted(first)} and {_quoted(second)}."
    if (
        same_place
        and _is_filled_once(pair, first[0])
        and len(first) + len(second) <= _LONGEST_NAME
        and sum(map(len, pair.own)) == len(first) + len(second)
    ):
        return f"they differ only in {_quoted(first)} and {_quoted(second)}."
    return None


def _is_filled_once(pair: Contrast, term: Term) -> bool:
    """Whether a term stands where a sentence usually has room for one answer."""
    if term.after in lexicon.AUXILIARIES:
        return term.label == "name" or not lexicon.ATTRIBUTES.isdisjoint(pair.shared)
    return term.after in lexicon.PREPOSITIONS or term.after in ("us", "prefer")


def _quoted(terms: Sequence[Term]) -> str:
    return f"“{' '.join(dict.fromkeys(term.text for term in terms))[:_LONGEST_QUOTE]}”"
