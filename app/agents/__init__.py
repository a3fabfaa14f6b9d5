"""This package holds the doors that agents use (MCP, hooks and the Python API), and sets clients up for them."""
