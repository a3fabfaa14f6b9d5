"""These are the four tools as clients see them. Every word here is paid for in every session."""

from mcp.types import Tool, ToolAnnotations

from muniment.app.agents.schemas import list_schema, object_schema, text_schema
from muniment.models.vocabulary import Kind, Level, Relation, Word

INSTRUCTIONS = """\
Muniment is the memory that this user's agents share. A person reviews all that enters it.
At the start of a task, and after compaction, call get_packet, unless a packet is already in context.
Call propose at once when the user corrects you, decides something, forbids something or states a lasting preference, \
and when you find out something costly that the next agent would otherwise have to find out again.
Leave out trivia: what the code or git shows, progress notes, secrets, and what a packet already says.
When a task that used a packet ends, call submit_return."""


def _one_of(vocabulary: type[Word], description: str = "") -> dict[str, object]:
    return {**text_schema(description), "enum": [word.value for word in vocabulary]}


def _tool(name: str, description: str, schema: dict[str, object], *, reads: bool) -> Tool:
    # Unless told that a tool stays on this machine, Codex asks the user before every call.
    hints = ToolAnnotations(read_only_hint=reads, destructive_hint=False, open_world_hint=False)
    always = {"anthropic/alwaysLoad": True}  # A deferred tool is one that the agent never thinks to call.
    return Tool(name=name, description=description, input_schema=schema, annotations=hints, _meta=always)


_SCOPE = text_schema("Only to narrow yours, such as shop/api")
_REQUEST_ID = text_schema("A retry with it adds nothing")
_IDS = list_schema(text_schema())

TOOLS = (
    _tool(
        "get_packet",
        "Get what a person has decided that bears on your task: rules, decisions, cautions and ruled-out ideas.",
        object_schema(
            "purpose",
            purpose=text_schema("What you are about to do, or ids that a packet left out"),
            scope=_SCOPE,
            budget={"type": "integer", "description": "Tokens; 2000 by default"},
            format={"type": "string", "enum": ["text", "seed"], "description": "seed: a short index, for a handover"},
            parent_packet=text_schema("A packet's id, to narrow it for a subagent"),
            paths=list_schema(text_schema(), "Files that you will work on, to get the rules for them"),
        ),
        reads=True,
    ),
    _tool(
        "propose",
        "Propose one lasting memory for a person to review. Use it when the user corrects you, decides or forbids "
        "something. Not for trivia or progress notes. It is not memory until it is promoted.",
        object_schema(
            "content",
            content=text_schema("One claim that makes sense alone, with its reason"),
            kind=_one_of(Kind, "A prohibition is a caution"),
            stakes=_one_of(Level, "high if ignoring it does real harm"),
            confidence=_one_of(Level),
            scope=_SCOPE,
            source=text_schema("Who said it, or a file or URL"),
            evidence=text_schema("The exact words or output"),
            tags=_IDS,
            supersedes=list_schema(text_schema(), "Ids of memories that it replaces"),
            contradicts=_IDS,
            depends_on=_IDS,
            paths=list_schema(text_schema(), "If it applies only to some files: globs from the repository's root"),
            commands=list_schema(
                text_schema(), "If it applies only to some commands: their first words, such as git push"
            ),
            valid_from=text_schema("ISO date"),
            valid_to=text_schema("ISO date"),
            packet_id=text_schema("The packet that you worked from"),
            withdraw={"type": "boolean"},
            request_id=_REQUEST_ID,
        ),
        reads=False,
    ),
    _tool(
        "submit_return",
        "At the end of a task, say which of a packet's memories you used and what you learned. All becomes proposals.",
        object_schema(
            "packet_id",
            packet_id=text_schema("From the packet's last line"),
            used=list_schema(text_schema(), "Ids of the memories that you relied on"),
            claims=list_schema(
                object_schema(
                    "content", content=text_schema(), kind=_one_of(Kind), stakes=_one_of(Level), supersedes=_IDS
                ),
                "New claims, each with any of propose's fields",
            ),
            edges=list_schema(
                object_schema(
                    "from", "type", "to", **{"from": text_schema(), "type": _one_of(Relation), "to": text_schema()}
                ),
                "Each end is a memory's id, or #1 for the first claim",
            ),
            trace=text_schema("What you did, briefly"),
            request_id=_REQUEST_ID,
        ),
        reads=False,
    ),
    _tool(
        "explain",
        "Show one memory with its source and what it replaced, or what became of a proposal of yours.",
        object_schema("id", id=text_schema("From a packet or a receipt")),
        reads=True,
    ),
)
