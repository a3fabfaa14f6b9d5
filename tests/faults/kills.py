"""SIGKILL at a random moment of real commands. Nothing acknowledged is lost, nothing is half done, the audit passes."""

import shutil
import signal
import subprocess
from collections import Counter
from contextlib import closing

from muniment.app.actions.workspace import Workspace
from muniment.app.keys.device import load_keys
from muniment.app.keys.home import Home
from muniment.app.store import schema
from muniment.app.store.database import Database
from tests.faults.processes import Machine, fork, next_release, write_records
from tests.support.forensics import holders


class Work:
    """`prepare` once; then, from a copy of what it left, `act` is killed and `check` says how far it had got."""

    def __init__(self, folder):
        self.folder = folder
        self.muniment = Machine(folder / "home", folder)

    def prepare(self):
        self.muniment.init()
        self.muniment("import", write_records(self.folder / "old.jsonl", 12, "Earlier"))
        self.pending = sorted(self.muniment.ids("proposed"))

    def audit(self):
        self.muniment("audit")


class Propose(Work):
    def act(self):
        return max(self.muniment.run("propose", f"A new claim, number {number}") for number in range(4))

    def check(self, replies):
        new = self.muniment.ids("proposed") - set(self.pending)
        assert {reply["id"] for reply in replies} <= new
        assert len(new) <= len(replies) + 1
        self.muniment("propose", "And one more")
        return "after" if new else "before"


class Review(Work):
    def act(self):
        run, unlock, (*several, successor) = self.muniment.run, self.muniment.unlock, self.pending
        return run("promote", *several, *unlock) or run("supersede", several[0], "--with", successor, *unlock)

    def check(self, replies):
        *several, successor = self.pending
        steps = [set(), set(several), {*several[1:], successor}]
        in_force = {record["id"] for record in self.muniment("list")}
        assert in_force in steps[len(replies) :]
        return "after" if in_force else "before"


class Import(Work):
    def prepare(self):
        super().prepare()
        self.command = ("import", write_records(self.folder / "new.jsonl", 60), "--adopt", *self.muniment.unlock)

    def act(self):
        return self.muniment.run(*self.command)

    def check(self, replies):
        adopted = len(self.muniment.ids("confirmed"))
        assert adopted in ([60] if replies else [0, 60])
        assert self.muniment.ids("proposed") == set(self.pending)
        assert self.muniment(*self.command)["added"] == 60 - adopted
        return "after" if adopted else "before"


class Sync(Work):
    """Each of two members has work that the other lacks."""

    mirror = "mirror"

    def prepare(self):
        super().prepare()
        dana, folder = self.muniment, self.folder
        self.teammate = lee = Machine(folder / "teammate", folder)
        if self.mirror.endswith(".git"):
            subprocess.run(["git", "init", "--quiet", "--bare", folder / self.mirror], check=True)
        dana.apart("team", "create", folder / self.mirror, *dana.unlock)
        dana("trust", "export", "-o", folder / "root")
        joining = ("--reviewer", "lee", "--trust", folder / "root", "--no-keyring", "-o", folder / "request")
        lee.apart("team", "join", folder / self.mirror, *joining, *lee.unlock)
        dana.apart("team", "admit", folder / "request", "--role", "reviewer", *dana.unlock)
        for member in (dana, lee):
            member.apart("sync")
        lee("promote", *self.pending, *lee.unlock)
        lee.apart("sync")
        dana("import", write_records(folder / "new.jsonl", 20))

    def act(self):
        return self.muniment.run("sync")

    def check(self, replies):
        received = self.muniment.ids("confirmed")
        assert received in ([set(self.pending)] if replies else [set(), set(self.pending)])
        self.teammate.apart("sync")
        assert len(self.teammate.ids("proposed")) in ([20] if replies else [0, 20])
        for member in (self.muniment, self.teammate):
            member.apart("sync")
        assert len(self.teammate.ids("proposed")) == 20
        assert self.muniment("list") == self.teammate("list")
        self.teammate("audit")
        return "after" if received else "before"


class SyncByGit(Sync):
    mirror = "mirror.git"


class Migration(Work):
    def act(self):
        with next_release(self.folder):
            return self.muniment.run("list")

    def check(self, replies):
        home = Home(self.muniment.home)
        database = Database(home.database, bytes.fromhex(load_keys(home, 1).store))
        with closing(database), database.transaction(write=False) as db:
            upgraded = schema.revision(db) != schema.SCHEMA
            traces = db.execute("SELECT count(*) FROM sqlite_master WHERE sql LIKE '%upgraded%'").fetchone()[0]
        assert traces == 2 * upgraded
        assert upgraded or not replies
        assert list(home.backups.glob("w-*_upgrade.*")) or not upgraded
        return "after" if upgraded else "before"

    def audit(self):
        with next_release(self.folder):
            assert self.muniment.ids("proposed") == set(self.pending)
            super().audit()


class Erase(Work):
    def prepare(self):
        super().prepare()
        self.memory = self.muniment("propose", "The customer zqxjwvk has left")["id"]
        self.muniment("backup")

    def act(self):
        return self.muniment.run("erase", self.memory, "--yes", *self.muniment.unlock)

    def check(self, replies):
        erased = self.muniment("show", self.memory)["standing"] == "erased"
        if not replies:
            self.muniment("rebuild")
        with Workspace.open() as workspace:
            assert bool(holders(workspace, "qxjwvk")) != erased
        assert erased or not replies
        return "after" if erased else "before"


class Init(Work):
    def prepare(self):
        pass

    def act(self):
        return self.muniment.run("init", "--reviewer", "dana", "--no-keyring", *self.muniment.unlock)

    def check(self, replies):
        if Home(self.muniment.home).has_workspace():
            return "after"
        assert not replies
        self.muniment.init()
        return "before"


class Restore(Work):
    def prepare(self):
        super().prepare()
        self.muniment("backup", "-o", self.folder / "backup")
        self.later = self.muniment("propose", "After the backup")["id"]
        self.command = ("restore", self.folder / "backup", "--replace", "--no-keyring", *self.muniment.unlock)

    def act(self):
        return self.muniment.run(*self.command)

    def check(self, replies):
        home = Home(self.muniment.home)
        if not home.has_workspace():
            self.muniment(*self.command)
        homes = [Machine(each, self.folder) for each in (*home.replaced.glob("*"), home.path)]
        held = [each.ids("proposed") for each in homes if Home(each.home).has_workspace()]
        assert {*self.pending, self.later} in held
        assert held[-1] == set(self.pending) or not replies
        return "after" if held[-1] == set(self.pending) else "before"


SHARES = {Propose: 100, Review: 100, Import: 100, Sync: 60, SyncByGit: 40, Migration: 100}
SHARES |= {Erase: 30, Init: 30, Restore: 40}


def kills(folder, random, scale):
    for kind, share in SHARES.items():
        live, kept = folder / kind.__name__, folder / "kept"
        work = kind(live)
        work.prepare()
        shutil.rmtree(kept, ignore_errors=True)
        shutil.copytree(live, kept)
        span, landed = _trial(work, kept, None)[0].seconds, Counter()
        while landed.total() < max(1, round(share * scale)):
            ended, moment = _trial(work, kept, random.uniform(0, span))
            if ended.status == -signal.SIGKILL:
                landed[moment] += 1
            else:
                span = (span + ended.seconds) / 2 if ended.seconds < span else span * 0.9
        yield f"{kind.__name__}: {landed.total()} kills, {landed['after']} of them after a commit"


def _trial(work, kept, kill_after):
    shutil.rmtree(work.folder)
    shutil.copytree(kept, work.folder)
    ended = fork(work.act, kill_after)
    assert ended.status in (0, -signal.SIGKILL), ended.err
    moment = work.check(ended.acknowledged())
    work.audit()
    return ended, moment
