"""Reading a home as someone with its store key and a disk editor would: every page, used or not, and the log."""

import zipfile

from cryptography.hazmat.primitives.ciphers import Cipher, algorithms, modes

from muniment.models.safety import BACKUP_SUFFIX

PAGE = 4096
_RESERVED = 80  # SQLCipher 4 ends each page with its IV and a SHA-512 HMAC.
_LOG_HEADER, _FRAME_HEADER = 32, 24


def holders(workspace, *needles):
    """The names of the files in the home that hold any of these, once decrypted."""
    key = bytes.fromhex(workspace.keys.store)
    wanted = [each.lower().encode() if isinstance(each, str) else each.lower() for each in needles]
    files = (path for path in workspace.home.path.rglob("*") if path.is_file())
    return {path.name for path in files if any(map(_plain(path, key).lower().__contains__, wanted))}


def flip(path, offset):
    with path.open("r+b") as file:
        file.seek(offset)
        (byte,) = file.read(1)
        file.seek(offset)
        file.write(bytes([byte ^ 0x20]))


def tamper(workspace, statement, *parameters):
    with workspace.database.transaction(write=True) as db:
        assert db.execute(statement, parameters).rowcount


def _plain(path, key):
    if path.suffix == BACKUP_SUFFIX:
        with zipfile.ZipFile(path) as archive:
            return archive.read("label.json") + _pages(archive.read("ledger.db"), key)
    data = path.read_bytes()
    if path.name.endswith("-wal"):
        frames = (data[at : at + _FRAME_HEADER + PAGE] for at in range(_LOG_HEADER, len(data), _FRAME_HEADER + PAGE))
        return b"".join(_page(frame[_FRAME_HEADER:], key, int.from_bytes(frame[:4])) for frame in frames)
    return _pages(data, key) if path.suffix == ".db" else data


def _pages(data, key):
    return b"".join(_page(data[at : at + PAGE], key, at // PAGE + 1) for at in range(0, len(data), PAGE))


def _page(page, key, number):
    start = 16 if number == 1 else 0  # The salt.
    vector = page[-_RESERVED : -_RESERVED + 16]
    return Cipher(algorithms.AES(key), modes.CBC(vector)).decryptor().update(page[start:-_RESERVED])
