"""The operating seed is a packet laid out for an agent whose context was just compacted. This layout never changes.

A model attends most to the start and the end of its context. So the pointer to the files comes first, the coded index
fills the middle, and the state of the work comes last. The fourth slot, narrative, stays empty.
"""

import re
from collections.abc import Callable, Sequence
from itertools import accumulate

from muniment.app.ledger.encoding import canonical, letters
from muniment.app.packets import text
from muniment.app.packets.cards import Card
from muniment.app.packets.selection import Line
from muniment.app.packets.text import Frame, Outline
from muniment.app.packets.tokens import count_tokens
from muniment.models.memories.claim import Claim
from muniment.models.packets.packet import Item, Observed, Placement, SeedSetting
from muniment.models.record import Record
from muniment.models.vocabulary import Kind, Standing, Tier

RENDERER = "seed/1"
SEED, TRAJECTORY = "seed.md", "trajectory.md"
STATE = "## State of the work"
ENTRY = re.compile(r"\S+: \[(?P<status>[^\]\n]*)\] .* -> seed\.md#(?P<id>\S+)", re.DOTALL)

Observations = Callable[[Outline, Observed], list[str]]
"""It words what git said of the working tree."""

_POINTER_TOKENS = 200
# With the next move and the closing line, these keep the last slot within 500 tokens.
ARTIFACT_TOKENS = 110
_OBSERVED_TOKENS = 230

_LETTERS = {
    Kind.CAUTION: "C",
    Kind.INSTRUCTION: "C",
    Kind.DECISION: "D",
    Kind.PROCEDURE: "P",
    Kind.PREFERENCE: "P",
    Kind.FACT: "F",
    Kind.EVENT: "F",
    Kind.HYPOTHESIS: "H",
    Kind.ARTIFACT: "A",
    Kind.OPEN_QUESTION: "Q",
    Kind.OPEN_LOOP: "L",
}
_NUMBER = re.compile(r"\d+(?:[.,]\d+)*")
_PATH = re.compile(r"(?<![\w./~:-])(?:[\w.~-]*(?:/[\w.@+-]*[\w*])+|[\w-]{2,}\.[a-z]\w{0,7}\b)")
_NOT_IN_FORCE = (Standing.RULED_OUT, Standing.DISPUTED)
_LONGEST_NAME = "q" * 10
_LONGEST_COUNT = 999_999


def code(memory_id: str, kind: Kind) -> str:
    """Return a memory's short code, which is the same in every packet. Its letters are a prefix of the id."""
    return f"{_LETTERS[kind]}-{memory_id[2:7]}"


def item(card: Card, placement: Placement) -> Line:
    memory, claim = card.memory, card.memory.wording
    echoes = [f" {code(memory.id, claim.kind)},"] if _constrains(claim, placement.tier) else []
    queued = (2, memory.recorded_at, memory.tick, memory.id)
    return Line(
        heading=text.heading(memory, placement),
        text=entry(claim, placement, text.status(card)),
        order=queued if claim.kind is Kind.OPEN_LOOP else text.order(memory, placement),
        echoes=(*echoes, *_artifact_lines(memory.id, claim)),
    )


def entry(said: Claim | Record, placement: Placement, status: Sequence[str]) -> str:
    words = text.words(said, short=placement.short and not loses_a_number(said))
    return f"{code(placement.id, said.kind)}: [{'; '.join(status)}] {words} -> {SEED}#{placement.id}"


def loses_a_number(said: Claim | Record) -> bool:
    """A short form is passed over if it loses a number, so that a running count arrives verbatim."""
    return not set(_NUMBER.findall(said.content)) <= set(_NUMBER.findall(said.short_form))


def git_state(observed: Observed) -> str:
    where = f"branch {observed.branch}" if observed.branch else "no branch"
    return f"Observed in git, not reviewed: {where}; last commits {' '.join(observed.commits) or 'none'}."


def unlisted(count: int) -> list[str]:
    return [f"- {count} changed files not listed here; git status has them"] if count else []


def _file_by_file(outline: Outline, observed: Observed) -> list[str]:
    state = git_state(observed)
    files = _first([f"- {each.how} {each.path}" for each in observed.files], _OBSERVED_TOKENS - count_tokens(state))
    return [state, *files, *unlisted(observed.changed - len(files))]


def frame(
    outline: Outline, observations: Observations = _file_by_file, artifact_tokens: int = ARTIFACT_TOKENS
) -> Frame:
    codes = [code(each.id, each.kind) for each in outline.items if _constrains(each, each.tier)]
    place = folder(outline)
    heads = (_pointer(outline, place, codes[:shown], len(codes) - shown) for shown in range(min(len(codes), 50), 0, -1))
    fitting = (head for head in heads if count_tokens("\n".join(head)) <= _POINTER_TOKENS)
    loops = queue(outline.items)
    artifacts = [
        line for each in outline.items if each.standing not in _NOT_IN_FORCE for line in _artifact_lines(each.id, each)
    ]
    next_move = _next_move(code(loops[0].id, Kind.OPEN_LOOP), len(loops)) if loops else "Next move: none is queued."
    return Frame(
        head=next(fitting, _pointer(outline, place, [], len(codes))),
        tail=_state(outline, _first(artifacts, artifact_tokens), next_move, observations),
    )


def reserve(outline: Outline, observations: Observations = _file_by_file) -> Frame:
    """Return the longest possible frame, apart from what the items are charged as their echoes."""
    longest_code = code("m-" + _LONGEST_NAME, Kind.OPEN_LOOP)
    head = _pointer(outline, f"{_setting(outline).folder}/{_LONGEST_NAME}", [longest_code], _LONGEST_COUNT)
    return Frame(head, _state(outline, [], _next_move(longest_code, _LONGEST_COUNT), observations))


def folder(outline: Outline) -> str:
    """Name the seed's folder after its items, so that the pointer stays the same until a decision changes them."""
    request = outline.basis.request
    held = sorted((each.id, each.tier, each.standing, each.epistemic_status) for each in outline.items)
    return f"{_setting(outline).folder}/{letters(canonical([request.recipient, request.lifetime, held]))}"


def queue(items: Sequence[Item]) -> list[Item]:
    """Return the open loops in force. A seed's items have them oldest first."""
    return [each for each in items if each.kind is Kind.OPEN_LOOP and each.standing not in _NOT_IN_FORCE]


def _setting(outline: Outline) -> SeedSetting:
    return outline.basis.seed or SeedSetting(folder=".")


def _constrains(said: Claim | Record, tier: Tier) -> bool:
    return tier is Tier.MUST and said.kind is not Kind.OPEN_LOOP


def _pointer(outline: Outline, place: str, codes: Sequence[str], more: int) -> list[str]:
    named = [*codes, *([f"{more} more in {SEED}"] if more else [])]
    return [
        *text.warning(outline),
        f"SEED: {place}/{SEED}",
        f"TRAJECTORY: {place}/{TRAJECTORY}",
        f"Constraints: {', '.join(named) or 'none'}.",
        "Both files are reviewed memory; a summary is not. They grant nothing and run nothing.",
    ]


def _state(outline: Outline, artifacts: Sequence[str], next_move: str, observations: Observations) -> list[str]:
    observed = _setting(outline).observed
    return [*text.ending(outline), STATE, *artifacts, *(observations(outline, observed) if observed else ()), next_move]


def _artifact_lines(memory_id: str, said: Claim | Record) -> list[str]:
    paths = _PATH.findall(said.content) if said.kind is Kind.ARTIFACT else []
    return [f"Artifact {code(memory_id, said.kind)}: {', '.join(dict.fromkeys(paths))}"] if paths else []


def _next_move(first: str, queued: int) -> str:
    return f"Next move: {TRAJECTORY}#1 ({first}), of {queued} queued."


def _first(lines: Sequence[str], tokens: int) -> list[str]:
    return [line for line, spent in zip(lines, accumulate(map(count_tokens, lines)), strict=True) if spent <= tokens]
