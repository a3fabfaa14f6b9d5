"""These actions answer an agent, under its grant and in its project."""
