"""The one client through which every server is timed: JSON-RPC lines on a child's standard streams."""

import json
import subprocess
import time
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, Self


def resident_megabytes(pid: int) -> float:
    return int(subprocess.check_output(["ps", "-o", "rss=", "-p", str(pid)])) / 1024


class Server:
    def __init__(self, command: Sequence[str | Path], environment: Mapping[str, str]) -> None:
        started = time.perf_counter()
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
        self._process = subprocess.Popen(command, env=environment, cwd=environment["HOME"], **pipes)
        self._requests = 0
        hello = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "speed", "version": "1"}}
        self.request("initialize", hello)
        self.first_reply = time.perf_counter() - started
        self._send({"method": "notifications/initialized"})

    def request(self, method: str, parameters: Mapping[str, Any]) -> Any:
        self._requests += 1
        self._send({"id": self._requests, "method": method, "params": parameters})
        while (reply := json.loads(self._process.stdout.readline())).get("id") != self._requests:
            pass
        if "error" in reply or reply["result"].get("isError"):
            raise RuntimeError(reply)
        return reply["result"]

    def time_calls(self, tool: str, calls: Iterable[Mapping[str, Any]]) -> list[float]:
        """Seconds for each, one after another."""
        times = []
        for arguments in calls:
            started = time.perf_counter()
            self.request("tools/call", {"name": tool, "arguments": arguments})
            times.append(time.perf_counter() - started)
        return times

    def resident_megabytes(self) -> float:
        return resident_megabytes(self._process.pid)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._process.communicate(timeout=120)

    def _send(self, message: Mapping[str, Any]) -> None:
        self._process.stdin.write(json.dumps({"jsonrpc": "2.0", **message}).encode() + b"\n")
        self._process.stdin.flush()
