"""These readers of transcripts and chats yield only what a person said and what an assistant wrote to memory."""
