"""How one memory is likely to bear on another: the rules' finding, weighed with the models' where there are any.

The contradiction model alone takes any two different things for a conflict, and the rules alone miss whatever is
reworded. So the rules say which pairs could conflict at all, and either may then find that they do.
"""

from collections.abc import Callable, Sequence
from itertools import product
from typing import NamedTuple, TypeAlias

from muniment.app.comparison import rules
from muniment.app.comparison.contrast import Contrast
from muniment.app.comparison.statements import Statement
from muniment.models.review.inbox import Likeness
from muniment.models.review.reasons import Finding, Ground, finding
from muniment.models.review.vectors import Inference

Infer: TypeAlias = Callable[[str, str], Inference]
Text: TypeAlias = Sequence[Statement]

_SHORT = 3
"""Between longer texts, one word in common is chance."""
_SURE, _CERTAIN = 0.9, 0.98
# Cosines, in thousandths.
_WORTH_SHOWING = 350
_WORTH_READING = 500
_SAME_TOPIC = 600
_SAME_POINT = 700


class Verdict(NamedTuple):
    relation: Likeness
    finding: Finding
    nearness: int
    """In thousandths."""


class Advice(NamedTuple):
    """What the models can add about one pair."""

    cosine: int
    infer: Infer | None = None
    wary: bool = False
    """Neither is in force. A false alarm then costs two rows, and a miss nothing yet."""


def compare(one: Text, other: Text, advice: Advice | None = None) -> Verdict | None:
    """None where they have too little in common to be worth showing together."""
    if not (one and other):
        return None
    first, second = ({key for statement in text for key in statement.keys} for text in (one, other))
    nearness = advice.cosine if advice else 2000 * len(first & second) // (len(first) + len(second) or 1)
    pair = _crux(one, other)
    if pair is None:
        return Verdict(Likeness.DUPLICATE, finding(Ground.SAME_WORDS), nearness)
    # In a longer text, what a sentence is about may have been said in the first one.
    if min(len(one), len(other)) == 1 or pair.one is one[0] or one[0].keys == other[0].keys:
        by_rule = rules.conflict(pair)
        if advice and (read := _by_model(pair, advice, bool(by_rule), whole=len(one) == len(other) == 1)):
            return read
        if by_rule:
            return Verdict(Likeness.CONFLICT, by_rule, nearness)
    if advice and advice.cosine >= _WORTH_SHOWING:
        return Verdict(Likeness.RELATED, finding(Ground.NEAR_IN_MEANING), nearness)
    enough = 1 if min(len(first), len(second)) <= _SHORT else 2
    return Verdict(Likeness.RELATED, finding(Ground.SHARED_WORDS), nearness) if len(first & second) >= enough else None


def _crux(one: Text, other: Text) -> Contrast | None:
    """The two most alike sentences, of those that are not in both texts. None if the texts say the same."""
    pairs = [Contrast(*each) for each in product(one, other)]
    agreeing = [pair for pair in pairs if rules.says_the_same(pair)]
    agreed = {id(statement) for pair in agreeing for statement in (pair.one, pair.other)}
    if all(id(statement) in agreed for statement in (*one, *other)):
        return None
    differing = [pair for pair in pairs if agreed.isdisjoint((id(pair.one), id(pair.other)))]
    return max(differing or pairs, key=lambda pair: pair.overlap)


def _by_model(pair: Contrast, advice: Advice, by_rule: bool, *, whole: bool) -> Verdict | None:
    """Each reading costs as much as hundreds of rules, so none is made whose answer could not matter."""
    cosine, infer = advice.cosine, advice.infer
    hinted = pair.opposed or bool(pair.amounts) or pair.one.changes or pair.other.changes
    may_conflict = not by_rule and pair.could_conflict and (pair.overlap >= 0.5 or not advice.wary)
    may_repeat = whole and cosine >= _SAME_POINT and pair.could_repeat and not (by_rule and pair.opposed)
    if infer is None or cosine < _WORTH_READING or not (may_conflict or may_repeat):
        return None
    forth = infer(pair.one.text, pair.other.text)
    if not (may_conflict and hinted) and max(forth) < _SURE:
        return None
    back = infer(pair.other.text, pair.one.text)
    if may_repeat and min(forth.entailment, back.entailment) >= _SURE:
        return Verdict(Likeness.DUPLICATE, finding(Ground.MODEL_AGREEMENT), cosine)
    # It is more often wrong the further apart the topics are, and when it is sure in only one direction.
    weaker, stronger = sorted((forth.contradiction, back.contradiction))
    near = cosine >= _SAME_TOPIC
    both_ways = weaker >= (_SURE if near or hinted else _CERTAIN)
    if may_conflict and (both_ways or (hinted and near and stronger >= _CERTAIN)):
        return Verdict(Likeness.CONFLICT, finding(Ground.MODEL_CONTRADICTION), cosine)
    return None
