"""Each client describes a tool call in its own way. This module reads the files and the command from any of them."""

import json
import re
import shlex
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from muniment.models.packets.sessions import ToolCall

_FILE_KEYS = ("file_path", "filePath", "notebook_path", "absolute_path", "target_file", "path", "paths", "include")
_FOLDER_KEYS = ("workdir", "working_directory", "dir_path", "cwd")
_SHELL_TOOL = re.compile(r"(?i)bash|shell|terminal|exec_command|monitor")
_CHANGING_TOOL = re.compile(r"(?i)edit|write|replace|patch|delete|create")
_READING_TOOL = re.compile(r"(?i)read|view")
_PATCH = "*** Begin Patch"
_PATCHED_FILE = re.compile(r"(?m)^\s*\*\*\* (?:(?:Add|Update|Delete) File|Move to): (.+?)\s*$")


def tool_call_of(payload: Mapping[str, Any]) -> ToolCall | None:
    """Return None for a tool that touches no file and runs no command."""
    if "tool_name" not in payload:  # Cursor's `beforeShellExecution` has the command at the top.
        return _command(payload)
    tool, given = str(payload["tool_name"]), _arguments(payload.get("tool_input"))
    if tool.lower().startswith("mcp"):
        return None
    if _SHELL_TOOL.search(tool):
        return _command(given)
    changes = bool(_CHANGING_TOOL.search(tool))
    patches = (text for text in given.values() if isinstance(text, str) and text.lstrip().startswith(_PATCH))
    named = [path for key in _FILE_KEYS for path in _texts(given.get(key))]
    files = tuple(named or [path for patch in patches for path in _PATCHED_FILE.findall(patch)])
    return ToolCall(files, changes) if files and (changes or _READING_TOOL.search(tool)) else None


def _command(given: Mapping[str, Any]) -> ToolCall | None:
    written = given.get("command") or given.get("cmd")
    command = shlex.join(_texts(written)) if isinstance(written, list) else "".join(_texts(written))
    folder = next((path for key in _FOLDER_KEYS for path in _texts(given.get(key))), ".")
    patched = tuple(_PATCHED_FILE.findall(command)) if "apply_patch" in command else ()
    return ToolCall(patched, bool(patched), command, folder) if command else None


def _arguments(given: object) -> Mapping[str, Any]:
    """Return a tool's arguments. Some clients send them as JSON text, and a patch may come alone."""
    if isinstance(given, str):
        with suppress(ValueError):
            given = json.loads(given)
    return given if isinstance(given, dict) else {"command": given}


def _texts(value: object) -> list[str]:
    return [each for each in (value if isinstance(value, list) else [value]) if isinstance(each, str) and each]
