"""Transcripts and chat exports. A reader yields only what a person said and what an assistant wrote to memory."""
