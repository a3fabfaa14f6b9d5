"""Every door shares these field types and their limits."""

import re
import unicodedata
from typing import Annotated

import orjson
from pydantic import AfterValidator, BeforeValidator, Field

MAX_CONTENT = 4_000
MAX_EVIDENCE = 20_000
MAX_NOTE = 1_000
MAX_NAME = 200
MAX_LIST = 100


def _text(limit: int) -> BeforeValidator:
    def check(value: object) -> object:
        if isinstance(value, int | float) and not isinstance(value, bool):
            value = str(value)
        if not isinstance(value, str):
            return value
        value = value.replace("\r\n", "\n").strip()
        if len(value) > limit:
            raise ValueError(f"it has {len(value):,} characters and the limit is {limit:,}; shorten or split it")
        if not value.isascii() and re.search("[\ud800-\udfff]", value):
            raise ValueError("it is not valid Unicode")
        return value

    return BeforeValidator(check)


def _filled(text: str) -> str:
    if not text:
        raise ValueError("it is empty")
    return text


def _scope(text: str) -> str:
    parts = [part.strip() for part in unicodedata.normalize("NFC", text).lower().replace("\\", "/").split("/")]
    if any(part in (".", "..") or not re.fullmatch(r"[\w .@+-]*", part) for part in parts):
        raise ValueError("a scope is a slash path of letters, digits, spaces and . @ + - _, such as shop/api")
    return "/".join(filter(None, parts))


def _actor(text: str) -> str:
    if not re.fullmatch(r"\w[\w .@'+/-]{0,63}", text):
        raise ValueError("a name has 1 to 64 letters, digits, spaces and . @ ' + / - _")
    return text


def listed(value: object) -> object:
    """Accept a list as people and models send it: a real list, JSON text, or words between commas."""
    if value is None:
        return ()
    if not isinstance(value, str):
        return value if isinstance(value, list | tuple) else [value]
    if value.lstrip().startswith(("[", "{")):
        try:
            return listed(orjson.loads(value))
        except orjson.JSONDecodeError:
            value = value.strip().strip("[]")
    return [word for part in value.split(",") if (word := part.strip(" \t\n'\""))]


Content = Annotated[str, _text(MAX_CONTENT), AfterValidator(_filled)]
Evidence = Annotated[str, _text(MAX_EVIDENCE)]
Note = Annotated[str, _text(MAX_NOTE)]
Name = Annotated[str, _text(MAX_NAME)]
Names = Annotated[tuple[Name, ...], Field(max_length=MAX_LIST), BeforeValidator(listed)]
Scope = Annotated[str, _text(MAX_NAME), AfterValidator(_scope)]
ActorName = Annotated[str, _text(MAX_NAME), AfterValidator(_actor)]
