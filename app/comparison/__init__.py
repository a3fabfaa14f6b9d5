"""These rules say whether two statements conflict, repeat or may replace each other. They only advise."""
