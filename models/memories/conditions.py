"""A memory can be narrowed to some files, some commands or a topic. The reviewer signs that with its words."""

import re
from typing import Annotated

from pydantic import AfterValidator, BeforeValidator, Field

from muniment.models.fields import MAX_LIST, Name, Note, listed
from muniment.models.value import Value

_BETWEEN_GLOBS = re.compile(r"\n|,(?![^{}]*\})")


def _globs(value: object) -> object:
    """Accept globs between commas. A comma inside braces, as in `*.{ts,tsx}`, belongs to its glob."""
    if not isinstance(value, str):
        return listed(value)
    if re.fullmatch(r"(?s)\s*\[\s*(?:[\"'*].*|.*[/,].*)?\]\s*", value):
        value = value.strip()[1:-1]
    return [part.strip(" \t\"'") for part in _BETWEEN_GLOBS.split(value)]


def _tidy_globs(globs: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(filter(None, (re.sub(r"^\./", "/", glob.replace("\\", "/")) for glob in globs))))


def _tidy_commands(commands: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(filter(None, (" ".join(command.split()) for command in commands))))


_List = Annotated[tuple[Name, ...], Field(max_length=MAX_LIST)]


class AppliesWhen(Value):
    """The memory applies when any one part is met. With no part at all, it always applies."""

    paths: Annotated[_List, BeforeValidator(_globs), AfterValidator(_tidy_globs)] = ()
    """These are globs from the repository's root. One without a slash matches in any folder."""
    commands: Annotated[_List, BeforeValidator(listed), AfterValidator(_tidy_commands)] = ()
    """Each is the leading words of a command, such as `git push`."""
    topic: Note = ""

    def __bool__(self) -> bool:
        return bool(self.paths or self.commands or self.topic)

    @property
    def guardable(self) -> bool:
        """Only a path or a command can be recognised in a tool call, so a guard needs one of them."""
        return bool(self.paths or self.commands)

    @property
    def label(self) -> str:
        """Say the condition on one line, in words that can follow "applies"."""
        parts = (
            self.paths and f"to files {', '.join(self.paths)}",
            self.commands and f"to running {', '.join(self.commands)}",
            self.topic and f"to the topic: {self.topic}",
        )
        return " ".join("; ".join(part for part in parts if part).split()) or "always"


ALWAYS = AppliesWhen()
CONDITION_FIELDS = tuple(AppliesWhen.model_fields)
