from contextlib import ExitStack

import pytest

from muniment import Agent
from muniment.app.actions.library import records
from muniment.app.actions.review import dispositions


class Review:
    """Decides on everything that waits, as a reviewer would between an agent's steps."""

    def __init__(self, bench):
        self.bench = bench

    def waiting(self):
        listed = records.list_records(self.bench.workspace, records.Listing.parse({"state": "proposed"}))
        return {record.id: record.content for record in listed}

    def promote(self):
        if waiting := list(self.waiting()):
            dispositions.promote(self.bench.reviewer, waiting)

    def reject(self):
        dispositions.reject(self.bench.reviewer, list(self.waiting()))


@pytest.fixture
def review(bench):
    return Review(bench)


@pytest.fixture
def open_agent(bench):
    with ExitStack() as stack:
        yield lambda name, scope="shop": stack.enter_context(Agent(name, scope=scope))
