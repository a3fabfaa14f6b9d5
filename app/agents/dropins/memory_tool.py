"""This is a back end for Anthropic's memory tool. Its replies are those that the model knows from the SDK's own."""

import posixpath
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from anthropic.tools import ToolError
from anthropic.tools.memory import BetaAbstractMemoryTool, BetaAsyncAbstractMemoryTool
from anthropic.types import beta
from anyio import to_thread

from muniment.app.agents.dropins.files import FILES, Files
from muniment.app.agents.python import Agent, collection_of
from muniment.models.errors import MunimentError

_ROOT = "/memories"
_FOLDER_SIZE = "4K"
_LEVELS_LISTED = 2
_LINES_AROUND = 2


class MemoryTool(BetaAbstractMemoryTool):
    """The model reads reviewed files and its own pending changes. Whatever it writes or deletes is a proposal."""

    def __init__(self, agent: Agent, *, cache_control: beta.BetaCacheControlEphemeralParam | None = None) -> None:
        super().__init__(cache_control=cache_control)
        self._agent = agent

    def view(self, command: beta.BetaMemoryTool20250818ViewCommand) -> str:
        path = _resolved(command.path)
        with self._files("view", writes=False) as files:
            if _is_folder(files, path):
                heading = f"Here're the files and directories up to {_LEVELS_LISTED} levels deep in {command.path}"
                rows = [f"{_FOLDER_SIZE}\t{command.path}", *_listing(files, path)]
                return "\n".join([f"{heading}, excluding hidden items:", *rows])
            lines = _text(files, command.path).split("\n")
        first, last = command.view_range if command.view_range and len(command.view_range) == 2 else (1, -1)
        shown = _numbered(lines, first, None if last == -1 else last)
        return f"Here's the content of {command.path} with line numbers:\n{shown}"

    def create(self, command: beta.BetaMemoryTool20250818CreateCommand) -> str:
        with self._files("create") as files:
            files.write(_vacant(files, command.path), _given(command.file_text, "file_text"))
        return f"File created successfully at: {command.path}"

    def str_replace(self, command: beta.BetaMemoryTool20250818StrReplaceCommand) -> str:
        old, new = _given(command.old_str, "old_str"), _given(command.new_str, "new_str")
        with self._files("str_replace") as files:
            text = _text(files, command.path)
            line = _only_line_with(old, text, command.path)
            text = text.replace(old, new)
            files.write(_resolved(command.path), text)
        snippet = _numbered(text.split("\n"), line - _LINES_AROUND, line + _LINES_AROUND)
        return (
            f"The memory file has been edited. Here is the snippet showing the change (with line numbers):\n{snippet}"
        )

    def insert(self, command: beta.BetaMemoryTool20250818InsertCommand) -> str:
        added, after = _given(command.insert_text, "insert_text").rstrip("\n"), command.insert_line
        with self._files("insert") as files:
            text = _text(files, command.path)
            lines = text.removesuffix("\n").split("\n") if text else []
            if after not in range(len(lines) + 1):
                allowed = f"It should be within the range [0, {len(lines)}]."
                raise ToolError(f"Invalid `insert_line` parameter: {after}. {allowed}")
            text = "\n".join([*lines[:after], added, *lines[after:]])
            files.write(_resolved(command.path), text.removesuffix("\n") + "\n")
        return f"The file {command.path} has been edited."

    def delete(self, command: beta.BetaMemoryTool20250818DeleteCommand) -> str:
        with self._files("delete") as files:
            if not (paths := _files_at(files, command.path)):
                raise ToolError(f"The path {command.path} does not exist")
            for path in paths:
                files.remove(path)
        return f"Successfully deleted {command.path}"

    def rename(self, command: beta.BetaMemoryTool20250818RenameCommand) -> str:
        with self._files("rename") as files:
            if not (paths := _files_at(files, command.old_path)):
                raise _path_error("no such file or directory", command.old_path)
            source, target = _resolved(command.old_path), _vacant(files, command.new_path)
            if target.startswith(source + "/"):
                raise _path_error("file system error (EINVAL)", command.new_path)
            for path in paths:
                files.write(target + path.removeprefix(source), files.read(path), replacing=path)
        return f"Successfully renamed {command.old_path} to {command.new_path}"

    def clear_all_memory(self) -> str:
        with self._files("clear_all_memory") as files:
            for path in files.below(_ROOT):
                files.remove(path)
        return "All memory cleared"

    @contextmanager
    def _files(self, command: str, *, writes: bool = True) -> Iterator[Files]:
        """Open the files for one command. A refusal reaches the model as the tool's error."""
        try:
            with collection_of(self._agent, FILES, f"Memory tool: {command}", writes=writes) as collection:
                yield Files(collection)
        except MunimentError as error:
            raise ToolError(f"Muniment: {'not saved. ' * writes}{error}") from error


class AsyncMemoryTool(BetaAsyncAbstractMemoryTool):
    """This is `MemoryTool` for `AsyncAnthropic`. Each command runs in a worker thread."""

    def __init__(self, agent: Agent, *, cache_control: beta.BetaCacheControlEphemeralParam | None = None) -> None:
        super().__init__(cache_control=cache_control)
        self._tool = MemoryTool(agent)

    async def view(self, command: beta.BetaMemoryTool20250818ViewCommand) -> str:
        return await to_thread.run_sync(self._tool.view, command)

    async def create(self, command: beta.BetaMemoryTool20250818CreateCommand) -> str:
        return await to_thread.run_sync(self._tool.create, command)

    async def str_replace(self, command: beta.BetaMemoryTool20250818StrReplaceCommand) -> str:
        return await to_thread.run_sync(self._tool.str_replace, command)

    async def insert(self, command: beta.BetaMemoryTool20250818InsertCommand) -> str:
        return await to_thread.run_sync(self._tool.insert, command)

    async def delete(self, command: beta.BetaMemoryTool20250818DeleteCommand) -> str:
        return await to_thread.run_sync(self._tool.delete, command)

    async def rename(self, command: beta.BetaMemoryTool20250818RenameCommand) -> str:
        return await to_thread.run_sync(self._tool.rename, command)

    async def clear_all_memory(self) -> str:
        return await to_thread.run_sync(self._tool.clear_all_memory)


def _given(value: object, name: str) -> str:
    """The SDK does not check a model's input against its own types."""
    if not isinstance(value, str):
        raise ToolError(f"`{name}` is required, and must be a string.")
    return value


def _resolved(path: str) -> str:
    if not _given(path, "path").startswith(_ROOT):
        raise ToolError(f"Path must start with {_ROOT}, got: {path}")
    relative = posixpath.normpath(_relative(path))
    if relative.split("/")[0] == "..":
        raise _path_error("path leads outside the root", path)
    if not relative.isprintable():
        raise ToolError("memory: the name has a character that cannot be shown")
    return posixpath.normpath(f"{_ROOT}/{relative}")


def _relative(path: str) -> str:
    return path.removeprefix(_ROOT).lstrip("/")


def _path_error(fault: str, path: str) -> ToolError:
    return ToolError(f'memory: {fault}: "{_relative(path)}"')


def _is_folder(files: Files, path: str) -> bool:
    return path == _ROOT or bool(files.below(path))


def _text(files: Files, given: str) -> str:
    if (path := _resolved(given)) in files:
        return files.read(path)
    if _is_folder(files, path):
        raise _path_error("not a regular file", given)
    raise ToolError(f"The path {given} does not exist. Please provide a valid path.")


def _vacant(files: Files, given: str) -> str:
    """Return the path if a new file or folder may be made there."""
    if (path := _resolved(given)) in files or _is_folder(files, path):
        raise _path_error("already exists", given)
    if any(path[:end] in files for end, character in enumerate(path) if character == "/"):
        raise _path_error("not a directory", given)
    return path


def _files_at(files: Files, given: str) -> list[str]:
    """Return the file at a path, or all the files in the folder there."""
    if (path := _resolved(given)) == _ROOT:
        raise _path_error("not a path this module accepts", given)
    return [path] if path in files else files.below(path)


def _listing(files: Files, folder: str) -> Iterator[str]:
    """A folder's name comes from the files in it, so they count as served."""
    rows: dict[tuple[str, ...], str] = {}
    for path in files.below(folder):
        steps = path.removeprefix(folder + "/").split("/")
        for depth, step in enumerate(steps[:_LEVELS_LISTED], 1):
            if step.startswith("."):
                break
            size, name = _size(len(files.read(path).encode())), "/".join([folder, *steps[:depth]])
            rows[tuple(steps[:depth])] = f"{size}\t{name}" if depth == len(steps) else f"{_FOLDER_SIZE}\t{name}/"
    return (row for _, row in sorted(rows.items()))


def _size(count: int) -> str:
    return f"{count}B" if count < 1024 else f"{count / 1024:.{1 if count % 1024 else 0}f}K"


def _numbered(lines: Sequence[str], first: int, last: int | None) -> str:
    return "\n".join(f"{number:6}\t{line}" for number, line in list(enumerate(lines, 1))[max(first, 1) - 1 : last])


def _only_line_with(old: str, text: str, path: str) -> int:
    """Return the number of the line on which `old` starts, which must be the only place where it occurs."""
    if old not in text:
        raise ToolError(f"No replacement was performed, old_str `{old}` did not appear verbatim in {path}.")
    lines, line = [], 1
    for at in range(len(text) + 1):
        lines += [line] * text.startswith(old, at)
        line += text.startswith("\n", at)
    if text.count(old) > 1:
        where = f"Multiple occurrences of old_str `{old}` in lines: {', '.join(map(str, lines))}"
        raise ToolError(f"No replacement was performed. {where}. Please ensure it is unique")
    return lines[0]
