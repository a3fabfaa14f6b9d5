"""An agent's session, played through the hook with the payloads that each client sends."""

import json
import os
from contextlib import nullcontext
from itertools import count

from muniment.app.agents.hook import Invocation, answer_hook

_NUMBERS = count()
_MARKS = {
    "claude-code": {"transcript_path": "/home/u/.claude/projects/p/s.jsonl"},
    "codex": {"model": "gpt-5", "transcript_path": None},
    "gemini": {"timestamp": "2026-05-03T10:00:00Z"},
    "cursor": {"cursor_version": "3.0"},
}
_EVENTS = {
    "gemini": {"UserPromptSubmit": "BeforeAgent", "PreToolUse": "BeforeTool"},
    "cursor": {"SessionStart": "sessionStart", "UserPromptSubmit": "beforeSubmitPrompt", "PreToolUse": "preToolUse"},
}
_TOOLS = {"gemini": {"Bash": "run_shell_command", "Read": "read_file", "Edit": "replace"}, "cursor": {"Bash": "Shell"}}


class Reply(str):
    """It is the text that reaches the model. `output` is the hook's whole answer, and `decision` its verdict."""

    def __new__(cls, printed):
        output = json.loads(printed or "{}")
        parts = {**output, **output.get("hookSpecificOutput", {})}
        keys = ("additionalContext", "additional_context", "permissionDecisionReason", "reason", "agent_message")
        reply = super().__new__(cls, next((parts[key] for key in keys if key in parts), ""))
        reply.printed, reply.output = printed, output
        reply.decision = parts.get("permissionDecision") or parts.get("decision") or parts.get("permission")
        return reply

    def holds(self, *words):
        return [each for each in words if each in self]


class Session:
    def __init__(self, bench, folder, client="claude-code", meaning=False):
        self.bench, self.folder, self.client, self.meaning = bench, folder, client, meaning
        self.name = f"session {next(_NUMBERS)}"

    def send(self, event, **fields):
        where = {"workspace_roots": [str(self.folder)]} if self.client == "cursor" else {"cwd": str(self.folder)}
        name = _EVENTS.get(self.client, {}).get(event, event)
        payload = {"session_id": self.name, "hook_event_name": name, **_MARKS[self.client], **where, **fields}
        invocation = Invocation([], json.dumps(payload), self.folder, os.environ, self.meaning)
        answer = answer_hook(invocation, lambda _: nullcontext(self.bench.workspace))
        assert not answer.err, answer.err
        return Reply(answer.out)

    def start(self, source="startup", **fields):
        return self.send("SessionStart", source=source, **fields)

    def started(self):
        self.start()
        return self

    def prompt(self, text):
        return self.send("UserPromptSubmit", prompt=text)

    def read(self, path, **fields):
        if self.client == "codex":
            return self.run(f"cat {path}", **fields)
        return self.tool("Read", {"file_path": str(self.folder / path)}, **fields)

    def edit(self, path, **fields):
        if self.client == "codex":
            patch = f"*** Begin Patch\n*** Update File: {path}\n@@\n-a\n+b\n*** End Patch\n"
            return self.tool("apply_patch", {"command": patch}, **fields)
        return self.tool("Edit", {"file_path": str(self.folder / path)}, **fields)

    def run(self, command, **fields):
        return self.tool("Bash", {"command": command}, **fields)

    def tool(self, name, given, **fields):
        call = {"tool_name": _TOOLS.get(self.client, {}).get(name, name), "tool_input": given, **fields}
        before = self.send("PreToolUse", **call)
        return self.send("AfterTool", **call) if self.client == "gemini" and not before.decision else before
