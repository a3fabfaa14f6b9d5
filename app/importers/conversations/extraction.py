"""This module finds, with no model, what in a conversation should change future work.

It takes what a person asks to have remembered, and their prohibitions, decisions, corrections and preferences. From an
assistant it takes only what that wrote to its memory. A question, a suggestion or a pasted text is none of these.
"""

import re
from collections.abc import Iterator

from muniment.app.governance.days import with_day_said
from muniment.app.importers import front_matter
from muniment.app.importers.blocks import unwrapped
from muniment.app.importers.notes import drafts_of
from muniment.app.importers.outline import statements
from muniment.app.importers.phrasing import classify, sentences
from muniment.models.fields import MAX_CONTENT, MAX_EVIDENCE, MAX_NOTE
from muniment.models.files.imports import Found, Speaker, Utterance
from muniment.models.memories.claim import Claimed, Draft
from muniment.models.text import well_formed
from muniment.models.vocabulary import BranchStatus, Kind, Level, TruthClass

WHAT_PATTERNS_MISS = (
    "From conversations, only English decisions, preferences, prohibitions and requests to remember are picked out, "
    "with what the assistant saved to its own memory. Other languages, and facts told in passing, are missed."
)

_LONGEST_SENTENCE = 500
_LONGEST_TYPED = 6_000
_FEWEST_WORDS = 2

_NOT_THEIR_WORDS = re.compile(
    r"(?ms)```.*?(?:```|\Z)|^[ \t]*<([a-z][\w-]*)(?: [^>\n]*)?>.*?(?:</\1>|\Z)|^[ \t]*>[^\n]*"
)
_FILLER = re.compile(
    r"(?i)(?:[-*•#]+ +|\d+[.)] +|(?:ok(?:ay)?|also|and|but|so|yes|great|thanks|oh|btw|please)\b[,:!]? +)*"
)
_CORRECTING = re.compile(
    r"(?i)(?:(?:no+|nope|wrong|wait|actually|correction|that['’]?s (?:wrong|incorrect|not right))[,:;—–-]+ *"
    r"|actually +)+"
)
_REMEMBER = re.compile(
    r"(?i)(?:remember|keep in mind|(?:do not|don['’]?t) forget|for future reference|note for later)"
    r"(?: this)?(?: that\b| to\b|[:,])? +(?!when\b|how\b|what\b)"
)
_CUES = {
    Kind.CAUTION: (
        r"^(?:(?:we|you|agents?) )?(?:never|do not|don['’]?t|(?:must|should) (?:not|never)|stop \w+ing|avoid)\b"
        r"(?! (?:mind|worry|know|think|understand|see|care|get|have|need|seem|remember|heard|seen|thought|said)\b)",
        r"\b(?:is|are) (?:forbidden|not allowed|off.limits)\b",
        r"(?:[,;:]| and) (?:never|(?:do not|don['’]?t) ever) (?!\w+ed\b|mind\b)\w",
        r"^i (?:never|do not|don['’]?t) (?:ever )?want\b",
    ),
    Kind.DECISION: (
        r"^decision:|\b(?:we|i)(?:['’]ve| have)? (?:decided|agreed|chose|chosen|settled on)\b",
        r"^(?:let['’]?s|we(?:['’]ll| will|['’]re going to| are going to)) "
        r"(?:use|go with|switch|stick|keep|adopt|drop|standardi|move (?!on\b)|not use)",
        r"^we(?:['’]re| are) (?:going with|switching|moving|using|sticking|dropping)\b|^we (?:only )?use\b",
        r"^(?:(?:only )?use|switch to|stick with|go with) (?!th(?:e|is|ese)\b|your\b)",
        r"^use .* (?:instead|not|rather than)\b",
    ),
    Kind.PREFERENCE: (
        r"\b(?:i|we)(?:['’]d| would| really| generally| always| much)* (?:prefer|rather)\b|^prefer\b|^my preference\b",
        r"^i (?:always (?:want|use)|(?:like|hate|dislike|don['’]?t like) (?!th(?:e|is|at)\b|it\b|how\b|your\b))",
    ),
    Kind.INSTRUCTION: (
        r"\b(?:from now on|going forward)\b|^in (?:the )?future\b",
        r"^(?:(?:we|you) (?:must |should )?)?always\b|^(?:whenever|every time) (?:you|we)\b",
    ),
}
_CUE_PATTERNS = {kind: re.compile("|".join(cues), re.IGNORECASE) for kind, cues in _CUES.items()}
_UNSETTLED = re.compile(
    r"(?i)\?\W*$|\b(?:maybe|perhaps|might|what if|not sure|suppose|haven['’]?t|have not|yet|for now|right now|this time"
    r"|just now)\b"
)
_POINTS_ELSEWHERE = re.compile(r"(?i)^(?:\S+ ){0,4}(?:it|that|this|those|them|option \w+|one)(?: again| instead)?\W*$")
_STATES_SOMETHING = re.compile(r"(?i)\b(?:is|are|was|not|use[sd]?|runs?|lives?|should|must|instead|it['’]s)\b")


def candidates(said: Utterance) -> Iterator[Found]:
    if said.speaker is Speaker.MEMORY_TOOL:
        yield from _memory_writes(said)
        return
    for sentence in sentences(own_words(said.text)):
        if len(sentence) <= _LONGEST_SENTENCE and (kept := _worth_keeping(sentence)):
            yield candidate(said, *kept, quotation=sentence)


def own_words(text: str) -> str:
    """Remove code, quotations and clients' wrappers, and the middle of a message too long to have been typed."""
    text = _NOT_THEIR_WORDS.sub("\n", text).strip()
    if len(text) > _LONGEST_TYPED:
        ends = dict.fromkeys((text.partition("\n\n")[0], text.rpartition("\n\n")[2]))
        return "\n\n".join(end for end in ends if len(end) <= _LONGEST_TYPED)
    return text


def candidate(said: Utterance, content: str, kind: Kind, *, quotation: str) -> Found:
    """Make a derived record, with the exact words that it came from and who said them."""
    person = said.speaker is Speaker.PERSON
    speaker = f"the user, in {said.client}" if person else f"{said.client}, writing to its memory"
    setting = filter(None, (speaker, said.about and f"“{said.about[:80]}”", said.branch and "on an abandoned branch"))
    kind, stakes = classify(content, kind)
    dated = with_day_said(content, said.at)
    draft = Draft.parse(
        {
            "content": well_formed(dated if len(dated) <= MAX_CONTENT else content),
            "kind": kind,
            "stakes": stakes,
            "truth_class": TruthClass.DERIVED,
            "confidence": Level.LOW if said.branch else Level.MEDIUM,
            "source": well_formed(f"{said.where[-MAX_NOTE // 2 :]}, {', '.join(setting)}"),
            "evidence": well_formed(quotation[:MAX_EVIDENCE]),
            "branch": said.branch,
            "branch_status": BranchStatus.ABANDONED if said.branch else None,
            "claimed": Claimed(author="human:user" if person else f"agent:{said.client}", recorded_at=said.at),
            "derived": True,
        }
    )
    return Found(said.where, draft)


def _worth_keeping(sentence: str) -> tuple[str, Kind] | None:
    text, _ = _after(_FILLER, unwrapped(" ".join(sentence.split())))
    text, corrects = _after(_CORRECTING, text)
    text, asked = _after(_REMEMBER, _after(_FILLER, text)[0])
    kind = next((kind for kind, cue in _CUE_PATTERNS.items() if cue.search(text)), None)
    if kind is None and (asked or (corrects and len(text.split()) > 3 and _STATES_SOMETHING.search(text))):
        kind = Kind.FACT
    if kind is None or len(text.split()) < _FEWEST_WORDS or _UNSETTLED.search(text) or _POINTS_ELSEWHERE.match(text):
        return None
    first = text.split()[0]
    return (text[0].upper() + text[1:] if first.isalpha() and first.islower() else text), kind


def _after(opening: re.Pattern[str], text: str) -> tuple[str, bool]:
    match = opening.match(text)
    return (text[match.end() :], True) if match else (text, False)


def _memory_writes(said: Utterance) -> Iterator[Found]:
    body = front_matter.part(well_formed(said.text)).body
    found, lines = list(statements(body)), body.split("\n")
    for statement, following in zip(found, [*(each.line for each in found[1:]), len(lines) + 1], strict=False):
        quotation = "\n".join(lines[statement.line - 1 : max(following - 1, statement.line)]).split("\n#")[0]
        for draft in drafts_of(statement, {}):
            yield candidate(said, draft.content, draft.kind, quotation=quotation)
