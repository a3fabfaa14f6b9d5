"""The doors that agents use: MCP, hooks and client set-up."""
