"""This module reads what the clients' formats share: times, lines, blocks of text, and trees of messages."""

from collections import Counter
from collections.abc import Container, Iterable, Iterator, Mapping

from muniment.app.importers.json_values import Item, mapping, objects, sequence, string
from muniment.app.importers.native import epoch_time
from muniment.app.importers.sources import Source
from muniment.models.errors import BadInput
from muniment.models.instants import Instant
from muniment.models.memories.claim import Claimed
from muniment.models.omissions import Remark, Skipped

_TYPES_NAMED = 3


def moment(value: object) -> Instant | None:
    """Return a message's time, or None if it cannot be read. The message is worth reading either way."""
    try:
        return Claimed.parse({"recorded_at": epoch_time(value, "time")}).recorded_at
    except BadInput:
        return None


def lines_of(source: Source, known_types: Container[str]) -> Iterator[Item | Skipped | Remark]:
    """A client may add a type of line at any time. Those are passed over, and counted."""
    unknown: Counter[str] = Counter()
    for item in objects(source):
        kind = string(item.fields.get("type")) if isinstance(item, Item) else ""
        if kind and kind not in known_types:
            unknown[kind[:40]] += 1
        else:
            yield item
    if unknown:
        commonest = ", ".join(sorted(kind for kind, _ in unknown.most_common(_TYPES_NAMED)))
        why = f"Lines of an unknown type were passed over, such as {commonest}."
        yield Remark(where=f"{source.label} ({unknown.total():,} of its lines)", why=why)


def text_in(content: object, types: Container[str] = ("text",)) -> str:
    """Content is a string, or blocks of which only some are text."""
    blocks = (mapping(block) for block in sequence(content))
    return string(content) or "\n\n".join(
        string(block.get("text")) for block in blocks if string(block.get("type")).lower() in types
    )


def kept_line(parents: Mapping[str, str], times: Mapping[str, object], leaf: str) -> set[str]:
    """Return the leaf and every message above it. If that leaf is unknown, the newest stands for it."""
    if leaf not in parents:
        inner = set(parents.values())
        leaves = [key for key in reversed(list(parents)) if key not in inner] or list(parents)
        leaf = max(leaves, key=lambda key: moment(times[key]) or 0, default="")
    line: set[str] = set()
    while leaf in parents and leaf not in line:
        line.add(leaf)
        leaf = parents[leaf]
    return line


def branch_name(conversation: Iterable[object]) -> str:
    """Name an abandoned branch after the first of its conversation's names that is not empty."""
    return "abandoned " + next(filter(None, map(string, conversation)), "branch")[:36]
