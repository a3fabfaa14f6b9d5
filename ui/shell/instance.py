"""Each home has one window. A second start brings the first forward."""

from hashlib import sha256

from PySide6.QtCore import QLockFile, QObject, Signal
from PySide6.QtNetwork import QLocalServer, QLocalSocket

from muniment.app.keys.home import Home


class Instance(QObject):
    """The socket carries nothing: a connection is the whole message."""

    summoned = Signal()

    def __init__(self, home: Home) -> None:
        super().__init__()
        home.path.mkdir(mode=0o700, parents=True, exist_ok=True)
        self._name = "muniment-" + sha256(bytes(home.path.resolve())).hexdigest()[:16]
        self._lock = QLockFile(str(home.path / "window.lock"))
        self._lock.setStaleLockTime(0)  # It is stale only when its process has gone.
        self._server = QLocalServer(self)
        self._server.setSocketOptions(QLocalServer.SocketOption.UserAccessOption)
        self._server.newConnection.connect(self._answer)

    def claim(self) -> bool:
        """Return False if another window has this home, and tell that window to come forward."""
        if not self._lock.tryLock(0) and self._lock.error() is QLockFile.LockError.LockFailedError:
            socket = QLocalSocket()
            socket.connectToServer(self._name)
            socket.waitForConnected(2_000)
            return False
        QLocalServer.removeServer(self._name)
        self._server.listen(self._name)
        return True

    def release(self) -> None:
        self._server.close()
        self._lock.unlock()

    def _answer(self) -> None:
        self._server.nextPendingConnection().deleteLater()
        self.summoned.emit()
