"""This module keeps a mirror on one branch of a git remote, through `git` and the user's own credentials."""

import io
import random
import re
import shutil
import subprocess
import time
from collections.abc import Mapping, Sequence
from pathlib import Path

from muniment.app.git import run_git
from muniment.models.errors import Unavailable

BRANCH = "refs/heads/muniment"

_FETCHED = "refs/fetched/muniment"
_STAGED = "refs/staged"
_COMMITTER = b"Muniment <muniment@invalid> 0 +0000"  # The host is told no name unless it insists.
_ATTEMPTS = 8
_TIMEOUT = 600
# The empty push option cancels the user's own, which are meant for their code and which a host may refuse.
_OVERRIDES = ("gc.autoDetach=false", "http.lowSpeedLimit=1", "http.lowSpeedTime=60", "push.pushOption=")
_SETTINGS = tuple(word for setting in _OVERRIDES for word in ("-c", setting))
_IDENTIFY = "muniment-identify"
"""This file in the clone records that the host wants to know who commits."""
_NEW_REPOSITORY = ("init", "--quiet", "--bare", "--object-format=sha1")  # Whatever the default: hosts speak SHA-1.
_REMEDY = "Check that `git ls-remote` reaches it without a prompt. Work goes on here meanwhile."
_WANTS_IDENTITY = r"(?is)remote:.*\b(signed|signatures?|unsigned|gpg|committer|author|e-?mail)\b.*remote rejected"
_FAILURES = (
    (
        _WANTS_IDENTITY,
        "takes only signed commits, or only those of a committer that it knows",
        "Set git's user.name, user.email and user.signingKey as the host knows them, or exempt the branch `muniment`.",
    ),
    (
        "Please tell me who you are|no email was given|failed to sign|failed to write commit|Couldn't load public key",
        "wants a known or signed commit, which git cannot make here",
        "Set git's user.name, user.email and user.signingKey, and unlock the key: a sync never prompts.",
    ),
    (
        "hook declined|repository rule|push rule",
        "declined the push by a rule of its own",
        "Exempt the branch `muniment` from that rule. Work goes on here meanwhile.",
    ),
    (
        "corrupt|bad object|inflate|unable to unpack|missing (blob|tree|object)",
        "is corrupted, or its clone here is",
        "Run `muniment sync --check`, which clones anew. If that fails too, `muniment team move` to a new repository.",
    ),
    (
        r"Authentication failed|could not read (Username|Password)|Permission denied \(",
        "refused the login",
        "Give git a credential helper or an SSH agent that has it: a sync never prompts. Work goes on here meanwhile.",
    ),
    (
        "returned error: 403|remote rejected",
        "refused access",
        "Every member must be allowed to fetch and push the branch `muniment`. Work goes on here meanwhile.",
    ),
)
"""Each row holds what git says, what that means, and the remedy."""


class _IdentityWanted(Unavailable):
    """The host refused a commit for being unsigned or anonymous."""


class GitRemote:
    """This keeps a bare clone in `cache`, which one process at a time may use. Nothing is checked out or merged."""

    def __init__(self, url: str, cache: Path) -> None:
        self.url = url
        self._cache = cache
        self._tip: str | None = None
        """This is empty while the branch does not exist, and None before the first fetch."""

    def create(self) -> None:
        path = Path(self.url)
        if path.is_absolute() and not (path.exists() and any(path.iterdir())):
            self._run(*_NEW_REPOSITORY, "--", self.url)

    def index(self, folder: str) -> dict[str, str]:
        listing = self._git("ls-tree", "-z", tip, f"{folder}/") if (tip := self._fetch()) else b""
        entries = (line.partition("\t") for line in listing.decode(errors="replace").split("\0") if line)
        return {name: about.split()[2] for about, _, name in entries if about.split()[1] == "blob"}

    def get(self, names: Sequence[str]) -> dict[str, bytes]:
        if not names or not (tip := self._known_tip()):
            return {}
        replies = io.BytesIO(self._git("cat-file", "--batch", feed="".join(f"{tip}:{n}\n" for n in names).encode()))
        found = {}
        for name in names:
            size = replies.readline().split()[-1]
            if size.isdigit():
                found[name] = replies.read(int(size) + 1)[:-1]
        return found

    def put(self, files: Mapping[str, bytes]) -> None:
        """Push one commit. Writers use different names, so a lost race needs only the same commit on the new tip."""
        for attempt in range(_ATTEMPTS):
            base = self._known_tip()
            commit = self._commit(base, files)
            try:
                self._git("push", "--quiet", "--no-verify", "--no-signed", "--", self.url, f"{commit}:{BRANCH}")
            except Unavailable as failure:
                if isinstance(failure, _IdentityWanted) and not (self._cache / _IDENTIFY).exists():
                    (self._cache / _IDENTIFY).touch()
                    continue
                time.sleep(random.uniform(0, 0.05 * 2**attempt))
                if self._fetch() == base and attempt:
                    raise
                self._require_untouched(base, files)
            else:
                self._git("update-ref", _FETCHED, commit)
                self._tip = commit
                return
        raise Unavailable(f"The mirror at {self.url} is too busy with other members' pushes.", "Sync again shortly.")

    def _known_tip(self) -> str:
        return self._fetch() if self._tip is None else self._tip

    def _fetch(self) -> str:
        if self._tip is None:
            self._prepare_cache()
        # As a pattern, the branch may be absent. Others whose names start with it come along, and are ignored.
        self._git("fetch", "--quiet", "--prune", "--no-tags", "--", self.url, f"+{BRANCH}*:{_FETCHED}*")
        refs = self._git("for-each-ref", "--format=%(refname) %(objectname)", _FETCHED).decode(errors="replace")
        self._tip = dict(line.split(" ") for line in refs.split("\n") if line).get(_FETCHED, "")
        return self._tip

    def _prepare_cache(self) -> None:
        """Clear up after a killed process, or start afresh if it left the clone unreadable."""
        for lock in (*self._cache.glob("*.lock"), *self._cache.glob("ref*/**/*.lock")):
            lock.unlink(missing_ok=True)
        try:
            self._git("for-each-ref")
        except Unavailable:
            shutil.rmtree(self._cache, ignore_errors=True)
            self._run(*_NEW_REPOSITORY, "--template=", "--", str(self._cache))

    def _commit(self, base: str, files: Mapping[str, bytes]) -> str:
        script = [b"reset %b\ncommit %b\nmark :1\n" % ((_STAGED.encode(),) * 2)]
        script += [b"committer %b\ndata 5\nSync\n" % _COMMITTER, f"from {base}\n".encode() if base else b""]
        script += [b"M 100644 inline %b\ndata %d\n%b\n" % (n.encode(), len(data), data) for n, data in files.items()]
        made = self._git("fast-import", "--quiet", "--force", feed=b"".join(script) + b"get-mark :1\n").decode().strip()
        return self._as_the_user(made, base) if (self._cache / _IDENTIFY).exists() else made

    def _as_the_user(self, commit: str, base: str) -> str:
        """Make the same commit under the user's own name, and sign it if their git is set up to sign."""
        key = self._git("config", "--default=", "user.signingKey").strip()
        signs = key or self._git("config", "--default=false", "--type=bool", "commit.gpgSign").strip() == b"true"
        options = [*(["-p", base] if base else []), *(["--gpg-sign"] if signs else [])]
        return self._git("commit-tree", *options, "-m", "Sync", f"{commit}^{{tree}}").decode().strip()

    def _require_untouched(self, base: str, files: Mapping[str, bytes]) -> None:
        """The push of a sync that was killed can land late. Others may have read it, so it must not be replaced."""
        if not self._tip:
            return
        changes = ("diff-tree", "-r", "--name-only", base) if base else ("ls-tree", "-r", "--name-only")
        if self._git(*changes, self._tip, "--", *files):
            raise Unavailable(f"The mirror at {self.url} changed during this sync.", "Sync again.")

    def _git(self, *arguments: str, feed: bytes = b"") -> bytes:
        return self._run(f"--git-dir={self._cache}", *_SETTINGS, *arguments, feed=feed)

    def _run(self, *arguments: str, feed: bytes = b"") -> bytes:
        try:
            return run_git(*arguments, feed=feed, timeout=_TIMEOUT)
        except FileNotFoundError:
            raise Unavailable("A git mirror needs the `git` program.", "Install it, and put it on PATH.") from None
        except subprocess.TimeoutExpired:
            raise Unavailable(f"The mirror at {self.url} did not answer.", _REMEDY) from None
        except subprocess.CalledProcessError as failure:
            raise self._explained(failure.stderr) from None

    def _explained(self, complaint: bytes) -> Unavailable:
        whole = " ".join(complaint.decode(errors="replace").split())
        said = whole[:400].rstrip(".")
        for pattern, meaning, remedy in _FAILURES:
            if re.search(pattern, whole):
                kind = _IdentityWanted if pattern is _WANTS_IDENTITY else Unavailable
                return kind(f"The mirror at {self.url} {meaning}. Git says: {said}.", remedy)
        return Unavailable(f"The mirror at {self.url} cannot be reached. Git says: {said}.", _REMEDY)
