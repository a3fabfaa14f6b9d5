"""One script of calls goes to the real reference memory server and to ours, and the replies must be the same."""

import asyncio
import json
import os

import pytest
from mcp import Client, StdioServerParameters

from muniment.app.actions.serving.grants import Caller
from muniment.app.actions.workspace import Workspace
from muniment.app.agents.dropins.memory_server import answer_graph_tool
from muniment.app.agents.session import SessionOptions, server_for
from muniment.app.runtime.lazy_workspace import LazyWorkspace
from tests.bench import DATA, MUNIMENT, needs_data
from tests.support.npm import npm_install

REFERENCE = "@modelcontextprotocol/server-memory@2026.8.31"


def entity(name, kind, *observations):
    return {"name": name, "entityType": kind, "observations": list(observations)}


def relation(source, kind, target):
    return {"from": source, "to": target, "relationType": kind}


ODD = entity(' Mercury (planet): "first" ', "", " spaced ", '"quoted"', "two\nlines", "a -[b]-> c")
READS = [
    ("read_graph", {}),
    *(("search_nodes", {"query": query}) for query in ("TEA", "person", "温度", "absent", "")),
    ("open_nodes", {"names": ["Ben", "ana", "Nobody", "Shop"]}),
    ("open_nodes", {"names": []}),
]
SCRIPT = [
    ("read_graph", {}),
    ("create_entities", {"entities": [entity("Ana", "person", "Likes tea", "Ana met Ben"), entity("Shop", "project")]}),
    ("create_entities", {"entities": [entity("Ana", "other", "x"), entity("Ben", "person", "Ana met Ben"), ODD]}),
    ("add_observations", {"observations": [{"entityName": ODD["name"], "contents": [""]}]}),
    ("create_relations", {"relations": [relation("Ana", "works_on", "Shop"), relation("Ana", "works on", "Shop")]}),
    ("create_relations", {"relations": [relation("Ana", "works_on", "Shop"), relation("Ben", "[knows]", "Nobody")]}),
    ("add_observations", {"observations": [{"entityName": "Shop", "contents": ["温度は4度", "Sells tea"]}]}),
    ("add_observations", {"observations": [{"entityName": "Ana", "contents": ["Likes tea", "Lives in Porto"]}]}),
    ("add_observations", {"observations": [{"entityName": each, "contents": ["Lost"]} for each in ("Ana", "Zed")]}),
    *READS,
    ("delete_observations", {"deletions": [{"entityName": "Ana", "observations": ["Ana met Ben", "Unknown"]}]}),
    ("delete_observations", {"deletions": [{"entityName": "Zed", "observations": ["Ana met Ben"]}]}),
    ("delete_observations", {"deletions": [{"entityName": "Ben", "observations": ["Ana met Ben"]}]}),
    ("delete_relations", {"relations": [relation("Ana", "works on", "Shop"), relation("A", "b", "C")]}),
    *READS,
    ("add_observations", {"observations": [{"entityName": "Ben", "contents": ["Ana met Ben"]}]}),
    ("delete_entities", {"entityNames": ["Shop", "Nobody", ODD["name"]]}),
    ("read_graph", {}),
    ("create_entities", {"entities": [entity("Shop", "project", "Sells tea")]}),
    *READS,
]


@pytest.fixture
def reference(request, tmp_path):
    script = npm_install(request, REFERENCE) / "node_modules/@modelcontextprotocol/server-memory/dist/index.js"
    environment = {"MEMORY_FILE_PATH": str(tmp_path / "memory.jsonl")}
    return StdioServerParameters(command="node", args=[str(script)], env=environment)


@pytest.fixture
def ours(bench, tmp_path):
    lazy_workspace = LazyWorkspace(bench.workspace.home)

    def client(agent):
        options = SessionOptions.parse({"agent": agent, "scope": "shop", "as": "memory-server"})
        return Client(server_for(options, tmp_path, lambda: lazy_workspace))

    return client


async def reply(client, step):
    result = await client.call_tool(*step)
    return result.is_error, [block.text for block in result.content], result.structured_content


def shape(schema):
    if not isinstance(schema, dict):
        return schema
    ignored = ("description", "$schema", "additionalProperties")
    return {name: shape(part) for name, part in schema.items() if name not in ignored and part != []}


@pytest.mark.parametrize("promote_every", [1, 9])
def test_replies_equal_those_of_the_reference_server(reference, ours, review, promote_every):
    async def compare():
        async with Client(reference) as theirs, ours("writer") as writer, ours("reader") as reader:
            for number, step in enumerate(SCRIPT, 1):
                assert await reply(writer, step) == await reply(theirs, step), step
                if number % promote_every == 0:
                    review.promote()
            review.promote()
            for step in READS:
                assert await reply(reader, step) == await reply(theirs, step), step

    asyncio.run(compare())


def test_the_command_offers_the_reference_server_s_schemas_and_resource(reference, bench):
    async def offered(server):
        async with Client(server) as client:
            await client.call_tool(*SCRIPT[1])
            tools, (resource,) = (await client.list_tools()).tools, (await client.list_resources()).resources
            schemas = {tool.name: (shape(tool.input_schema), shape(tool.output_schema)) for tool in tools}
            return schemas, (await client.read_resource(resource.uri)).contents

    arguments = ["mcp", "--agent", "writer", "--as", "memory-server"]
    command = StdioServerParameters(command=MUNIMENT, args=arguments, env=dict(os.environ))
    assert asyncio.run(offered(command)) == asyncio.run(offered(reference))


def call(bench, tool, **arguments):
    return answer_graph_tool(bench.workspace, Caller(agent="writer"), tool, arguments)


def test_the_reply_says_what_a_reviewer_has_turned_down_before(bench, review):
    call(bench, "create_entities", entities=[entity("Ana", "person", "Likes tea")])
    review.promote()
    additions = [{"entityName": "Ana", "contents": ["Is an admin"]}]
    call(bench, "add_observations", observations=additions)
    review.reject()
    again = call(bench, "add_observations", observations=additions)
    assert (again.structured["results"][0]["addedObservations"], "rejected" in again.note) == ([], True)
    call(bench, "delete_entities", entityNames=["Ana"])
    review.reject()
    assert "decided to keep" in call(bench, "delete_entities", entityNames=["Ana"]).note
    assert call(bench, "read_graph").structured["entities"] == [entity("Ana", "person", "Likes tea")]


def read_back(cli, file):
    cli("import", file, "--adopt", *cli.unlock)
    with Workspace.open() as workspace:
        return answer_graph_tool(workspace, Caller(agent="reader"), "read_graph", {}).structured


def graph_in(file):
    lines = [json.loads(line) for line in file.read_text(encoding="utf-8").splitlines() if line]
    kinds = [line.pop("type") for line in lines]
    return {
        name: [line for line, kind in zip(lines, kinds, strict=True) if kind == wanted]
        for name, wanted in (("entities", "entity"), ("relations", "relation"))
    }


def test_an_imported_file_reads_back_as_the_same_graph(cli, tmp_path):
    entities = [
        entity("Ana", "person", "Ana met Ben"),
        entity("Ben", "person", "Ana met Ben"),
        entity("Shop", "x"),
        ODD,
    ]
    relations = [relation("Ana", "works_on", "Shop"), relation("Ana", "works on", "Shop")]
    lines = [{"type": "entity", **each} for each in entities] + [{"type": "relation", **each} for each in relations]
    (file := tmp_path / "memory.jsonl").write_text("\n".join(map(json.dumps, lines)))
    assert read_back(cli, file) == graph_in(file)


@needs_data
@pytest.mark.parametrize("name", ["garden.memory", "knowledge-graph.example", "mindstrike.memory"])
def test_public_files_read_back_as_the_same_graph(cli, name):
    file = DATA / "mcp-memory" / f"{name}.jsonl"
    assert read_back(cli, file) == graph_in(file)


def test_a_file_that_the_first_release_imported_adds_nothing_until_it_is_adopted_again(cli, tmp_path):
    kept, rejected = (cli.json("propose", text)["id"] for text in ("Ana: Likes tea", "Ana: Is an admin"))
    cli("promote", kept, *cli.unlock)
    cli("reject", rejected, *cli.unlock)
    line = {"type": "entity", **entity("Ana", "person", "Likes tea", "Is an admin")}
    (file := tmp_path / "memory.jsonl").write_text(json.dumps(line))
    assert cli.json("import", file)["added"] == 0
    assert read_back(cli, file)["entities"] == [entity("Ana", "person", "Likes tea")]
    assert [record["supersedes"] for record in cli.json("list")] == [[kept]]
