"""The server asks its client which folder is open, because VS Code starts a user's servers in the home folder."""

from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

import anyio
from mcp import MCPError, types

from muniment.app.agents.server import Context
from muniment.app.agents.setup.locations import path_of_uri

_TIMEOUT = 3
_ASKS_IN_RESULTS = "2026-07-28"
"""From this revision of MCP on, a server asks by answering a call with a question, and the client calls again."""
_QUESTION = "roots"


async def working_folder(
    context: Context, call: types.InputResponseRequestParams, started_in: Path
) -> Path | types.InputRequiredResult:
    """Return the folder to work in, or the question with which the call must first be answered."""
    session = context.session
    offered = session.client_capabilities
    if not (offered and offered.roots and started_in.resolve() == Path.home().resolve()):
        return started_in
    if context.protocol_version >= _ASKS_IN_RESULTS:
        if call.input_responses is None:
            return types.InputRequiredResult(input_requests={_QUESTION: types.ListRootsRequest()})
        answer = call.input_responses.get(_QUESTION)
        return _first_folder(answer.roots if isinstance(answer, types.ListRootsResult) else (), started_in)
    if session.can_send_request:
        with anyio.move_on_after(_TIMEOUT), suppress(MCPError, ValueError):
            listed = await session.send_request(types.ListRootsRequest(), types.ListRootsResult)
            return _first_folder(listed.roots, started_in)
    return started_in


def _first_folder(roots: Iterable[types.Root], otherwise: Path) -> Path:
    folders = (path_of_uri(str(root.uri)) for root in roots)
    return next((each for each in folders if each.is_dir()), otherwise)
