"""These rules compare two statements by their words alone. Each rule that finds a conflict gives its ground."""

from collections.abc import Sequence

from muniment.app.comparison import lexicon
from muniment.app.comparison.contrast import Contrast
from muniment.app.comparison.words import Role, Term
from muniment.models.review.reasons import Finding, Ground, finding

_LONGEST_NAME = 3
_LONGEST_QUOTE = 40


def says_the_same(pair: Contrast) -> bool:
    if pair.opposed or any(pair.own) or not pair.shared or pair.asks or pair.one.given_up != pair.other.given_up:
        return False
    if (not pair.one.negated and pair.one.turning != pair.other.turning) or _opposites(pair):
        return False
    numbers = [[term.key for term in each.terms if term.label == "number"] for each in (pair.one, pair.other)]
    if numbers[0] != numbers[1]:
        return False
    # "A calls B" is not "B calls A", though it is "B is called by A".
    order = [[term.key for term in each.terms if term.role is not Role.VERB] for each in (pair.one, pair.other)]
    joined = [[term.after for term in each.terms] for each in (pair.one, pair.other)]
    return order[0] == order[1] or joined[0] != joined[1] or "is" in joined[0]


def conflict(pair: Contrast) -> Finding | None:
    if pair.asks or pair.about_different_things:
        return None
    return _replacement(pair) or (
        _negation(pair) if pair.opposed else _opposites(pair) or _amounts(pair) or _names(pair)
    )


def _negation(pair: Contrast) -> Finding | None:
    if all(pair.own) or len(pair.shared) < max(1, *map(len, pair.own)):
        return None
    denying = pair.one if pair.one.negated else pair.other
    return finding(Ground.DENIAL, denying.denials[0])


def _opposites(pair: Contrast) -> Finding | None:
    only = pair.one.turning - pair.other.turning, pair.other.turning - pair.one.turning
    for words in lexicon.OPPOSITES if not any(pair.own) else ():
        if all(not each.isdisjoint(words) for each in only):
            return finding(Ground.OPPOSITES, *words)
    return None


def _replacement(pair: Contrast) -> Finding | None:
    for new, old in ((pair.one, pair.other), (pair.other, pair.one)):
        left = [term for term in new.given_up if term.key not in new.keys]
        named = any(term.label == "name" for term in left)
        if left and not old.negated and all(term.key in old.keys for term in left) and (pair.shared or named):
            return finding(Ground.GIVEN_UP, _quoted(left))
    return None


def _amounts(pair: Contrast) -> Finding | None:
    found = pair.amounts
    # Where a sum and a date both differ, they are two facts rather than two versions of one.
    if not found or not pair.shared or len({term.label for term in found[0]}) > 1:
        return None
    label = found[0][0].label
    if pair.apart(lambda term: not term.is_amount) or len(pair.shared) < max(map(len, pair.own)) - 2:
        return None
    if pair.can_add_up and label in ("date", "time"):
        return None
    return finding(Ground.AMOUNTS, label, *map(_quoted, found))


def _names(pair: Contrast) -> Finding | None:
    found = pair.apart(lambda term: term.role is Role.VALUE and not term.is_amount)
    if not found or not pair.shared or pair.can_add_up or max(map(len, pair.own)) > _LONGEST_NAME:
        return None
    first, second = found
    certain = all(pair.families) or pair.one.changes or pair.other.changes
    own_verbs = sum(any(term.role is Role.VERB for term in terms) for terms in pair.own)
    if own_verbs > (1 if certain else 0):
        return None
    named = all("name" in (terms[0].label, terms[-1].label) for terms in found)
    same_place = first[0].after == second[0].after
    one_answer = _is_filled_once(pair, first[0]) or _is_filled_once(pair, second[0])
    if all(pair.families) or (named and (certain or same_place or one_answer)):
        return finding(Ground.NAMES, *map(_quoted, found))
    if same_place and one_answer and sum(map(len, pair.own)) == len(first) + len(second) <= _LONGEST_NAME:
        return finding(Ground.ONE_DIFFERENCE, *map(_quoted, found))
    return None


def _is_filled_once(pair: Contrast, term: Term) -> bool:
    """Say whether a term stands where a sentence usually has room for one answer."""
    if term.after in lexicon.AUXILIARIES:
        return term.label == "name" or not lexicon.ATTRIBUTES.isdisjoint(pair.shared)
    return term.after in lexicon.PREPOSITIONS or term.after in lexicon.CHOOSING


def _quoted(terms: Sequence[Term]) -> str:
    return " ".join(dict.fromkeys(term.text for term in terms))[:_LONGEST_QUOTE]
