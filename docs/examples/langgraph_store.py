"""A LangGraph store behind the gate. It needs the `langgraph` extra. Give it to `graph.compile(store=store)`."""

from muniment import Agent
from muniment.langgraph import Store

with Agent("assistant", scope="shop") as agent:
    store = Store(agent)
    store.put(("users", "ana"), "drink", {"likes": "tea"})
    print(store.get(("users", "ana"), "drink").value)  # Other agents see it once it is promoted.
