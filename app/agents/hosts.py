"""Each program that runs our hook is known by its payload, and is answered in its own shape."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from enum import Enum, StrEnum, auto
from pathlib import Path
from typing import Any

from muniment.app.agents.tool_calls import tool_call_of
from muniment.models.packets.sessions import ToolCall

Output = dict[str, object]


class Host(StrEnum):
    """Each is also the name of that host's agent."""

    CLAUDE_CODE = "claude-code"
    CODEX = "codex"
    GEMINI = "gemini"
    CURSOR = "cursor"
    VSCODE = "vscode"


class Step(Enum):
    """A step is what an event means for the session's context."""

    START = auto()
    COMPACTED = auto()
    RESUMED = auto()
    """The context comes back with all that it was served."""
    EMPTIED = auto()
    """The context loses what it was served, and the host takes nothing at this event."""
    PROMPT = auto()
    BEFORE_TOOL = auto()
    AFTER_TOOL = auto()


_STEPS = {
    **dict.fromkeys(("SessionStart", "SubagentStart", "sessionStart"), Step.START),
    **dict.fromkeys(("UserPromptSubmit", "BeforeAgent", "beforeSubmitPrompt"), Step.PROMPT),
    **dict.fromkeys(("PreToolUse", "BeforeTool", "preToolUse", "beforeShellExecution"), Step.BEFORE_TOOL),
    **dict.fromkeys(("PostToolUse", "AfterTool", "postToolUse"), Step.AFTER_TOOL),
    **dict.fromkeys(("PreCompress", "preCompact"), Step.EMPTIED),
}
_GEMINI_EVENTS = ("BeforeAgent", "BeforeTool", "AfterTool", "PreCompress")
_TAKE_NO_CONTEXT = ("BeforeTool", "beforeShellExecution")


@dataclass(frozen=True)
class HookEvent:
    """This is all that is kept of a payload, and only while the hook runs. Cursor's also holds an email address."""

    host: Host
    name: str
    step: Step
    folder: Path
    session: str = ""
    subagent: str = ""
    prompt: str = ""
    call: ToolCall | None = None

    @property
    def takes_context(self) -> bool:
        return self.name not in _TAKE_NO_CONTEXT

    @property
    def can_ask(self) -> bool:
        """Codex refuses "ask", Gemini CLI hangs on it without a terminal, and Cursor heeds it only for the shell."""
        return self.host not in (Host.CODEX, Host.GEMINI) and self.name != "preToolUse"

    def output(self, context: str, notice: str = "") -> Output:
        """The agent reads `context`, and the person `notice`. Codex refuses any key that it does not know."""
        if self.host is Host.CURSOR:
            return {"additional_context": context} if context else {}
        injected = {"hookSpecificOutput": {"hookEventName": self.name, "additionalContext": context}}
        return {**(injected if context else {}), **({"systemMessage": notice} if notice else {})}

    def denial(self, reason: str, notice: str) -> Output:
        if self.host is Host.CURSOR:
            return {"permission": "deny", "agent_message": reason, "user_message": notice}
        if self.host is Host.GEMINI:
            return {"decision": "deny", "reason": reason}
        return self._decision(permissionDecision="deny", permissionDecisionReason=reason)

    def question(self, context: str, question: str) -> Output:
        if self.host is Host.CURSOR:
            return {"permission": "ask", "agent_message": context, "user_message": question}
        return self._decision(permissionDecision="ask", permissionDecisionReason=question, additionalContext=context)

    def _decision(self, **parts: str) -> Output:
        return {"hookSpecificOutput": {"hookEventName": self.name, **parts}}


def event_of(payload: Mapping[str, Any], working_in: Path, agent: str | None = None) -> HookEvent | None:
    """Return None for an event that means nothing to us, such as the end of a turn."""
    host = _host(payload, agent)
    name = str(payload.get("hook_event_name", "sessionStart" if host is Host.CURSOR else ""))
    step = _step(host, name, payload)
    if step is None:
        return None
    subagent = payload.get("agent_id") or ("subagent" if name == "SubagentStart" else "")
    return HookEvent(
        host=host,
        name=name,
        step=step,
        folder=_folder(payload, working_in),
        session=str(payload.get("conversation_id") or payload.get("session_id") or ""),
        subagent=str(subagent),
        prompt=prompt if isinstance(prompt := payload.get("prompt"), str) else "",
        call=tool_call_of(payload) if step in (Step.BEFORE_TOOL, Step.AFTER_TOOL) else None,
    )


def _step(host: Host, name: str, payload: Mapping[str, Any]) -> Step | None:
    source = payload.get("source") if name == "SessionStart" else None
    if name == "PreCompress" and payload.get("trigger") != "manual":
        return None  # Gemini CLI sends this before every turn, whether or not it then compresses.
    if source == "compact":
        return Step.COMPACTED
    if source == "clear" and host is Host.GEMINI:
        return Step.EMPTIED  # It throws away what a hook gives it after /clear.
    if source == "resume" and host is not Host.GEMINI:
        return Step.RESUMED
    return _STEPS.get(name)


def _folder(payload: Mapping[str, Any], working_in: Path) -> Path:
    """On Windows, Cursor writes a root as /c:/shop."""
    roots = payload.get("workspace_roots")
    folder = str((roots[0] if isinstance(roots, list) and roots else payload.get("cwd")) or ".")
    return Path(folder[1:]) if re.match(r"/[A-Za-z]:/", folder) else working_in / folder


def _host(payload: Mapping[str, Any], agent: str | None) -> Host:
    """Cursor and VS Code also run the hooks in Claude Code's settings, so where one is configured proves nothing."""
    name = payload.get("hook_event_name")
    if payload.keys() & {"conversation_id", "workspace_roots", "cursor_version"}:
        return Host.CURSOR
    if name in _GEMINI_EVENTS:
        return Host.GEMINI
    if "timestamp" in payload:
        return Host.GEMINI if name == "SessionStart" and payload.get("source") != "new" else Host.VSCODE
    transcript, model = str(payload.get("transcript_path") or ""), str(payload.get("model") or "claude")
    if ".claude" in transcript or Path(transcript).match("projects/*/*.jsonl"):  # Its folder and model can be others.
        return Host.CLAUDE_CODE
    by_codex = "rollout-" in transcript or "turn_id" in payload or "claude" not in model.lower() or agent == Host.CODEX
    return Host.CODEX if by_codex else Host.CLAUDE_CODE
