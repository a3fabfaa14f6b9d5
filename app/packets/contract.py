"""These rules check a return against its packet's contract. They refuse what is forbidden, and flag what is suspect."""

import re
from collections.abc import Iterable, Iterator

from muniment.models.errors import Refused
from muniment.models.instants import Instant, iso
from muniment.models.packets.packet import Issuance, ReturnContract
from muniment.models.packets.returns import Return
from muniment.models.vocabulary import Flag, Kind, Relation

_PARTS = ReturnContract().may_return
_NAMES = frozenset({*_PARTS, *Kind, *Relation})
_NAMED = 5
_UNCHANGED = "Nothing was saved; send the return again without it."


def require_allowed(returned: Return, contract: ReturnContract) -> None:
    if (returned.claims or returned.edges) and not contract.proposals_allowed:
        raise Refused(
            "The packet's contract allows no proposals.", "Nothing was saved; return only `used` and `trace`."
        )
    parts = {part for part in _PARTS if getattr(returned, part)}
    if unwanted := sorted(parts - set(contract.may_return)):
        raise Refused(f"The packet's contract does not allow `{unwanted[0]}` in a return.", _UNCHANGED)
    relations = [each.type for draft in returned.claims for each in draft.references]
    names = {*parts, *relations, *(edge.type for edge in returned.edges), *(draft.kind for draft in returned.claims)}
    prose = _folded("\0".join(_texts(returned)))
    for forbidden in filter(str.strip, contract.forbidden):
        words = _folded(forbidden)
        spellings = {words.replace(" ", "_"), words.replace(" ", "_").removesuffix("s")}
        if spellings & names if spellings & _NAMES else re.search(rf"(?<![a-z]){re.escape(words)}", prose):
            raise Refused(f"The return holds something that its contract forbids: {forbidden}.", _UNCHANGED)


def breaches(
    returned: Return, issuance: Issuance, contract: ReturnContract, agent: str, unserved: list[str], now: Instant
) -> dict[Flag, str]:
    """Return the flags that the reviewer should see on this return, each with its reason."""
    cited = ", ".join(unserved[:_NAMED]) + (", and more" if len(unserved) > _NAMED else "")
    reasons = {
        Flag.CITES_UNSERVED: unserved and f"The packet never held {cited}.",
        Flag.NO_TRACE: contract.trace_required and not returned.trace and "The contract requires a trace.",
        Flag.OTHER_RECIPIENT: agent.casefold() != issuance.request.recipient.casefold()
        and "The packet was issued to another recipient.",
        Flag.PACKET_EXPIRED: now >= issuance.expires_at and f"The packet expired at {iso(issuance.expires_at)}.",
    }
    return {flag: str(reason) for flag, reason in reasons.items() if reason}


def _texts(returned: Return) -> Iterator[str]:
    yield returned.trace
    for draft in returned.claims:
        yield from (draft.content, draft.short_form, draft.evidence, draft.source, draft.use_guidance)
        yield from (draft.reopen_conditions, *draft.tags)


def _folded(text: str) -> str:
    return " ".join(text.casefold().split())


def cited_item(reference: str, items: Iterable[str]) -> str | None:
    """Return the item that an id, a prefix of one or a seed's code names, if it names exactly one."""
    match = re.fullmatch(r"(?:[a-z]-)?([a-z]{3,})", reference.strip("[] ").rpartition("#")[2].lower())
    found = [each for each in items if match and each[2:].startswith(match[1])]
    return found[0] if len(found) == 1 else None
