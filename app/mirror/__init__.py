"""The team's transport: storage that it already runs, and the encrypted files kept there."""
