"""Mutated input for each parser. It may be refused; it may not crash, hang, or have its text repeated in an error."""

import json
import shutil
import signal
import traceback
from collections import Counter
from contextlib import closing
from random import Random

from muniment.app.actions.workspace import Workspace
from muniment.models.errors import MunimentError
from tests.faults import samples, targets
from tests.faults.mishaps import PACKET
from tests.faults.processes import Machine, cap, fork

SHARES = {targets.Importers: 6_000, targets.Returns: 2_000, targets.Envelopes: 2_000, targets.Segments: 3_000}
SHARES |= {targets.Hook: 1_000, targets.Backups: 2_000}
READERS = (("inbox",), ("list",), ("log",), ("loops",), ("search", "deploy"), (*PACKET, "--budget", "900000"))

_ROUND = 100
_SECONDS_A_CASE = 5


class Hang(BaseException):
    """Passes through any handler of ours."""


def fuzz(folder, random, scale):
    muniment = _prepared(folder)
    kept, faults = shutil.copytree(muniment.home, folder / "kept"), {}
    for kind, share in SHARES.items():
        outcomes, total = Counter(), max(1, round(share * scale))
        for done in range(0, total, _ROUND):
            shutil.rmtree(muniment.home)
            shutil.copytree(kept, muniment.home)
            work = (kind, muniment, folder, Random(random.random()), min(_ROUND, total - done))
            ended = fork(lambda work=work: _round(*work))
            assert ended.status == 0, ended.err
            (report,) = ended.acknowledged()
            outcomes.update(report["outcomes"])
            faults = report["faults"] | faults
        yield f"{kind.__name__}: {total:,} inputs, {dict(sorted(outcomes.items()))}"
    assert not faults, "".join(f"\n\n{where}\n{detail}" for where, detail in faults.items())


def _prepared(folder):
    """With events of many types, for the segments to mutate."""
    muniment = Machine(folder / "home", folder)
    muniment.init()
    unlock = muniment.unlock
    (folder / "records.json").write_text(json.dumps(samples.JSON_FILES["native.json"]))
    muniment("import", folder / "records.json", "--adopt", *unlock)
    muniment("reject", muniment("propose", "Use MongoDB")["id"], "--reason", "No one can run it", *unlock)
    muniment("propose", "Use MongoDB")
    muniment("undo", *unlock)
    muniment("grant", "codex", *unlock)
    packet = muniment(*PACKET, "-o", folder / "packet")
    (folder / "return").write_text(json.dumps(samples.a_return(packet["id"], packet["items"][0]["id"])))
    muniment("return", folder / "return")
    muniment("backup", "-o", folder / "backup")
    for command in READERS:
        muniment(*command)
    return muniment


def _round(kind, muniment, folder, random, cases):
    """What was accepted must not break whoever reads it later, either."""
    cap(seconds=120)
    signal.signal(signal.SIGPROF, _hang)
    outcomes, faults = Counter(), {}
    with closing(Workspace.open()) as workspace:
        target = kind(muniment, workspace, folder, random)
        for _ in range(cases):
            outcomes[_judge(target.case, target, faults)] += 1
        target.given = b"(what the round stored)"
        for command in READERS:
            _judge(lambda command=command: muniment.captured(*command)[2], target, faults)
        if kind is not targets.Segments:  # A member's nonsense is for the audit to name.
            _judge(lambda: not muniment("audit"), target, faults)
    print(json.dumps({"outcomes": outcomes, "faults": faults}))


def _judge(case, target, faults):
    signal.setitimer(signal.ITIMER_PROF, _SECONDS_A_CASE)
    try:
        try:
            complaint = case()
        except MunimentError as error:
            complaint = str(error)
        assert samples.CANARY not in (complaint or ""), complaint
    except (Exception, Hang) as error:
        frames = traceback.extract_tb(error.__traceback__)
        ours = [frame for frame in frames if "muniment" in frame.filename] or frames
        where = f"{type(target).__name__}: {type(error).__name__} at {ours[-1].filename}:{ours[-1].lineno}"
        faults[where] = f"{''.join(traceback.format_list(ours[-3:]))}{str(error)[:300]}\nGiven: {target.given[:700]!r}"
        return "faults"
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)
    return "refused" if complaint else "accepted"


def _hang(*_):
    raise Hang
