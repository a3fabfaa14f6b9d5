"""Local language models: their files, and running them. Nothing here decides anything."""
