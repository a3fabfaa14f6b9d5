"""This rule says which format an event must be written in, so that an older release stops rather than misreads it.

The first release ignores fields that it does not know. It would serve a conditional memory everywhere, skip a guard,
and serve a memory that still lacks its second approval. It does stop at a newer format, and asks to be upgraded.
"""

from muniment.models.ledger.events import FORMAT, NEWEST_EVENT_FORMAT
from muniment.models.ledger.facts import Decided
from muniment.models.memories.claim import Claim
from muniment.models.value import Value
from muniment.models.vocabulary import Guard


def format_for(facts: Value | None, body: Value | None) -> int:
    conditional = isinstance(body, Claim) and bool(body.applies_when)
    restricted = isinstance(facts, Decided) and (facts.needs_second or facts.guard is not Guard.REMIND)
    return NEWEST_EVENT_FORMAT if conditional or restricted else FORMAT
