"""One module for each command, named after it and exposing `command`: a function, or a Typer group."""
