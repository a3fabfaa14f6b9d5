"""Chats are personal, so the window needs to know one when it is given one, as a file or as pasted text."""

import io
from contextlib import suppress
from functools import partial
from itertools import islice
from pathlib import Path

from muniment.app.actions.importing.files import read_sources
from muniment.app.actions.importing.reading import Reading
from muniment.app.importers import formats
from muniment.app.importers.conversations import pasted
from muniment.app.importers.folders import sources_at
from muniment.app.importers.sources import Source
from muniment.models.errors import BadInput
from muniment.models.files.imports import CHATS, Format, ImportOptions
from muniment.models.text import well_formed

_PASTED = "pasted chat"
_FILES_SAMPLED = 50


def read_pasted(text: str, options: ImportOptions) -> Reading:
    """Read a chat's reply, or a whole chat. The text is never written to a file."""
    kind = Format.CHAT if pasted.is_chat(text.lstrip()) else Format.LIST
    data, options = well_formed(text).encode(), options.but(format=options.format or kind, encoding="")
    source = Source(Path(_PASTED), _PASTED, len(data), partial(io.BytesIO, data), options)
    return read_sources(_PASTED, [source], options)


def holds_chats(path: Path) -> bool:
    """Say, from the start of its first few files, whether this is a chat product's export or a saved chat."""
    sources = (each for each in sources_at(path, ImportOptions()) if isinstance(each, Source))
    wanted = CHATS if path.is_file() else {Format.CHATGPT, Format.CLAUDE_AI}
    for source in islice(sources, _FILES_SAMPLED):
        with suppress(BadInput, OSError):  # The reading that follows names the fault.
            if formats.recognise(source) in wanted:
                return True
    return False
