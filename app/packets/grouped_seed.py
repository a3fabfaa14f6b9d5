"""This renderer lays out a seed with grouped items, and its changed files on few lines. It never changes."""

import re
from collections.abc import Sequence

from muniment.app.packets import grouped, seed, text
from muniment.app.packets.cards import Card
from muniment.app.packets.selection import Line
from muniment.app.packets.text import Frame, Outline
from muniment.app.packets.tokens import count_tokens
from muniment.models.memories.claim import Claim
from muniment.models.packets.packet import ChangedFile, Observed, Placement
from muniment.models.record import Record
from muniment.models.vocabulary import Kind

RENDERER = "seed/2"
ENTRY = re.compile(
    r"^(?:  )?[A-Z]-\w+: (?:\[(?P<status>[^\]\n]*)\] )?.*(?:\n  \| .*)* -> seed\.md#(?P<id>m-\w+)$", re.MULTILINE
)

_LAST_SLOT_TOKENS = 500
_MOST_FILE_TOKENS = 270
_SHARE_FOR_FILES = 4
"""The changed files take at most a quarter of the budget."""


def item(card: Card, placement: Placement) -> Line:
    line, ungrouped = grouped.item(card, placement, entry), seed.item(card, placement)
    queued = card.memory.wording.kind is Kind.OPEN_LOOP
    return line._replace(echoes=ungrouped.echoes, order=(3, *ungrouped.order) if queued else line.order)


def entry(said: Claim | Record, placement: Placement, status: Sequence[str], above: int) -> str:
    words = grouped.words(said, above, short=placement.short and not seed.loses_a_number(said))
    # Words that open with a bracket must not be read as a status.
    label = f"[{'; '.join(status)}] " if status or words.startswith("[") else ""
    return f"{seed.code(placement.id, said.kind)}: {label}{words} -> {seed.SEED}#{placement.id}"


def frame(outline: Outline) -> Frame:
    """The lines of artifacts only repeat the index, so they give way where the last slot would pass its limit."""
    frames = (seed.frame(outline, _observations, room) for room in range(seed.ARTIFACT_TOKENS, 0, -10))
    fitting = (each for each in frames if _last_slot_tokens(outline, each) <= _LAST_SLOT_TOKENS)
    return next(fitting, None) or seed.frame(outline, _observations, 0)


def reserve(outline: Outline) -> Frame:
    return seed.reserve(outline, _observations)


def _last_slot_tokens(outline: Outline, frame: Frame) -> int:
    closing = text.closing(outline.basis, text.LONGEST_PACKET_ID, len(outline.items))
    return count_tokens("\n".join([*frame.tail[frame.tail.index(seed.STATE) :], closing]))


def _observations(outline: Outline, observed: Observed) -> list[str]:
    room = min(_MOST_FILE_TOKENS, outline.basis.request.budget // _SHARE_FOR_FILES)
    lists = (observed.files[:count] for count in range(len(observed.files), 0, -1))
    shown = next((files for files in lists if count_tokens("\n".join(_listed(files))) <= room), ())
    return [seed.git_state(observed), *_listed(shown), *seed.unlisted(observed.changed - len(shown))]


def _listed(files: Sequence[ChangedFile]) -> list[str]:
    ways = dict.fromkeys(each.how for each in files)
    return [f"- {how} {' '.join(each.path for each in files if each.how == how)}" for how in ways]
