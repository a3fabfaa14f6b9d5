"""The hook answers a client's events with packets and guards.

A bad payload or a fault of ours never blocks the user, and the hook never answers "allow".
"""

import argparse
import json
from collections.abc import Callable, Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from muniment.app.agents.hosts import HookEvent, Output, Step, event_of
from muniment.models.errors import MunimentError

if TYPE_CHECKING:
    from muniment.app.actions.workspace import Workspace

_TIMEOUT = 3.0
_STARTS = (Step.START, Step.COMPACTED, Step.RESUMED)

OpenWorkspace = Callable[[str | None], AbstractContextManager["Workspace"]]
"""It is given the value of `--home`, if there is one."""


@dataclass(frozen=True)
class Invocation:
    """It holds all that one run of the hook is given, so that any process can answer it."""

    arguments: Sequence[str]
    payload: str
    folder: Path
    environment: Mapping[str, str] = field(default_factory=dict)
    meaning: bool = False
    """The models are loaded already, so ranking by meaning costs little."""
    repeated: bool = False
    """An earlier attempt may have noted its packet as served, without delivering it."""


class Answer(NamedTuple):
    out: str
    err: str = ""


def open_workspace(home: str | None) -> "Workspace":
    from muniment.app.actions.workspace import Workspace
    from muniment.app.keys.home import Home

    return Workspace.open(Home.at(home) if home else Home.default(), timeout=_TIMEOUT)


def answer_hook(invocation: Invocation, opener: OpenWorkspace) -> Answer:
    """Return one JSON object, or nothing at a moment with nothing to say. It never raises."""
    try:
        output = _respond(invocation, opener)
    except Exception as error:
        # A bug's own message could quote a prompt or a command, and clients log what a hook prints.
        cause = str(error) if isinstance(error, MunimentError | _NoPayload) else type(error).__name__
        return Answer("{}\n", f"muniment: the hook did nothing: {cause}\n")
    if output is None:
        return Answer("{}\n")
    return Answer(json.dumps(output, ensure_ascii=False) + "\n" if output else "")


class _NoPayload(Exception):
    def __str__(self) -> str:
        return "it expects a client's JSON payload on stdin. `muniment connect` sets that up."


def _respond(invocation: Invocation, opener: OpenWorkspace) -> Output | None:
    options = _options(invocation.arguments)
    event = event_of(_parsed(invocation.payload), invocation.folder.absolute(), options.agent)
    if event is None:
        return None
    if event.step in (Step.BEFORE_TOOL, Step.AFTER_TOOL) and event.call is None:
        return {}
    from muniment.app.agents.hook_moments import respond, session_of

    session = session_of(event, options.agent, options.scope, invocation.environment)
    try:
        with opener(options.home) as workspace:
            return respond(workspace, session, event, meaning=invocation.meaning, repeated=invocation.repeated)
    except (MunimentError, OSError) as error:
        return _failure(event, error)


def _failure(event: HookEvent, error: MunimentError | OSError) -> Output:
    """Report a failure at a session's start. Repeating it at every prompt and tool call would only be noise."""
    if event.step in _STARTS:
        return event.output(f"Muniment served no memory to this session. {error}", f"Muniment: {error}")
    raise error


def _parsed(text: str) -> Mapping[str, object]:
    try:
        payload = json.loads(text.lstrip("\ufeff"))
    except ValueError:
        raise _NoPayload from None
    if not isinstance(payload, dict):
        raise _NoPayload
    return payload


def _options(arguments: Sequence[str]) -> argparse.Namespace:
    """An unknown flag may be a later release's, and is passed over."""
    parser = argparse.ArgumentParser(add_help=False, allow_abbrev=False, exit_on_error=False)
    for name in ("--agent", "--scope", "--home"):
        parser.add_argument(name)
    return parser.parse_known_args(arguments)[0]
