"""How one memory is likely to bear on another: the rules' finding, weighed with the models' where there are any.

The contradiction model alone takes any two different things for a conflict, and the rules alone miss whatever is
reworded. So the rules say which pairs could conflict at all, and either may then find that they do.
"""

from collections.abc import Callable, Sequence
from itertools import product
from typing import NamedTuple, TypeAlias

from muniment.app.comparison import rules
from muniment.app.comparison.rules import Contrast
from muniment.app.comparison.statements import Statement
from muniment.models.inbox import Likeness
from muniment.models.vectors import Inference

Infer: TypeAlias = Callable[[str, str], Inference]
Text: TypeAlias = Sequence[Statement]

_SURE = 0.9
# Cosines, in thousandths.
_WORTH_SHOWING = 350
_WORTH_READING = 500
_SAME_TOPIC = 600
_SAME_POINT = 700


class Verdict(NamedTuple):
    relation: Likeness
    reason: str
    nearness: int
    """In thousandths."""


def compare(one: Text, other: Text, cosine: int | None = None, infer: Infer | None = None) -> Verdict | None:
    """None where they have too little in common to be worth showing together."""
    if not (one and other):
        return None
    first, second = ({key for statement in text for key in statement.keys} for text in (one, other))
    nearness = 2000 * len(first & second) // (len(first) + len(second) or 1) if cosine is None else cosine
    pair = _crux(one, other)
    if pair is None:
        return Verdict(Likeness.DUPLICATE, "Likely duplicate: it says the same in the same words.", nearness)
    whole = len(one) == len(other) == 1
    # In a longer text, what a sentence is about may have been said in another one.
    comparable = whole or min(len(one), len(other)) == 1 or pair.one is one[0] or one[0].keys == other[0].keys
    by_rule = rules.conflict(pair) if comparable else None
    if (
        comparable
        and infer
        and nearness >= _WORTH_READING
        and (read := _by_model(pair, nearness, infer, by_rule, whole=whole))
    ):
        return read
    if by_rule:
        return Verdict(Likeness.CONFLICT, f"Likely conflict: {by_rule}", nearness)
    if cosine is not None and cosine >= _WORTH_SHOWING:
        return Verdict(Likeness.RELATED, "It is near in meaning.", nearness)
    return Verdict(Likeness.RELATED, "It shares words.", nearness) if first & second else None


def _crux(one: Text, other: Text) -> Contrast | None:
    """The two most alike sentences, of those that are not in both texts. None if the texts say the same."""
    pairs = [Contrast(*each) for each in product(one, other)]
    agreeing = [pair for pair in pairs if rules.says_the_same(pair)]
    agreed = {id(statement) for pair in agreeing for statement in (pair.one, pair.other)}
    if all(id(statement) in agreed for statement in (*one, *other)):
        return None
    differing = [pair for pair in pairs if agreed.isdisjoint((id(pair.one), id(pair.other)))]
    return max(differing or pairs, key=lambda pair: pair.overlap)


def _by_model(pair: Contrast, cosine: int, infer: Infer, by_rule: str | None, *, whole: bool) -> Verdict | None:
    """Each reading costs as much as hundreds of rules, so none is made whose answer could not matter."""
    hinted = pair.opposed or bool(pair.amounts) or pair.one.changes or pair.other.changes
    may_conflict = not (by_rule or pair.asks or pair.about_different_things or pair.can_add_up)
    may_conflict = may_conflict and cosine >= (_WORTH_READING if hinted else _SAME_TOPIC)
    may_repeat = whole and cosine >= _SAME_POINT and not (pair.amounts or pair.asks or (by_rule and pair.opposed))
    if not (may_conflict or may_repeat):
        return None
    forth = infer(pair.one.text, pair.other.text)
    if not (may_conflict and hinted) and max(forth) < _SURE:
        return None
    back = infer(pair.other.text, pair.one.text)
    if may_repeat and min(forth.entailment, back.entailment) >= _SURE:
        return Verdict(Likeness.DUPLICATE, "Likely duplicate: the model reads each as implying the other.", cosine)
    weaker, stronger = sorted((forth.contradiction, back.contradiction))
    if may_conflict and (weaker >= _SURE or (hinted and cosine >= _SAME_TOPIC and stronger >= 0.98)):
        return Verdict(Likeness.CONFLICT, "Likely conflict: the model reads them as contradicting each other.", cosine)
    return None
