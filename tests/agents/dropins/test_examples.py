import os
import runpy
from functools import partial
from pathlib import Path

import anthropic
import httpx2

from tests.bench import MUNIMENT

EXAMPLES = Path(__file__).parents[3] / "docs" / "examples"


def test_the_memory_server_example_finds_what_it_proposed(review, monkeypatch, capfd):
    monkeypatch.setenv("PATH", str(Path(MUNIMENT).parent), prepend=os.pathsep)
    runpy.run_path(EXAMPLES / "memory_server.py")
    assert "'observations': ['Likes tea']" in capfd.readouterr().out
    assert list(review.waiting().values()) == ["Ana (person): Likes tea"]


def test_the_langgraph_example_reads_what_it_proposed(review, capsys):
    runpy.run_path(EXAMPLES / "langgraph_store.py")
    assert (capsys.readouterr().out, len(review.waiting())) == ("{'likes': 'tea'}\n", 1)


def test_the_memory_tool_example_runs_in_the_sdk_s_own_loop_with_a_stand_in_model(review, monkeypatch, capsys):
    create = {"command": "create", "path": "/memories/shipping.md", "file_text": "We ship on Fridays."}
    turns = [
        ("tool_use", {"type": "tool_use", "id": "1", "name": "memory", "input": create}),
        ("end_turn", {"type": "text", "text": "Noted."}),
    ]

    def model(request):
        ending, block = turns.pop(0)
        assert turns or b"File created successfully" in request.content
        return httpx2.Response(200, json={"role": "assistant", "content": [block], "stop_reason": ending, "usage": {}})

    http = httpx2.Client(transport=httpx2.MockTransport(model))
    monkeypatch.setattr(anthropic, "Anthropic", partial(anthropic.Anthropic, api_key="none", http_client=http))
    runpy.run_path(EXAMPLES / "memory_tool.py")
    assert capsys.readouterr().out == "Noted.\n"
    assert ["We ship on Fridays." in content for content in review.waiting().values()] == [True]
