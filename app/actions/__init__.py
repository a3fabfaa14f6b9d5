"""One short function for each thing a user does. Every door calls these."""
