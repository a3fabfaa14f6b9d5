"""What goes wrong around a process: flipped bytes, the clock, an upgrade under it, and the disk."""

import json
import shutil
import subprocess
import sys
import time
from collections import Counter
from pathlib import Path

from muniment.models.instants import DAY
from tests.faults.processes import Machine, fork, next_release, write_records
from tests.support.forensics import flip

RULE = "Never migrate on Fridays"
PACKET = ("packet", "--purpose", "migrate", "--recipient", "codex")


def lived_in(home, folder):
    muniment = Machine(home, folder)
    muniment.init()
    muniment("promote", muniment("propose", RULE)["id"], *muniment.unlock)
    muniment("import", write_records(folder / "records.jsonl", 30))
    muniment(*PACKET)
    return muniment


def flips(folder, random, scale):
    """Whatever is flipped, a command gives the right answer or a clear failure, and the audit knows of the database."""
    muniment = lived_in(folder / "home", folder)
    kept, outcomes = shutil.copytree(muniment.home, folder / "kept"), Counter()
    files = sorted(path.relative_to(kept) for path in kept.rglob("*") if path.is_file() and path.stat().st_size)
    for trial in range(max(len(files), round(120 * scale))):
        shutil.rmtree(muniment.home)
        shutil.copytree(kept, muniment.home)
        file = muniment.home / (files[trial % len(files)] if trial < 60 else "memory.db")
        flip(file, offset := random.randrange(file.stat().st_size))
        audit, packet = muniment.attempt("audit"), muniment.attempt(*PACKET)
        review = muniment.attempt("promote", "m-none", *muniment.unlock)
        for ended in (audit, packet, review):
            assert ended.status == 0 or ended.failed_clearly(), (file.name, offset, ended.err)
        assert packet.status or [item["content"] for item in packet.acknowledged()[0]["items"]] == [RULE]
        assert audit.status or file.name != "memory.db", offset
        outcomes["failed the audit" if audit.status else "passed it"] += 1
    yield f"Flipped bytes: {outcomes.total()}, no wrong packet; {dict(outcomes)}"


def clock(folder, random, scale):
    muniment = lived_in(folder / "home", folder)
    backups, old = muniment("backup", "--list"), muniment("list")[0]["id"]
    for days in (1, 400, 15_000):

        def in_the_past(back=days * DAY * 1_000_000, days=days, old=old):
            real = time.time_ns
            time.time_ns = lambda: real() - back
            new = muniment("propose", f"Migrate only on day {days}", "--supersedes", old)["id"]
            muniment("promote", new, *muniment.unlock)
            assert [item["id"] for item in muniment(*PACKET)["items"]] == [new]
            problems = json.loads(muniment.captured("audit")[1])["problems"]
            assert ["ahead of this computer's clock" in each for each in problems] == ([True] if days > 1 else [])
            print(json.dumps(new))

        ended = fork(in_the_past)
        assert ended.status == 0, ended.err
        (old,) = ended.acknowledged()
        assert [record["id"] for record in muniment("list")] == [old]
        muniment("audit")
    kept = muniment("backup", "--list")
    assert backups
    assert all(backup in kept for backup in backups), (backups, kept)
    yield "A clock set back 1, 400 and 15,000 days: decisions hold at once, and afterwards"


def upgrade(folder, random, scale):
    muniment = lived_in(folder / "home", folder)
    command = [Path(sys.executable).with_name("muniment"), "mcp", "--agent", "codex"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as server:

        def send(**message):
            print(json.dumps({"jsonrpc": "2.0", **message}), file=server.stdin, flush=True)
            return json.loads(server.stdout.readline())["result"] if "id" in message else None

        def call(tool, **arguments):
            result = send(id=tool, method="tools/call", params={"name": tool, "arguments": arguments})
            return result.get("isError", False), result["content"][0]["text"]

        client = {"name": "faults", "version": "1"}
        send(
            id=0,
            method="initialize",
            params={"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": client},
        )
        send(method="notifications/initialized")
        receipt = json.loads(call("propose", content="Before the upgrade")[1])
        with next_release(folder):
            before = muniment.ids("proposed")
            for failed, text in (call("propose", content="After the upgrade"), call("get_packet", purpose="migrate")):
                assert failed, text
                assert "restart" in text, text
            assert receipt["id"] in before
            assert muniment.ids("proposed") == before
            muniment("audit")
    yield "An old MCP server after an upgrade: it refuses, and says to restart"


def disk(folder, random, scale):
    """It mounts a small disk, so it runs in a mount namespace of its own."""
    (mounted := folder / "disk").mkdir()

    def mount(options):
        subprocess.run(["mount", "-t", "tmpfs", "-o", options, "small", mounted], check=True)

    mount("size=8m")
    try:
        muniment, failures = lived_in(mounted / "home", folder), 0
        trials = max(3, round(40 * scale))
        for trial in range(trials):
            room = 0 if trial == 0 else random.randrange(300_000)
            (mounted / "filler").write_bytes(bytes(shutil.disk_usage(mounted).free - room))
            before = muniment.home.joinpath("reviewer.vault").read_bytes()
            attempts = _writes(muniment, folder, trial)
            (mounted / "filler").unlink()
            failures += _account_for(muniment, attempts, "space")
            assert muniment.home.joinpath("reviewer.vault").read_bytes() == before
        assert failures
        yield f"A disk with 0 to 300 kB free: {4 * trials} writes, of which {failures} failed clearly and whole"

        mount("remount,ro")
        attempts = _writes(muniment, folder, trials)
        mount("remount,rw")
        assert _account_for(muniment, attempts, "permissions") == len(attempts)
        yield "A read-only folder: every write failed clearly"
    finally:
        subprocess.run(["umount", mounted], check=True)


def _writes(muniment, folder, trial):
    """Each attempt, with a word of what it writes and how many memories that makes."""
    records = write_records(folder / "more.jsonl", 8, f"Batch{trial}x")
    adopted = write_records(folder / "adopted.jsonl", 3, f"Adopted{trial}x")
    return [
        (muniment.attempt("propose", f"Single{trial}x claim"), f"Single{trial}x", 1),
        (muniment.attempt("import", records), f"Batch{trial}x", 8),
        (muniment.attempt("import", adopted, "--adopt", *muniment.unlock), f"Adopted{trial}x", 3),
        (muniment.attempt("backup"), "nothing", 0),
    ]


def _account_for(muniment, attempts, remedy):
    contents = [
        record["content"] for state in ("proposed", "confirmed") for record in muniment("list", "--state", state)
    ]
    for ended, word, count in attempts:
        assert ended.status == 0 or ended.failed_clearly(remedy), ended.err
        assert sum(word in content for content in contents) == (0 if ended.status else count), (word, ended)
    muniment("audit")
    return sum(bool(ended.status) for ended, _, _ in attempts)
