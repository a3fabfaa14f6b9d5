"""These rules say whether a proposal is about the same thing as its nearest neighbour, and so may replace it.

That is far easier to tell than whether they contradict each other. A neighbour must stand out from the others to
count, since a new line of a list is equally like all the lines that are there already.
"""

from collections.abc import Callable
from typing import NamedTuple

from muniment.app.comparison import literals
from muniment.app.comparison.contrast import Contrast
from muniment.app.comparison.notes import Text
from muniment.models.review.reasons import Finding, Ground, finding

_LONGEST_QUOTE = 60
# These are Dice's coefficients of the words, in thousandths.
_NEARLY_ALL, _MOST_WORDS, _SOME_WORDS, _A_FEW_WORDS = 600, 500, 300, 150
# These are cosines, in thousandths.
_SAME_POINT, _SAME_TOPIC, _NEAR, _FAR = 700, 500, 400, 250
_STANDS_OUT, FAR_AHEAD, _ALONE = 100, 150, 200
_LIKELY, _SURE = 0.75, 0.9


class Closeness(NamedTuple):
    """This says how near a neighbour is by one measure, and by how much it leads the others, in thousandths."""

    score: int
    lead: int | None
    """This is None unless the neighbour is the nearest."""

    def stands_out(self, least: int, by: int = _STANDS_OUT) -> bool:
        return self.score >= least and self.lead is not None and self.lead >= by


def by_words(new: Text, old: Text, crux: Contrast, words: Closeness, *, warned: bool) -> Finding | None:
    """`warned` says that the old one is a must-keep caution or was turned down, so that less likeness is enough."""
    enough = _NEARLY_ALL if new.is_labelled_apart_from(old) else _MOST_WORDS
    one_of_a_list = not words.stands_out(0) and new.swaps_a_word_of(old)
    if words.stands_out(enough, by=0) and not one_of_a_list:
        return what_differs(new, old)
    on_its_subject = len(new.words & old.words) > 1 or _shared_names(crux) or old.opening in new.words
    if words.stands_out(_A_FEW_WORDS) and new.announced_change and on_its_subject:
        return what_differs(new, old)
    if warned and not new.forbids and words.stands_out(_A_FEW_WORDS) and (named := _shared_names(crux)):
        return finding(Ground.FORBIDDEN_SUBJECT, named[0])
    return None


def by_hints(new: Text, old: Text, crux: Contrast, words: Closeness) -> Finding | None:
    """Where no model can read the pair, fewer shared words are enough if the two also seem to be at odds."""
    at_odds = new.forbids != old.forbids or crux.amounts or crux.names_alternatives
    found = at_odds and words.stands_out(_SOME_WORDS) and len(new.words & old.words) > 1
    return what_differs(new, old) if found else None


def by_meaning(
    new: Text, old: Text, meaning: Closeness, contradictions: Callable[[], list[float]], *, warned: bool
) -> Finding | None:
    """`contradictions` has the model read the pair in both directions, and gives the weaker reading first."""
    if not meaning.stands_out(_FAR, by=FAR_AHEAD) or new.is_labelled_apart_from(old):
        return None
    near = meaning.score >= _NEAR
    if (near and new.announced_change) or meaning.score >= (_SAME_TOPIC if warned and not new.forbids else _SAME_POINT):
        return what_differs(new, old)
    # The model takes any two different things for a contradiction, so the further apart, the surer it must be.
    weaker, stronger = contradictions() or (0, 0)
    if near:
        contradicts = weaker >= _LIKELY or (meaning.stands_out(_NEAR, by=_ALONE) and stronger >= _SURE)
    else:
        contradicts = weaker >= _SURE
    return what_differs(new, old) if contradicts else None


def what_differs(new: Text, old: Text) -> Finding:
    if new.announced_change and not old.announced_change:
        return finding(Ground.ANNOUNCED_CHANGE, new.announced_change)
    ours, theirs = literals.missing_from(old.content, new.content), literals.missing_from(new.content, old.content)
    if ours and theirs:
        return finding(Ground.LITERALS, ours[0][:_LONGEST_QUOTE], theirs[0][:_LONGEST_QUOTE])
    return finding(Ground.SAME_SUBJECT)


def _shared_names(crux: Contrast) -> list[str]:
    terms = (*crux.one.terms, *crux.other.terms)
    return [each.text for each in terms if each.label == "name" and each.key in crux.shared]
