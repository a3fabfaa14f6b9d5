"""This module defines the names and bytes of a mirror's files. Neither tells the host a text, a scope or a name.

    WORKSPACE/index/GENERATION-keys-ID          team keys, encrypted to the members' devices
    WORKSPACE/index/GENERATION-tip-WRITER       how many segments that writer has finished, and the bodies it lacks
    WORKSPACE/GENERATION/WRITER/FOLDER/NUMBER   a segment: events, encrypted to the team key
    invitations/ID                              what a person's next device needs, encrypted to a one-time code

A file is one line, `muniment/1 LENGTH SHA256`, and then an age file of zstd-compressed JSON. That line is what tells
a damaged file from one that is encrypted to a key which this device lacks.
"""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple, TypeVar

import zstandard

from muniment.app.ledger import age
from muniment.app.ledger.encoding import digest
from muniment.models.errors import UpgradeNeeded
from muniment.models.mirror import Harm, MirrorDamaged, Problem, Stored

KEYS, TIP = "keys", "tip"

_VERSION = 1
_PER_FOLDER = 200  # Git rewrites a folder's whole listing for each file added to it.
_LARGEST = 64 * 2**20

S = TypeVar("S", bound=Stored)


class Indexed(NamedTuple):
    generation: int
    kind: str
    id: str


@dataclass(frozen=True)
class Layout:
    workspace: str
    generation: int

    @property
    def index(self) -> str:
        return f"{self.workspace}/index"

    def indexed(self, kind: str, its_id: str) -> str:
        return f"{self.index}/{self.generation}-{kind}-{its_id}"

    def segment(self, writer: str, number: int) -> str:
        return f"{self.workspace}/{self.generation}/{writer}/{number // _PER_FOLDER}/{number}"


def parse_indexed(name: str) -> Indexed | None:
    """Parse the name of a file in the index. Return None for anything else that lands in a shared folder."""
    match = re.fullmatch(rf"([1-9][0-9]{{0,8}})-({KEYS}|{TIP})-([a-z]+)", name.rpartition("/")[2])
    return Indexed(int(match[1]), match[2], match[3]) if match else None


def pack(value: Stored, recipients: Iterable[str]) -> bytes:
    sealed = age.encrypt(zstandard.compress(value.model_dump_json(exclude_none=True).encode()), recipients)
    return f"muniment/{_VERSION} {len(sealed)} {digest(value.name.encode(), sealed)}\n".encode() + sealed


def intact(name: str, data: bytes | None) -> bytes:
    """Return the age file inside, if its length and hash are right. This check needs no key."""
    if not data:
        raise damaged(Harm.TRUNCATED, name, "is missing" if data is None else "is empty")
    line, _, sealed = data.partition(b"\n")
    match = re.fullmatch(rb"muniment/(\d{1,4}) (\d{1,12}) ([0-9a-f]{64})", line)
    ends_in_first_line = line.startswith(b"muniment/") and not sealed
    if ends_in_first_line or (match and len(sealed) < int(match[2])):
        raise damaged(Harm.TRUNCATED, name, "is cut short")
    if not match or (int(match[2]), match[3].decode()) != (len(sealed), digest(name.encode(), sealed)):
        raise damaged(Harm.CORRUPTED, name, "is not what was written")
    if int(match[1]) > _VERSION:
        raise UpgradeNeeded(f"The mirror's file {name}")
    return sealed


def unpack(model: type[S], name: str, data: bytes | None, identities: Sequence[age.Identity]) -> S:
    """Decrypt and parse a file, or raise `MirrorDamaged` or `age.NotForUs`."""
    try:
        compressed = age.decrypt(intact(name, data), identities)
        if not 0 <= zstandard.frame_content_size(compressed) <= _LARGEST:
            raise damaged(Harm.CORRUPTED, name, "is larger than any that Muniment writes")
        value = model.model_validate_json(zstandard.decompress(compressed))
    except (ValueError, zstandard.ZstdError):
        raise damaged(Harm.CORRUPTED, name, "cannot be read") from None
    if value.name != name:
        raise damaged(Harm.CORRUPTED, name, "is a copy of another file")
    return value


def damaged(harm: Harm, name: str, detail: str) -> MirrorDamaged:
    return MirrorDamaged(Problem(harm=harm, file=name, detail=detail))
