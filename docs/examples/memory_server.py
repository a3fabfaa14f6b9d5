"""A client of the reference MCP memory server, in which only the server's command has changed."""

import asyncio
import os

from mcp import Client, StdioServerParameters

arguments = ["mcp", "--agent", "assistant", "--scope", "shop", "--as", "memory-server"]
server = StdioServerParameters(command="muniment", args=arguments, env=dict(os.environ))


async def main() -> None:
    async with Client(server) as client:
        ana = {"name": "Ana", "entityType": "person", "observations": ["Likes tea"]}
        await client.call_tool("create_entities", {"entities": [ana]})
        print((await client.call_tool("search_nodes", {"query": "tea"})).structured_content)


asyncio.run(main())
