import threading
import time

import pytest

from muniment.app.runtime import scheduler
from muniment.app.runtime.pace import tick_after
from muniment.app.runtime.scheduler import Job, Scheduler, run_job
from tests.support.service import eventually


@pytest.fixture
def schedule(bench, monkeypatch):
    monkeypatch.setattr(scheduler, "_TICK", 0.01)
    started, reports = [], []

    def schedule(*jobs):
        started.append(Scheduler(jobs, lambda: bench.workspace, reports.append))
        started[-1].start()
        return started[-1], reports

    yield schedule
    for each in started:
        each.stop()


def test_a_stuck_job_delays_no_other_and_never_overlaps_itself(schedule):
    released, runs = threading.Event(), []
    stuck = Job("Stuck", lambda *_: runs.append(1) or released.wait(), every=0)
    _, reports = schedule(stuck, Job("Quick", lambda *_: None, every=0))
    eventually(lambda: len(reports) > 5)
    assert (runs, {each.job for each in reports}) == ([1], {"Quick"})
    released.set()


def test_a_change_of_memory_brings_forward_the_jobs_that_follow_changes(bench, schedule):
    follower = Job("Follows", lambda *_: None, every=600, on_change=True)
    _, reports = schedule(follower, Job("Waits", lambda *_: None, every=600))
    eventually(lambda: len(reports) == 2)
    bench.propose("Something new")
    eventually(lambda: len(reports) == 3)
    assert reports[-1].job == "Follows"


def test_only_essential_jobs_have_a_last_round(schedule):
    later = {"every": 600, "first_after": 600}
    running, reports = schedule(Job("Sync", lambda *_: 1, essential=True, **later), Job("Audit", print, **later))
    running.stop()
    assert [(each.job, each.result) for each in reports] == [("Sync", "1")]


def test_a_bug_in_a_job_is_reported_without_its_message(bench):
    def broken(workspace, progress):
        raise ValueError("The text of a memory")

    failure = run_job(Job("Broken", broken, every=1), lambda: bench.workspace).failure
    assert ("ValueError" in failure, "memory" in failure) == (True, False)


def test_an_idle_process_looks_for_work_less_and_less_often_but_within_a_quarter_of_a_minute():
    now = time.monotonic()
    assert [round(tick_after(now - idle, 1)) for idle in (0, 5, 40, 120, 86_400)] == [1, 1, 5, 15, 15]


def test_a_call_ends_the_long_wait_of_an_idle_scheduler(schedule, monkeypatch):
    waits = []
    monkeypatch.setattr(scheduler, "tick_after", lambda active, fastest: waits.append(active) or 3600)
    running, reports = schedule(Job("Quick", lambda *_: None, every=0))
    eventually(lambda: waits)
    assert not reports
    with running.answering():
        pass
    eventually(lambda: reports)
