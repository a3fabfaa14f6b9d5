"""These queries find memories, and what is known of where they came from."""
