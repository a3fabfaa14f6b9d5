"""Claude keeps its memory files behind the gate. It needs the `anthropic` extra, and ANTHROPIC_API_KEY."""

from anthropic import Anthropic

from muniment import Agent
from muniment.anthropic import MemoryTool

with Agent("assistant", scope="shop") as agent:
    runner = Anthropic().beta.messages.tool_runner(
        model="claude-sonnet-5-6",
        max_tokens=1024,
        messages=[{"role": "user", "content": "Remember that we ship on Fridays."}],
        tools=[MemoryTool(agent)],
    )
    print(runner.until_done().content[0].text)
