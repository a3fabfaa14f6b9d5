"""These functions read a file that a person named at any door."""

import json
from pathlib import Path

import orjson

from muniment.models.errors import BadInput


def read_limited(path: Path, limit: int) -> bytes:
    with path.open("rb") as file:
        data = file.read(limit + 1)
    if len(data) > limit:
        raise BadInput(f"{path} is larger than the limit of {limit:,} bytes.", "Check that it is the right file.")
    return data


def read_json(path: Path, limit: int, remedy: str = "Correct it and try again.") -> object:
    data = read_limited(path, limit)
    try:
        return orjson.loads(data.decode(json.detect_encoding(data)))
    except ValueError as error:
        raise BadInput(f"{path} is not valid JSON: {error}.", remedy) from None
