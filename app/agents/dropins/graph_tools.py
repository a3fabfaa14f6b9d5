"""These are the reference MCP memory server's nine tools and its resource, as clients see them."""

from mcp.types import Resource, Tool, ToolAnnotations

from muniment.app.agents.schemas import list_schema, object_schema, text_schema
from muniment.app.agents.server import ToolSet

_INSTRUCTIONS = """\
A person reviews all that enters this knowledge graph. You see your own changes at once, and other agents see them \
once they are approved. A change that the person rejects disappears."""

_RESOURCE = Resource(name="knowledge-graph", uri="memory://knowledge-graph", mime_type="application/json")


def _record(**properties: object) -> dict[str, object]:
    return object_schema(*properties, **properties)


def _tool(name: str, description: str, takes: dict[str, object], gives: dict[str, object]) -> Tool:
    reads = gives is _GRAPH
    hints = ToolAnnotations(read_only_hint=reads, destructive_hint=False, open_world_hint=False)
    return Tool(name=name, description=description, input_schema=takes, output_schema=gives, annotations=hints)


_TEXT = text_schema()
_TEXTS = list_schema(_TEXT)
_ENTITIES = list_schema(_record(name=_TEXT, entityType=text_schema("Such as person or project"), observations=_TEXTS))
_RELATIONS = list_schema(_record(**{"from": _TEXT, "to": _TEXT, "relationType": text_schema("In the active voice")}))
_GRAPH = _record(entities=_ENTITIES, relations=_RELATIONS)
_DELETED = _record(success={"type": "boolean"}, message=_TEXT)

_TOOLS = (
    _tool(
        "create_entities",
        "Add entities to the knowledge graph, each with the facts observed about it. A known name is skipped.",
        _record(entities=_ENTITIES),
        _record(entities=_ENTITIES),
    ),
    _tool(
        "create_relations",
        "Add relations to the knowledge graph, each from one entity's name to another's.",
        _record(relations=_RELATIONS),
        _record(relations=_RELATIONS),
    ),
    _tool(
        "add_observations",
        "Add facts about entities that the knowledge graph already has.",
        _record(observations=list_schema(_record(entityName=_TEXT, contents=_TEXTS))),
        _record(results=list_schema(_record(entityName=_TEXT, addedObservations=_TEXTS))),
    ),
    _tool("delete_entities", "Remove entities, with their relations.", _record(entityNames=_TEXTS), _DELETED),
    _tool(
        "delete_observations",
        "Remove facts from entities. Give each fact's exact text.",
        _record(deletions=list_schema(_record(entityName=_TEXT, observations=_TEXTS))),
        _DELETED,
    ),
    _tool("delete_relations", "Remove relations from the knowledge graph.", _record(relations=_RELATIONS), _DELETED),
    _tool("read_graph", "Get the whole knowledge graph.", _record(), _GRAPH),
    _tool(
        "search_nodes",
        "Find the entities whose name, type or observations contain some text, with their relations.",
        _record(query=_TEXT),
        _GRAPH,
    ),
    _tool("open_nodes", "Get entities by their exact names, with their relations.", _record(names=_TEXTS), _GRAPH),
)

MEMORY_SERVER = ToolSet(_INSTRUCTIONS, _TOOLS, resources={"read_graph": _RESOURCE})
