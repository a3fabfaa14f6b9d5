"""Chats are personal, so an import needs to know one when it is given one, as a file or as pasted text."""

import io
from contextlib import suppress
from functools import partial
from itertools import islice
from pathlib import Path

from muniment.app.actions.importing.files import read_sources
from muniment.app.actions.importing.reading import Reading
from muniment.app.governance.sensitive import sensitive_subject
from muniment.app.importers import formats
from muniment.app.importers.conversations import pasted
from muniment.app.importers.folders import sources_at
from muniment.app.importers.sources import Source
from muniment.models.errors import BadInput
from muniment.models.files.imports import CHATS, Format, ImportOptions
from muniment.models.text import well_formed
from muniment.models.vocabulary import Boundary

_PASTED = "pasted chat"
_FILES_SAMPLED = 50
_RECORDS_SAMPLED = 2_000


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


def seems_personal(reading: Reading) -> bool:
    """Say whether it came from a chat, or one of its first records looks personal and is not private."""
    claims = (entry.claim for entry in islice(reading.entries, _RECORDS_SAMPLED))
    exposed = (claim for claim in claims if claim.boundary is not Boundary.PRIVATE)
    return not CHATS.isdisjoint(reading.formats) or any(sensitive_subject(claim.content) for claim in exposed)
