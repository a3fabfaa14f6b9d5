"""The four tools as clients see them.

The schemas are written out, because generated ones use `anyOf` and `$ref`, which some clients refuse. Every word here
is paid for in every session.
"""

from mcp.types import Tool, ToolAnnotations

from muniment.models.vocabulary import Kind, Level, Relation, Word

INSTRUCTIONS = """\
Muniment is the memory that this user's agents share. A person reviews all that enters it.
At the start of a task, and after compaction, call get_packet, unless a packet is already in context.
Call propose at once when the user corrects you, decides something, forbids something or states a lasting preference, \
and when you find out something costly that the next agent would otherwise have to find out again.
Leave out trivia: what the code or git shows, progress notes, secrets, and what a packet already says.
When a task that used a packet ends, call submit_return."""


def _text(description: str = "") -> dict[str, object]:
    return {"type": "string", **({"description": description} if description else {})}


def _one_of(vocabulary: type[Word], description: str = "") -> dict[str, object]:
    return {**_text(description), "enum": [word.value for word in vocabulary]}


def _list(items: dict[str, object], description: str = "") -> dict[str, object]:
    return {**_text(description), "type": "array", "items": items}


def _object(*required: str, **properties: object) -> dict[str, object]:
    return {"type": "object", "properties": properties, "required": list(required)}


def _tool(name: str, description: str, schema: dict[str, object], *, reads: bool) -> Tool:
    # Unless told that a tool stays on this machine, Codex asks the user before every call.
    hints = ToolAnnotations(read_only_hint=reads, destructive_hint=False, open_world_hint=False)
    always = {"anthropic/alwaysLoad": True}  # A deferred tool is one that the agent never thinks to call.
    return Tool(name=name, description=description, input_schema=schema, annotations=hints, _meta=always)


_SCOPE = _text("Only to narrow yours, as a full path such as shop/api")
_REQUEST_ID = _text("Unique. A retry with the same one adds nothing")
_IDS = _list(_text())

TOOLS = (
    _tool(
        "get_packet",
        "Get what a person has decided that bears on your task: rules, decisions, cautions and ruled-out ideas.",
        _object(
            "purpose",
            purpose=_text("What you are about to do, or ids that a packet left out"),
            scope=_SCOPE,
            budget={"type": "integer", "description": "Tokens; 2000 by default"},
            format={"type": "string", "enum": ["text", "seed"], "description": "seed: a short index, for a handover"},
            parent_packet=_text("A packet's id, to narrow it for a subagent"),
        ),
        reads=True,
    ),
    _tool(
        "propose",
        "Propose one lasting memory for a person to review. Use it when the user corrects you, decides or forbids "
        "something. Not for trivia or progress notes. It is not memory until it is promoted.",
        _object(
            "content",
            content=_text("One claim that makes sense alone, with its reason"),
            kind=_one_of(Kind, "A prohibition is a caution"),
            stakes=_one_of(Level, "high if ignoring it does real harm"),
            confidence=_one_of(Level),
            scope=_SCOPE,
            source=_text("Who said it, or a file or URL"),
            evidence=_text("The exact words or output"),
            tags=_IDS,
            supersedes=_list(_text(), "Ids of memories that it replaces"),
            contradicts=_IDS,
            depends_on=_IDS,
            paths=_list(_text(), "If it applies only to some files: globs from the repository's root"),
            commands=_list(_text(), "If it applies only to some commands: their first words, such as git push"),
            valid_from=_text("ISO date"),
            valid_to=_text("ISO date"),
            packet_id=_text("The packet that you worked from"),
            request_id=_REQUEST_ID,
        ),
        reads=False,
    ),
    _tool(
        "submit_return",
        "At the end of a task, say which of a packet's memories you used and what you learned. All becomes proposals.",
        _object(
            "packet_id",
            packet_id=_text("From the packet's last line"),
            used=_list(_text(), "Ids of the memories that you relied on"),
            claims=_list(
                _object("content", content=_text(), kind=_one_of(Kind), stakes=_one_of(Level), supersedes=_IDS),
                "New claims, each with any of propose's fields",
            ),
            edges=_list(
                _object("from", "type", "to", **{"from": _text(), "type": _one_of(Relation), "to": _text()}),
                "Each end is a memory's id, or #1 for the first claim",
            ),
            trace=_text("What you did, briefly"),
            request_id=_REQUEST_ID,
        ),
        reads=False,
    ),
    _tool(
        "explain",
        "Show one memory with its source and what it replaced, or what became of a proposal of yours.",
        _object("id", id=_text("From a packet or a receipt")),
        reads=True,
    ),
)
