"""These actions say what is on the map of memory, how it clusters, and what surrounds one memory."""
