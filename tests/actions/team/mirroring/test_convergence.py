"""Three real workspaces under partitions, concurrent decisions, skewed clocks and syncs that die midway."""

import random
import subprocess
import time
from contextlib import suppress

import pytest

from muniment.app.actions.review import dispositions, writing
from muniment.app.actions.review.erase import erase
from muniment.app.actions.review.settle import settle
from muniment.app.actions.review.undo import undo
from muniment.app.actions.safety.audit import audit
from muniment.app.actions.team.mirroring import send
from muniment.models.errors import NotFound, Refused
from muniment.models.instants import DAY, HOUR
from tests.bench import MUNIMENT
from tests.support.simulation import state, sync_or_die
from tests.support.team import Team, meet


def act(seat, dice, number):
    with seat.workspace.reading() as view:
        ids = [each for each in view.ledger.subjects_starting_with("m-") if view.memory(each)]
    text, reviewer = f"Rule {number} about deploys", seat.reviewer
    boundary = dice.choice(["internal"] * 4 + ["confidential", "private"])
    one, other = (dice.choice(ids[:6] if dice.random() < 0.7 else ids) for _ in range(2))
    verbs = [
        lambda: seat.propose(text, boundary=boundary),
        lambda: seat.confirm(text, boundary=boundary, kind="decision"),
        lambda: seat.confirm(text, supersedes=one),
        lambda: dispositions.promote(reviewer, [one]),
        lambda: dispositions.reject(reviewer, [one], ruled_out=dice.random() < 0.5),
        lambda: dispositions.supersede(reviewer, one, other),
        lambda: dispositions.retire(reviewer, [one]),
        lambda: writing.edit(reviewer, [one], {"content": text}),
        lambda: settle(reviewer, [one]),
        lambda: undo(reviewer),
        lambda: erase(reviewer, ids[-1]) if dice.random() < 0.3 else seat.issue("deploys", budget=50_000),
    ]
    with suppress(Refused, NotFound):
        dice.choice(verbs)()


@pytest.mark.parametrize("seed", range(3))
def test_three_workspaces_converge_and_lose_no_event(team, seed, monkeypatch):
    dice = random.Random(seed)
    monkeypatch.setattr(send, "_SEGMENT_EVENTS", 4)
    for number in range(6):
        team.dana.propose(f"Shared {number} about deploys")
    seats = [team.dana, team.add("eli"), team.add("fay")]
    for seat in seats:
        seat.wait(dice.randint(-2 * DAY, 2 * DAY))
    written, deaths, reachable = set(), 0, seats

    for number in range(150):
        seat = dice.choice(seats)
        seat.wait(dice.randint(-HOUR, 2 * HOUR))
        if number % 15 == 0:
            reachable = dice.sample(seats, dice.randint(0, 3))
        if seat in reachable and dice.random() < 0.5:
            deaths += sync_or_die(seat, team.url, dice.randint(0, 12))
        else:
            act(seat, dice, number)
            written |= seat.event_ids()
    meet(*seats)

    assert deaths > 3
    assert [seat.event_ids() for seat in seats] == [written] * 3
    assert state(seats[0]) == state(seats[1]) == state(seats[2])
    latest = max(seat.now for seat in seats) + 30 * DAY
    for seat in seats:
        seat.now = latest
    texts = {seat.packet("deploys", budget=50_000).text.rpartition("\n")[0] for seat in seats}
    assert len(texts) == 1
    assert "about deploys" in texts.pop()
    assert [audit(seat.workspace).problems for seat in seats] == [()] * 3


def test_a_real_process_killed_while_it_pushes_to_git_loses_nothing(bench, tmp_path):
    remote = tmp_path / "mirror.git"
    with Team(bench, tmp_path, str(remote)) as team:
        dana, eli = team.dana, team.add("eli")
        dana.confirm("Pushed by a process that died")
        hook, reached, release = remote / "hooks" / "post-receive", tmp_path / "reached", tmp_path / "release"
        hook.parent.mkdir(exist_ok=True)
        hook.write_text(f"#!/bin/sh\ntouch '{reached}'\nuntil [ -e '{release}' ]; do sleep 0.05; done\n")
        hook.chmod(0o755)
        with subprocess.Popen([MUNIMENT, "sync"]) as process:
            while not reached.exists() and process.poll() is None:
                time.sleep(0.02)
            process.kill()
        release.touch()
        assert process.returncode != 0
        assert reached.exists()

        eli.sync()
        dana.confirm("Pushed afterwards")
        assert dana.sync().sent == 2
        eli.sync()
        assert eli.event_ids() == dana.event_ids()
