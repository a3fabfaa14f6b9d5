"""These actions read memory and its history."""
