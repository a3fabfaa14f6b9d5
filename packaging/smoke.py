"""This runs the whole loop through an installed `muniment`, in a temporary home, with only the standard library.

python packaging/smoke.py PATH/TO/muniment [--window]
"""

import argparse
import json
import os
import shutil
import subprocess
import tempfile
import time
from pathlib import Path
from typing import Any
from uuid import uuid4

RULE = "Never migrate the café’s data on Fridays"


class Installed:
    def __init__(self, program: Path, folder: Path) -> None:
        self.program, self.folder = program, folder
        moved = ("XDG_", "MUNIMENT_", "CLAUDE")
        inherited = {name: value for name, value in os.environ.items() if not name.startswith(moved)}
        homes = dict.fromkeys(("HOME", "USERPROFILE"), str(folder)) | {"MUNIMENT_HOME": str(folder / "home")}
        self.environment = inherited | homes | {"PYTHONPATH": ""}

    def start(self, *arguments: str) -> "subprocess.Popen[str]":
        pipes: dict[str, Any] = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        command = [str(self.program), *arguments]
        return subprocess.Popen(command, cwd=self.folder, env=self.environment, encoding="utf-8", **pipes)

    def __call__(self, *arguments: str, stdin: str = "") -> str:
        with self.start(*arguments) as process:
            out, err = process.communicate(stdin)
        expect(process.returncode == 0, f"muniment {arguments[0]} to succeed", err)
        return out

    def json(self, *arguments: str) -> Any:
        return json.loads(self(*arguments, "--json"))


def expect(holds: object, what: str, found: object) -> None:
    if not holds:
        raise SystemExit(f"Expected {what}, but found:\n{found}")


def loop(muniment: Installed) -> None:
    (muniment.folder / "passphrase").write_text("an invented passphrase\n")
    unlock = ("--passphrase-file", "passphrase")
    muniment("init", "--reviewer", "dana", "--no-keyring", *unlock)
    muniment("promote", muniment.json("propose", RULE, "--kind", "caution")["id"], *unlock)
    muniment("packet", "--purpose", "migrate", "--recipient", "codex", "-o", "packet.json")
    muniment("trust", "export", "-o", "root.json")
    verdict = muniment.json("verify", "packet.json", "--trust", "root.json")
    expect(verdict["authentic"] and verdict["reproducible"], "the packet to verify", verdict)
    muniment("audit")


def connect(muniment: Installed) -> None:
    muniment("connect", "claude-code")


def hook(muniment: Installed) -> None:
    """Run the hook as a client does: the command that `connect` wrote, through the system's shell."""
    settings = json.loads((muniment.folder / ".claude" / "settings.json").read_bytes())
    command = settings["hooks"]["SessionStart"][0]["hooks"][0]["command"]
    session = {"hook_event_name": "SessionStart", "session_id": uuid4().hex, "cwd": str(muniment.folder)}
    payload = json.dumps(session, ensure_ascii=False).encode()
    done = subprocess.run(command, shell=True, input=payload, env=muniment.environment, capture_output=True)
    expect(done.stdout and RULE in str(json.loads(done.stdout)), "the hook to serve the memory", done)


def mcp(muniment: Installed) -> None:
    reply = call_tool(muniment, "get_packet", {"purpose": "migrate"})
    expect(RULE in reply, "the MCP server to serve the memory", reply)
    entity = {"name": "Zoë", "entityType": "person", "observations": []}
    reply = call_tool(muniment, "create_entities", {"entities": [entity]}, "--as", "memory-server")
    expect("Zoë" in reply, "the memory server's stand-in to take an entity", reply)


def service(muniment: Installed) -> None:
    """The agents above have started it. It must serve the hook too, which must work again without it."""
    status = muniment.json("service", "status")
    expect(status["running"] and status["answering"] and not status["failures"], "the service to answer", status)
    hook(muniment)
    muniment("service", "stop")
    status = muniment.json("service", "status")
    expect(not status["running"], "the service to have stopped", status)
    muniment.environment["MUNIMENT_SERVICE"] = "off"
    hook(muniment)


def call_tool(muniment: Installed, tool: str, arguments: object, *flags: str) -> str:
    hello = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "smoke", "version": "1"}}
    messages = [
        {"id": 1, "method": "initialize", "params": hello},
        {"method": "notifications/initialized"},
        {"id": 2, "method": "tools/call", "params": {"name": tool, "arguments": arguments}},
    ]
    with muniment.start("mcp", "--agent", "codex", *flags) as server:
        assert server.stdin
        assert server.stdout
        for message in messages:
            print(json.dumps({"jsonrpc": "2.0", **message}), file=server.stdin, flush=True)
            reply = server.stdout.readline() if "id" in message else ""
        _, err = server.communicate()
    return str(json.loads(reply)) if reply else err


def every_command_loads(muniment: Installed) -> None:
    listed = muniment("--help")
    expect("restore" in listed, "the help to list the commands", listed)


def window(muniment: Installed, timeout: float = 180) -> None:
    """Its background backup shows that it opened the workspace and found its pages. A bug's dialog writes to stderr."""
    backups = muniment.folder / "home" / "backups"
    shutil.rmtree(backups)
    deadline = time.monotonic() + timeout
    with muniment.start() as process:
        while not any(backups.glob("w-*")) and process.poll() is None and time.monotonic() < deadline:
            time.sleep(0.5)
        process.terminate()
        err = process.communicate()[1]
    expect(any(backups.glob("w-*")) and 'File "' not in err, "the window to open and do its chores quietly", err)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", type=Path)
    parser.add_argument("--window", action="store_true", help="also open the window, which needs a display")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory(prefix="Zoë R & D ", ignore_cleanup_errors=True) as folder:
        muniment = Installed(options.program.absolute(), Path(folder))
        try:
            for check in (every_command_loads, loop, connect, mcp, service, *([window] if options.window else [])):
                check(muniment)
                print(f"ok: {check.__name__.replace('_', ' ')}", flush=True)
        finally:
            muniment("service", "stop")


if __name__ == "__main__":
    main()
