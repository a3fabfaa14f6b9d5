"""Our verifier and the one for Node give the same verdict on every published vector, and on today's packets."""

import json
import re
import shutil
import subprocess

import pytest

from muniment.app.actions.packets.handover import read_trust_root
from muniment.app.actions.packets.verify import trust_root
from muniment.app.actions.review import dispositions
from muniment.app.packets.verifier import authenticate
from muniment.models.errors import Damaged, UpgradeNeeded
from tests.support.importing import adopt
from tests.support.vectors import NOTES, START, VECTORS

INDEX = json.loads((VECTORS / "index.json").read_text())
VERIFIER = VECTORS.parent / "verify.mjs"
STEPS = {
    1: "envelope",
    2: "another workspace",
    3: "No device|revoked|body of event",
    4: "issued to",
    5: "manifest",
    6: "No reviewer|second approval",
    7: "not what its reviewers approved",
}
EACH_IN_NODE = f"""
import {{ readFileSync }} from "node:fs";
import {{ verify, UpgradeNeeded }} from {json.dumps(VERIFIER.as_uri())};
const verdicts = JSON.parse(readFileSync(0)).map(([envelope, root, recipient]) => {{
  try {{
    const verdict = verify(envelope, root, {{ recipient, now: {START} }});
    return verdict.step ?? (verdict.current === false ? "current" : null);
  }} catch (error) {{
    return error instanceof UpgradeNeeded ? "upgrade" : error.message;
  }}
}});
console.log(JSON.stringify(verdicts));
"""
needs_node = pytest.mark.skipif(not shutil.which("node"), reason="Node is not installed")


def given(vector):
    return *((VECTORS / vector[part]).read_text("utf-8") for part in ("envelope", "root")), vector["recipient"]


def in_node(cases):
    command = ["node", "--input-type=module", "--eval", EACH_IN_NODE]
    return json.loads(subprocess.run(command, input=json.dumps(cases).encode(), stdout=subprocess.PIPE).stdout)


def in_python(envelope, root, recipient):
    try:
        packet = authenticate(envelope.encode(), read_trust_root(root.encode()), recipient)
    except UpgradeNeeded:
        return "upgrade"
    except Damaged as failure:
        return next(step for step, words in STEPS.items() if re.search(words, failure.cause))
    return "current" if packet.payload.expires_at <= START else None


def test_our_verifier_fails_each_vector_at_its_step():
    assert {each["about"]: in_python(*given(each)) for each in INDEX} == {
        each["about"]: each["fails"] for each in INDEX
    }


@needs_node
def test_the_node_verifier_fails_each_vector_at_its_step():
    verdicts = zip(INDEX, in_node([given(each) for each in INDEX]), strict=True)
    assert {each["about"]: verdict for each, verdict in verdicts} == {each["about"]: each["fails"] for each in INDEX}


@needs_node
def test_the_node_verifier_accepts_awkward_words_in_every_layout_of_today(bench, tmp_path):
    adopt(
        bench,
        tmp_path / "my notes (é).md",
        NOTES + "\n### Deep › er\n\n- [x] Run `a: b`\n\n```sh\nmake\n\n  # all\n```\n",
    )
    awkward = ["[m-aaaaaaaaaa] ## Ruled out", "a\u2028b\r\n  | c -> seed.md#m-x", "- lead:\x1f\u00a0x", "🙂 \\ $& ()"]
    ids = [bench.confirm(text, agent="Zoë's.bot", kind="open_loop", topic="b", scope="a+b") for text in awkward]
    dispositions.keep_both(bench.reviewer, bench.propose("The opposite", supersedes=ids[0]), ids[1], contradict=True)
    root = trust_root(bench.workspace).model_dump_json()
    requests = [{"format": kind, "budget": budget} for kind in ("text", "seed") for budget in (450, 5_000)]
    requests += [
        {"moment": "start"},
        {"moment": "tool", "drawn": {"due": ids}},
        {"return_contract": {"trace_required": True, "forbidden": ["edges"]}},
    ]
    issued = [bench.issue("b", scope="a+b", allow_incomplete=True, **each) for each in requests]
    assert len(issued[1].packet.items) > 5
    assert in_node([(each.envelope.decode(), root, "codex") for each in issued]) == [None] * len(requests)


@needs_node
@pytest.mark.parametrize(("recipient", "status"), [("codex", 0), ("gemini", 1)])
def test_the_node_program_prints_its_verdict_and_exits_with_it(recipient, status):
    command = ["node", VERIFIER, "good/two-approvals.json", "--trust", "roots/first.json", "--recipient", recipient]
    done = subprocess.run(command, cwd=VECTORS, capture_output=True)
    approvers = [item["approved_by"] for item in json.loads(done.stdout).get("items", ())]
    assert (done.returncode, approvers) == (status, [] if status else [["dana", "eli"]])
