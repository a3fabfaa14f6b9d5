"""One small, invented, well-formed file of each format. CANARY marks memory text, which no error may repeat."""

CANARY = "zqcanary"
SAID = f"Remember: we never deploy {CANARY} on Fridays."
WHEN = "2026-03-01T10:00:00Z"

_CLAIM = {
    "content": SAID,
    "kind": "caution",
    "stakes": "high",
    "scope": "shop/api",
    "tags": ["deploy"],
    "valid_from": "2026-01-01",
}
_RECORD = {
    "id": "one",
    "object_id": "deploys",
    "version": "v1",
    "content": SAID,
    "short_form": f"No Friday {CANARY}",
    "kind": "decision",
    "promotion_state": "confirmed",
    "must_keep": True,
    "boundary": "internal",
    "branch": "main",
    "provenance": {"source": "notes", "author": "human:dana", "recorded_at": WHEN, "evidence": SAID},
    "valid_time": {"from": "2026-01-01", "to": "2030-01-01"},
    "transaction_time": {"recorded_at": WHEN, "promoted_at": WHEN},
    "tags": ["deploy"],
}
_SUCCESSOR = {
    "id": "two",
    "content": f"Deploy {CANARY} daily",
    "supersedes": ["one"],
    "edges": [{"type": "depends_on", "to": "one", "promotion_state": "confirmed"}],
}


def _chatgpt_node(parent, role):
    content = {"content_type": "text", "parts": [SAID]}
    return {"parent": parent, "message": {"author": {"role": role}, "create_time": 1772359200.5, "content": content}}


def _claude_line(uuid, parent, kind, content):
    line = {"type": kind, "uuid": uuid, "parentUuid": parent, "sessionId": "s", "timestamp": WHEN}
    return {**line, "message": {"role": kind, "content": content}}


JSON_FILES = {
    "native.json": [_RECORD, _SUCCESSOR],
    "native.jsonl": [_RECORD, _SUCCESSOR],
    "graph.jsonl": [
        {"type": "entity", "name": "API", "entityType": "service", "observations": [SAID, {"text": SAID + " Ever."}]},
        {"type": "relation", "from": "API", "to": "billing", "relationType": "owns"},
    ],
    "mem0.json": {
        "results": [
            {"id": "1", "memory": SAID, "agent_id": "a", "created_at": WHEN, "categories": ["x"], "metadata": {"a": 1}}
        ]
    },
    "chatgpt.json": [
        {
            "id": "c",
            "title": "Deploys",
            "current_node": "b",
            "mapping": {"a": _chatgpt_node(None, "assistant"), "b": _chatgpt_node("a", "user")},
        }
    ],
    "claude-ai.json": [
        {
            "uuid": "c",
            "name": "Deploys",
            "chat_messages": [
                {"uuid": "a", "parent_message_uuid": "0", "sender": "human", "text": SAID, "created_at": WHEN}
            ],
        }
    ],
    "claude-code.jsonl": [
        _claude_line("a", None, "user", SAID),
        _claude_line(
            "b",
            "a",
            "assistant",
            [{"type": "tool_use", "name": "Write", "input": {"file_path": "/shop/CLAUDE.md", "content": f"- {SAID}"}}],
        ),
    ],
    "codex.jsonl": [
        {"type": "session_meta", "timestamp": WHEN, "payload": {"id": "s", "source": "cli"}},
        {"type": "event_msg", "timestamp": WHEN, "payload": {"type": "user_message", "message": SAID}},
        {"type": "event_msg", "timestamp": WHEN, "payload": {"type": "thread_rolled_back", "num_turns": 1}},
    ],
}
TEXT_FILES = {
    "records.csv": f'content,kind,scope,valid_from,tags\n"{SAID}",caution,shop,2026-01-01,"a, b"\n'
    "Other,fact,,1 May 2026,\n",
    "CLAUDE.md": f"# Shop\n\n## Rules\n- {SAID}\n  - Ever.\n\n| a | b |\n|---|---|\n| 1 | 2 |\n"
    "\nRun:\n```sh\nmake\n```\n",
    "rule.mdc": f"---\ndescription: Rule: deploys\nglobs: **/*.py\nalwaysApply: true\n---\n{SAID}\n",
    "0002-deploys.md": f"---\ndate: 2026-01-01\n---\n# 2. Deploys\n\n## Status\nSuperseded by [3](0003-x.md)\n\n"
    f"## Context\nOutages.\n\n## Decision\n{SAID}\n\n## Consequences\nCalm.\n",
    "note.md": f"---\ntitle: Deploys\ntype: note\npermalink: deploys\ntags: [a]\n---\n"
    f"## Observations\n- [decision] {SAID} #x\n\n## Relations\n- depends_on [[CI]]\n",
}
HOOK_PAYLOADS = [
    {"hook_event_name": "SessionStart", "session_id": "s", "source": "compact", "cwd": ".", "transcript_path": "t"},
    {"hook_event_name": "sessionStart", "conversation_id": "c", "workspace_roots": ["."], "model": "m"},
]


def a_return(packet_id, memory_id):
    return {
        "packet_id": packet_id,
        "agent": "codex",
        "used": [memory_id],
        "claims": [_CLAIM, {"content": f"Another {CANARY}", "supersedes": memory_id}],
        "edges": [{"from": "#1", "type": "supports", "to": memory_id}],
        "trace": [SAID],
    }
