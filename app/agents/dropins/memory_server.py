"""This module answers the reference MCP memory server's tools, in that server's own shapes."""

from collections.abc import Callable, Mapping
from typing import Any

import orjson
from pydantic import ConfigDict
from pydantic.alias_generators import to_camel

from muniment.app.actions.serving.collection import Layout, opened
from muniment.app.actions.serving.grants import Caller
from muniment.app.actions.workspace import Workspace
from muniment.app.agents.dropins.graph import Entity, Graph, Relation, UnknownEntity
from muniment.app.agents.server import Reply
from muniment.models.memories.graph import GRAPH_TAG, read_sentence
from muniment.models.value import Value

Arguments = Mapping[str, Any]

_SENTENCES = Layout(GRAPH_TAG, read_sentence)
_REFUSALS_NAMED = 10


class _Shape(Value):
    model_config = ConfigDict(alias_generator=to_camel)


class _Entities(_Shape):
    entities: list[Entity]


class _Relations(_Shape):
    relations: list[Relation]


class _Addition(_Shape):
    entity_name: str
    contents: list[str]


class _Additions(_Shape):
    observations: list[_Addition]


class _Deletion(_Shape):
    entity_name: str
    observations: list[str]


class _Deletions(_Shape):
    deletions: list[_Deletion]


class _EntityNames(_Shape):
    entity_names: list[str]


class _Names(_Shape):
    names: list[str]


class _Query(_Shape):
    query: str


def answer_graph_tool(workspace: Workspace, caller: Caller, tool: str, arguments: Arguments) -> Reply:
    """All of a call is saved, or none of it. What the gate turned away is named in a second block of text."""
    try:
        with opened(workspace, caller, _SENTENCES, f"Memory server: {tool}", writes=tool in WRITERS) as collection:
            graph = Graph(collection)
            reply = (WRITERS | _READERS)[tool](graph, arguments)
    except UnknownEntity as unknown:
        return Reply(f"Entity with name {unknown} not found", failed=True)
    if not graph.refusals:
        return reply
    return reply._replace(note="\n".join(["Muniment did not save these:", *graph.refusals[:_REFUSALS_NAMED]]))


def _create_entities(graph: Graph, arguments: Arguments) -> Reply:
    created = map(graph.create_entity, _Entities.parse(arguments).entities)
    return _listed("entities", [entity.as_json() for entity in created if entity])


def _create_relations(graph: Graph, arguments: Arguments) -> Reply:
    created = filter(graph.create_relation, _Relations.parse(arguments).relations)
    return _listed("relations", [relation.as_json() for relation in created])


def _add_observations(graph: Graph, arguments: Arguments) -> Reply:
    results = [
        {"entityName": each.entity_name, "addedObservations": graph.add_observations(each.entity_name, each.contents)}
        for each in _Additions.parse(arguments).observations
    ]
    return _listed("results", results)


def _delete_entities(graph: Graph, arguments: Arguments) -> Reply:
    for name in _EntityNames.parse(arguments).entity_names:
        graph.delete_entity(name)
    return _deleted("Entities")


def _delete_observations(graph: Graph, arguments: Arguments) -> Reply:
    for each in _Deletions.parse(arguments).deletions:
        graph.delete_observations(each.entity_name, each.observations)
    return _deleted("Observations")


def _delete_relations(graph: Graph, arguments: Arguments) -> Reply:
    for relation in _Relations.parse(arguments).relations:
        graph.delete_relation(relation.connection)
    return _deleted("Relations")


def _read_graph(graph: Graph, arguments: Arguments) -> Reply:
    return _whole(graph.select())


def _search_nodes(graph: Graph, arguments: Arguments) -> Reply:
    query = _Query.parse(arguments).query.lower()

    def mentions_it(entity: Entity) -> bool:
        return any(query in text.lower() for text in (entity.name, entity.entity_type, *entity.observations))

    return _whole(graph.select(mentions_it))


def _open_nodes(graph: Graph, arguments: Arguments) -> Reply:
    names = set(_Names.parse(arguments).names)
    return _whole(graph.select(lambda entity: entity.name in names))


def _listed(name: str, members: list[dict[str, Any]]) -> Reply:
    return Reply(_indented(members), structured={name: members})


def _whole(subgraph: Value) -> Reply:
    data = subgraph.as_json()
    return Reply(_indented(data), structured=data)


def _deleted(what: str) -> Reply:
    message = f"{what} deleted successfully"
    return Reply(message, structured={"success": True, "message": message})


def _indented(data: object) -> str:
    return orjson.dumps(data, option=orjson.OPT_INDENT_2).decode()


_Answers = dict[str, Callable[[Graph, Arguments], Reply]]

WRITERS: _Answers = {
    "create_entities": _create_entities,
    "create_relations": _create_relations,
    "add_observations": _add_observations,
    "delete_entities": _delete_entities,
    "delete_observations": _delete_observations,
    "delete_relations": _delete_relations,
}
_READERS: _Answers = {"read_graph": _read_graph, "search_nodes": _search_nodes, "open_nodes": _open_nodes}
