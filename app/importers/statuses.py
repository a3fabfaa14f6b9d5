"""This module reads what people write under "Status" as a promotion state."""

import re

from muniment.models.vocabulary import PromotionState

STATUS_LABEL = "(?:(?:decision|adr|current)[ _])?status|state|estado|statut|stato|статус|状态|ステータス|상태"
"""This pattern matches the word that labels a status."""

_WORDS = {
    PromotionState.SUPERSEDED: r"super[sc]eded|replaced|deprecated|obsolet[eoa]?|obsolète|retired|ersetzt|veraltet"
    r"|abgelöst|reemplazad[oa]|sustituid[oa]|substituíd[oa]|remplacée?|sostituit[oa]|заменено?|已取代|已弃用|廃止",
    PromotionState.REJECTED: r"rejected|declined|withdrawn|abandoned|cancell?ed|abgelehnt|verworfen|rechazad[oa]"
    r"|rejeitad[oa]|rejetée?|refusée?|rifiutat[oa]|respint[oa]|afgewezen|отклонено?|已?拒绝|却下",
    PromotionState.CONFIRMED: r"accepted|approved|adopted|agreed|confirmed|decided|active|implemented|final|amended"
    r"|akzeptiert|angenommen|aceptad[oa]|aprobad[oa]|aceit[oa]|aprovad[oa]|acceptée?|approuvée?|accettat[oa]"
    r"|geaccepteerd|принято?|已接受|已采纳|承認(?:済み?)?|採用",
}
"""An ending comes first, because it outweighs the acceptance that it followed."""
_IN_PART = r"part(?:ly|ial(?:ly)?)\b|in part\b|(?:super[sc]eded|replaced) (?:in part|partly|partially|for|only)\b"
_WAITING = re.compile(r"\W*(?:proposed|draft|pending|not|under|in review|to be)\b")
_SEQUEL = r"(?:->|→|=>|\b(?:now|then|later)\b)\W*"
_ASIDE = r"(?:[,;:(/|–—]|\b(?:but|and)\b| - )\W*(?:(?:is|has been|was|since) )?"
_OPENING = r"^[\W\d_]*(?:(?:this|it)(?: adr| decision| record| proposal)? (?:is|was|has been) )?"
_ALONE = r"(?:\W*$|\W*\d|\s*[(),;–—-]| (?:by|on|in|as of|because|since|with|durch|por|par)\b)"
"""This follows a word that states a status, and not one that begins a sentence such as "Rejected options are…"."""
_NO_STATUS = re.compile(r"(?m)!?\[[^\]]*\]\([^)]*\)|~~.*?~~|^\W*\[ \].*|:[a-z_]+:|(?<=\[)x(?=\])", re.IGNORECASE)
_NEW_STATEMENT = re.compile(r"\n\s*\n|\n(?!\s*[a-z])|(?<=[.!]) +(?=[A-Z])")


def statements_in(status: str) -> list[str]:
    """Split a status into its sentences and lines. A line that begins in lower case only continues the last."""
    return [" ".join(each.split()) for each in _NEW_STATEMENT.split(status) if re.search(r"\w", each)]


def state_of(status: str) -> PromotionState | None:
    """Return None if nothing is written. A status that is not understood stays proposed, for the reviewer.

    Only the first statement is read freely. A later one counts if it opens with a status, since the rest is prose.
    """
    if not re.search(r"\w", status):
        return None
    said = [each.lower() for each in statements_in(_NO_STATUS.sub("", status))] or [""]
    first = re.sub(r"\b(?:by|because|see|supersedes|replaces|amends)\b.*", "", said[0])
    aside = "(?!)" if _WAITING.match(first) else _ASIDE

    def says(words: str, alone: str = r"(?!\w)") -> bool:
        in_first = re.search(rf"(?:{_OPENING}|{_SEQUEL})(?:{words})(?![a-z])|{aside}(?:{words}){alone}", first)
        return bool(in_first) or any(re.match(rf"{_OPENING}(?:{words}){alone}", each) for each in said[1:])

    if says(_IN_PART):
        return PromotionState.PROPOSED
    return next((state for state, words in _WORDS.items() if says(words, _ALONE)), PromotionState.PROPOSED)
