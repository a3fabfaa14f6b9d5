"""Back ends for Anthropic's memory tool. They need the `anthropic` extra."""

from muniment.app.agents.dropins.memory_tool import AsyncMemoryTool, MemoryTool

__all__ = ["AsyncMemoryTool", "MemoryTool"]
