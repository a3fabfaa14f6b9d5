"""This module lists the topics that a memory could be filed under, and names a topic for the map.

The headings and tags that a person wrote are the best names. A memory that has none is filed by its prose.
"""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import pairwise

from muniment.app.packets.terms import terms
from muniment.models.memories.headings import parted

_HEADING, _TAG = "§", "#"
_CODE = re.compile(r"(?s)```.*?(?:```|\Z)|`[^`\n]*`|\w+://\S+")
_WORD_OR_BREAK = re.compile(r"[^\W\d_][\w+#]*|[^\w\s'’-]|\d+")
_MOST_WORDS = 3
_NO_TOPIC = frozenset(
    terms(
        "add after again all already also always any avoid because before between both but call can cannot change "
        "check could create default does doesn don each either else even every example existing false first follow "
        "get go if include instead just keep last let like live made make may mean more most must need never new next "
        "no none not now null off once one only other out over own pass per prefer put rather require return run same "
        "see set should since some still such take than then these thing those through true try two under unless "
        "until update use used via want way while without work would write yes "
        "second minute hour day week month year time today three four five ten"
    )
)


def topics_of(content: str, source: str, tags: Sequence[str]) -> dict[str, str]:
    """Return each topic's key, with the spelling that it has here."""
    found = {f"{_TAG}{tag.casefold()}": tag for tag in tags}
    if headings := parted(content, source).headings:
        names = [heading.replace("`", "") for heading in headings]
        return found | {_HEADING + "›".join(names[: depth + 1]).casefold(): name for depth, name in enumerate(names)}
    return found | dict(_in_prose(_CODE.sub(".", content)))


def is_given(topic: str) -> bool:
    """Say whether a person chose this topic, as a heading or a tag."""
    return topic.startswith((_HEADING, _TAG))


def topic_name(topic: str, members: Sequence[Mapping[str, str]]) -> str:
    """One word says little, so it is named by a phrase that most of its memories share, or with other shared words."""
    counts = Counter(each for topics in members for each in topics if not is_given(each))
    shared = [each for each, count in counts.most_common() if count > 1 and 2 * count >= len(members)]
    phrases = [each for each in shared if " " in each and topic in each.split()]
    words = [topic, *(each for each in shared if " " not in each and each != topic)]
    chosen = [topic] if is_given(topic) else phrases[:1] or words[:_MOST_WORDS]
    spellings = (Counter(topics[each] for topics in members if each in topics).most_common(1)[0][0] for each in chosen)
    name = ", ".join(spellings)
    return name[0].upper() + name[1:] if name.islower() and not is_given(topic) else name


def _in_prose(prose: str) -> Iterator[tuple[str, str]]:
    """Yield each word, and each two words that stand together."""
    words = [_stems(word) for word in _WORD_OR_BREAK.findall(prose)]
    for stems in words:
        yield from stems
    for first, second in pairwise(words):
        if len(first) == len(second) == 1:
            yield f"{first[0][0]} {second[0][0]}", f"{first[0][1]} {second[0][1]}"


@lru_cache(maxsize=50_000)
def _stems(word: str) -> tuple[tuple[str, str], ...]:
    """A run of a script without spaces gives its pairs of characters."""
    found = [term for term in terms(word) if len(term) > 1 and term not in _NO_TOPIC] if word[0].isalpha() else []
    return tuple((term, word if len(found) == 1 else term) for term in found)
