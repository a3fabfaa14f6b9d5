"""A statement's wording suggests how likely it is to bind a task, before anything is known of the task.

Scores are hundredths of a log-odds, so they add. The weights are a rounded logistic fit to the tuning repositories of
the sessions benchmark, and the cues are English. The released policy orders a start by these, so they never change.
"""

import re

from muniment.models.memories.claim import Claim
from muniment.models.memories.headings import parted
from muniment.models.vocabulary import Kind, Level

_OPENING = 200
_USUAL_SIZE = 170
_LABEL_SIZE = 36

_DIRECTIVE_KINDS = frozenset({Kind.INSTRUCTION, Kind.CAUTION, Kind.PREFERENCE, Kind.DECISION})
_CODE_BLOCK = re.compile(r"(?s)```.*?(?:```|\Z)")
_FIRM = re.compile(r"(?i)\b(?:always|never|must|critical|important|mandatory|required?|do not|don['’]t|avoid|no)\b")
_RECURRING = re.compile(
    r"(?i)\b(?:before|after|when(?:ever)?)\b[^.\n]{0,30}"
    r"\b(?:commit|push|submit|chang|edit|modif|finish|complet|add|creat|updat)"
    r"|\b(?:all|every|each|any) (?:\w+ )?(?:file|code|change|commit|test|pr|function)s?\b"
)
_COMMITTING = re.compile(r"(?i)\b(?:commit(?:s|ting)?|push(?:ing)?|changelog)\b")
_CHECKING = re.compile(r"(?i)\b(?:lint\w*|format\w*|type ?check\w*|build|tests?|testing|verif\w+)\b")
_COMMAND = re.compile(r"`[a-z./][\w./-]* [^`]+`|```(?:(?:ba|z)?sh|console)")
_NORMS = re.compile(
    r"(?i)\b(?:style|conventions?|rules?|guidelines?|standards|practices|naming|workflow|commands?|quality|gotchas?"
    r"|polic\w+|patterns?)\b"
)
_DESCRIPTIVE = re.compile(
    r"(?i)\b(?:architecture|structure|overview|layout|references?|resources|links|director\w+|about|background|history"
    r"|troubleshoot\w*|examples?)\b"
)
_TABLE_ROW = re.compile(r"[^:;\n]{1,30}: [^\n]{0,300}; [\w ]{1,30}: ")


def generality(claim: Claim) -> int:
    headings, text = parted(claim.content, claim.source)
    title, prose = " ".join(headings[-2:]), _CODE_BLOCK.sub(" ", text)
    opening = f"{title} {prose[:_OPENING]}"
    cues = (
        (_COMMITTING.search(opening), 120),
        (_FIRM.search(opening), 65),
        (_COMMAND.search(text) and _CHECKING.search(claim.content), 65),
        (claim.stakes is Level.HIGH, 60),
        (claim.kind in _DIRECTIVE_KINDS, 35),
        (_RECURRING.search(prose), 35),
        (_NORMS.search(title), 20),
        (_CHECKING.search(title), 15),
        (headings and _DESCRIPTIVE.search(headings[-1]), -60),
        (claim.stakes is Level.LOW, -60),
        (_TABLE_ROW.match(text), -120),
    )
    wording = sum(weight for applies, weight in cues if applies)
    # A long statement takes the room of several short ones, so it must be likelier to earn its place.
    return wording - 3 * (_log(len(text) + _LABEL_SIZE) - _log(_USUAL_SIZE + _LABEL_SIZE)) // 4


def for_place_in_section(earlier: int) -> int:
    """Writers put what matters most first under a heading, so each later statement scores less."""
    return -_log(1 + earlier) // 2


def _log(number: int) -> int:
    """Return about 100 times the natural logarithm, in integers, which are the same on every platform."""
    return ((number**16).bit_length() - 1) * 433 // 100
