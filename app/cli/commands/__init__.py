"""Each command has a module of its own name, which exposes `command` as a function or as a Typer group."""
