"""The actions name a memory by its id, which suits the command line. The window names it by its words."""

import re

from muniment.app.actions.library.records import records
from muniment.app.actions.workspace import Workspace
from muniment.ui.widgets.describe import text_of
from muniment.ui.words import quoted

_COMMAND_OR_ID = re.compile(r"`[^`]*`|\bm-[a-z0-9]{10}\b")


def in_words(workspace: Workspace, message: str) -> str:
    """Replace each id with its memory's first words. An id in a command stays, so that the command can be typed."""
    ids = [each for each in _COMMAND_OR_ID.findall(message) if not each.startswith("`")]
    words = {record.id: quoted(text_of(record)) for record in records(workspace, ids)} if ids else {}
    return _COMMAND_OR_ID.sub(lambda match: words.get(match[0], match[0]), message)
