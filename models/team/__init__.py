"""These values are a team's members and its state."""
