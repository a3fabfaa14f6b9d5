"""These functions say whether the store, or the import itself, already holds an imported record."""

import re
from collections.abc import Iterable

from muniment.app.governance import repeats
from muniment.app.governance.records import object_id, version
from muniment.app.governance.screening import fingerprint
from muniment.models.files.imports import IMPORTER
from muniment.models.instants import Instant
from muniment.models.memories.claim import Claim
from muniment.models.memories.memory import LIVE, Lookup, Memory
from muniment.models.scopes import encloses
from muniment.models.vocabulary import Standing


def identity(claim: Claim) -> tuple[object, ...]:
    """Return what two records of one import share if they say the same, and the file does not name them apart."""
    names = (claim.claimed.id, claim.object_id, claim.version)
    times = (claim.valid_from, claim.valid_to)
    return fingerprint(claim.content), claim.scope, claim.applies_when, claim.branch, names, times, claim.unresolved


def copy_among(same_text: Iterable[Memory], claim: Claim, lookup: Lookup, now: Instant) -> Memory | None:
    """Unlike an agent's repeat, a file's stays a repeat after its copy was superseded or has lapsed."""
    copies = [
        (not named, not known.holds_at(now), known.standing not in LIVE, known.id, known)
        for known in same_text
        if known.standing is not Standing.WITHDRAWN and encloses(known.wording.scope, claim.scope)
        if (named := is_named_by(claim, known)) or _repeats(claim, known, lookup, now)
    ]
    return min(copies)[-1] if copies else None


def is_named_by(claim: Claim, known: Memory) -> bool:
    if claim.claimed.id and claim.claimed.id in (known.id, known.wording.claimed.id):
        return True
    return claim.object_id == object_id(known) and claim.version in ("", version(known)) and not claim.claimed.id


def version_number(label: str) -> list[int]:
    return [int(digits[:9]) for digits in re.findall(r"\d+", label)]


def _repeats(claim: Claim, known: Memory, lookup: Lookup, now: Instant) -> bool:
    old = known.wording
    if claim.object_id == object_id(known) or not repeats.adds_nothing(claim.but(unresolved=()), (), known):
        return False
    # The ids that the file's links will resolve to are not known yet, so only their relations are compared.
    relations = {link.relation for link in known.outgoing()} | {each.type for each in old.unresolved}
    if not relations.issuperset(each.type for each in claim.unresolved):
        return False
    return old.author == IMPORTER or repeats.repeat_state(known, lookup, now) is not None
