"""What people write under "Status", as a promotion state."""

import re

from muniment.models.vocabulary import PromotionState

_STATES = {
    PromotionState.PROPOSED: r"part(?:ly|ial(?:ly)?)|in part|not\b",
    PromotionState.SUPERSEDED: r"super[sc]eded|replaced|deprecated|obsolete|retired",
    PromotionState.REJECTED: r"rejected|declined|withdrawn|abandoned|cancell?ed",
    PromotionState.CONFIRMED: r"accepted|approved|adopted|agreed|confirmed|decided|active|implemented|final|amended",
}
_LINK = re.compile(r"\[[^\]]*\]\([^)]*\)")


def state_of(status: str) -> PromotionState | None:
    """An ending outweighs the acceptance that it followed. What is unclear stays proposed, for the reviewer."""
    lines = [line for line in _LINK.sub("", status.lower()).split("\n") if re.search(r"\w", line)]
    if not lines:
        return None
    openings = "\n".join(
        re.sub(r"(?s)\b(?:by|because|since|see|supersedes|replaces|amends)\b.*", "", line) for line in lines
    )
    for state, words in _STATES.items():
        if re.search(rf"(?m)(?:^\W*|[,;:(]\s*|\b(?:now|but|and|is|been) )(?:{words})", openings):
            return state
    return PromotionState.PROPOSED
