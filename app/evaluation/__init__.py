"""The handoff benchmark: packets against transcripts, summaries and search, scored on the text delivered."""
