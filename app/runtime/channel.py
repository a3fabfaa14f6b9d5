"""A channel is a connection to the service that carries whole messages.

The service uses `multiprocessing.connection` on every system. Importing that takes longer than all the rest of a hook,
so on POSIX a client speaks the same framing over a bare socket.
"""

import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Protocol
else:
    Protocol = object

_SOCKET_TIMEOUT = 5


class Channel(Protocol):
    """Each method raises OSError or EOFError once the other side has gone."""

    def send_bytes(self, message: bytes, /) -> None: ...
    def recv_bytes(self) -> bytes: ...
    def poll(self, timeout: float | None, /) -> bool: ...
    def close(self) -> None: ...


if sys.platform == "win32":

    def dial(endpoint: str) -> Channel:
        from multiprocessing.connection import Client

        return Client(endpoint)

else:
    import _socket
    import select

    def dial(endpoint: str) -> Channel:
        return _SocketChannel(endpoint)

    class _SocketChannel:
        def __init__(self, endpoint: str) -> None:
            self._socket = _socket.socket(_socket.AF_UNIX)
            self._socket.settimeout(_SOCKET_TIMEOUT)
            try:
                self._socket.connect(endpoint)
            except OSError:
                self._socket.close()
                raise

        def send_bytes(self, message: bytes) -> None:
            self._socket.sendall(len(message).to_bytes(4) + message)

        def recv_bytes(self) -> bytes:
            self.poll(None)
            return self._read(int.from_bytes(self._read(4)))

        def poll(self, timeout: float | None) -> bool:
            if self._socket.fileno() < 0:
                raise EOFError
            return bool(select.select([self._socket], [], [], timeout)[0])

        def close(self) -> None:
            """Shut the socket down first, which wakes a thread that is waiting to read."""
            try:
                self._socket.shutdown(_socket.SHUT_RDWR)
            except OSError:
                pass
            finally:
                self._socket.close()

        def _read(self, size: int) -> bytes:
            data = bytearray()
            while len(data) < size:
                if not (more := self._socket.recv(min(size - len(data), 2**18))):
                    raise EOFError
                data += more
            return bytes(data)
