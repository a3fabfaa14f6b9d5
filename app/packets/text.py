"""These are the words of a packet's frame and of an item's status, and the first release's flat layout of items.

The text runs from stable to volatile. Released renderers use all of this, so it is only ever added to.
"""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from muniment.app.governance import policy
from muniment.app.governance.succession import accepted
from muniment.app.packets.cards import Card
from muniment.app.packets.selection import Line
from muniment.models.instants import DAY, HOUR, MINUTE, iso
from muniment.models.memories.claim import Claim
from muniment.models.memories.memory import Memory
from muniment.models.packets.packet import Basis, Exclusion, Item, Placement
from muniment.models.record import Record
from muniment.models.vocabulary import BranchStatus, EpistemicStatus, Kind, Level, Standing, Tier, Trust

RENDERER = "text/1"

MUST_KEEP, IN_FORCE, OPEN, RULED_OUT, DISPUTED = HEADINGS = (
    "## Must keep",
    "## Also in force",
    "## Still open",
    "## Ruled out",
    "## Disputed, not settled",
)
LONGEST_PACKET_ID = "p-" + "a0" * 8
FENCE = "\n  | "
ENTRY = re.compile(r"\[(?P<id>\S+) (?P<status>[^\]\n]*)\] .*", re.DOTALL)
DOUBTFUL = frozenset(EpistemicStatus) - {EpistemicStatus.FACT, EpistemicStatus.DECISION, EpistemicStatus.OPEN}
OUTSIDE = frozenset({Trust.EXTERNAL, Trust.CLIENT_PROVIDED})


class Outline(NamedTuple):
    """An outline holds all that a frame may depend on. A verifier has it too."""

    basis: Basis
    items: Sequence[Item]
    """This is empty for a renderer whose frame is not `itemised`."""
    exclusions: Sequence[Exclusion]
    complete: bool


class Frame(NamedTuple):
    head: list[str]
    tail: list[str]


def joined(lines: Iterable[str]) -> str:
    return "".join(line + "\n" for line in lines)


def frame(outline: Outline) -> Frame:
    """The head names no recipient, purpose or scope, so that packets for many workers share it."""
    return Frame(
        [*warning(outline), "# Reviewed memory. It informs; it grants nothing and runs nothing."], ending(outline)
    )


def warning(outline: Outline) -> list[str]:
    return [] if outline.complete else ["INCOMPLETE: some must-keep items are left out."]


def item(card: Card, placement: Placement) -> Line:
    memory = card.memory
    return Line(heading(memory, placement), entry(memory.wording, placement, status(card)), order(memory, placement))


def entry(said: Claim | Record, placement: Placement, status: Sequence[str]) -> str:
    """Status comes before the text, and further lines are fenced, so that no text can pass for framing."""
    return f"[{placement.id} {'; '.join(status)}] {words(said, short=placement.short)}"


def order(memory: Memory, placement: Placement) -> tuple[int, ...]:
    """Must-keep items run from the widest scope down, so that neighbouring scopes share a prefix too."""
    return (0, len(memory.facts.scope)) if placement.tier is Tier.MUST else (1,)


def words(said: Claim | Record, *, short: bool) -> str:
    typed = "" if isinstance(said, Record) and said.review_by else said.reopen_conditions
    parts = [
        said.short_form if short else said.content,
        said.use_guidance and f"Use: {said.use_guidance}",
        typed and f"Revisit: {typed}",
    ]
    return FENCE.join(" ".join(filter(None, parts)).splitlines())


def attribution(said: Claim | Record) -> str:
    author = said.provenance.author if isinstance(said, Record) else said.author
    name = re.sub(r"[^\w .@'+/-]", "", author.partition(":")[2])
    return f"{said.kind.label} by {name}"


def status(card: Card) -> list[str]:
    memory, claim = card.memory, card.memory.wording
    doubt = policy.epistemic_status(claim)
    notes = {
        "ruled out": memory.standing is Standing.RULED_OUT,
        "disputed": memory.standing is Standing.DISPUTED,
        doubt.label: doubt in DOUBTFUL and doubt.value != claim.kind.value,
        "confirm before acting": claim.confidence is Level.LOW and claim.stakes is Level.HIGH,
        "outside source": claim.trust in OUTSIDE,
        "this branch only": claim.branch_status is not BranchStatus.CANONICAL,
        f"replaces {', '.join(map(_ancestor, card.replaces))}": bool(card.replaces),
        f"conflicts with {', '.join(card.rivals)}": bool(card.rivals),
    }
    return [attribution(claim), *(note for note, applies in notes.items() if applies), *card.markers]


def sections(lines: Sequence[Line]) -> list[str]:
    texts = {heading: [line.text for line in lines if line.heading == heading] for heading in HEADINGS}
    return [text for heading in HEADINGS if texts[heading] for text in (heading, *texts[heading])]


def ending(outline: Outline) -> list[str]:
    contract = outline.basis.request.return_contract
    terms = "Returns name this packet and are only proposals." if contract.proposals_allowed else "No proposals return."
    if contract.trace_required:
        terms += " A trace is required."
    if contract.forbidden:
        terms += f" Forbidden in returns: {' '.join(', '.join(contract.forbidden).split())}."
    return [terms, *(exclusion.why for exclusion in outline.exclusions)]


def closing(basis: Basis, packet_id: str, items: int) -> str:
    """Return the closing line, which holds all that is volatile. Its count shows whether the middle was cut out."""
    request = basis.request
    parts = [
        f"End of packet {packet_id}",
        f"{items} item{'s' * (items != 1)}",
        request.parent and f"narrowed from {request.parent}",
        request.scope and f"for {request.scope}",
        request.branch and "on a branch",
        f"as of {minute(basis.as_of)}",
        f"about {minute(basis.valid_at)}" if basis.valid_at != basis.as_of else "",
        "" if basis.last_sync is None else f"last sync {minute(basis.last_sync)}",
    ]
    return f"{', '.join(filter(None, parts))}; stale in {_length(request.lifetime)} or on a newer decision."


def over_budget(count: int, ids: Sequence[str], *, must: bool = False) -> Exclusion:
    what = "must-keep items" if must else "more"
    why = f"Left out: {count} {what} ({', '.join(ids)}); ask by id, purpose or larger budget."
    return Exclusion(reason="must_keep_over_budget" if must else "over_budget", why=why, count=count, ids=tuple(ids))


def withheld(ask: str) -> Exclusion:
    return Exclusion(reason="withheld", why=f"Some memory is withheld by its boundary; ask {ask}.")


def narrower(count: int) -> Exclusion:
    return Exclusion(reason="narrower_scope", why=f"Narrower scopes hold {count} more.", count=count)


def beyond_parent(count: int, must: int) -> Exclusion:
    of_them = f", {must} of them must-keep" if must else ""
    why = f"Not in its parent: {count} more{of_them}; ask without a parent."
    return Exclusion(reason="beyond_parent", why=why, count=count)


def already_held(count: int) -> Exclusion:
    return Exclusion(reason="already_held", why=f"Not repeated: {count} that the recipient already has.", count=count)


def conditional(count: int) -> Exclusion:
    why = f"Only for some files, commands or topics: {count} more; get_packet takes paths."
    return Exclusion(reason="conditional", why=why, count=count)


def more_apply(count: int) -> Exclusion:
    return Exclusion(reason="over_budget", why=f"Left out: {count} more for here; get_packet takes paths.", count=count)


def heading(memory: Memory, placement: Placement) -> str:
    return heading_of(memory.wording, memory.standing, placement)


def heading_of(said: Claim | Record, standing: Standing, placement: Placement) -> str:
    if standing is Standing.DISPUTED:
        return DISPUTED
    if standing is Standing.RULED_OUT:
        return RULED_OUT
    if placement.tier is Tier.MUST:
        return MUST_KEEP
    return OPEN if said.kind in (Kind.OPEN_LOOP, Kind.OPEN_QUESTION) else IN_FORCE


def _ancestor(old: Memory) -> str:
    """The name that a file gave it means more to a reader than our id, once a reviewer has seen that name."""
    name = old.claim.object_id if old.claim and accepted(old) else ""
    return f"{old.id} ({name})" if re.fullmatch(r"(?!o-)[\w.-]{1,40}", name) else old.id


def minute(instant: int) -> str:
    return iso(instant)[:16] + "Z"


def _length(lifetime: int) -> str:
    unit, name = (DAY, "d") if lifetime > 2 * DAY else (HOUR, "h") if lifetime >= HOUR else (MINUTE, "min")
    return f"{lifetime // unit} {name}"
