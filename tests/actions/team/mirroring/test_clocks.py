"""A clock that ran years ahead misdates its own events, and nothing else."""

import re

import pytest

from muniment.app.actions.review import dispositions
from muniment.app.actions.review.undo import undo
from muniment.app.actions.safety.audit import audit
from muniment.app.actions.team.overview import mirror_status, status
from muniment.models.instants import DAY, iso
from tests.support.team import meet

YEARS = 5 * 365 * DAY


def while_ahead(seat, work):
    seat.wait(YEARS)
    done = work()
    seat.wait(-YEARS)
    return done


def test_a_write_from_years_ahead_expires_nothing_and_misdates_no_later_write(team):
    dana, eli = team.dana, team.add("eli")
    dana.confirm("The freeze holds", valid_to=iso(dana.now + 7 * DAY))
    waiting = dana.propose("Still worth a look", stakes="low")
    while_ahead(eli, lambda: eli.propose("From the future"))
    meet(dana, eli)
    assert "A clock of eli wrote the date" in mirror_status(dana.workspace).warnings[0]
    for seat in (dana, eli):
        assert seat.in_force() == {"The freeze holds"}
        assert seat.standing(waiting) == "pending"
        assert seat.packet().manifest.as_of == seat.now
        assert seat.show(seat.propose(f"Later, in {seat.home.path.name}")).transaction_time.recorded_at == seat.now
        assert audit(seat.workspace).problems == ()
    meet(eli, dana)
    assert status(dana.workspace).warnings == ()


def test_a_misdated_rejection_holds_at_once_and_a_misdated_promotion_once_it_is_made_again(team):
    dana, eli = team.dana, team.add("eli")
    wrong, right = eli.confirm("Wrong"), eli.propose("Right")
    while_ahead(eli, lambda: dispositions.retract(eli.reviewer, [wrong]))
    while_ahead(eli, lambda: dispositions.promote(eli.reviewer, [right]))
    dispositions.reject(eli.reviewer, [eli.propose("With the clock set right")])
    meet(eli, dana)
    assert (dana.in_force(), dana.packet().items) == (set(), ())
    (warning,) = status(dana.workspace).warnings
    undo(dana.reviewer, re.search(r"muniment undo (\w+)", warning)[1])
    dispositions.promote(dana.reviewer, [right])
    meet(dana, eli)
    assert dana.in_force() == eli.in_force() == {"Right"}
    assert status(dana.workspace).warnings == ()


@pytest.mark.parametrize("back", [100 * DAY, YEARS])
def test_a_clock_set_back_into_the_ledgers_history_or_before_it_hides_no_decision(bench, back):
    for number in range(8):
        bench.wait(20 * DAY)
        bench.confirm(f"Decision {number}")
    bench.wait(-back)
    bench.confirm("The last")
    assert len(bench.in_force()) == 9
