"""Real `muniment` processes, forked from a warm one so that a trial's time goes to the work and not to imports."""

import contextlib
import io
import json
import os
import resource
import shutil
import signal
import sys
import tempfile
import time
import traceback
from dataclasses import dataclass
from pathlib import Path

from muniment.app.cli.root import run
from muniment.app.keys import vault
from muniment.app.runtime.service_files import SWITCH
from muniment.app.store import schema

CRASHED = 70
PASSPHRASE = "an invented passphrase"
SPARE_MEMORY = 2**30

NEXT_RELEASE = """
from alembic import op

revision, down_revision = "9000", "{current}"


def upgrade():
    op.execute("CREATE TABLE upgraded (id VARCHAR, signed BLOB)")
    for _ in range(40):
        op.execute("INSERT INTO upgraded SELECT id, signed FROM event")
    op.execute("ALTER TABLE event ADD COLUMN upgraded INTEGER")
    op.execute("UPDATE event SET upgraded = 1")
"""


@dataclass
class Ended:
    status: int
    """Negative if a signal ended it."""
    out: str
    err: str
    seconds: float
    cpu_seconds: float

    def acknowledged(self):
        """The replies that it got as far as printing whole."""
        return [json.loads(line) for line in self.out.split("\n")[:-1]]

    def failed_clearly(self, remedy=""):
        return self.status == 1 and self.err.startswith("muniment: ") and remedy in self.err


def fork(work, kill_after=None):
    """`work` returns an exit status. A kill reaches the processes that it started, as a closed terminal's would."""
    with tempfile.TemporaryFile() as out, tempfile.TemporaryFile() as err:
        sys.stdout.flush()
        started = time.monotonic()
        if not (child := os.fork()):
            os.setpgid(0, 0)
            os.dup2(out.fileno(), 1)
            os.dup2(err.fileno(), 2)
            sys.stdout.reconfigure(line_buffering=True)
            _end_with(work)
        os.setpgid(child, child)
        if kill_after is not None:
            time.sleep(kill_after)
            os.killpg(child, signal.SIGKILL)
        _, status, used = os.wait4(child, 0)
        out.seek(0), err.seek(0)
        printed = (file.read().decode(errors="replace") for file in (out, err))
        times = time.monotonic() - started, used.ru_utime + used.ru_stime
        return Ended(os.waitstatus_to_exitcode(status), *printed, *times)


def cap(seconds):
    """On this process's CPU time, and on how much more memory it may map."""
    mapped = int(Path("/proc/self/statm").read_text().split()[0]) * resource.getpagesize()
    resource.setrlimit(resource.RLIMIT_AS, (mapped + SPARE_MEMORY,) * 2)
    resource.setrlimit(resource.RLIMIT_CPU, (seconds,) * 2)


def _end_with(work):
    status = CRASHED
    try:
        status = work() or 0
    except BaseException:
        traceback.print_exc()
    finally:
        sys.stdout.flush()
        os._exit(status)


class Machine:
    """One home, and the command line pointed at it."""

    def __init__(self, home, folder):
        self.home = home
        folder.mkdir(parents=True, exist_ok=True)
        (folder / "passphrase").write_text(PASSPHRASE + "\n")
        self.unlock = ("--passphrase-file", folder / "passphrase")

    def run(self, *arguments):
        os.environ["MUNIMENT_HOME"] = str(self.home)
        return run([*map(str, arguments), "--json"])

    def captured(self, *arguments):
        """In this process, which warms it."""
        with contextlib.redirect_stdout(io.StringIO()) as out, contextlib.redirect_stderr(io.StringIO()) as err:
            return self.run(*arguments), out.getvalue(), err.getvalue()

    def __call__(self, *arguments):
        status, out, err = self.captured(*arguments)
        assert status == 0, f"{arguments[0]}: {out} {err}"
        return json.loads(out)

    def attempt(self, *arguments):
        return fork(lambda: self.run(*arguments))

    def apart(self, *arguments):
        """For the mirror's libraries, whose threads would not survive a later fork. It must succeed."""
        ended = self.attempt(*arguments)
        assert ended.status == 0, f"{arguments[0]}: {ended.err}"
        return ended.acknowledged()[0]

    def init(self):
        return self("init", "--reviewer", "dana", "--no-keyring", *self.unlock)

    def ids(self, state):
        return {record["id"] for record in self("list", "--state", state)}


def isolate(folder):
    """Nothing of the user's is touched, and no time goes to Argon2."""
    for name in [name for name in os.environ if name.startswith(("XDG_", "MUNIMENT_", "DBUS_"))]:
        del os.environ[name]
    os.environ |= {"HOME": str(folder), SWITCH: "off"}
    os.chdir(folder)
    vault.NEW_SLOT = vault.Slot(salt="", iterations=1, memory_kib=32)


def write_records(path, count, word="Imported"):
    lines = (
        json.dumps({"content": f"{word} fact number {number} about service {number % 7}"}) for number in range(count)
    )
    path.write_text("\n".join(lines))
    return path


@contextlib.contextmanager
def next_release(folder):
    """Only one schema has been released, so the migration under test is an invented one."""
    was = schema.SCHEMA, schema.MIGRATIONS
    migrations = shutil.copytree(schema.MIGRATIONS, folder / "migrations", dirs_exist_ok=True)
    (migrations / "versions" / "9000_invented.py").write_text(NEXT_RELEASE.format(current=was[0]))
    schema.SCHEMA, schema.MIGRATIONS = "9000", migrations
    try:
        yield
    finally:
        schema.SCHEMA, schema.MIGRATIONS = was
