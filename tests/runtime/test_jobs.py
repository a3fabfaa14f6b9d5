"""With the window closed, an agent's own door keeps the workspace in step with its team."""

import json
from contextlib import contextmanager
from itertools import count

import pytest

from muniment import Agent, MunimentError
from muniment.app.actions.library import records
from muniment.app.actions.review.grant import set_grant
from tests.agents.clients import Session
from tests.support.service import eventually
from tests.support.team import Team


@contextmanager
def through_the_service():
    with Session("--agent", "codex") as session:

        def propose(content):
            reply = session.call("propose", content=content)
            return reply.text if reply.failed else json.loads(reply.text)["state"]

        yield propose


@contextmanager
def through_python():
    with Agent("codex", scope="") as agent:

        def propose(content):
            try:
                return agent.propose(content).state
            except MunimentError as refusal:
                return str(refusal)

        yield propose


@pytest.mark.parametrize("door", [through_the_service, through_python])
def test_a_proposal_leaves_and_a_revocation_arrives_with_no_window_open(bench, tmp_path, door):
    def has_arrived():
        eli.sync()
        return records.list_records(eli.workspace, records.Listing(state="proposed"))

    with Team(bench, tmp_path) as team:
        eli = team.add("eli")
        with door() as propose:
            assert propose("The logo lives in assets") == "proposed"
            eventually(has_arrived)
            set_grant(eli.reviewer, "codex", {}, revoke=True)
            eli.sync()
            numbers = count()  # Each new proposal brings the next sync forward, which is otherwise 15 seconds off.
            eventually(lambda: "revoked" in propose(f"Claim {next(numbers)}"))
