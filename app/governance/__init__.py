"""Who may decide what, and what the decisions add up to. No I/O, no clock."""
