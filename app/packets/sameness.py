"""Repositories often say one thing in several files. A packet serves it once. Released policies depend on this."""

import posixpath
import re
import unicodedata

from muniment.app.ledger.encoding import letters
from muniment.models.memories.claim import Claim
from muniment.models.memories.headings import parted, place_in_file
from muniment.models.vocabulary import Kind

_WORDS_THAT_STAND_ALONE = 4
_EMPHASIS = re.compile(r"\*\*|__")
_RELATIVE_LINK = re.compile(r"(?<=\]\()[^\s():#/][^\s():]*(?=\))")


def wording_key(claim: Claim) -> str:
    """Return a key that two claims share only if their words are the same, apart from headings and punctuation.

    The nearest heading still counts for a fact or a few words, since it may be their subject. A link counts by the file
    that it leads to.
    """
    headings, text = parted(claim.content, claim.source)
    if place := place_in_file(claim.source):
        text = _RELATIVE_LINK.sub(lambda link: posixpath.normpath(f"{place[0]}/../{link[0]}"), text)
    words = _EMPHASIS.sub("", unicodedata.normalize("NFC", text)).rstrip(" .!").split()
    leans = claim.kind is Kind.FACT or len(words) < _WORDS_THAT_STAND_ALONE
    said = " ".join(words)
    parts = (
        *(headings[-1:] if leans else ()),
        said[:1].lower() + said[1:],
        "caution" * (claim.kind is Kind.CAUTION),  # The same words under "Never" say the opposite.
        claim.use_guidance,
        claim.reopen_conditions,
    )
    return letters("\0".join(parts).encode(), 12)
