"""One script of commands goes to the SDK's own file back end and to ours, and the replies must be the same."""

import re

import anyio
import pytest
from anthropic.tools import ToolError
from anthropic.tools.memory import BetaLocalFilesystemMemoryTool

from muniment.anthropic import AsyncMemoryTool, MemoryTool


def command(name, path, **fields):
    return {"command": name, "path": "/memories" + path, **fields}


def rename(old, new):
    return {"command": "rename", "old_path": "/memories" + old, "new_path": "/memories" + new}


LONG = "".join(f"Line {number} of an invented log, which is longer than one memory.\n" for number in range(150))
SCRIPT = [
    command("view", ""),
    command("create", "/notes.md", file_text="# Notes\n\n- The shop ships on Fridays.\n- Größe: 温度\n"),
    command("create", "/Other.md", file_text="# Notes\n\n- The shop ships on Fridays.\n- Größe: 温度\n"),
    command("create", "/notes.md", file_text="Again"),
    command("create", "/people/ana.md", file_text="  Ana likes tea.\n```sh\nmake `tea`\n```"),
    command("create", "/people/old/ben.md", file_text=""),
    command("create", "/people/../.hidden", file_text="\n\n"),
    command("create", "/log.txt", file_text=LONG),
    command("create", "/notes.md/below", file_text="x"),
    command("create", "/people", file_text="x"),
    command("create", "/../outside", file_text="x"),
    {"command": "view", "path": "/elsewhere"},
    *(command("view", path) for path in ("", "/", "/people", "/notes.md", "/.hidden", "/people/old/ben.md", "/no")),
    *(command("view", "/notes.md", view_range=lines) for lines in ([2, 3], [3, -1], [0, 99], [4, 2])),
    command("str_replace", "/notes.md", old_str="Fridays", new_str="Mondays\n  and Tuesdays"),
    command("str_replace", "/notes.md", old_str="  and", new_str="    and"),
    command("str_replace", "/notes.md", old_str="Mondays\n    and Tuesdays", new_str="Fridays"),
    command("str_replace", "/notes.md", old_str="- ", new_str="* "),
    command("str_replace", "/notes.md", old_str="absent", new_str="x"),
    command("str_replace", "/people", old_str="a", new_str="b"),
    command("str_replace", "/log.txt", old_str="Line 3 of", new_str="The third line, reworded at some length, of"),
    command("insert", "/people/ana.md", insert_line=0, insert_text="# Ana\n"),
    command("insert", "/people/old/ben.md", insert_line=0, insert_text="Ben left."),
    command("insert", "/log.txt", insert_line=150, insert_text="The end."),
    command("insert", "/notes.md", insert_line=9, insert_text="x"),
    command("insert", "/no", insert_line=0, insert_text="x"),
    *(command("view", path) for path in ("/notes.md", "/people/ana.md", "/log.txt")),
    rename("/people", "/team/members"),
    rename("/notes.md", "/log.txt"),
    rename("/no", "/yes"),
    rename("/team", "/team/inner"),
    rename("/log.txt", "/diary.txt"),
    *(command("view", path) for path in ("", "/team", "/team/members/ana.md", "/people/ana.md", "/diary.txt")),
    command("delete", "/notes.md"),
    command("delete", "/notes.md"),
    command("create", "/notes.md", file_text="# Notes\n\n- The shop ships on Fridays.\n- Größe: 温度\n"),
    command("delete", "/team"),
    command("delete", ""),
    command("view", ""),
    command("view", "/notes.md"),
]


def reply(tool, step):
    """A folder's size is the file system's own, so it is left out."""
    try:
        return re.sub(r"(?m)^[\d.]+[BK](?=\t.*/$)|(?<=items:\n)[\d.]+[BK]", "", tool.call(step))
    except ToolError as error:
        return f"Error: {error}"


@pytest.mark.parametrize("promote_every", [1, 9])
def test_replies_equal_those_of_the_sdk_file_back_end(open_agent, review, tmp_path, promote_every):
    theirs, ours = BetaLocalFilesystemMemoryTool(str(tmp_path / "files")), MemoryTool(open_agent("writer"))
    for number, step in enumerate(SCRIPT, 1):
        assert reply(ours, step) == reply(theirs, step), step
        if number % promote_every == 0:
            review.promote()
    review.promote()
    other = MemoryTool(open_agent("reader"))
    for step in (each for each in SCRIPT if each["command"] == "view"):
        assert reply(other, step) == reply(theirs, step), step


def test_a_rejected_edit_is_undone_for_its_writer_and_refused_the_next_time(open_agent, review):
    tool = MemoryTool(open_agent("writer"))
    tool.call(command("create", "/rules.md", file_text="Ask before deploying."))
    review.promote()
    edit = command("str_replace", "/rules.md", old_str="Ask before", new_str="Just keep")
    tool.call(edit)
    review.reject()
    assert "Ask before" in tool.call(command("view", "/rules.md"))
    with pytest.raises(ToolError, match=r"not saved.*rejected"):
        tool.call(edit)


def test_a_private_key_is_masked_even_where_a_long_file_is_cut(open_agent):
    tool = MemoryTool(open_agent("writer"))
    key = "-----BEGIN PRIVATE KEY-----\n" + "inventedinvented\n" * 300 + "-----END PRIVATE KEY-----\n"
    tool.call(command("create", "/keys.md", file_text=LONG[:3_000] + key))
    assert "inventedinvented" not in tool.call(command("view", "/keys.md"))


@pytest.mark.parametrize(
    ("step", "said"),
    [
        (command("create", "/big", file_text="x" * 100_001), "100,000 characters"),
        (command("create", "/cut", file_text="-----BEGIN PRIVATE KEY-----\ninvented"), "credential"),
        (command("create", "/none"), "`file_text` is required"),
        (command("create", "/two\nlines", file_text="x"), "cannot be shown"),
        ({"command": "view"}, "`path` is required"),
    ],
)
def test_bad_input_is_an_error_for_the_model_and_saves_nothing(open_agent, review, step, said):
    with pytest.raises(ToolError, match=said):
        MemoryTool(open_agent("writer")).call(step)
    assert review.waiting() == {}


def test_the_async_tool_works_on_the_same_files(open_agent):
    agent = open_agent("writer")
    anyio.run(AsyncMemoryTool(agent).call, command("create", "/a.md", file_text="Hello"))
    assert "Hello" in MemoryTool(agent).call(command("view", "/a.md"))
    anyio.run(AsyncMemoryTool(agent).clear_all_memory)
    assert "a.md" not in MemoryTool(agent).call(command("view", ""))
