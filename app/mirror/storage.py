"""This module says what a mirror's storage must do, and which kind of storage a URL names."""

import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Protocol
from urllib.parse import parse_qsl, urlsplit

from muniment.models.errors import BadInput

_GIT_SCHEMES = frozenset({"file", "git", "http", "https", "ssh"})
_SCP_LIKE = re.compile(r"([\w.-]+@)?[\w.-]{2,}:(?!//)")  # One letter before the colon is a Windows drive.
_KINDS = "Give a git URL, a path ending in .git, s3://BUCKET/PREFIX, or a folder."


class Storage(Protocol):
    """A storage holds files, named by slash paths. Every failure to reach them is `Unavailable`."""

    def create(self) -> None:
        """Make the place, where that is ours to do."""

    def index(self, folder: str) -> dict[str, str]:
        """Look anew, and give each file directly in the folder with a tag that changes when it does."""

    def get(self, names: Sequence[str]) -> dict[str, bytes]:
        """Return those of the files that exist, at least as new as the last `index` found them."""

    def put(self, files: Mapping[str, bytes]) -> None:
        """Write each file whole or not at all. The last is never visible before the others."""


def locate(typed: str) -> str:
    """Return the URL in the form that is stored, which means the same from any working folder."""
    url = typed.strip()
    if not url or url.startswith("-") or not url.isprintable():
        raise BadInput("That is not a mirror's address.", _KINDS)
    if "://" not in url:
        return url if _SCP_LIKE.match(url) else str(Path(url).expanduser().absolute())
    try:
        parts = urlsplit(url)
    except ValueError:
        raise BadInput("That is not a mirror's address.", _KINDS) from None
    if parts.password:
        raise BadInput("The address holds a password.", "Leave it out: git's and S3's own credentials are used.")
    if parts.scheme not in _GIT_SCHEMES and not (parts.scheme == "s3" and parts.netloc):
        raise BadInput(f"{url[:80]} is not a kind of mirror that Muniment knows.", _KINDS)
    if parts.scheme == "s3" and {name for name, _ in parse_qsl(parts.query)} - {"endpoint", "region"}:
        raise BadInput("An S3 address takes only `endpoint` and `region`.", "Write ?endpoint=https://…&region=….")
    return parts.scheme + url[len(parts.scheme) :]


def connect(url: str, cache: Path) -> Storage:
    """Open the storage at a URL from `locate`. `cache` is a folder that may be filled, and lost at any time."""
    if not url.startswith("s3://") and ("://" in url or url.endswith(".git") or _SCP_LIKE.match(url)):
        from muniment.app.mirror.git import GitRemote

        return GitRemote(url, cache)
    from muniment.app.mirror.objects import Bucket, Folder

    return Bucket(url) if url.startswith("s3://") else Folder(url)
