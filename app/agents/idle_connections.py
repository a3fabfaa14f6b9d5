"""This module drops HTTP connections that ask nothing. Uvicorn times one out only after its first request."""

import asyncio
import time

from uvicorn.protocols.http.h11_impl import H11Protocol

BACKLOG = 128
"""A burst of this many connections is accepted before any can be dropped."""

_MOST_CONNECTIONS = 256
_IDLE_SECONDS = 10


class IdleDroppingProtocol(H11Protocol):
    """A connection that is not being answered goes after a while, or at once if newer ones need its place."""

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        self._idle_since = time.monotonic()
        self._timer = self.loop.call_later(_IDLE_SECONDS, self._drop_if_idle)
        if len(self.connections) > _MOST_CONNECTIONS:
            idle = (each for each in self.connections if isinstance(each, IdleDroppingProtocol) and each._is_idle())
            min(idle, key=lambda each: each._idle_since).transport.abort()

    def connection_lost(self, exc: Exception | None) -> None:
        self._timer.cancel()
        super().connection_lost(exc)

    def on_response_complete(self) -> None:
        self._idle_since = time.monotonic()
        super().on_response_complete()

    def _is_idle(self) -> bool:
        return not self.transport.is_closing() and (self.cycle is None or self.cycle.response_complete)

    def _drop_if_idle(self) -> None:
        if self._is_idle() and time.monotonic() - self._idle_since >= _IDLE_SECONDS:
            self.transport.abort()
        else:
            self._timer = self.loop.call_later(_IDLE_SECONDS, self._drop_if_idle)
