"""The thin `muniment mcp` passes lines between an agent's host and the resident service.

If the service dies or freezes, the session moves to a new service or else to a child process. The host notices
nothing: the handshake and the unanswered requests are sent again, and a call that saves carries a request id.
"""

import os
import sys
import threading
import time
from collections.abc import Sequence
from contextlib import suppress
from queue import Empty, SimpleQueue

from muniment.app.agents.resident.open_requests import OpenRequests
from muniment.app.runtime.channel import Channel
from muniment.app.runtime.client import QUIET, await_answer, connect, is_answering, own_command, send_request
from muniment.app.runtime.service_files import SWITCH, ServiceFiles, default_home

ACCEPTED = b"accepted"
END = b""
"""The client sends this when its input ends, and the service when it has answered everything."""

_ACCEPTANCE_TIMEOUT = 20
_MOST_LOSSES = 2
"""After this many services were lost with no answer between, the request itself may be what ends them."""


def relay(arguments: Sequence[str]) -> int | None:
    """Serve a whole session and return its exit status, or return None, having read nothing, if no service takes it."""
    session = _Session(ServiceFiles(default_home()), arguments)
    return session.run() if session.join_service() else None


def _flags(arguments: Sequence[str]) -> dict[str, str] | None:
    """Read `--name value` and `--name=value`. Anything else is left to the full command line."""
    flags, words = {}, iter(arguments)
    for word in words:
        name, equals, joined = word.partition("=")
        value = joined if equals else next(words, None)
        if not name.startswith("--") or name == "--help" or "_" in name or value is None:
            return None
        flags[name[2:].replace("-", "_")] = value
    return flags


class _Child:
    """This runs a server in a child process, and offers the same methods as a channel to the service."""

    def __init__(self, arguments: Sequence[str]) -> None:
        from subprocess import PIPE, Popen

        child = Popen(own_command("mcp", *arguments), stdin=PIPE, stdout=PIPE, env=os.environ | {SWITCH: "off"})
        assert child.stdin
        assert child.stdout
        self._child, self._input, self._output = child, child.stdin, child.stdout

    def send_bytes(self, line: bytes) -> None:
        if line == END:
            self._input.close()
        else:
            self._input.write(line)
            self._input.flush()

    def recv_bytes(self) -> bytes:
        if not (line := self._output.readline()) and self._child.wait():
            raise EOFError
        return line

    def close(self) -> None:
        self._child.kill()


class _Session:
    """One thread reads the host and another the server. The main thread takes their lines in turn."""

    def __init__(self, files: ServiceFiles, arguments: Sequence[str]) -> None:
        self._files = files
        self._arguments = arguments
        self._requests = OpenRequests()
        self._lines: SimpleQueue[tuple[Channel | _Child | None, bytes | None]] = SimpleQueue()
        self._server: Channel | _Child | None = None
        self._input_ended = False
        self._losses = 0
        self._last_heard = time.monotonic()

    def join_service(self) -> bool:
        flags = _flags(self._arguments)
        if not flags or not (channel := connect(self._files, wait=True)):
            return False
        with suppress(EOFError, OSError):
            send_request(channel, "mcp", flags=flags)
            if await_answer(self._files, channel, _ACCEPTANCE_TIMEOUT) == ACCEPTED:
                self._attach(channel)
                return True
        channel.close()
        return False

    def run(self) -> int:
        threading.Thread(target=self._read_host, daemon=True).start()
        while self._server or not self._input_ended:
            source, line = self._next_line()
            if source is None and line is not None:
                self._from_host(line)
            elif source is not self._server:
                continue
            elif line == END:
                break
            elif line is not None:
                self._from_server(line)
            elif isinstance(source, _Child):
                return 1
            else:
                self._lose_service()
        return 0

    def _next_line(self) -> "tuple[Channel | _Child | None, bytes | None]":
        """Return a line and who sent it, None standing for the host. The line is None if that server is lost."""
        while (self._requests.are_waiting or self._input_ended) and not isinstance(self._server, _Child):
            with suppress(Empty):
                return self._lines.get(timeout=max(0, self._last_heard + QUIET - time.monotonic()))
            if not is_answering(self._files) and self._lines.empty():
                return self._server, None
            self._last_heard = time.monotonic()
        waited_for = self._lines.get()
        self._last_heard = time.monotonic()
        return waited_for

    def _from_host(self, line: bytes) -> None:
        self._input_ended = line == END
        line = line if self._input_ended else self._requests.note_sent(line)
        if self._server:
            self._send(line)
        elif self._requests.are_waiting:
            self._resume()

    def _from_server(self, line: bytes) -> None:
        self._last_heard = time.monotonic()
        if self._requests.note_received(line):
            self._losses = 0
            sys.stdout.buffer.write(line)
            sys.stdout.buffer.flush()

    def _lose_service(self) -> None:
        """An idle session starts no new service, so that `service stop` holds until there is work."""
        if self._server:
            self._server.close()
        self._server = None
        if self._requests.are_waiting:
            self._losses += 1
            self._resume()

    def _resume(self) -> None:
        if self._losses >= _MOST_LOSSES or not self.join_service():
            self._attach(_Child(self._arguments))
        for line in self._requests.to_repeat():
            self._send(line)
        if self._input_ended:
            self._send(END)

    def _attach(self, server: Channel | _Child) -> None:
        self._server, self._last_heard = server, time.monotonic()
        threading.Thread(target=self._read_server, args=(server,), daemon=True).start()

    def _send(self, line: bytes) -> None:
        assert self._server
        try:
            self._server.send_bytes(line)
        except OSError:
            self._server.close()  # Its reader then reports the loss.

    def _read_host(self) -> None:
        # A file of its own, since Python aborts at exit if a thread still holds the lock of sys.stdin.
        with suppress(OSError), open(sys.stdin.fileno(), "rb", closefd=False) as host:
            for line in host:
                self._lines.put((None, line if line.endswith(b"\n") else line + b"\n"))
        self._lines.put((None, END))

    def _read_server(self, server: Channel | _Child) -> None:
        try:
            while (line := server.recv_bytes()) != END:
                self._lines.put((server, line))
            self._lines.put((server, END))
        except (EOFError, OSError, ValueError):
            self._lines.put((server, None))
