import io
import json
import os
import subprocess
import sys
from contextlib import ExitStack

import pytest

from muniment.app.agents.resident.hook_client import run_hook
from muniment.app.agents.tool_handler import LocalToolHandler
from muniment.app.keys.home import Home
from muniment.app.runtime.client import connect
from muniment.app.runtime.control import stop_service
from muniment.app.runtime.jobs import ESSENTIAL_JOBS
from muniment.app.runtime.lazy_workspace import LazyWorkspace
from muniment.app.runtime.scheduler import run_job
from muniment.app.runtime.service_files import ServiceFiles
from muniment.models.packets.grant import CHANNEL_BYTES
from tests.agents.clients import Session

START = {"session_id": "s", "hook_event_name": "SessionStart", "source": "startup"}
CLAUDE = {**START, "transcript_path": "/home/u/.claude/projects/p/s.jsonl", "model": "claude-opus"}


class Agent:
    """Calls the tools as the server does, without the cost of a process."""

    def __init__(self, name, folder, scope):
        self.name = name
        self.handler = LocalToolHandler(LazyWorkspace(Home.default()), folder, scope, CHANNEL_BYTES)

    def __call__(self, tool, failed=False, **arguments):
        reply = self.answer(tool, arguments)
        assert reply.failed == failed, reply.text
        return reply.text

    def answer(self, tool, arguments):
        return self.handler.answer(self.name, tool, arguments)

    def leave(self):
        """Run the last round of background jobs, as the end of a session does."""
        for job in ESSENTIAL_JOBS:
            assert not run_job(job, self.handler.lazy_workspace.workspace).failure

    def packet(self, **arguments):
        return self("get_packet", purpose="anything", **arguments)

    def propose(self, content, **arguments):
        return json.loads(self("propose", content=content, **arguments))


class AgentOfTheService(Agent):
    """Calls the tools through the thin client and the resident service."""

    def __init__(self, name, folder, scope):
        self.name = name
        self.session = Session("--agent", name, *([] if scope is None else ["--scope", scope]), folder=folder)

    def answer(self, tool, arguments):
        return self.session.call(tool, **arguments)

    def leave(self):
        stop_service(Home.default())


@pytest.fixture
def agent(tmp_path, request):
    """With `pytest --service`, each agent is a real session of the service, unless the test reaches into it."""
    with ExitStack() as sessions:

        def agent(name="codex", scope=None, folder=tmp_path, in_process=False):
            if in_process or not request.config.getoption("--service"):
                return Agent(name, folder, scope)
            started = AgentOfTheService(name, folder, scope)
            sessions.enter_context(started.session)
            return started

        yield agent


@pytest.fixture
def git(tmp_path):
    def git(folder, *arguments):
        (tmp_path / folder).mkdir(parents=True, exist_ok=True)
        who = ("-c", "user.name=Test", "-c", "user.email=test@example.org")
        clean = {name: value for name, value in os.environ.items() if not name.startswith("GIT_")}
        subprocess.run(["git", *who, *arguments], cwd=tmp_path / folder, env=clean, check=True, capture_output=True)
        return tmp_path / folder

    return git


@pytest.fixture
def hook(monkeypatch, capsys, tmp_path):
    def hook(payload, *arguments):
        if channel := connect(ServiceFiles(Home.default().path), wait=True):  # This needs `pytest --service`.
            channel.close()
        monkeypatch.setattr(sys, "stdin", io.StringIO(json.dumps({"cwd": str(tmp_path), **payload})))
        run_hook(list(arguments))
        return json.loads(capsys.readouterr().out or "{}")

    return hook


def context(output):
    return output["hookSpecificOutput"]["additionalContext"]
