"""Short ways for tests to drive a real workspace."""

import json
import random
import sys
import time
from dataclasses import dataclass
from pathlib import Path

import pytest

from muniment.app.actions.intake.propose import as_agent, propose
from muniment.app.actions.library import records
from muniment.app.actions.packets import issuing
from muniment.app.actions.review import dispositions
from muniment.app.actions.review.reviewer import create_workspace
from muniment.app.actions.workspace import World
from muniment.app.cli.root import run
from muniment.models.memories.claim import Draft
from muniment.models.packets.packet import PacketRequest
from muniment.models.vocabulary import Relation

PASSPHRASE = "an invented passphrase"
MUNIMENT = str(Path(sys.executable).with_name("muniment"))
DATA = Path(__file__).parents[2] / "shared" / "data"
needs_data = pytest.mark.skipif(not DATA.exists(), reason="the public sample files in ../shared/data are absent")


class Bench:
    def __init__(self, home, seed=0, start=None):
        self.now = start or time.time_ns() // 1_000_000
        world = World(clock=lambda: self.now, entropy=random.Random(seed).randbytes)
        self.reviewer, self.recovery_code = create_workspace(home, "dana", PASSPHRASE, use_keyring=False, world=world)
        self.workspace = self.reviewer.workspace

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.workspace.close()

    def wait(self, milliseconds):
        self.now += milliseconds

    def receipt(self, content, agent="codex", request_id=None, **fields):
        draft = Draft.parse({"content": content, **fields})
        for relation in Relation:
            draft = draft.linked(relation, *([fields[relation]] if relation in fields else []))
        return propose(self.workspace, draft, as_agent(agent), request_id)

    def propose(self, content, **fields):
        return self.receipt(content, **fields).id

    def confirm(self, content, must_keep=None, **fields):
        memory_id = self.propose(content, **fields)
        dispositions.promote(self.reviewer, [memory_id], must_keep=must_keep)
        return memory_id

    def show(self, reference):
        return records.show(self.workspace, reference)

    def in_force(self, **listing):
        return {record.content for record in records.list_records(self.workspace, records.Listing.parse(listing))}

    def issue(self, purpose="anything", **request):
        return issuing.issue(self.workspace, PacketRequest.parse({"purpose": purpose, "recipient": "codex", **request}))

    def packet(self, purpose="anything", **request):
        return self.issue(purpose, **request).packet


@dataclass
class Result:
    status: int
    out: str
    err: str


class Cli:
    def __init__(self, folder, capsys):
        (folder / "passphrase").write_text(PASSPHRASE + "\n")
        self.unlock = ("--passphrase-file", str(folder / "passphrase"))
        self._capsys = capsys

    def __call__(self, *arguments, status=0):
        self._capsys.readouterr()
        result = Result(run([str(each) for each in arguments]), *self._capsys.readouterr())
        assert result.status == status, result
        return result

    def json(self, *arguments, status=0):
        return json.loads(self(*arguments, "--json", status=status).out)
