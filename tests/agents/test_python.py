import subprocess
import sys
from pathlib import Path

import pytest

import muniment
from muniment.app.actions.packets.verify import trust_root

EXAMPLE = Path(__file__).parents[2] / "docs" / "examples" / "agent_loop.py"


def python(*arguments):
    return subprocess.run([sys.executable, *map(str, arguments)], capture_output=True, text=True, check=True).stdout


def test_the_example_runs_a_turn_of_the_loop(bench, tmp_path):
    bench.confirm("Payments go through Stripe.", scope="shop")
    (tmp_path / "root.json").write_text(trust_root(bench.workspace).model_dump_json())
    printed = python(EXAMPLE, tmp_path / "root.json")
    memory_id, state = printed.split()[-2:]
    assert "Payments go through Stripe." in printed
    assert (state, bench.show(memory_id).provenance.author) == ("proposed", "agent:planner")


def test_importing_the_package_loads_nothing_and_the_api_loads_neither_qt_nor_the_reviewer():
    loaded = "import sys, muniment; print(*sys.modules); from muniment import *; print(*sys.modules)"
    bare, used = python("-c", loaded).splitlines()
    assert [name for name in bare.split() if name.startswith(("muniment.", "pydantic"))] == []
    assert "muniment.app.actions.intake.returns" in used.split()
    assert [name for name in used.split() if name.startswith(("PySide6", "muniment.app.actions.review"))] == []


def test_an_agent_works_within_its_scope_and_its_proposals_stay_proposals(bench):
    bench.confirm("A billing matter.", scope="billing")
    with muniment.Agent("planner", scope="shop") as agent:
        receipt = agent.propose("Ship on Monday.", kind="decision", tags=["release"], request_id="1")
        assert agent.propose("Ship on Monday.", request_id="1") == receipt
        assert (bench.show(receipt.id).scope, agent.get_packet("billing Monday").items) == ("shop", ())
        with pytest.raises(muniment.MunimentError, match="only within shop"):
            agent.get_packet("anything", scope="billing")
        with pytest.raises(TypeError, match="stake"):
            agent.propose("Misspelled.", stake="high")


def test_verify_needs_no_workspace_and_refuses_the_wrong_recipient(bench, tmp_path):
    root = trust_root(bench.workspace).model_dump_json().encode()
    with muniment.Agent("planner", scope="") as agent:
        envelope = agent.get_packet("anything").envelope
    elsewhere = muniment.verify(envelope, root, recipient="planner", home=tmp_path / "nothing")
    assert (elsewhere.authentic, elsewhere.reproducible) == (True, None)
    assert muniment.verify(envelope, root).reproducible
    assert muniment.verify(envelope, root, recipient="another").authentic is False
