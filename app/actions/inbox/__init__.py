"""These actions read what awaits a person's decision."""
