"""This package holds the thin `hook` and `mcp` clients, and the handlers that answer them in the service."""
