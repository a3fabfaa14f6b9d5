"""A store for LangGraph. It needs the `langgraph` extra."""

from muniment.app.agents.dropins.langgraph_store import Store

__all__ = ["Store"]
