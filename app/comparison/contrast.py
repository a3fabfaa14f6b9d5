"""A contrast holds what two statements share, and where they differ."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby

from muniment.app.comparison.statements import Statement
from muniment.app.comparison.words import Role, Term

_MOSTLY_SHARED = 0.65
_LONG = 6
"""Texts that share this many terms are one statement, whatever its tense seems to be."""


@dataclass(frozen=True)
class Contrast:
    one: Statement
    other: Statement

    @cached_property
    def shared(self) -> frozenset[str]:
        return self.one.keys & self.other.keys

    @cached_property
    def own(self) -> tuple[list[Term], list[Term]]:
        """These are the terms of each that the other lacks."""
        first, second = (
            [term for term in each.terms if term.key not in self.shared] for each in (self.one, self.other)
        )
        return first, second

    def apart(self, wanted: Callable[[Term], bool]) -> tuple[list[Term], list[Term]] | None:
        """Return the own terms of each that are of some sort, if both have any."""
        first, second = ([term for term in terms if wanted(term)] for terms in self.own)
        return (first, second) if first and second else None

    @cached_property
    def families(self) -> list[set[str]]:
        return [{term.dimension for term in terms if term.dimension and not term.is_amount} for terms in self.own]

    @cached_property
    def amounts(self) -> tuple[list[Term], list[Term]] | None:
        """These amounts measure one thing and disagree."""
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
        """Say whether it is worth asking a model."""
        unrelated = self.one.happened != self.other.happened and self.overlap < 0.5
        same_things = self._may_be_reworded or not self.about_different_things
        return same_things and not (self.asks or self.can_add_up or unrelated)

    @property
    def could_repeat(self) -> bool:
        return not (self.asks or self.amounts or self._differ_twice)

    @property
    def cannot_be_versions(self) -> bool:
        """Questions and past events replace nothing, and neither do two rows of one list."""
        rows = self._differ_twice and self._subjects_differ and self.overlap < _MOSTLY_SHARED
        rows = rows or self._name_two_things
        events = self.one.happened and self.other.happened and len(self.shared) < _LONG
        return self.asks or rows or events

    @property
    def names_alternatives(self) -> bool:
        return not self.families[0].isdisjoint(self.families[1])

    @property
    def _may_be_reworded(self) -> bool:
        """Say whether only the grammar may differ, as with "the seat price is $12" and "a seat costs $15"."""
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
    def _name_two_things(self) -> bool:
        """They say the same of "the date module" and of "the tax module"."""
        definite = all(each.text.lower().startswith("the ") for each in (self.one, self.other))
        only_subjects = all(term.role is Role.SUBJECT and term.label == "word" for own in self.own for term in own)
        return definite and only_subjects and all(self.own)

    @property
    def _differ_twice(self) -> bool:
        """They fill in one pattern differently twice, as with tabs in Go files and spaces in Python files."""
        pattern = self._pattern(self.one)
        return pattern.count("") > 1 and pattern == self._pattern(self.other)

    def _pattern(self, statement: Statement) -> list[str]:
        keys = (term.key if term.key in self.shared else "" for term in statement.terms if term.role is not Role.VERB)
        return [key for key, _ in groupby(keys)]
