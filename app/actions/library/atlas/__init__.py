"""The map of memory: what is on it, how it clusters, and what surrounds one memory."""
