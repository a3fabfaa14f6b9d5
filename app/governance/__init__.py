"""These rules say who may decide what, and what the decisions add up to. They do no I/O and read no clock."""
