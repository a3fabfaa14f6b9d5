from datetime import date

import pytest

from muniment.app.actions.inbox.checks import due
from muniment.app.actions.packets.verify import replay, trust_root, verify
from muniment.app.actions.review.renewal import renew
from muniment.app.governance.days import days_named
from muniment.models.instants import DAY, to_datetime

SAID = date(2026, 5, 6)


@pytest.mark.parametrize(
    ("text", "day"),
    [
        ("I fly on 2026-06-03.", "2026-06-03"),
        ("I fly on June 3rd, 2026.", "2026-06-03"),
        ("The exam is on 3 March", "2027-03-03"),
        ("Ich ziehe am 1. Juli um.", "2026-07-01"),
        ("Zahnarzt am 03.06.2026", "2026-06-03"),
        ("La cita es el 3 de junio de 2026", "2026-06-03"),
        ("2026年6月3日に引っ越す", "2026-06-03"),
        ("We move in September 2026.", "2026-09-30"),
        ("The freeze ends tomorrow", "2026-05-07"),
        ("Die Prüfung ist übermorgen", "2026-05-08"),
        ("The demo is this Friday", "2026-05-08"),
        ("Kim is back in two weeks", "2026-05-20"),
    ],
)
def test_a_day_is_read_as_people_write_it(text, day):
    assert days_named(text, SAID) == [date.fromisoformat(day)]


@pytest.mark.parametrize(
    "text",
    [
        "Send `2027-01-01`.",
        "Pin gpt-4o-2027-05-13.",
        "Python 3 may be slow",
        "Up to 3 may fail",
        "03/06/2027",
        "31 June",
    ],
)
def test_code_and_what_could_mean_two_days_name_none(text):
    assert days_named(text, SAID) == []


def in_days(bench, days):
    return str(to_datetime(bench.workspace.world.clock() + days * DAY).date())


def test_a_plan_comes_back_once_after_the_day_in_its_words(bench):
    plan = bench.confirm(f"The lease is signed on {in_days(bench, 3)}.")
    bench.wait(2 * DAY)
    assert due(bench.workspace) == []
    bench.wait(2 * DAY)
    assert [(each.id, each.causes[0].occasion) for each in due(bench.workspace)] == [(plan, "day_passed")]
    renew(bench.reviewer, [plan])
    assert due(bench.workspace) == []


def test_an_event_that_was_to_come_is_checked_after_its_start(bench):
    plan = bench.confirm("Kim visits.", kind="event", valid_from=in_days(bench, 1))
    bench.wait(2 * DAY)
    assert [each.id for each in due(bench.workspace)] == [plan]


def test_a_plan_that_is_told_after_its_day_is_due_at_once_and_history_is_not(bench):
    plans = ["Is planning a trip to Oslo in March 2020.", "The freeze ends tomorrow (said on 2020-03-04)"]
    for content in (*plans, "The outage was on 3 March 2020.", "Born on 3 March 1990."):
        bench.confirm(content)
    assert sorted(each.content for each in due(bench.workspace)) == plans


def test_a_plan_is_served_before_its_day_as_upcoming_and_a_future_rule_is_not(bench):
    day = in_days(bench, 3)
    bench.confirm("Kim flies to Oslo.", valid_from=day, valid_to=day)
    bench.confirm("Kim's trip is secret.", valid_from=day, boundary="private")
    bench.confirm("Use pnpm.", kind="instruction", valid_from=day)
    issued = bench.issue()
    early = issued.packet
    assert verify(issued.envelope, trust_root(bench.workspace), None, bench.workspace).verdict.current
    assert [each.content for each in early.items] == ["Kim flies to Oslo."]
    assert f"upcoming, from {day}" in early.text
    assert bench.in_force() == set()
    bench.wait(3 * DAY)
    assert "Oslo" in bench.packet().text
    assert "upcoming" not in bench.packet().text
    assert replay(bench.workspace, early.id).result == "identical"
