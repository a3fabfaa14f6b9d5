"""These rules say whether a path or a command meets the condition of a memory."""
