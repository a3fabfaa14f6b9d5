"""Everything below the window: doors, use cases, I/O and rules."""
