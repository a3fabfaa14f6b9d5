"""The session hook: a packet for the agent, and one line for the person. It never fails, and loads no model."""

import argparse
import json
import sys
from collections.abc import Sequence

from muniment.app.agents.hosts import Moment, moment_of
from muniment.models.errors import MunimentError

_PATIENCE = 3.0
_LONGEST_PAYLOAD = 2**22


def run_hook(arguments: Sequence[str]) -> None:
    """Prints one JSON object, whatever happens: to a host, anything else may mean "block the user's prompt"."""
    try:
        output = _respond(arguments)
    except Exception as error:
        print(f"muniment: the hook did nothing: {error}", file=sys.stderr)
        output = {}
    print(json.dumps(output, ensure_ascii=False))


def _respond(arguments: Sequence[str]) -> dict[str, object]:
    options = _options(arguments)
    text = "" if sys.stdin.isatty() else sys.stdin.read(_LONGEST_PAYLOAD).lstrip("\ufeff")
    payload = json.loads(text) if text.strip() else None
    if not isinstance(payload, dict):
        raise ValueError("it expects a client's JSON payload on stdin. `muniment connect` sets that up.")
    moment = moment_of(payload)
    if moment is None:
        return {}
    try:
        return moment.output(*_packet_and_notice(moment, options))
    except (MunimentError, OSError) as error:
        return moment.output(f"Muniment served no memory to this session. {error}", f"Muniment: {error}")


def _options(arguments: Sequence[str]) -> argparse.Namespace:
    """An unknown flag may be a later release's, and is passed over."""
    parser = argparse.ArgumentParser(add_help=False, allow_abbrev=False, exit_on_error=False)
    for name in ("--agent", "--scope", "--home"):
        parser.add_argument(name)
    return parser.parse_known_args(arguments)[0]


def _packet_and_notice(moment: Moment, options: argparse.Namespace) -> tuple[str, str]:
    from muniment.app.actions.inbox.queues import waiting
    from muniment.app.actions.serving.agent_api import text_for
    from muniment.app.actions.serving.instruction_files import loaded_by
    from muniment.app.actions.serving.projects import caller_in
    from muniment.app.actions.workspace import Workspace
    from muniment.app.keys.home import Home
    from muniment.models.packets.grant import CHANNEL_BYTES
    from muniment.models.packets.packet import Format, PacketRequest

    home = Home.at(options.home) if options.home else Home.default()
    with Workspace.open(home, timeout=_PATIENCE) as workspace:
        caller = caller_in(workspace, options.agent or moment.host, moment.folder, options.scope)
        fresh = not (moment.compacted or moment.for_subagent)  # Only then are its instruction files surely loaded.
        request = PacketRequest(
            purpose=moment.purpose,
            recipient=caller.agent,
            max_bytes=CHANNEL_BYTES,
            format=Format.SEED if moment.compacted else Format.TEXT,
            skip=tuple(sorted(loaded_by(workspace, moment.host, moment.folder))) if fresh else (),
        )
        text, manifest = text_for(workspace, caller, request, meaning=False, repository=moment.folder)
        return text, _notice(waiting(workspace).needs_you if fresh else 0, complete=manifest.complete)


def _notice(needs_you: int, *, complete: bool) -> str:
    notes = {
        f"{needs_you:,} {'item needs' if needs_you == 1 else 'items need'} you.": needs_you,
        "Some must-keep memories did not fit this session's packet.": not complete,
    }
    said = [note for note, applies in notes.items() if applies]
    return " ".join(["Muniment:", *said, "Open it, or run `muniment inbox`."]) if said else ""
