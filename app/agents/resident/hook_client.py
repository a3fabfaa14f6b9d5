"""This is the thin `muniment hook`. It runs at every prompt and tool call, so it imports almost nothing."""

import marshal
import os
import sys

from muniment.app.runtime.client import await_answer, connect, send_request
from muniment.app.runtime.service_files import ServiceFiles, default_home

_LONGEST_PAYLOAD = 2**24
_ANSWER_TIMEOUT = 8


def run_hook(arguments: list[str]) -> None:
    """Answer the payload on standard input: through the service if it is ready, and otherwise in this process."""
    payload = "" if sys.stdin.isatty() else sys.stdin.read(_LONGEST_PAYLOAD)
    files = ServiceFiles(_home(arguments))
    if channel := connect(files, wait=False):
        try:
            send_request(channel, "hook", arguments=arguments, payload=payload)
            out, err = marshal.loads(await_answer(files, channel, _ANSWER_TIMEOUT))
        except (EOFError, OSError):
            out, err = _answer_here(arguments, payload, repeated=True)
        finally:
            channel.close()
    else:
        out, err = _answer_here(arguments, payload, repeated=False)
    sys.stdout.write(out)
    sys.stderr.write(err)


def _home(arguments: list[str]) -> str:
    """Find the last `--home`, as argparse would."""
    named = ""
    for word, following in zip(arguments, [*arguments[1:], ""], strict=False):
        if word == "--home" or word.startswith("--home="):
            named = following if word == "--home" else word.removeprefix("--home=")
    return os.path.expanduser(named) if named else default_home()  # noqa: PTH111


def _answer_here(arguments: list[str], payload: str, *, repeated: bool) -> tuple[str, str]:
    from pathlib import Path

    from muniment.app.agents.hook import Invocation, answer_hook, open_workspace

    return answer_hook(Invocation(arguments, payload, Path(), os.environ, repeated=repeated), open_workspace)
