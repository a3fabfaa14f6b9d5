"""The handoff benchmark compares packets with transcripts, summaries and search, by the text that each delivers."""
