"""The agents' side of the resident service: the thin `hook` and `mcp` clients, and what answers them there."""
