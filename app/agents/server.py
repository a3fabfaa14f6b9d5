"""This is the MCP server, whatever its transport and its tools."""

from collections.abc import Awaitable, Callable, Mapping, Sequence
from importlib.metadata import version
from typing import Any, NamedTuple

from anyio import to_thread
from mcp import MCPError, types
from mcp.server import Server, ServerRequestContext

from muniment.app.agents.tools import INSTRUCTIONS, TOOLS

Context = ServerRequestContext[Any, Any]
Before = Callable[[Context, types.InputResponseRequestParams], Awaitable[types.InputRequiredResult | None]]
"""It runs before each call, and may have a question for the client, which then calls again."""


class Reply(NamedTuple):
    text: str
    failed: bool = False
    structured: dict[str, Any] | None = None
    """Muniment's own tools leave this out, because some clients drop the text beside it."""
    note: str = ""
    """This goes in a second block, for a reply whose text must stay in another server's form."""


class ToolSet(NamedTuple):
    instructions: str
    tools: Sequence[types.Tool]
    resources: Mapping[str, types.Resource]
    """Each resource is read by calling the tool that it is listed under."""


OWN_TOOLS = ToolSet(INSTRUCTIONS, TOOLS, resources={})


def mcp_server(
    answer: Callable[[Context, str, Mapping[str, Any]], Reply],
    before: Before | None = None,
    offered: ToolSet = OWN_TOOLS,
) -> Server[Any]:
    """`answer` runs in a thread, and is given only the names of offered tools."""
    schemas = {tool.name: tool.input_schema for tool in offered.tools}

    async def list_tools(context: Context, params: types.PaginatedRequestParams | None) -> types.ListToolsResult:
        return types.ListToolsResult(tools=list(offered.tools))

    async def call_tool(
        context: Context, params: types.CallToolRequestParams
    ) -> types.CallToolResult | types.InputRequiredResult:
        if params.name not in schemas:
            raise MCPError(types.INVALID_PARAMS, f"There is no such tool. The tools are {', '.join(schemas)}.")
        if before and (question := await before(context, params)):
            return question
        reply = await to_thread.run_sync(answer, context, params.name, params.arguments or {})
        return types.CallToolResult(
            content=[types.TextContent(type="text", text=text) for text in (reply.text, reply.note) if text],
            structured_content=reply.structured,
            is_error=reply.failed,
        )

    async def list_resources(context: Context, _: types.PaginatedRequestParams | None) -> types.ListResourcesResult:
        return types.ListResourcesResult(resources=list(offered.resources.values()))

    async def read_resource(
        context: Context, params: types.ReadResourceRequestParams
    ) -> types.ReadResourceResult | types.InputRequiredResult:
        tool = next((tool for tool, resource in offered.resources.items() if resource.uri == params.uri), None)
        if tool is None:
            raise MCPError(types.INVALID_PARAMS, "There is no such resource.")
        if before and (question := await before(context, params)):
            return question
        if (reply := await to_thread.run_sync(answer, context, tool, dict[str, Any]())).failed:
            raise MCPError(types.INTERNAL_ERROR, reply.text)
        text = types.TextResourceContents(uri=params.uri, mime_type=offered.resources[tool].mime_type, text=reply.text)
        return types.ReadResourceResult(contents=[text])

    server = Server(
        "muniment",
        version=version("muniment"),
        instructions=offered.instructions,
        get_tool_input_schema=schemas.get,
        on_list_tools=list_tools,
        on_call_tool=call_tool,
        on_list_resources=list_resources if offered.resources else None,
        on_read_resource=read_resource if offered.resources else None,
    )
    server.middleware.clear()  # The SDK would trace every message, for no reader.
    return server
