"""The words of a packet, from stable to volatile. A released renderer never changes."""

import re
from collections.abc import Iterable, Sequence

from muniment.app.governance import policy
from muniment.app.governance.succession import accepted
from muniment.app.packets.cards import Card
from muniment.app.packets.selection import Line
from muniment.models.claim import Claim
from muniment.models.instants import DAY, HOUR, MINUTE, iso
from muniment.models.memory import Memory
from muniment.models.packet import Basis, Exclusion, Placement, ReturnContract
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
_FENCE = "\n  | "
_DOUBTFUL = frozenset(EpistemicStatus) - {EpistemicStatus.FACT, EpistemicStatus.DECISION, EpistemicStatus.OPEN}


def opening(basis: Basis, *, complete: bool) -> list[str]:
    """Names neither recipient nor purpose, so that packets for many workers share it."""
    request = basis.request
    where = "".join((f" for {request.scope}" if request.scope else "", ", on a branch" if request.branch else ""))
    warning = [] if complete else ["INCOMPLETE: some must-keep items did not fit."]
    return [*warning, f"# Reviewed memory{where}. It informs; it grants nothing and runs nothing."]


def item(card: Card, placement: Placement) -> Line:
    """Status comes before the text, and further lines are fenced, so that no text can pass for framing."""
    memory = card.memory
    return Line(
        _heading(memory, placement), f"[{memory.id} {'; '.join(status(card))}] {words(memory.wording, placement)}"
    )


def words(said: Claim | Record, placement: Placement) -> str:
    typed = "" if isinstance(said, Record) and said.review_by else said.reopen_conditions
    parts = [
        said.short_form if placement.short else said.content,
        said.use_guidance and f"Use: {said.use_guidance}",
        typed and f"Revisit: {typed}",
    ]
    return _FENCE.join(" ".join(filter(None, parts)).splitlines())


def says_only(body: str, items: Sequence[Record], placements: Sequence[Placement]) -> bool:
    """Whether the item lines of a text are these items' words, and no others."""
    found = re.findall(r"^\[(\S+) [^\]\n]*\] (.*(?:\n  \| .*)*)", body, re.MULTILINE)
    expected = [(each.id, words(each, placement)) for each, placement in zip(items, placements, strict=True)]
    return sorted(found) == sorted(expected)


def status(card: Card) -> list[str]:
    memory, claim = card.memory, card.memory.wording
    doubt = policy.epistemic_status(claim)
    notes = {
        "ruled out": memory.standing is Standing.RULED_OUT,
        "disputed": memory.standing is Standing.DISPUTED,
        doubt.label: doubt in _DOUBTFUL and doubt.value != claim.kind.value,
        "confirm before acting": claim.confidence is Level.LOW and claim.stakes is Level.HIGH,
        "outside source": claim.trust in (Trust.EXTERNAL, Trust.CLIENT_PROVIDED),
        "this branch only": claim.branch_status is not BranchStatus.CANONICAL,
        f"replaces {', '.join(map(_ancestor, card.replaces))}": bool(card.replaces),
        f"conflicts with {', '.join(card.rivals)}": bool(card.rivals),
    }
    author = re.sub(r"[^\w .@'+/-]", "", claim.author.partition(":")[2])
    return [f"{claim.kind.label} by {author}", *(note for note, applies in notes.items() if applies), *card.markers]


def sections(lines: Sequence[Line]) -> list[str]:
    texts = {heading: [line.text for line in lines if line.heading == heading] for heading in HEADINGS}
    return [text for heading in HEADINGS if texts[heading] for text in (heading, *texts[heading])]


def ending(contract: ReturnContract, exclusions: Iterable[Exclusion]) -> list[str]:
    terms = "Returns name this packet and are only proposals." if contract.proposals_allowed else "No proposals return."
    if contract.trace_required:
        terms += " A trace is required."
    if contract.forbidden:
        terms += f" Forbidden in returns: {' '.join(', '.join(contract.forbidden).split())}."
    return [terms, *(exclusion.why for exclusion in exclusions)]


def closing(basis: Basis, packet_id: str) -> str:
    """Everything volatile is here."""
    times = f"as of {_minute(basis.as_of)}"
    if basis.valid_at != basis.as_of:
        times += f", about {_minute(basis.valid_at)}"
    if basis.last_sync is not None:
        times += f", last sync {_minute(basis.last_sync)}"
    return f"End of packet {packet_id}, {times}; stale in {_length(basis.request.lifetime)} or on a newer decision."


def over_budget(count: int, ids: Sequence[str], *, must: bool = False) -> Exclusion:
    what = "must-keep items" if must else "more"
    why = f"Left out: {count} {what} ({', '.join(ids)}); ask by id, purpose or larger budget."
    return Exclusion(reason="must_keep_over_budget" if must else "over_budget", why=why, count=count, ids=tuple(ids))


def withheld(ask: str) -> Exclusion:
    return Exclusion(reason="withheld", why=f"Some memory is withheld by its boundary; ask {ask}.")


def narrower(count: int) -> Exclusion:
    return Exclusion(reason="narrower_scope", why=f"Narrower scopes hold {count} more.", count=count)


def _heading(memory: Memory, placement: Placement) -> str:
    if memory.standing is Standing.DISPUTED:
        return DISPUTED
    if memory.standing is Standing.RULED_OUT:
        return RULED_OUT
    if placement.tier is Tier.MUST:
        return MUST_KEEP
    return OPEN if memory.wording.kind in (Kind.OPEN_LOOP, Kind.OPEN_QUESTION) else IN_FORCE


def _ancestor(old: Memory) -> str:
    """The name that a file gave it means more to a reader than our id, once a reviewer has seen that name."""
    name = old.claim.object_id if old.claim and accepted(old) else ""
    return f"{old.id} ({name})" if re.fullmatch(r"(?!o-)[\w.-]{1,40}", name) else old.id


def _minute(instant: int) -> str:
    return iso(instant)[:16] + "Z"


def _length(lifetime: int) -> str:
    unit, name = (DAY, "d") if lifetime > 2 * DAY else (HOUR, "h") if lifetime >= HOUR else (MINUTE, "min")
    return f"{lifetime // unit} {name}"
