"""These actions show the team and exchange events with its mirror."""
