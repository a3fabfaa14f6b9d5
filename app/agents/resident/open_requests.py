"""The thin MCP client remembers these messages, so that it can move a session to another server."""

import json
import os

_SAVING = ("propose", "submit_return")
_Id = int | str


class OpenRequests:
    """It looks only at well-formed messages. Anything else passes through, and the SDK answers it."""

    def __init__(self) -> None:
        self._handshake: list[bytes] = []
        self._handshake_id: _Id | None = None
        self._unanswered: dict[_Id, bytes] = {}
        self._repeats_handshake = False

    @property
    def are_waiting(self) -> bool:
        return bool(self._unanswered)

    def note_sent(self, line: bytes) -> bytes:
        """Return the line to send. A call that saves is given a request id, so that repeating it adds nothing."""
        match message := _parsed(line):
            case {"method": "initialize", "id": int() | str() as its_id}:
                self._handshake, self._handshake_id = [line], its_id
            case {"method": "notifications/initialized"}:
                self._handshake.append(line)
            case {"method": "notifications/cancelled", "params": {"requestId": int() | str() as its_id}}:
                self._unanswered.pop(its_id, None)
            case {"method": "tools/call", "params": {"name": tool, "arguments": dict() as arguments}}:
                if tool in _SAVING and arguments.get("request_id") in (None, ""):
                    arguments["request_id"] = os.urandom(12).hex()
                    line = json.dumps(message).encode() + b"\n"
        match message:
            case {"jsonrpc": "2.0", "method": str(), "id": int() | str() as its_id}:
                self._unanswered[its_id] = line
        return line

    def note_received(self, line: bytes) -> bool:
        """Return whether the host should get this line. It must not get a second answer to its handshake."""
        match _parsed(line):
            case {"id": int() | str() as its_id, **rest} if "method" not in rest:
                if self._repeats_handshake and its_id == self._handshake_id:
                    self._repeats_handshake = False
                    return False
                self._unanswered.pop(its_id, None)
        return True

    def to_repeat(self) -> list[bytes]:
        """Return what a new server must be sent, in order."""
        waiting = list(self._unanswered.values())
        self._repeats_handshake = bool(self._handshake) and self._handshake[0] not in waiting
        return [*self._handshake, *(line for line in waiting if line not in self._handshake)]


def _parsed(line: bytes) -> object:
    try:
        return json.loads(line)
    except (ValueError, RecursionError):
        return None
