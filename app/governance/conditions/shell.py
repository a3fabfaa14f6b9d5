"""A shell line is parsed to find the commands that it runs. `cd x && A=1 npm i` runs npm, and `echo npm` does not."""

import posixpath
import re
import shlex
from collections.abc import Iterator, Sequence
from functools import cache
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from tree_sitter import Language, Node

LONGEST_LINE = 200_000
_DEEPEST = 4

_SHELLS = frozenset({"sh", "bash", "zsh", "dash", "ksh", "pwsh", "powershell", "cmd"})
_SCRIPT_OPTION = re.compile(r"(?i)-[a-z]*c|-command|/c")
_WRAPPERS = frozenset(
    "sudo doas env time nohup nice exec command builtin xargs timeout stdbuf watch npx bunx uvx corepack".split()  # noqa: SIM905
)
_RUNNING_WORDS = frozenset({"run", "exec", "dlx", "-m"})
_RUNNERS = re.compile(r"uv|poetry|pipenv|pdm|hatch|pipx|bundle|npm|pnpm|yarn|mise|conda|py|python[\d.]*")
_SETTING = re.compile(r"\w+=.*|[\d.]+[smhd]?|\{\}", re.DOTALL)
_OPTIONS_WITH_VALUES = frozenset({"-u", "-g", "-I", "-s", "-k", "-C", "--user", "--with", "--project", "--python"})
_WRITES_A_FILE = re.compile(rb"[\d&]?>(?!&)")
_CHANGES_EVERY_FILE = frozenset({"rm", "mv", "tee", "touch", "truncate", "unlink", "rmdir", "chmod"})
_CHANGES_THE_LAST_FILE = frozenset({"cp", "ln", "install"})


class Run(NamedTuple):
    """It is one command that a line runs."""

    words: tuple[str, ...]
    """The first is the program's name, without its folder."""
    folder: str = "."
    """The line has changed to this folder by then."""
    redirected: tuple[str, ...] = ()

    @property
    def operands(self) -> list[str]:
        return [word for word in self.words[1:] if word and not word.startswith("-")]

    @property
    def written(self) -> list[str]:
        """Return the files that it plainly changes. A program may change others."""
        program, operands = self.words[0], self.operands
        in_place = program in ("sed", "perl") and any(re.match(r"-\w*i|--in-place", word) for word in self.words)
        if in_place or program in _CHANGES_EVERY_FILE:
            return [*operands[in_place:], *self.redirected]
        return [*(operands[-1:] if program in _CHANGES_THE_LAST_FILE else ()), *self.redirected]

    def starts_with(self, leading: str) -> bool:
        """Say whether it is a command such as `git push --force`. Options may come in any order and place."""
        program, *wanted = leading.split()
        if _program(program) != self.words[0]:
            return False
        options = _options(wanted)
        return options <= _options(self.words[1:]) and _leads([w for w in wanted if w[0] != "-"], self.words[1:])


def runs_in(line: str, depth: int = 0) -> list[Run]:
    """Return every command that the line runs, also inside pipes, loops, substitutions, wrappers and `sh -c`."""
    from tree_sitter import Parser

    found: list[Run] = []
    folder = "."
    waiting = [Parser(_bash()).parse(line[:LONGEST_LINE].encode(errors="replace")).root_node]
    while waiting:
        node = waiting.pop()
        waiting += reversed(node.named_children)
        if node.type == "file_redirect" and _WRITES_A_FILE.match(node.text or b"") and node.named_children:
            found.append(Run((">",), folder, (_word(node.named_children[-1]),)))
        elif node.type == "command" and (name := node.child_by_field_name("name")):
            words = [_word(each) for each in (name, *node.children_by_field_name("argument"))]
            if words[0] in ("cd", "pushd") and len(words) > 1:
                folder = posixpath.join(folder, words[-1])
            found += _unwrapped(words, folder, depth)
    return found


@cache
def _bash() -> "Language":
    import tree_sitter_bash
    from tree_sitter import Language

    return Language(tree_sitter_bash.language())


def _word(node: "Node") -> str:
    text = (node.text or b"").decode(errors="replace")
    if re.match(r"['\"]?(?:[A-Za-z]:|\.{1,2})\\", text):
        return text.strip("'\"").replace("\\", "/")  # It is a Windows path, and its backslashes escape nothing.
    try:
        return " ".join(shlex.split(text))
    except ValueError:
        return text


def _program(word: str) -> str:
    return re.sub(r"(?i)\.(?:exe|cmd|bat)$", "", word.replace("\\", "/").rpartition("/")[2])


def _unwrapped(words: Sequence[str], folder: str, depth: int) -> Iterator[Run]:
    """Yield the command, and then whatever it runs in turn."""
    program, arguments = _program(words[0]), list(words[1:])
    yield Run((program, *arguments), folder)
    if depth == _DEEPEST:
        return
    if script := _script(program, arguments):
        yield from (run._replace(folder=posixpath.join(folder, run.folder)) for run in runs_in(script, depth + 1))
    elif wrapped := _wrapped(program, arguments):
        yield from _unwrapped(wrapped, folder, depth + 1)


def _script(program: str, arguments: list[str]) -> str:
    if program == "eval":
        return " ".join(arguments)
    at = next((at for at, word in enumerate(arguments) if _SCRIPT_OPTION.fullmatch(word)), None)
    return " ".join(arguments[at + 1 :]) if program in _SHELLS and at is not None else ""


def _wrapped(program: str, arguments: list[str]) -> list[str]:
    """Return the command that a wrapper such as `sudo`, `uv run` or `bash FILE` is given."""
    if program == "find":
        at = next((at for at, word in enumerate(arguments) if word in ("-exec", "-execdir")), len(arguments))
        return arguments[at + 1 :]
    if _RUNNERS.fullmatch(program) and arguments[:1] and arguments[0] in _RUNNING_WORDS:
        arguments = arguments[1:]
    elif program not in _WRAPPERS | _SHELLS or (program == "command" and arguments[:1] in (["-v"], ["-V"])):
        return []
    while arguments and (arguments[0].startswith("-") or _SETTING.fullmatch(arguments[0])):
        arguments = arguments[2 if arguments[0] in _OPTIONS_WITH_VALUES else 1 :]
    return arguments


def _options(words: Sequence[str]) -> set[str]:
    """A run of short options counts as each of them, so `-rf` is `-fr`."""
    options: set[str] = set()
    for word in words:
        if word.startswith("--"):
            options |= {word, word.partition("=")[0]}
        elif word.startswith("-"):
            options |= {f"-{letter}" for letter in word[1:]}
    return options


def _leads(wanted: Sequence[str], arguments: Sequence[str]) -> bool:
    """A word that follows an option may be its value, as in `git -C folder push`, and is passed over."""
    remaining, after_option = list(wanted), False
    for word in arguments:
        if remaining and word == remaining[0]:
            del remaining[0]
        elif remaining and not (word.startswith("-") or after_option):
            return False
        after_option = word.startswith("-") and "=" not in word
    return not remaining
