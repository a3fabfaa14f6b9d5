"""Short ways for tests to write files and import them."""

import json

from muniment.app.actions.importing import proposing
from muniment.app.actions.library import records
from muniment.app.actions.review.adopt import adopt_reading
from muniment.models.files.imports import ImportOptions


def write(path, content):
    """Text, bytes, or a list of records as JSON Lines."""
    if isinstance(content, list):
        content = "".join(json.dumps(each, ensure_ascii=False) + "\n" for each in content)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return path


def read(path, content=None, **options):
    return proposing.read_paths([path if content is None else write(path, content)], ImportOptions.parse(options))


def claims(path, content=None, **options):
    """Of a file that must be read without a fault."""
    reading = read(path, content, **options)
    assert not reading.skipped
    return [entry.claim for entry in reading.entries]


def contents(path, content=None, **options):
    return [claim.content for claim in claims(path, content, **options)]


def propose(bench, path, content=None, **options):
    return proposing.import_reading(bench.workspace, read(path, content, **options))


def adopt(bench, path, content=None, **options):
    return adopt_reading(bench.reviewer, read(path, content, **options))


def in_state(bench, state):
    return records.list_records(bench.workspace, records.Listing.parse({"state": state}))
