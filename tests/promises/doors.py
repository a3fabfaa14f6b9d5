"""This module hands one draft to the product through any of its eight doors, as the agent codex."""

import json
import time
from functools import cached_property

import httpx2
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QPlainTextEdit, QTableView

from muniment.app.actions.intake.drop_folder import drop_folder, sweep
from muniment.app.actions.review.grant import set_grant
from muniment.app.agents.python import Agent
from muniment.app.cli.root import run
from tests.agents import conftest as agents
from tests.agents.clients import request, serving
from tests.bench import PASSPHRASE
from tests.support.importing import write

DOORS = ("command", "mcp", "http", "python", "return_file", "drop_folder", "import_file", "window")


class Doors:
    def __init__(self, bench, ui, folder, capsys, stack):
        self.bench, self.ui, self.folder = bench, ui, folder
        self._capsys, self._stack = capsys, stack
        self._token = set_grant(bench.reviewer, "codex", {"boundary": "private"}, new_token=True).token
        self._packet = bench.packet().id
        self._mcp = agents.Agent("codex", folder, None)
        self._python = stack.enter_context(Agent("codex", folder=folder))
        self._unlock = ("--passphrase-file", write(folder / "passphrase", PASSPHRASE))

    def propose(self, door, draft):
        """Return the id of the memory that the draft became, or None if it only repeated one."""
        before = self._ids()
        print(f"  {door}: {draft}")
        getattr(self, door)(draft)
        self.catch_up()
        return next(iter(self._ids() - before), None)

    def catch_up(self):
        """Other processes go by the real clock, so the bench keeps up with it."""
        self.bench.now = time.time_ns() // 1_000_000

    def run(self, *arguments):
        """Run a command, and return its exit status and all that it printed."""
        earlier = self._capsys.readouterr().out
        status = run([str(each) for each in arguments])
        printed = "".join(self._capsys.readouterr())
        print(earlier, end="")
        self.catch_up()
        return status, printed

    def decide(self, *arguments):
        print(" ", *arguments)
        return self.run(*arguments, *self._unlock)[1]

    def screen(self):
        """Return all the text of the window and its dialog: labels, fields and the cells of tables."""
        ui = self.ui
        texts = [ui.text(), ui.said]
        top = ui.dialog or ui.window
        texts += [each.toPlainText() for each in top.findChildren(QPlainTextEdit) if each.isVisible()]
        for model in (each.model() for each in top.findChildren(QTableView) if each.isVisible()):
            cells = (
                model.index(row, column) for row in range(model.rowCount()) for column in range(model.columnCount())
            )
            texts += [str(cell.data()) for cell in cells]
        return "\n".join(texts)

    def command(self, draft):
        names = {"paths": "path", "commands": "command"}
        flags = [
            f"--{names.get(name, name).replace('_', '-')}={each}" for name, each in draft.items() if name != "content"
        ]
        status, printed = self.run("propose", draft["content"], "--agent", "codex", *flags)
        assert status == 0, printed

    def mcp(self, draft):
        self._mcp.propose(**draft)

    def http(self, draft):
        reply = self._post(request(1, "tools/call", name="propose", arguments=draft))
        assert not reply["result"].get("isError"), reply

    def python(self, draft):
        self._python.propose(**draft)

    def return_file(self, draft):
        status, printed = self.run("return", write(self.folder / "return.json", self._return_of(draft)))
        assert status == 0, printed

    def drop_folder(self, draft):
        dropped = write(drop_folder(self.bench.workspace) / "return.json", self._return_of(draft))
        sweep(self.bench.workspace)
        assert not dropped.exists()

    def import_file(self, draft):
        status, printed = self.run("import", write(self.folder / "records.jsonl", [{"source": "chat", **draft}]))
        assert status == 0, printed

    def window(self, draft):
        QGuiApplication.clipboard().setText(self._return_of(draft))
        self.ui.run("Paste a return")
        self.ui.press("Ctrl+Return")
        assert self.ui.dialog is None, self.ui.text()

    def _return_of(self, draft):
        return json.dumps({"packet_id": self._packet, "claims": [draft], "request_id": str(time.monotonic_ns())})

    @cached_property
    def _post(self):
        url = self._stack.enter_context(serving())
        headers = {
            "Authorization": f"Bearer {self._token}",
            "Accept": "application/json, text/event-stream",
            "Content-Type": "application/json",
        }
        client = self._stack.enter_context(httpx2.Client(headers=headers, trust_env=False, timeout=60))
        return lambda body: client.post(url, content=body).json()

    def _ids(self):
        with self.bench.workspace.reading() as view:
            return set(view.ledger.subjects_starting_with("m-"))
