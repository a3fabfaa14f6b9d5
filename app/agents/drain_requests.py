"""At the end of input the SDK drops calls in progress, so the end is held back until each has its answer."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

import anyio
from anyio.abc import ObjectReceiveStream, ObjectSendStream
from mcp import types
from mcp.shared.message import SessionMessage

if TYPE_CHECKING:
    from mcp.shared._stream_protocols import ReadStream, WriteStream

_LONGEST_WAIT = 15


@dataclass
class Requests(ObjectReceiveStream[SessionMessage | Exception]):
    incoming: "ReadStream[SessionMessage | Exception]"
    unanswered: set[object]

    async def receive(self) -> SessionMessage | Exception:
        try:
            item = await self.incoming.receive()
        except anyio.EndOfStream:
            with anyio.move_on_after(_LONGEST_WAIT):
                while self.unanswered:
                    await anyio.sleep(0.01)
            raise
        match getattr(item, "message", None):
            case types.JSONRPCRequest(id=request):
                self.unanswered.add(request)
            case types.JSONRPCNotification(
                method="notifications/cancelled", params={"requestId": int() | str() as its}
            ):
                self.unanswered.discard(its)
        return item

    async def aclose(self) -> None:
        await self.incoming.aclose()


@dataclass
class Replies(ObjectSendStream[SessionMessage]):
    outgoing: "WriteStream[SessionMessage]"
    unanswered: set[object]

    async def send(self, item: SessionMessage) -> None:
        await self.outgoing.send(item)
        if isinstance(item.message, types.JSONRPCResponse | types.JSONRPCError):
            self.unanswered.discard(item.message.id)

    async def aclose(self) -> None:
        await self.outgoing.aclose()
