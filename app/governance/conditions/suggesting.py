"""A caution's words suggest the commands or paths to guard. A reviewer sees the suggestion before signing it.

Only what the caution forbids is suggested, and never what it recommends instead. The cues are English.
"""

import re
from collections.abc import Iterator

from muniment.models.fields import MAX_NAME
from muniment.models.memories.conditions import AppliesWhen
from muniment.models.record import Record

_MOST_SUGGESTED = 6
_MOST_WORDS = 3

_CODE = r"`[^`\n]+`"
_FORBIDDING = re.compile(
    r"(?i)\b(?:never|(?:do|must|should)\s?n[o'’]?t|not|no|avoid|stop|instead of|rather than|ask (?:\w+ )?before)\b"
    rf"(?P<clause>(?:{_CODE}|[^`\n])*?)"
    r"(?=[.!?;:](?:\s|$)|\s[—–-]+\s|—|\s\(|$|\n"
    r"|,\s*(?:use|run|prefer|always|only|we|it|they|this|but)\b"
    r"|\s(?:instead|because|since|without|unless|until|before|after|when|if|but|so|as)\b)"
)
_FORBIDDEN_BEFOREHAND = re.compile(
    rf"(?i)(?P<clause>{_CODE}|\S+) (?:is|are) (?:forbidden|banned|not allowed|off.limits|read.only)"
)
_RUNNING = re.compile(r"(?i)run(?:ning)?|execut(?:e|ing)|invok(?:e|ing)")
_PROGRAMS = frozenset(
    "npm npx yarn pnpm bun pip pip3 poetry conda uv git gh docker kubectl helm terraform cargo rm sudo curl wget psql "  # noqa: SIM905
    "mysql brew apt apt-get gradle mvn pytest".split()
)
_ENDS_A_COMMAND = frozenset(
    "a against all an and any anything at by command commands directly for from here in inside it locally "  # noqa: SIM905
    "manually of on or the them this to with yourself".split()
)
_COMMAND_WORD = re.compile(r"(?:\./)?[a-z][\w:./-]*|--?\w[\w-]*")
_PATH = re.compile(r"(?!\w+://)[\w.*{}@,\[\]-]*(?:/[\w.*{}@,\[\]-]*)+|[\w*-]*(?:\.[A-Za-z*][\w*-]*)+")
_FORCE_PUSH = re.compile(r"(?i)force[- ]?push|push(?:ing)? (?:with )?(?:--)?force")


def suggested_condition(content: str) -> AppliesWhen:
    paths: list[str] = []
    commands: list[str] = []
    for found in (*_FORBIDDING.finditer(content), *_FORBIDDEN_BEFOREHAND.finditer(content)):
        if _FORCE_PUSH.search(found["clause"]):
            commands += ["git push --force", "git push -f"]
            continue
        named = list(filter(None, _commands_in(found["clause"])))
        commands += named
        # "Never run make in docs/" forbids the command, and not every change to that folder.
        paths += [] if named else _paths_in(found["clause"])
    fitting = [[each for each in found if len(each) <= MAX_NAME][:_MOST_SUGGESTED] for found in (paths, commands)]
    return AppliesWhen.parse({"paths": fitting[0], "commands": fitting[1]})


def condition_to_guard(record: Record) -> AppliesWhen:
    """Return the memory's own paths and commands, or else those that its words suggest."""
    when = record.applies_when
    return when if when.guardable else suggested_condition(record.content).but(topic=when.topic)


def _pieces(clause: str) -> list[str]:
    return re.findall(rf"{_CODE}|[^\s`,\"“”]+|,", clause)


def _commands_in(clause: str) -> Iterator[str]:
    pieces, running, at = _pieces(clause), False, 0
    while at < len(pieces):
        piece, at = pieces[at], at + 1
        if piece.startswith("`"):
            words = _leading(piece.strip("`$ ").split())
            if words and (running or len(piece.split()) > 1 or words[0] in _PROGRAMS):
                yield " ".join(words)
        elif piece in _PROGRAMS or (running and _RUNNING.fullmatch(pieces[at - 2])):
            words = _leading(pieces[at - 1 :], stop=_ENDS_A_COMMAND)
            yield " ".join(words)
            at += max(0, len(words) - 1)
        running = running or bool(_RUNNING.fullmatch(piece))


def _leading(words: list[str], stop: frozenset[str] = frozenset()) -> list[str]:
    """Return the words that name a command, up to its first file or value."""
    leading: list[str] = []
    for word in words[:_MOST_WORDS]:
        if word in stop or not _COMMAND_WORD.fullmatch(word) or (leading and _PATH.fullmatch(word)):
            break
        leading.append(word)
    return leading


def _paths_in(clause: str) -> list[str]:
    named = (piece.strip("`'") for piece in _pieces(clause))
    paths = (each for each in named if _PATH.fullmatch(each) and each not in ("and/or", "e.g", "i.e", "/"))
    return [f"{each}**" if each.endswith("/") else each for each in paths]
