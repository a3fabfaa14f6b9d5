"""The tour runs the whole loop on the sample workspace, in the terminal. Every line comes from a real action."""

import orjson

from muniment.app.actions.inbox.queues import inbox
from muniment.app.actions.intake.propose import as_agent, propose
from muniment.app.actions.intake.returns import submit_return
from muniment.app.actions.library import records
from muniment.app.actions.packets.issuing import Issued, issue
from muniment.app.actions.packets.verify import trust_root, verify
from muniment.app.actions.review import dispositions, sample
from muniment.app.actions.review.reviewer import Reviewer
from muniment.app.actions.temporary_home import temporary_home
from muniment.app.actions.workspace import Workspace
from muniment.app.cli.output import print_table, say
from muniment.app.ledger.encoding import from_base64, to_base64
from muniment.models.memories.claim import Draft
from muniment.models.packets.packet import PacketRequest
from muniment.models.packets.returns import Return
from muniment.models.review.inbox import Likeness, Matter
from muniment.models.vocabulary import Queue

_REQUEST = PacketRequest(purpose="change the admin proxy", recipient="codex", scope="shop", budget=480)
_ANSWERS = {True: "yes", False: "no", None: "unknown"}


def tour() -> None:
    say("Muniment, on a throw-away workspace. Its people, projects and memories are invented.")
    with temporary_home() as home:
        reviewer = sample.build(home)
        workspace = reviewer.workspace
        try:
            earlier = issue(workspace, _REQUEST)
            _propose(workspace)
            _review(reviewer)
            issued = _serve(workspace)
            _verify(workspace, issued, earlier)
            _hand_back(workspace, issued)
        finally:
            workspace.close()


def _propose(workspace: Workspace) -> None:
    draft = Draft.parse({"content": "Never cache the checkout page.", "kind": "caution", "scope": "shop"})
    receipt = propose(workspace, draft, as_agent("codex"))
    say(f"\n1. An agent proposes. No agent is served it until a person agrees.\n   {draft.content}")
    say(f"   {receipt.id}: {receipt.state}")


def _review(reviewer: Reviewer) -> None:
    items = inbox(reviewer.workspace)
    pressing = [item for item in items if item.queue is Queue.NEEDS_YOU]
    say(f"\n2. {len(pressing)} items need {reviewer.name}; {len(items) - len(pressing)} more can wait.")
    rows = (
        (item.id, item.why[0] if item.matter is Matter.PROPOSAL else item.matter, item.content) for item in pressing
    )
    print_table(("Id", "Why", "Memory"), rows, "Nothing.")
    proposal = next(item for item in pressing if item.content == sample.NEW_PORT)
    conflict = next(each for each in proposal.neighbours if each.relation is Likeness.CONFLICT)
    say(f"\n3. Likely conflict. {conflict.reason}")
    say(f"   Proposed  {proposal.id}  {proposal.content}")
    say(f"   In force  {conflict.id}  {records.show(reviewer.workspace, conflict.id).content}")
    dispositions.supersede(reviewer, conflict.id, proposal.id, reason="Moved after the clash.")
    standing = records.show(reviewer.workspace, conflict.id).standing
    say(f"   {reviewer.name} supersedes the old one, which is now {standing}.")


def _serve(workspace: Workspace) -> Issued:
    issued = issue(workspace, _REQUEST)
    say(f"\n4. {_REQUEST.recipient} asks for a packet, and gets {issued.packet.tokens} of {_REQUEST.budget} tokens:\n")
    say("\n".join(f"   {line}" for line in issued.packet.text.splitlines()))
    return issued


def _verify(workspace: Workspace, issued: Issued, earlier: Issued) -> None:
    envelope = orjson.loads(issued.envelope)
    forged = envelope | {"payload": to_base64(from_base64(envelope["payload"]).replace(b"8444", b"8445"))}
    files = {
        "This packet": issued.envelope,
        "With a digit changed": orjson.dumps(forged),
        "From before step 3": earlier.envelope,
    }
    root = trust_root(workspace)
    verdicts = {name: verify(file, root, _REQUEST.recipient, workspace).verdict for name, file in files.items()}
    say("\n5. Anyone with the workspace's trust root can check a packet.")
    rows = (
        (name, *(_ANSWERS[each] for each in (it.authentic, it.current, it.reproducible)))
        for name, it in verdicts.items()
    )
    print_table(("File", "Authentic", "Current", "Reproducible"), rows, "")


def _hand_back(workspace: Workspace, issued: Issued) -> None:
    claim = "The admin proxy now forwards to the new port."
    answer = {"packet_id": issued.packet.id, "used": [issued.packet.items[0].id], "claims": [{"content": claim}]}
    (receipt,) = submit_return(workspace, Return.parse(answer))
    say("\n6. The agent returns what it learned, and that is a proposal again.")
    say(f"   {claim}\n   {receipt.id}: {receipt.state}")
